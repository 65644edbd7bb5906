"""`discover --model gapped` beside the plain matrix and GLAM2: site F1, and time.

python benchmarks/gapped.py proteins/*.fa.gz --simulated 6 --peer

Beside NAME.fa.gz lies NAME.sites.tsv, with the columns sequence, start and end. A called site matches one known site
when they share a quarter of the longer. `exact` is the F1 of sites that have both ends right.
"""

import argparse
import csv
import re
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from timing import MOTIFSMITH, plain_copy, time_command

import motifsmith
from motifsmith.core.alphabet import DNA, PROTEIN

Site = tuple[str, int, int]
# Roughly their percentages in proteins, which the priors of both tools expect.
AMINO_ACIDS = np.array([8, 1.5, 5.5, 7, 4, 7, 2, 6, 6, 10, 2.5, 4, 4.5, 4, 5.5, 6.5, 5.5, 7, 1, 3])
GLAM2_SITE = re.compile(r"^(\S+) +(\d+) \S+ +(\d+) [+-] ", re.MULTILINE)


def simulate(seed: int, folder: Path) -> tuple[Path, list[Site]]:
    """DNA for even seeds, protein for odd ones. Three places in the motif each have an indel in a third of sites."""
    rng = np.random.default_rng(seed)
    alphabet, count, width, changed = (PROTEIN, 15, 18, 0.4) if seed % 2 else (DNA, 30, 20, 0.15)
    draw = partial(rng.choice, alphabet.size, p=AMINO_ACIDS / AMINO_ACIDS.sum() if seed % 2 else None)
    motif, gaps = draw(size=width), np.sort(rng.choice(range(3, width - 4, 2), 3, replace=False))
    records, sites = [], []
    for number in range(count):
        site = np.where(rng.random(width) < changed, draw(size=width), motif).tolist()
        for place in gaps[rng.random(3) < 1 / 3][::-1]:
            if rng.random() < 0.5:
                site[place:place] = draw(size=rng.integers(1, 4)).tolist()
            else:
                del site[place : place + rng.integers(1, 3)]
        codes, start = draw(size=200), int(rng.integers(200 - len(site)))
        codes[start : start + len(site)] = site
        records.append(f">s{number}\n{alphabet.decode(codes)}\n")
        sites.append((f"s{number}", start, start + len(site)))
    path = folder / f"simulated-{alphabet.name}-{seed}.fa"
    path.write_text("".join(records))
    return path, sites


def known_sites(path: Path) -> list[Site]:
    with path.with_name(path.name.replace(".fa.gz", ".sites.tsv")).open() as lines:
        return [(row["sequence"], int(row["start"]), int(row["end"])) for row in csv.DictReader(lines, delimiter="\t")]


def accuracy(label: str, called: list[Site], known: list[Site]) -> dict[str, float]:
    unmatched = sorted(called)
    for name, start, end in sorted(known):
        for site in unmatched:
            if site[0] == name and min(end, site[2]) - max(start, site[1]) >= max(end - start, site[2] - site[1]) / 4:
                unmatched.remove(site)
                break
    mean_count = (len(called) + len(known)) / 2
    return {
        label: (len(called) - len(unmatched)) / mean_count,
        f"{label} exact": len({*called} & {*known}) / mean_count,
    }


def first_sites(result: motifsmith.Result) -> list[Site]:
    sites = result.motifs[0].sites
    return list(zip(sites.placed(result.sequences)[0], sites.start.tolist(), sites.end.tolist(), strict=True))


def measure(path: Path, known: list[Site], peer: bool, folder: Path) -> dict[str, float]:
    matrix = motifsmith.discover(path, motifs=1, threads=1)
    timing = time_command(
        *MOTIFSMITH, "discover", path, "--motifs", 1, "--model", "gapped", "--threads", 1, "-o", folder
    )
    row = accuracy("matrix", first_sites(matrix), known) | accuracy(
        "gapped", first_sites(motifsmith.load(folder)), known
    )
    row["CPU s"] = timing.cpu_seconds
    if peer:
        alphabet = ("-2", "n") if matrix.alphabet.nucleic else ("p",)
        row["GLAM2 CPU s"] = time_command("glam2", "-o", folder / "glam2.txt", *alphabet, path).cpu_seconds
        best = (folder / "glam2.txt").read_text().split("\nScore:")[1]
        ends = [(name, *sorted(map(int, pair))) for name, *pair in GLAM2_SITE.findall(best)]
        row |= accuracy("GLAM2", [(name, first - 1, last) for name, first, last in ends], known)
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--simulated", type=int, default=0, help="how many sets to simulate")
    parser.add_argument("--peer", action="store_true", help="run GLAM2 too; it takes many seconds a set")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        motifsmith.discover(simulate(0, folder)[0], motifs=1, model="gapped")  # fills the kernel cache
        given = [(plain_copy(path, folder), known_sites(path)) for path in options.paths]
        for sets in filter(None, (given, [simulate(seed, folder) for seed in range(options.simulated)])):
            rows = []
            for path, known in sets:
                rows.append(measure(path, known, options.peer, folder / "out"))
                print(
                    f"{path.name:36}", *(f"{key} {value:.2f}" for key, value in rows[-1].items()), sep="  ", flush=True
                )
            means = {key: np.mean([row[key] for row in rows]) for key in rows[0]}
            print("mean", *(f"{key} {value:.3f}" for key, value in means.items()), sep="  ")
            if options.peer:
                print(f"{means['GLAM2 CPU s'] / means['CPU s']:.1f}x the speed of GLAM2")


if __name__ == "__main__":
    main()
