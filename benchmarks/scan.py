"""Time `scan` beside lightmotif and MOODS through Python, and beside FIMO as a command, whose hits it compares.

python benchmarks/scan.py sacCer3.fa.gz

All use one thread, both strands, a uniform background and p <= 1e-4. The Python peers are handed their matrices and
thresholds outside the timing; motifsmith's time includes working out its own, and every p-value.
"""

import argparse
import shutil
import subprocess
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from timing import MOTIFSMITH, plain_copy, time_command

import motifsmith
from motifsmith.api.inputs import Reader
from motifsmith.api.scan import prepare_scan
from motifsmith.core.background import Background
from motifsmith.formats.meme import format_meme

OPTIONS = {"background": "uniform"}
FIMO = ("fimo", "--text", "--verbosity", "1", "--thresh", "1e-4", "--bfile", "--uniform--")


def lightmotif_scanner(matrices, thresholds):
    import lightmotif

    scoring = [lightmotif.ScoringMatrix(dict(zip("ACGT", matrix.T.tolist(), strict=True))) for matrix in matrices]
    strands = [(own, cut) for m, cut in zip(scoring, thresholds, strict=True) for own in (m, m.reverse_complement())]

    def scan(striped):
        return sum(len(list(lightmotif.scan(own, text, threshold=cut))) for text in striped for own, cut in strands)

    return lambda texts: [lightmotif.stripe(text) for text in texts], scan


def moods_scanner(matrices, thresholds):
    import MOODS.scan

    scanner = MOODS.scan.Scanner(7)
    strands = [own.T.tolist() for matrix in matrices for own in (matrix, matrix[::-1, ::-1])]
    scanner.set_motifs(strands, [0.25] * 4, np.repeat(thresholds, 2).tolist())
    return lambda texts: texts, lambda texts: sum(len(hits) for text in texts for hits in scanner.scan(text))


def median_time(clock, repeats, function, argument):
    seconds = []
    for _ in range(repeats):
        started = clock()
        result = function(argument)
        seconds.append(clock() - started)
    return float(np.median(seconds)), result


def through_python(motifs, sequences, clock):
    prepared = prepare_scan(motifs, sequences, OPTIONS)[0]
    matcher, reachable = prepared.matcher, np.flatnonzero(prepared.scales.reachable)
    matrices = [matcher.steps[index, : matcher.widths[index]].astype(float) / 100 for index in reachable]
    thresholds = ((matcher.thresholds[reachable] - 0.5) / 100).tolist()
    texts, repeats = [sequences[index] for index in range(len(sequences))], 9 if len(motifs) == 1 else 1

    def scan(given):
        return len(motifsmith.scan(motifs, given, threads=1, **OPTIONS))

    (ours, hits), (from_strings, _) = (median_time(clock, repeats, scan, given) for given in (sequences, texts))
    print(f"{len(motifs)} motifs: {ours:.4f} s for {hits:,} hits; {from_strings:.4f} s from strings")
    for name, scanner in (("lightmotif", lightmotif_scanner), ("MOODS", moods_scanner)):
        if find_spec(name):
            encode, peer = scanner(matrices, thresholds)
            encoding, encoded = median_time(clock, repeats, encode, texts)
            seconds, hits = median_time(clock, repeats, peer, encoded)
            ratios = f"{seconds / ours:.1f}x; {(encoding + seconds) / from_strings:.1f}x from strings"
            print(f"  {name}: {seconds:.4f} s for {hits:,} hits, {ratios}", flush=True)


def beside_fimo(motifs, path, folder, cpu):
    def seconds(*command, repeats=1):
        timing = time_command(*command, repeats=repeats)
        return timing.cpu_seconds if cpu else timing.seconds

    meme = folder / "motifs.meme"
    meme.write_text(format_meme(motifs, Background.uniform(motifs[0].alphabet), True))
    command = (*MOTIFSMITH, "scan", meme, path, "--background", "uniform", "--threads", "1")
    ours_text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    with (folder / "fimo.tsv").open("w+") as file:
        theirs = seconds("sh", "-c", '"$@" > "$0"', file.name, *FIMO, meme, path)
        fimo_rows = [line.split("\t") for line in file.read().splitlines()[1:]]
    ours = seconds(*command, repeats=3)
    print(f"command, {len(motifs)} motifs: {ours:.2f} s; FIMO {theirs:.1f} s, {theirs / ours:.0f}x")
    fimo = {(row[0], row[2], int(row[3]) - 1, row[5]): float(row[7]) for row in fimo_rows}
    rows = [line.split("\t") for line in ours_text.splitlines()[1:]]
    own = {(row[3], row[0], int(row[1]), row[5]): float(row[8]) for row in rows}
    errors = np.abs([own[key] / fimo[key] - 1 for key in own.keys() & fimo.keys()])
    lone = [(own | fimo)[key] for key in own.keys() ^ fimo.keys()]
    print(f"  {len(errors):,} hits shared; {len(lone)} in one only, with p from {min(lone, default=1e-4):.2e}")
    print(
        f"  p-values differ by a median of {np.median(errors):.1%}, and by {np.quantile(errors, 0.99):.1%} at the 99th"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--one", default="jaspar:MA0139", help="the single motif")
    parser.add_argument("--many", default="jaspar")
    parser.add_argument("--fimo", default="jaspar:MA0139,Reb1,Abf1,Mcm1,Rap1", help="it needs seconds for each")
    parser.add_argument("--only", choices=["one", "many", "fimo"])
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    options = parser.parse_args()
    sequences, clock = Reader().sequences(options.path, "sequences", None), time.perf_counter
    motifsmith.scan(options.one, sequences)  # loads the kernels
    # First, because a child's peak memory is at least its parent's.
    if options.only in (None, "many"):
        whole = time_command(*MOTIFSMITH, "scan", options.many, options.path, "--background", "uniform", "--threads", 1)
        print(
            f"command, {options.many}: {whole.seconds:.2f} s, {whole.cpu_seconds:.2f} CPU s, {whole.megabytes:.0f} MB"
        )
    for part in ("one", "many"):
        if options.only in (None, part):
            motifs = motifsmith.read_motifs(getattr(options, part))
            through_python(motifs, sequences, time.process_time if options.cpu else clock)
    if options.only in (None, "fimo") and shutil.which("fimo"):
        with tempfile.TemporaryDirectory() as scratch:
            path = plain_copy(options.path, Path(scratch))
            beside_fimo(motifsmith.read_motifs(options.fimo), path, Path(scratch), options.cpu)


if __name__ == "__main__":
    main()
