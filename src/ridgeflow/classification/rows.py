"""Verdicts as lines of CSV or JSON Lines."""

import csv
import io
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ridgeflow.classification.verdicts import COLUMNS, DECIMALS, Verdict

CSV, JSON_LINES = "csv", "jsonl"
FORMULA_SIGNS = ("=", "+", "-", "@")
OTHER_SEPARATORS = frozenset(";\t\r")


def format_of(output: Path | None) -> str:
    return JSON_LINES if output and output.suffix.lower() in (".jsonl", ".ndjson", ".json") else CSV


def header(form: str) -> bytes:
    return (",".join(COLUMNS) + "\n").encode() if form == CSV else b""


def lines(verdicts: Iterable[Verdict], form: str) -> bytes:
    text = io.StringIO()
    for verdict in verdicts:
        if form == JSON_LINES:
            print(json.dumps(verdict), file=text)
            continue
        path = _harmless(verdict["path"])
        # A spreadsheet that splits at another separator must not find a new cell inside a name.
        quoting: Any = csv.QUOTE_MINIMAL if OTHER_SEPARATORS.isdisjoint(path) else csv.QUOTE_ALL
        cells = map(_cell, (verdict | {"path": path}).values())
        csv.writer(text, lineterminator="\n", quoting=quoting).writerow(cells)
    return text.getvalue().encode(errors="backslashreplace")


def _harmless(path: str) -> str:
    """The same file, under a name that no spreadsheet takes for a formula."""
    return f"./{path}" if path.startswith(FORMULA_SIGNS) or path[:1].isspace() else path


def _cell(value: object) -> object:
    if isinstance(value, list):
        return "|".join(f"{x} {y}" for x, y in value)
    return f"{value:.{DECIMALS}f}".rstrip("0").rstrip(".") if isinstance(value, float) else value
