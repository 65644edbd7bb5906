"""Compare the sites that `footprint` finds with those of `discover` on the reference alone, and time it on a MAF.

    python benchmarks/footprint.py yeast_ABF1/ --maf ENr334-100k.maf placentalMammals.nwk

The folder holds LOCUS.fa, LOCUS.sites.tsv (sequence, start, end, with a header) and tree.nwk.
"""

import argparse
import tempfile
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--maf", nargs=2, type=Path, metavar=("MAF", "TREE"))
    options = parser.parse_args()
    paths = sorted(options.folder.glob("*.fa"))
    reference = {path.stem: "".join(path.read_text().split(">")[1].splitlines()[1:]).replace("-", "") for path in paths}
    known = known_sites(options.folder, list(reference))
    results = {
        "footprint": motifsmith.footprint(paths, tree=options.folder / "tree.nwk", motifs=1),
        "footprint, tree estimated": motifsmith.footprint(paths, motifs=1),
        "discover on the reference": motifsmith.discover(reference, motifs=1),
    }
    for label, result in results.items():
        motif = result.motifs[0]
        sites = site_accuracy(motif.sites, known, result.sequences.lengths).sites
        print(f"{label}: {motif!r}, site F1 {sites.f1:.3f} ({sites.tp} found, {sites.fp} false, {sites.fn} missed)")
    if options.maf:
        with tempfile.TemporaryDirectory() as out:
            timing = time_command(*MOTIFSMITH, "footprint", options.maf[0], "--tree", options.maf[1], "-o", out)
        print(
            f"{options.maf[0].name}: {timing.seconds:.2f} s, {timing.cpu_seconds:.2f} CPU s, {timing.megabytes:.0f} MB"
        )


if __name__ == "__main__":
    main()
