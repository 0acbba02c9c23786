"""The one way in which ridgeflow compiles a function."""

import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.codegen import get_host_cpu_features

from ridgeflow.caches import cache_home, is_writable
from ridgeflow.sources import source_digest

# Everything that lets loops vectorise, but not `nnan` and `ninf`: NaN marks a missing feature.
FAST_MATH = {"reassoc", "contract", "arcp", "nsz"}


class _OptionalCache(FunctionCache):
    """What `cache=True` sets up, except that a disk which fills up costs only the next run's compiling."""

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile `function` on first call, and keep the machine code until its source or a callee's changes."""
    # numba watches only the function's own file, and reads this setting when the function is wrapped.
    config: Any = numba.config
    default, config.CACHE_DIR = config.CACHE_DIR, _cache_folder(function.__module__)
    compiled: Any = numba.njit(function, nogil=True, error_model="numpy", fastmath=FAST_MATH)
    try:
        with suppress(RuntimeError):  # numba found no folder that it could write to
            compiled._cache = _OptionalCache(function)
    finally:
        config.CACHE_DIR = default
    return compiled


@cache
def _cache_folder(module: str) -> str:
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    root = Path(chosen) if chosen and is_writable(Path(chosen)) else cache_home() / "ridgeflow"
    checked = "-checked" if os.environ.get("NUMBA_BOUNDSCHECK") == "1" else ""
    return str(root / _processor() / f"{module}-{source_digest(module)}{checked}")


@cache
def _processor() -> str:
    """numba numbers its files without a lock, so unlike machines that share a home could swap their code."""
    return f"cpu-{zlib.crc32(get_host_cpu_features().encode()):08x}"
