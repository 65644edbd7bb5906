"""`compare` against memelite for speed and against Tomtom for the best match; `cluster` and naming for time.

python benchmarks/compare.py [QUERIES] [--targets FILE] [--tomtom] [--distance NAME]

Without QUERIES, they are noisy copies of JASPAR motifs. Everything runs on one thread.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

os.environ["NUMBA_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from timing import MOTIFSMITH, time_command

import motifsmith

TOMTOM_NAMES = {"euclidean": "ed", "correlation": "pearson", "kullback-leibler": "kullback"}


def noisy_copies(motifs, count, rng):
    """30 sites drawn from each motif, with up to one column lost, up to two added on each side, on either strand."""
    copies = []
    for index in rng.choice(len(motifs), count, replace=False):
        core = motifs[index].probabilities[rng.integers(2) :]
        columns = np.pad(core, (rng.integers(3, size=2), (0, 0)), constant_values=0.25)
        counts = np.array([rng.multinomial(30, column) for column in columns]) + 0.25
        model = motifsmith.Matrix.from_counts(counts[::-1, ::-1] if rng.random() < 0.5 else counts)
        copies.append(motifsmith.Motif(f"copy_of_{motifs[index].id}", model, site_count=30))
    return copies


def median_seconds(function):
    function()
    times = []
    for _ in range(7):
        started = time.process_time()
        function()
        times.append(time.process_time() - started)
    return statistics.median(times)


def race_memelite(queries, targets):
    import memelite

    own, theirs = ([motif.probabilities.T.copy() for motif in motifs] for motifs in (queries, targets))
    ours = median_seconds(lambda: motifsmith.compare(queries, targets, threads=1))
    # The faster of returning every p-value and returning the ten best.
    peer = min(median_seconds(lambda k=k: memelite.tomtom(own, theirs, n_nearest=k, n_jobs=1)) for k in (None, 10))
    print(f"{len(queries)} x {len(targets)}, CPU: compare {ours:.3f} s, memelite {peer:.3f} s, {peer / ours:.1f}x")


def check_tomtom(queries, targets, distance, folder):
    files = folder / "queries.meme", folder / "targets.meme"
    for motifs, file in zip((queries, targets), files, strict=True):
        motifsmith.convert(motifs, output=file)
    command = ["tomtom", "-text", "-dist", TOMTOM_NAMES[distance], "-evalue", "-thresh", "100", "-verbosity", "1"]
    best = {}
    for line in subprocess.run([*command, *files], capture_output=True, text=True, check=True).stdout.splitlines()[1:]:
        if len(cells := line.split("\t")) > 9:
            best.setdefault(cells[0], cells)
    found = motifsmith.compare(*files, distance=distance, evalue=100, top=1)
    pairs = [(match, best[query.id]) for index, query in enumerate(found.queries) for match in found.matches(index)]
    same = [(match, cells) for match, cells in pairs if match.id == cells[1]]
    placed = sum((match.offset, "+-"[match.reverse]) == (int(cells[2]), cells[9]) for match, cells in same)
    gaps = [abs(match.log10_pvalue - np.log10(max(float(cells[3]), 1e-45))) for match, cells in same]
    print(f"{distance}: Tomtom's best match for {len(same)} of {len(queries)}, at its offset and strand for {placed};")
    print(f"  p-values differ by a median factor of {10 ** np.median(gaps):.2f}")


def time_commands(folder):
    clustering = time_command(*MOTIFSMITH, "cluster", "jaspar", "-o", folder / "out", "--threads", 1, repeats=3)
    print(f"cluster jaspar: {clustering.seconds:.2f} s (CPU {clustering.cpu_seconds:.2f} s)")
    example = Path(__file__).parent.parent / "examples" / "simulated_peaks.fa"
    discover = (*MOTIFSMITH, "discover", example, "-o", folder / "out", "--motifs", 5, "--threads", 1, "--known")
    named, plain = (time_command(*discover, known, repeats=5) for known in ("jaspar", "none"))
    print(f"naming adds {named.seconds - plain.seconds:.3f} s (CPU {named.cpu_seconds - plain.cpu_seconds:.3f} s)")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("queries", nargs="?")
    parser.add_argument("--targets", default="jaspar")
    parser.add_argument("--tomtom", action="store_true", help="only check the best matches; slow for wide queries")
    parser.add_argument("--distance", choices=TOMTOM_NAMES, default="euclidean")
    options = parser.parse_args()
    targets = motifsmith.read_motifs(options.targets)
    if options.queries:
        queries = motifsmith.read_motifs(options.queries)
    else:
        queries = noisy_copies(motifsmith.read_motifs("jaspar"), 200, np.random.default_rng(0))
    with tempfile.TemporaryDirectory() as folder:
        if options.tomtom:
            check_tomtom(queries, targets, options.distance, Path(folder))
        else:
            race_memelite(queries, targets)
            time_commands(Path(folder))


if __name__ == "__main__":
    main()
