"""Compare the sites that `footprint` finds with those of `discover` on the reference alone, and time it on a MAF.

    python benchmarks/footprint.py yeast_ABF1/ --maf ENr334-100k.maf placentalMammals.nwk

The folder holds LOCUS.fa, LOCUS.sites.tsv (sequence, start, end, with a header) and tree.nwk.
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from timing import MOTIFSMITH, time_command

import motifsmith
from motifsmith.analysis.evaluate import site_accuracy


def known_sites(folder: Path, loci: list[str]) -> motifsmith.Sites:
    rows = [
        (index, *map(int, line.split("\t")[1:3]))
        for index, locus in enumerate(loci)
        for line in (folder / f"{locus}.sites.tsv").read_text().splitlines()[1:]
    ]
    locus, start, end = np.array(rows).T
    return motifsmith.Sites(locus, start, end - start, np.zeros(len(rows), bool), np.zeros(len(rows)))


def discover_in_reference(paths: list[Path]) -> motifsmith.Result:
    rows = {path.stem: "".join(path.read_text().split(">")[1].splitlines()[1:]) for path in paths}
    return motifsmith.discover({locus: row.replace("-", "") for locus, row in rows.items()}, motifs=1, known=None)


def site_f1(result: motifsmith.Result, folder: Path) -> float:
    known = known_sites(folder, list(result.sequences.ids))
    return site_accuracy(result.motifs[0].sites, known, result.sequences.lengths).sites.f1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--maf", nargs=2, type=Path, metavar=("MAF", "TREE"))
    options = parser.parse_args()
    folder, rng = options.folder, np.random.default_rng(0)
    paths = sorted(folder.glob("*.fa"))
    draws = [[paths[index] for index in rng.choice(len(paths), 5, replace=False)] for _ in range(20)]
    runs = {
        "footprint": partial(motifsmith.footprint, tree=folder / "tree.nwk", motifs=1, known=None),
        "footprint, tree estimated": partial(motifsmith.footprint, motifs=1, known=None),
        "discover on the reference": discover_in_reference,
    }
    best = motifsmith.footprint(paths, tree=folder / "tree.nwk").motifs[0]
    print(f"first motif: {best.consensus}, like {', '.join(f'{match.name} {match.id}' for match in best.matches[:1])}")
    for label, run in runs.items():
        few = np.mean([site_f1(run(draw), folder) for draw in draws])
        print(f"{label}: site F1 {site_f1(run(paths), folder):.3f}, and {few:.3f} with 5 loci")
    if options.maf:
        with tempfile.TemporaryDirectory() as out:
            timing = time_command(*MOTIFSMITH, "footprint", options.maf[0], "--tree", options.maf[1], "-o", out)
        print(
            f"{options.maf[0].name}: {timing.seconds:.2f} s, {timing.cpu_seconds:.2f} CPU s, {timing.megabytes:.0f} MB"
        )


if __name__ == "__main__":
    main()
