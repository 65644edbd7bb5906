"""Time and weigh the reading of large inputs.

    python benchmarks/inputs.py FOLDER [--unindexed]

FOLDER keeps the simulated files for later runs: a 3 Gbp genome with its index, 50,000 peaks and sets of reads.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
from timing import MOTIFSMITH, time_command

CHROMOSOMES, LINES, WIDTH = 24, 2_083_334, 60
PEAKS, WORD = 50_000, "TGACCTAGCA"
READ = "import sys; from motifsmith.api.inputs import Reader; Reader().sequences(sys.argv[1], 'sequences', None)"


def random_letters(rng, shape, gc=0.41):
    choices = np.repeat(np.frombuffer(b"ACGT", np.uint8), np.rint(np.array([1 - gc, gc, gc, 1 - gc]) * 100).astype(int))
    return choices[rng.integers(len(choices), size=shape, dtype=np.uint8)]


def make_genome(genome: Path, peaks: Path) -> None:
    """One line in 25 lies in a GC-rich island. A third of the peaks do too, and half of them hold the word."""
    rng, index, rows = np.random.default_rng(0), [], []
    with genome.open("wb") as file:
        for number in range(CHROMOSOMES):
            lines, island = np.empty((LINES, WIDTH + 1), np.uint8), np.arange(LINES) % 500 < 20
            lines[:, :WIDTH], lines[:, WIDTH] = random_letters(rng, (LINES, WIDTH)), ord("\n")
            lines[island, :WIDTH] = random_letters(rng, (island.sum(), WIDTH), 0.62)
            count = len(range(number, PEAKS, CHROMOSOMES))
            chosen = rng.choice(LINES // 500, count, replace=False) * 500 + rng.choice([10, 200, 300], count)
            lines[chosen[::2], 25 : 25 + len(WORD)] = np.frombuffer(WORD.encode(), np.uint8)
            for summit in chosen * WIDTH + rng.integers(10, 50, count):
                rows.append(
                    f"chr{number + 1}\t{summit - 150}\t{summit + 150}\t.\t0\t.\t{rng.random():.3f}\t-1\t-1\t150\n"
                )
            file.write(f">chr{number + 1}\n".encode())
            index.append(f"chr{number + 1}\t{LINES * WIDTH}\t{file.tell()}\t{WIDTH}\t{WIDTH + 1}\n")
            file.write(lines.data)
    Path(f"{genome}.fai").write_text("".join(index))
    peaks.write_text("".join(rows))


def make_reads(path: Path, count: int, length: int, template: bytes) -> None:
    rng = np.random.default_rng(1)
    with path.open("wb") as file:
        for first in range(0, count, 100_000):
            reads = random_letters(rng, (100_000, length)).view(f"S{length}").ravel().tolist()
            file.writelines([template % {b"n": number, b"s": read} for number, read in enumerate(reads, first)])


def show(what, timing) -> None:
    print(f"{what}: {timing.seconds:.2f} s, {timing.cpu_seconds:.2f} s of CPU, {timing.megabytes:.0f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--unindexed", action="store_true", help="also time the genome without its index")
    parser.add_argument("--make", action="store_true", help="only make the files")
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    genome, peaks = folder / "genome.fa", folder / "peaks.narrowPeak"
    read_sets = {
        "1 million FASTA records of 100": (folder / "records.fa", 10**6, 100, b">read%(n)d\n%(s)s\n"),
        "2 million FASTQ reads of 30": (
            folder / "reads.fq",
            2 * 10**6,
            30,
            b"@r%(n)d 1\n%(s)s\n+\n" + b"I" * 30 + b"\n",
        ),
        "10 million bare reads of 20": (folder / "reads.txt", 10**7, 20, b"%(s)s\n"),
    }
    if arguments.make:
        folder.mkdir(parents=True, exist_ok=True)
        if not peaks.exists():
            make_genome(genome, peaks)
        for path, *shape in read_sets.values():
            if not path.exists():
                make_reads(path, *shape)
        return
    # In a process of its own, since a child's peak memory starts from its parent's.
    time_command(sys.executable, __file__, folder, "--make")
    for what, (path, *_) in read_sets.items():
        show(f"reading {what}", time_command(sys.executable, "-c", READ, path))
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "unindexed.fa").symlink_to(genome)
        for path in [genome, Path(scratch, "unindexed.fa")][: 1 + arguments.unindexed]:
            timing = time_command(*MOTIFSMITH, "discover", peaks, "--genome", path, "-o", scratch)
            first = Path(scratch, "motifs.tsv").read_text().splitlines()[1].split("\t")[0]
            show(f"discover, {PEAKS:,} peaks on {path.name} (planted {WORD}, found {first})", timing)


if __name__ == "__main__":
    main()
