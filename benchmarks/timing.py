"""What the benchmark scripts share: timing a command, and giving peers a plain copy of a file."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from motifsmith.formats.files import read_bytes

MOTIFSMITH = (sys.executable, "-m", "motifsmith")


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float
    megabytes: float


def time_command(*command: object, repeats: int = 1, cwd: Path | None = None) -> Timing:
    """The run with the median wall time, for the whole process. Its output is discarded."""
    timings = []
    for _ in range(repeats):
        started = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, cwd=cwd
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        timings.append(Timing(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return sorted(timings, key=lambda timing: timing.seconds)[repeats // 2]


def plain_copy(path: Path, folder: Path) -> Path:
    copy = folder / path.name.removesuffix(".gz")
    copy.write_bytes(read_bytes(path))
    return copy
