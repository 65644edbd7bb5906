"""The decorators that compile kernels, and their cache on disk."""

import hashlib
import logging
import os
import re
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import numba
from numba.core import caching
from numba.core.runtime import rtsys

from motifsmith.kernels.cpu import CPU_FEATURES, LANES

P = ParamSpec("P")
R = TypeVar("R")

# Reordering sums lets loops vectorise; infinities keep their meaning.
_OPTIONS = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract", "arcp", "nsz"},
    "no_cfunc_wrapper": True,
}
_PACKAGE = Path(__file__).parent.parent
_IMPORT = re.compile(r"^from motifsmith\.(kernels\.\w+|core\.text) import", re.MULTILINE)


def kernel(function: Callable[..., R]) -> Callable[..., R]:
    """Compile a function that Python calls. It releases the GIL. Call it with one set of argument types."""
    dispatcher = numba.njit(**_OPTIONS)(function)
    if _cache_folder() is not None:
        dispatcher._cache = _KernelCache(function)
    return dispatcher


def helper(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function that only kernels call. It is inlined, and cannot allocate arrays."""
    return numba.njit(no_cpython_wrapper=True, forceinline=True, _nrt=False, **_OPTIONS)(function)


@cache
def _cache_folder() -> Path | None:
    """The first folder that can be written. Without one, kernels compile in every run."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111 (must not raise)
    for folder in (os.environ.get("MOTIFSMITH_CACHE"), Path(home, "motifsmith"), _PACKAGE / "__pycache__"):
        if folder:
            with suppress(OSError):
                Path(folder).mkdir(parents=True, exist_ok=True)
                tempfile.TemporaryFile(dir=folder).close()
                return Path(folder)
    return None


@cache
def _fingerprint(source: Path) -> str:
    """A hash of a kernel file, of those it imports, and of what it is compiled with and for."""
    text = source.read_text("utf-8")
    callees = [_PACKAGE / f"{module.replace('.', '/')}.py" for module in _IMPORT.findall(text)]
    lanes = LANES if source.name == "vectors.py" else ""
    parts = (text, lanes, CPU_FEATURES, numba.__version__, sys.version, *map(_fingerprint, callees))
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


class _Locator(caching.InTreeCacheLocator):
    """Numba misses a change to a callee in another file; a folder per fingerprint does not."""

    def get_cache_path(self) -> str:
        source = Path(self._py_file)
        return f"{_cache_folder()}/{source.stem}-{_fingerprint(source)}"


class _CacheImplementation(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _KernelCache(caching.FunctionCache):
    _impl_class = _CacheImplementation

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        # Numba would first load its whole compiler (0.2 s); machine code needs only the allocator.
        rtsys.initialize(target_context)
        compiled = self._load_overload(signature, target_context)
        if compiled is None:
            _announce_compilation()
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # a full disk costs only time
            super().save_overload(signature, compiled)


@cache
def _announce_compilation() -> None:
    logging.getLogger("motifsmith").info("compiling kernels for this machine; later runs reuse them")
