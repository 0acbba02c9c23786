"""Lets a study go on when a method crashes.

The method's file is written all the same, holding only `failure`, so that the workflow goes on. A note
beside it marks it as one that the next run must make again.
"""

import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from ridgeflow.catalogue import Catalogue
from ridgeflow.isolation import Announce, Crash, isolated
from ridgeflow.plugins.finding import Kind
from ridgeflow.study.parts import Method
from ridgeflow.study.storage import write_arrays

NOTE = ".failed"

Outputs = Mapping[str, Method]


def build(kind: Kind, method: Method) -> Any:
    """Runs a plugin's code, so it belongs inside guarded work."""
    return Catalogue([method.file] if method.file else []).load(kind, method.name, **method.settings)


def run_guarded(work: Callable[[Outputs, Announce], None], outputs: Outputs) -> None:
    """Have `work` write every output, and write a failure for each method that it cannot finish.

    Our methods go together, to share their work, and one by one only if that fails. A plugin always goes
    alone, so that it can change no other method's results.
    """
    alone = dict(outputs)
    for path in outputs:
        forget_failure(path)
    if len(ours := {path: method for path, method in outputs.items() if not method.origin}) > 1:
        with suppress(Crash):
            isolated(partial(work, ours))
            alone = {path: method for path, method in outputs.items() if path not in ours}
    for path, method in alone.items():
        try:
            isolated(partial(work, {path: method}))
        except Crash as crash:
            print(f"{method.name} failed: {crash}", file=sys.stderr, flush=True)
            write_failure(path, str(crash))


def write_failure(path: str | Path, message: str) -> None:
    message = message.encode(errors="backslashreplace").decode()
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).with_suffix(NOTE).write_text(message, encoding="utf-8")
    write_arrays(path, {"failure": message})


def first_failure(paths: Iterable[str | Path]) -> str:
    """Why one of these working files holds no result; empty if they all do."""
    notes = (Path(path).with_suffix(NOTE) for path in paths)
    return next((note.read_text(encoding="utf-8") for note in notes if note.exists()), "")


def forget_failure(path: str | Path) -> None:
    """Remove this working file if it holds a failure."""
    if (note := Path(path).with_suffix(NOTE)).exists():
        Path(path).unlink(missing_ok=True)
        note.unlink()
