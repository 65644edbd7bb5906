"""Train `motifsmith affinity` on each NAME-HK table of a folder, and test it on NAME-ME beside a table of 8-mer means.

python benchmarks/affinity.py pbm/
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from timing import MOTIFSMITH, time_command

import motifsmith
from motifsmith.api.inputs import Reader
from motifsmith.api.signals import read_signals
from motifsmith.kernels.words import word_numbers
from motifsmith.stats.markov import reverse_complements

K = 8


def words_and_signals(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """Probes must have one length, and no unknown letter."""
    sequences, signals = read_signals(Reader(), path, None, None, None)
    starts = sequences.offsets[:-1, None] + np.arange(sequences.lengths[0] - K + 1)
    return word_numbers(sequences.codes, 4, K)[starts], signals


def word_table_accuracy(training: Path, test: Path) -> float:
    """Each probe is predicted by the average over its words of their mean training signal, on both strands."""
    words, signals = words_and_signals(training)
    sums, counts = (np.bincount(words.ravel(), np.repeat(x, words.shape[1]), 4**K) for x in (signals, signals * 0 + 1))
    sums, counts = sums + reverse_complements(sums, K), counts + reverse_complements(counts, K)
    means = np.where(counts > 0, sums / np.maximum(counts, 1), signals.mean())
    words, signals = words_and_signals(test)
    return np.corrcoef(means[words].mean(axis=1), signals)[0, 1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    threads = ("--threads", options.threads) if options.threads else ()
    tables, rows = sorted(options.folder.glob("*-HK.*")), []
    motifsmith.affinity(tables[0], folds=0, motifs=1, width=6)  # fills the kernel cache
    print("factor\ttest\t8-mer means\tcross-validated\tseconds\tCPU seconds")
    for training in tables:
        test = training.with_name(training.name.replace("-HK.", "-ME."))
        with tempfile.TemporaryDirectory() as out:
            timing = time_command(*MOTIFSMITH, "affinity", training, "--predict", test, "-o", out, *threads)
            measured, predicted = np.loadtxt(Path(out, "predictions.tsv"), skiprows=1, usecols=(-2, -1)).T
            validated = motifsmith.load(out).parameters["accuracy"]["pearson"]
        accuracy = np.corrcoef(measured, predicted)[0, 1]
        rows.append((accuracy, word_table_accuracy(training, test), validated, timing.seconds, timing.cpu_seconds))
        print(training.name.partition("-HK")[0], *(f"{value:.3f}" for value in rows[-1]), sep="\t", flush=True)
    print("mean", *(f"{value:.3f}" for value in np.mean(rows, axis=0)), sep="\t")


if __name__ == "__main__":
    main()
