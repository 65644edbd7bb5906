"""Which vector instructions to compile for."""

import os

from llvmlite import binding
from numba.core import config

from motifsmith.core.errors import UsageError

CPU_FEATURES: str = binding.get_host_cpu_features().flatten() if config.CPU_FEATURES is None else config.CPU_FEATURES

# For each number of lanes, the CPU feature that has a byte shuffle that wide, and its name in LLVM.
_SHUFFLES = (
    (64, "+avx512bw", "llvm.x86.avx512.pshuf.b.512"),
    (32, "+avx2", "llvm.x86.avx2.pshuf.b"),
    (16, "+ssse3", "llvm.x86.ssse3.pshuf.b.128"),
    (16, "+neon", "llvm.aarch64.neon.tbl1.v16i8"),
)
NATIVE_SHUFFLES = {lanes: name for lanes, feature, name in _SHUFFLES if feature in CPU_FEATURES.split(",")}


def _choose_lanes() -> tuple[int, str | None]:
    """The lanes in a vector and the shuffle instruction, which is None for the portable form."""
    wanted = os.environ.get("MOTIFSMITH_LANES") or str(max(NATIVE_SHUFFLES, default="portable"))
    if wanted == "portable":
        return 16, None
    if wanted not in ("16", "32", "64"):
        raise UsageError(f"MOTIFSMITH_LANES must be 16, 32, 64 or portable, not {wanted!r}")
    return int(wanted), NATIVE_SHUFFLES.get(int(wanted))


LANES = _choose_lanes()
