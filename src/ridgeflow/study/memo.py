"""Remembers small facts about slow-to-import modules, so that planning a study need not load numba."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ridgeflow.caches import cache_home
from ridgeflow.files import atomic


def remembered(label: str, find_out: Callable[[], Any]) -> Any:
    """`find_out()` as JSON holds it. The label's key must cover all that it depends on."""
    path = cache_home() / "ridgeflow" / "facts" / f"{label}.json"
    if path.exists():
        return json.loads(path.read_text())
    text = json.dumps(find_out(), default=repr)
    with suppress(OSError), atomic(path) as draft:  # On a full disk, it is found out again next time.
        draft.write_text(text)
    return json.loads(text)
