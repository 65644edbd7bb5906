"""Print the table of docs/method-comparison.md: every method's accuracy and CPU time. suites.py describes the data.

python benchmarks/methods.py DATA
python benchmarks/methods.py DATA --methods em gibbs --chip-step 1 --regulon-step 1 --planted 20
"""

import argparse
import time
from pathlib import Path

import numpy as np
from suites import is_known_motif, print_row, read_suite, regulon_background, site_measures

import motifsmith
from motifsmith.discovery.stages import STAGES

METHODS = ["auto", "hybrid", *(stage.name for stage in STAGES if stage.kind != "objective")]


def is_planted_word(result: motifsmith.Result, planted: motifsmith.Motif) -> bool:
    """Whether the first motif's likeliest letters are the planted word, no more and no fewer."""
    word = planted.probabilities.argmax(axis=1).tolist()
    found = [motif.probabilities.argmax(axis=1) for motif in result.motifs[:1]]
    return any(word in (letters.tolist(), (3 - letters[::-1]).tolist()) for letters in found)


def site_f1(result, known) -> float:
    return site_measures(result, known)[2]


def measure(method: str, cases: list, judge, **options) -> tuple[float, float]:
    """The mean score and the mean CPU seconds."""
    scores, started = [], time.process_time()
    for sequences, truth in cases:
        scores.append(judge(motifsmith.discover(sequences, method=method, motifs=1, threads=1, **options), truth))
    return (float(np.mean(scores)), (time.process_time() - started) / len(cases)) if cases else (np.nan, np.nan)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--methods", nargs="+", default=METHODS)
    parser.add_argument("--suites", nargs="+", default=["few", "chip", "regulon", "planted"])
    parser.add_argument("--chip-step", type=int, default=4, help="use every Nth set of chip")
    parser.add_argument("--regulon-step", type=int, default=2, help="use every Nth set of regulon")
    parser.add_argument("--planted", type=int, default=5, help="the number of (15,4) problems")
    options = parser.parse_args()
    few, chip, regulon = (
        [(known.path, known) for known in read_suite(options.data, suite)] for suite in ("few", "chip", "regulon")
    )
    simulations = [motifsmith.simulate(15, mismatches=4, seed=seed) for seed in range(1, options.planted + 1)]
    suites = {
        "few": (few, is_known_motif, {}),
        "chip": (chip[:: options.chip_step], is_known_motif, {}),
        "regulon": (regulon[:: options.regulon_step], site_f1, {"background": regulon_background(options.data)}),
        "planted": ([(each.sequences, each.motifs[0]) for each in simulations], is_planted_word, {}),
    }
    print_row(
        "method", *(cell for name in options.suites for cell in (f"{name} ({len(suites[name][0])})", "s")), header=True
    )
    for method in options.methods:
        measure(method, few[:1], is_known_motif)  # loads the kernels
        chosen = (suites[name] for name in options.suites)
        print_row(
            f"`{method}`", *(cell for cases, judge, extra in chosen for cell in measure(method, cases, judge, **extra))
        )


if __name__ == "__main__":
    main()
