"""Time `motifsmith discover` beside the peers on PATH, on DNA FASTA files, and print the ratios.

python benchmarks/discover.py peaks.fa.gz --peers streme ProSampler
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from timing import MOTIFSMITH, plain_copy, time_command

PEERS = {
    "streme": "--dna --nmotifs {motifs} --text --p {path}",
    "ProSampler": "-i {path} -o prosampler",
    "meme": "{path} -dna -mod zoops -revcomp -minw 6 -maxw 30 -markov_order 2 -nmotifs {motifs} -text",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--motifs", type=int, default=5)
    parser.add_argument("--peers", nargs="*", choices=list(PEERS), default=["streme", "ProSampler"])
    options = parser.parse_args()
    for given in options.paths:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            path = plain_copy(given, folder)
            ours = (*MOTIFSMITH, "discover", path, "--motifs", options.motifs)
            time_command(*ours, cwd=folder)  # fills the kernel cache
            every = time_command(*ours, repeats=5, cwd=folder)
            one = time_command(*ours, "--threads", 1, repeats=5, cwd=folder)
            print(f"{path.name}: {every.seconds:.2f} s, {one.seconds:.2f} s on one thread, {every.megabytes:.0f} MB")
            for peer in filter(shutil.which, options.peers):
                arguments = [word.format(path=path, motifs=options.motifs) for word in PEERS[peer].split()]
                seconds = time_command(peer, *arguments, cwd=folder).seconds
                ratio, on_one = seconds / every.seconds, seconds / one.seconds
                print(f"  {peer}: {seconds:.1f} s, {ratio:.1f}x, {on_one:.1f}x on one thread")


if __name__ == "__main__":
    main()
