"""Time `em`, `gibbs` and `regex` beside MEME, MotifSampler and DREME, where those are on PATH, and print the ratios.

python benchmarks/methods_peers.py promoters.fa.gz --width 22 --methods em gibbs
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

from timing import MOTIFSMITH, plain_copy, time_command

import motifsmith

# Our keywords, and the peer's command with the same settings.
PAIRS = {
    "em": (
        {"width": "6-30", "sites": "zoops"},
        "meme {path} -dna -mod zoops -revcomp -minw 6 -maxw 30 -markov_order 2 -nmotifs 1 -text",
    ),
    "gibbs": ({"width": "{width}"}, "MotifSampler -f {path} -b model -w {width} -n 1 -r 10 -s 1 -o sites -m matrices"),
    "regex": ({}, "dreme -dna -p {path} -m 1 -oc dreme"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--width", type=int, default=16, help="for MotifSampler, which must be told one")
    parser.add_argument("--methods", nargs="+", choices=list(PAIRS), default=list(PAIRS))
    options = parser.parse_args()
    for given in options.paths:
        for method in (method for method in options.methods if shutil.which(PAIRS[method][1].split()[0])):
            with tempfile.TemporaryDirectory() as scratch:
                compare(method, plain_copy(given, Path(scratch)), options.width)


def compare(method: str, path: Path, width: int) -> None:
    keywords = {key: value.format(width=width) for key, value in PAIRS[method][0].items()}
    keywords |= {"method": method, "motifs": 1, "threads": 1}
    peer = [word.format(path=path, width=width) for word in PAIRS[method][1].split()]
    if method == "gibbs":
        time_command("CreateBackgroundModel", "-f", path, "-b", "model", "-o", 2, "-n", "input", cwd=path.parent)
    flags = [f"--{key}={value}" for key, value in keywords.items()]
    if method == "gibbs":  # as many runs as the peer makes
        keywords, flags = keywords | {"options": {"runs": 10}}, [*flags, "--option=runs=10"]
    motifsmith.discover(path, **keywords)  # fills the kernel cache
    started = time.process_time()
    motifsmith.discover(path, **keywords)
    inside = time.process_time() - started
    whole = time_command(*MOTIFSMITH, "discover", path, *flags, repeats=3, cwd=path.parent).cpu_seconds
    theirs = time_command(*peer, cwd=path.parent).cpu_seconds
    print(
        f"{path.name}: {peer[0]} {theirs:.2f} CPU s; {method} {whole:.2f} s as a command ({theirs / whole:.1f}x), "
        f"{inside:.2f} s in a running Python ({theirs / inside:.1f}x)"
    )


if __name__ == "__main__":
    main()
