"""The survey's own figures, and which database of a run each set stands beside."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

MEASURES = ["accuracy", "kappa", "rejection"]
ENSEMBLE_TABLE = 11
MEMBERS = {
    "H": ("hong08", "specific"),
    "L": ("liu10", "specific"),
    "Z": ("zhang04", "fixed"),
    "C": ("cappelli02", "svm_rbf"),
}


@dataclass(frozen=True)
class Source:
    """One of the survey's five databases."""

    key: str
    table: int
    title: str
    prints: int
    synthetic: bool

    @property
    def methods(self) -> pd.DataFrame:
        """`MEASURES` as fractions, by (extractor, classifier)."""
        return self._figures(self.table).rename_axis(["extractor", "classifier"])

    @property
    def ensembles(self) -> pd.DataFrame:
        """`MEASURES` as fractions, by (members, rule)."""
        return self._figures(ENSEMBLE_TABLE).rename_axis(["members", "rule"])

    def _figures(self, table: int) -> pd.DataFrame:
        figures = _all_figures()
        rows = figures[(figures["table"] == table) & (figures["database"] == self.key)]
        return rows.set_index(["method", "classifier"])[MEASURES] / [100, 1, 100]


SOURCES = {
    source.key: source
    for source in (
        Source("hqnopert", 6, "SFinGe HQNoPert", 10_000, synthetic=True),
        Source("default", 7, "SFinGe Default", 10_000, synthetic=True),
        Source("vqandpert", 8, "SFinGe VQAndPert", 10_000, synthetic=True),
        Source("f", 9, "NIST-4 F", 1650, synthetic=False),
        Source("s", 10, "NIST-4 S", 1650, synthetic=False),
    )
}


def source_of(database: Mapping[str, Any]) -> Source | None:
    """The counterpart of a database of `run.json`. Its name plays no part."""
    return SOURCES.get(database["preset"] or database["nist4_set"])


def survey_members(members: str, ensemble: Mapping[str, Any]) -> str:
    """The survey's name for an ensemble such as "H+L", whatever the run calls its members; else ""."""
    methods = [tuple(ensemble[short]) for short in members.split("+")]
    letters = [letter for letter, method in MEMBERS.items() if method in methods]
    return "+".join(letters) if len(letters) == len(methods) else ""


@cache
def _all_figures() -> pd.DataFrame:
    return pd.read_csv(Path(__file__).with_name("published.csv"), comment="#")
