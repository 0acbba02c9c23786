"""Writes and reads a study's files: atomically, and with no pickle."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ridgeflow.arrays import Array
from ridgeflow.files import atomic
from ridgeflow.study.parts import Method


def write_json(path: str | Path, value: Any, indent: int | None = None) -> None:
    with atomic(path) as partial:
        partial.write_text(json.dumps(value, indent=indent, default=str) + "\n")


def read_json(path: str | Path) -> Any:
    return json.loads(Path(path).read_bytes())


def write_arrays(
    path: str | Path, arrays: Mapping[str, Any], compress: bool = False, private: bool = False
) -> None:
    with atomic(path, private) as partial:
        (np.savez_compressed if compress else np.savez)(partial, allow_pickle=False, **arrays)


def read_arrays(path: str | Path, *names: str) -> list[Array]:
    with np.load(path) as arrays:
        return [arrays[name] for name in names]


def still_needed(paths: Iterable[str], methods: Iterable[Method]) -> dict[str, Method]:
    """What a shared job has to compute, by output. If nothing is missing, the job was forced: all of it."""
    outputs = dict(zip(paths, methods, strict=True))
    return {path: method for path, method in outputs.items() if not Path(path).exists()} or outputs
