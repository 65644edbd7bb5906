"""`discover --model markov` beside the plain matrix and BaMMmotif: area under the ROC curve, and time.

python benchmarks/markov.py peaks/*.fa.gz --tests test --peer

For NAME.fa.gz, the folder of tests holds unseen sequences as NAME.fa.gz and decoys as NAME.decoy.fa.gz. A sequence
scores the summed odds of its windows. BaMMmotif starts from our matrix, and the time to find that is not charged to it.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from timing import MOTIFSMITH, plain_copy, time_command

import motifsmith
from motifsmith.analysis.evaluate import auroc, sequence_scores
from motifsmith.api.inputs import Reader
from motifsmith.core.alphabet import DNA
from motifsmith.models.markov import Markov

ORDER = 2  # BaMMmotif's default


def read_orders(text: str) -> list[np.ndarray]:
    """A line of conditional probabilities for each order."""
    return [np.array(line.split(), float).reshape(-1, 4) for line in text.strip().split("\n") if line[0] != "#"]


def read_bamm(stem: Path, frequencies: np.ndarray) -> dict[str, Markov]:
    """Its model against the letter frequencies, as ours is scored, and against its own Markov background."""
    columns = [read_orders(block) for block in Path(f"{stem}_motif_1.ihbcp").read_text().strip().split("\n\n")]
    background = read_orders(Path(f"{stem}.hbcp").read_text())
    tables = tuple(orders[min(column, ORDER)] for column, orders in enumerate(columns))
    model = Markov(DNA, tables, np.vstack([orders[0] for orders in columns]), np.zeros((len(columns), ORDER)))
    tilted = tuple(table * frequencies / background[min(column, ORDER)] for column, table in enumerate(tables))
    return {"BaMM": model, "BaMM, own background": replace(model, tables=tilted)}


def measure(path: Path, tests: Path, peer: bool, folder: Path) -> dict[str, float]:
    name, plain = path.name.removesuffix(".fa.gz"), plain_copy(path, folder)
    matrix = motifsmith.discover(plain, motifs=1, threads=1, output=folder / "matrix")
    options = ("--motifs", 1, "--model", "markov", "--threads", 1, "-o", folder / "markov")
    times = {"CPU s": time_command(*MOTIFSMITH, "discover", plain, *options).cpu_seconds}
    models = {"matrix": matrix.motifs[0].model, "markov": motifsmith.load(folder / "markov").motifs[0].model}
    frequencies = matrix.background.strand_frequencies(True)
    if peer:
        options = ("--PWMFile", folder / "matrix/motifs.meme", "--maxPWM", 1, "--EM", "-k", ORDER, "--threads", 1)
        times["BaMM CPU s"] = time_command("BaMMmotif", folder / "bamm", plain, *options).cpu_seconds
        models |= read_bamm(folder / "bamm" / name, frequencies)
    sets = [Reader().sequences(tests / f"{name}{ending}", "test", DNA) for ending in (".fa.gz", ".decoy.fa.gz")]
    return {
        label: auroc(*(sequence_scores(model, sequences, frequencies, True, summed=True) for sequences in sets))
        for label, model in models.items()
    } | times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--tests", type=Path, required=True)
    parser.add_argument("--peer", action="store_true", help="run BaMMmotif too")
    options = parser.parse_args()
    motifsmith.discover(options.paths[0], motifs=1, model="markov")  # fills the kernel cache
    rows = []
    for path in options.paths:
        with tempfile.TemporaryDirectory() as scratch:
            rows.append(measure(path, options.tests, options.peer, Path(scratch)))
        print(f"{path.name:36}", *(f"{label} {value:.3f}" for label, value in rows[-1].items()), sep="  ", flush=True)
    means = {label: np.mean([row[label] for row in rows]) for label in rows[0]}
    print("mean", *(f"{label} {value:.4f}" for label, value in means.items()), sep="  ")
    if options.peer:
        print(f"{means['BaMM CPU s'] / means['CPU s']:.1f}x the speed of BaMMmotif")


if __name__ == "__main__":
    main()
