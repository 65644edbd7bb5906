"""Time `motifsmith planted` on fresh instances of 20 sequences of 600 letters, and print the ratios.

python benchmarks/planted.py                          # (15,5) and (17,6), on one thread and on two
python benchmarks/planted.py 15,5 17,6 --qpms9        # beside qPMS9, which must be on PATH
python benchmarks/planted.py 21,8 --threads 1 --seed 3
"""

import argparse
import tempfile
from pathlib import Path

from timing import MOTIFSMITH, time_command

import motifsmith


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("instances", nargs="*", default=["15,5", "17,6"], metavar="L,D")
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--qpms9", action="store_true", help="also run qPMS9, which takes minutes from (19,7) on")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sequences", type=Path, help="a plain FASTA file, in place of a fresh instance")
    options = parser.parse_args()
    for instance in options.instances:
        length, distance = map(int, instance.split(","))
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            motifsmith.simulate(length, mismatches=distance, seed=options.seed, output=folder)
            problem = (options.sequences or folder / "sequences.fa"), "-l", length, "-d", distance
            for warm_up in ((9, 2), (30, 5)):  # fills the kernel cache
                time_command(*MOTIFSMITH, "planted", problem[0], "-l", warm_up[0], "-d", warm_up[1])
            seconds, tables = [], []
            for threads in options.threads:
                timing = time_command(*MOTIFSMITH, "planted", *problem, "--threads", threads, "-o", folder / "out")
                seconds.append(timing.seconds)
                tables.append((folder / "out/words.tsv").read_text())
                same = "the same" if tables[-1] == tables[0] else "DIFFERENT"
                against = f", {seconds[0] / seconds[-1]:.2f}x the first, {same} output" if len(seconds) > 1 else ""
                print(f"({instance}) on {threads} threads: {timing.seconds:.2f} s, {timing.megabytes:.0f} MB{against}")
            if options.qpms9:
                theirs = time_command("qpms9", *problem, "-o", folder / "qpms9.txt").seconds
                words = {line.split()[0] for line in tables[0].splitlines()[1:]}
                same = "the same" if words == set((folder / "qpms9.txt").read_text().split()) else "DIFFERENT"
                print(f"  qPMS9: {theirs:.1f} s, {theirs / seconds[0]:.1f}x the first, {same} {len(words)} words")


if __name__ == "__main__":
    main()
