"""Time and peak memory of `motifsmith discover` as the input grows, with a 12-letter motif in 2% of the sequences.

python benchmarks/scale.py --megabases 1 10 100 --streme --cluster
"""

import argparse
import logging
import tempfile
import time
from collections import Counter
from pathlib import Path
from unittest.mock import patch

from timing import MOTIFSMITH, time_command

import motifsmith

WORD, SHARE, LENGTH = "TGACCTAGGCAT", 0.02, 100
REVERSED = WORD.translate(str.maketrans("ACGT", "TGCA"))[::-1]


def simulated(megabases: float, folder: Path) -> Path:
    """In a process of its own, since a child's peak memory starts from its parent's."""
    options = ("-n", round(megabases * 1e6 / LENGTH), "--length", LENGTH, "--share", SHARE, "--strand", "both")
    time_command(*MOTIFSMITH, "simulate", WORD, *options, "-o", folder / f"{megabases:g}")
    return folder / f"{megabases:g}/sequences.fa"


def comes_first(folder: Path) -> bool:
    first = "".join((folder / "motifs.tsv").read_text().splitlines()[1:2])
    return WORD in first or REVERSED in first


def cpu_seconds(client) -> Counter:
    workers, scheduler = client.run(time.process_time), client.run_on_scheduler(time.process_time)
    return Counter(client=time.process_time(), scheduler=scheduler, workers=sum(workers.values()))


def bytes_served(client) -> int:
    return sum(client.run(lambda dask_worker: dask_worker.transfer_outgoing_bytes_total).values())


def on_a_cluster(path: Path, small: Path, folder: Path) -> None:
    """The client's and the scheduler's CPU time is serial; the workers' is taken to divide evenly."""
    from distributed import Client, SubprocessCluster
    from distributed.comm import tcp

    moved, to_frames, from_frames = Counter(), tcp.to_frames, tcp.from_frames

    async def sending(*arguments, **keywords):
        frames = await to_frames(*arguments, **keywords)
        moved["out"] += sum(memoryview(frame).nbytes for frame in frames)
        return frames

    async def receiving(frames, *arguments, **keywords):
        moved["back"] += sum(memoryview(frame).nbytes for frame in frames)
        return await from_frames(frames, *arguments, **keywords)

    motifsmith.discover(small, threads=1, output=folder / "warm")
    started = time.process_time()
    motifsmith.discover(path, threads=1, output=folder / "local")
    alone = time.process_time() - started
    places = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": logging.ERROR}
    with SubprocessCluster(n_workers=2, threads_per_worker=1, **places) as cluster, Client(cluster) as client:
        client.run(lambda: bool(motifsmith.discover(small, threads=1)))  # loads the kernels
        before, served = cpu_seconds(client), bytes_served(client)
        with patch.object(tcp, "to_frames", sending), patch.object(tcp, "from_frames", receiving):
            motifsmith.discover(path, scheduler=client, output=folder / "cluster")
        used, served = cpu_seconds(client) - before, bytes_served(client) - served
    for name in ("motifs.meme", "sites.bed"):
        if (folder / "local" / name).read_bytes() != (folder / "cluster" / name).read_bytes():
            raise SystemExit(f"the cluster's {name} differs from the local one")
    serial = used["client"] + used["scheduler"]
    print(f"On two workers, with the same motifs and sites as on one thread, which takes {alone:.1f} CPU s:")
    print(f"  {moved['out'] / 1e6:.0f} MB sent by the client, {moved['back'] / 1e6:.0f} MB back")
    print(f"  {served / 1e6:.0f} MB served by the workers, to the client and to each other")
    print("  CPU s: " + ", ".join(f"{part} {seconds:.1f}" for part, seconds in used.items()))
    print(f"  serial share {serial / used.total():.0%}")
    for workers in (8, 64):
        print(f"  estimate for {workers} workers: {alone / (serial + used['workers'] / workers):.1f}x one thread")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabases", nargs="+", type=float, default=[1, 10, 100])
    parser.add_argument("--streme", action="store_true", help="also time STREME on 1 Mbp")
    parser.add_argument("--cluster", action="store_true", help="also run the largest input on a local Dask cluster")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, missed = Path(scratch), False
        paths = {size: simulated(size, folder) for size in sorted({1, *options.megabases})}
        discover = (*MOTIFSMITH, "discover", "-o", folder / "out")
        time_command(*discover, paths[1])  # fills the kernel cache
        streme = time_command("streme", "--dna", "--text", "--p", paths[1]).seconds if options.streme else None
        for size in options.megabases:
            timing, first = time_command(*discover, paths[size]), comes_first(folder / "out")
            missed |= not first
            line = f"{size:g} Mbp: {timing.seconds:.1f} s, {timing.cpu_seconds:.1f} CPU s, {timing.megabytes:.0f} MB"
            line += f", the motif is {'first' if first else 'NOT first'}"
            print(line + (f"; STREME on 1 Mbp: {streme:.1f} s, {streme / timing.seconds:.1f}x" if streme else ""))
        if options.cluster:
            on_a_cluster(paths[max(options.megabases)], paths[1], folder)
    raise SystemExit(missed)


if __name__ == "__main__":
    main()
