"""Verdicts as lines of CSV or JSON Lines."""

import json
from collections.abc import Iterable
from pathlib import Path

from ridgeflow.classification.verdicts import COLUMNS, DECIMALS, Verdict
from ridgeflow.csv_text import csv_lines, harmless_path

CSV, JSON_LINES = "csv", "jsonl"


def format_of(output: Path | None) -> str:
    return JSON_LINES if output and output.suffix.lower() in (".jsonl", ".ndjson", ".json") else CSV


def header(form: str) -> bytes:
    return (",".join(COLUMNS) + "\n").encode() if form == CSV else b""


def lines(verdicts: Iterable[Verdict], form: str) -> bytes:
    if form == JSON_LINES:
        return "".join(json.dumps(verdict) + "\n" for verdict in verdicts).encode()
    harmless = (verdict | {"path": harmless_path(verdict["path"])} for verdict in verdicts)
    return csv_lines(list(map(_cell, verdict.values())) for verdict in harmless)


def _cell(value: object) -> object:
    if isinstance(value, list):
        return "|".join(f"{x} {y}" for x, y in value)
    return f"{value:.{DECIMALS}f}".rstrip("0").rstrip(".") if isinstance(value, float) else value
