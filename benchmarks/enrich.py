"""Measure `enrich jaspar` beside SEA on DNA FASTA files: speed, ranking, and p-values where there is no motif.

python benchmarks/enrich.py speed peaks.fa.gz --sea
python benchmarks/enrich.py rank chip/*.fa.gz --known sets.tsv --sea
python benchmarks/enrich.py null shuffled/*.fa.gz

`--known` has the columns suite, set (a file's name up to .fa) and known (JASPAR ids, with commas between).
SEA needs about four minutes for each million letters; `--shortlist` gives it fewer motifs to rank.
"""

import argparse
import csv
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from timing import MOTIFSMITH, plain_copy, time_command

import motifsmith
from motifsmith.core.background import Background
from motifsmith.formats.meme import format_meme

JASPAR = {motif.id: motif for motif in motifsmith.read_motifs("jaspar")}


def sea_command(ids, path, folder):
    motifs, meme = [JASPAR[id] for id in ids], folder / "motifs.meme"
    meme.write_text(format_meme(motifs, Background.uniform(motifs[0].alphabet), True))
    return "sea", "--text", "--verbosity", "1", "--thresh", "1e9", "--p", plain_copy(path, folder), "--m", meme


def speed(options, folder):
    for path in options.paths:
        command = (*MOTIFSMITH, "enrich", "jaspar", plain_copy(path, folder), "--threads", 1)
        ours = time_command(*command, repeats=options.repeats, cwd=folder)
        print(f"{path.name}: {ours.seconds:.2f} s, {ours.cpu_seconds:.2f} CPU s, {ours.megabytes:.0f} MB", flush=True)
        if options.sea:
            sea = time_command(*sea_command(JASPAR, path, folder))
            ratios = f"{sea.seconds / ours.seconds:.0f}x, {sea.cpu_seconds / ours.cpu_seconds:.0f}x in CPU time"
            print(f"  SEA: {sea.seconds:.0f} s, {sea.cpu_seconds:.0f} CPU s, {ratios}")


def rank(options, folder):
    with options.known.open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["known"].startswith("MA")]
    known = {row["set"]: row["known"].split(",") for row in rows}
    right = Counter()
    for path in options.paths:
        name = path.name.partition(".fa")[0]
        ids = [row.motif.id for row in motifsmith.enrich("jaspar", path, threads=1).rows]
        firsts = {"motifsmith": ids[0]}
        if options.sea:
            command = sea_command(sorted({*ids[: options.shortlist], *known[name]}), path, folder)
            lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
            firsts["SEA"] = lines[1].split("\t")[2]
        families = {JASPAR[id].family or id for id in known[name]}
        marks = []
        for tool, id in firsts.items():
            in_family = (JASPAR[id].family or id) in families
            right[f"{tool}, family first"] += in_family
            right[f"{tool}, the factor's own motif first"] += id in known[name]
            marks.append(f"{tool} {JASPAR[id].name}{'' if in_family else ' (other family)'}")
        print(name, *marks, sep="\t", flush=True)
    for what, count in right.items():
        print(f"{what}: {count} of {len(options.paths)}")


def null(options, folder):
    tests = {"abundance": {}, "central": {}, "local": {}, "spacing": {"primary": "TGASTCA"}, "score": {"ranked": True}}
    for test, extra in tests.items():
        results = [motifsmith.enrich(options.motifs, path, test=test, threads=1, **extra) for path in options.paths]
        pvalues = 10 ** np.array([row.log10_pvalue for result in results for row in result.rows])
        shares = ", ".join(f"{(pvalues <= level).mean():.1e} at {level}" for level in (0.05, 0.01, 0.001))
        alarms = sum(bool(result.groups) for result in results)
        print(f"{test}: share of p-values {shares}; a significant motif in {alarms} of {len(results)} sets", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parts = {part.__name__: part for part in (speed, rank, null)}
    parser.add_argument("part", choices=parts)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--sea", action="store_true")
    parser.add_argument("--known", type=Path)
    parser.add_argument("--shortlist", type=int, help="SEA ranks only motifsmith's N best and the known motifs")
    parser.add_argument("--motifs", default="jaspar", help="for null")
    parser.add_argument("--repeats", type=int, default=3, help="for speed")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        parts[options.part](options, Path(scratch))


if __name__ == "__main__":
    main()
