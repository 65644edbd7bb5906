"""Time `motifsmith batch` on DNA FASTA files: on all cores, on one, and again with nothing to do.

python benchmarks/batch.py chip/*.fa.gz --streme
"""

import argparse
import tempfile
from pathlib import Path

from timing import MOTIFSMITH, plain_copy, time_command

from motifsmith.formats.files import read_bytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--streme", action="store_true", help="also time STREME on the two inputs of median size")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        time_command(*MOTIFSMITH, "batch", options.paths[0], "-o", folder / "warm")  # fills the kernel cache
        command = (*MOTIFSMITH, "batch", *options.paths, "-o", folder / "out")
        every, rerun = time_command(*command), time_command(*command)
        one = time_command(*command, "--force", "--threads", 1)
        print(f"{len(options.paths)} inputs: {every.seconds:.1f} s, {every.cpu_seconds:.1f} CPU s")
        print(f"  on one core: {one.seconds:.1f} s, so all cores are {one.seconds / every.seconds:.2f}x as fast")
        print(f"  unchanged: {rerun.seconds:.2f} s")
        if options.streme:
            by_size = sorted(options.paths, key=lambda path: len(read_bytes(path)))
            pair = by_size[(len(by_size) - 1) // 2 :][:2]
            streme = ("streme", "--dna", "--text", "--p")
            seconds = sum(time_command(*streme, plain_copy(path, folder)).seconds for path in pair)
            names = " and ".join(path.name for path in pair)
            print(f"  STREME on {names}: {seconds:.1f} s, {seconds / every.seconds:.2f}x our time for all")


if __name__ == "__main__":
    main()
