"""Repeat the trials of MotifSampler's case study with `gibbs`, and print the figures for its seven statements.

python benchmarks/methods_case_study.py DATA
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
from suites import KnownSet, print_row, read_suite, regulon_background, site_measures

import motifsmith
from motifsmith.api.inputs import Reader
from motifsmith.core.alphabet import DNA
from motifsmith.core.model import column_information

TRIALS = {
    "default": ("0.9_0.25", "sample"),
    "higher": ("0.9_0.75", "sample"),
    "fixed": ("f0_1", "sample"),
    "uniform": ("u", "sample"),
    "averaged": ("u", "average"),
}
MEASURES = ("convergence", "return ratio", "sensitivity", "precision", "F1", "conservation")
SIGNIFICANT_RETURNS, WEAK, CROWDED = 11, 0.8, 1.2


def describe(known: KnownSet) -> tuple[int, int, float, float]:
    """The known motif's width, most sites in a sequence, sites for each sequence, and bits for each column."""
    sequences = Reader().sequences(known.path, "sequences", DNA)
    texts = dict(zip(sequences.ids, sequences, strict=False))
    words = [DNA.encode(texts[row["sequence"]][int(row["start"]) : int(row["end"])]) for row in known.sites]
    words = [3 - word[::-1] if row["strand"] == "-" else word for word, row in zip(words, known.sites, strict=True)]
    width = Counter(map(len, words)).most_common(1)[0][0]
    matrix = np.mean([np.eye(4)[word] for word in words if len(word) == width], axis=0)
    most = max(Counter(row["sequence"] for row in known.sites).values())
    return width, most, len(words) / len(sequences), float(column_information(matrix, 0.25).mean())


def run_trial(known: KnownSet, width: int, most: int, sites: str, count: str, **options) -> list[float]:
    settings = {"count": count, "returns": SIGNIFICANT_RETURNS}
    result = motifsmith.discover(
        known.path, method="gibbs", motifs=1, width=width, sites=sites, max_sites=most, options=settings, **options
    )
    summaries = [(motif.summary.return_ratio, motif.summary.consensus_score) for motif in result.motifs] or [(0, 0)]
    convergence = result.parameters["reports"][0]["convergence_rate"]
    return [convergence, summaries[0][0], *site_measures(result, known), summaries[0][1]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    sets = read_suite(arguments.data, "regulon")
    options = {
        "background": regulon_background(arguments.data, 2),
        "shape": "plain",
        "seed": arguments.seed,
        "threads": 1,
    }
    facts = [describe(known) for known in sets]
    load, conservation = np.array(facts).T[2:]
    results = np.array(
        [
            [run_trial(known, *fact[:2], *trial, **options) for known, fact in zip(sets, facts, strict=True)]
            for trial in TRIALS.values()
        ]
    )
    names = np.array([known.name for known in sets])
    returned = results[..., 0] * results[..., 1] * 100 > SIGNIFICANT_RETURNS - 0.5
    found = returned & (results[..., 2] >= 0.5)
    ever = found.any(axis=0)

    print_row("sets", "trial", "found", *MEASURES[:5], header=True)
    groups = {
        "all": load > 0,
        "found, one site": ever & (load <= CROWDED),
        "found, more sites": ever & (load > CROWDED),
    }
    for label, group in groups.items():
        for row, trial in enumerate(TRIALS):
            print_row(f"{label} ({group.sum()})", trial, found[row, group].sum(), *results[row, group, :5].mean(axis=0))
    weak = conservation < WEAK
    print(
        f"\nFound in some trial: {ever[weak].sum()} of {weak.sum()} below {WEAK} bits, "
        f"{ever[~weak].sum()} of {(~weak).sum()} others"
    )
    print(f"Bits a column: {conservation[ever].mean():.2f} when found, {conservation[~ever].mean():.2f} when not")
    wrong = returned[0] & (results[0, :, 2] < 0.25) & ~ever
    ratios = results[0, wrong, 5] / conservation[wrong]
    print(
        "Another motif returned, with its bits over the known one's:",
        *(f"{n} {r:.2f}" for n, r in zip(names[wrong], ratios, strict=True)),
    )
    print("Found only with a fixed number of sites:", *names[found[2] & (found.sum(axis=0) == 1)])


if __name__ == "__main__":
    main()
