"""Loads a finished study. docs/formats.md describes its files."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ridgeflow.arrays import Array, Integers
from ridgeflow.classes import CLASSES
from ridgeflow.errors import InputError
from ridgeflow.study.ensembles import combine
from ridgeflow.study.layout import FORMAT, TABLES, Layout
from ridgeflow.study.metrics import REJECTED, measure, verdicts
from ridgeflow.study.parts import NEVER_TESTED
from ridgeflow.study.storage import read_arrays, read_json

FORMAT_VERSION = 1
UNTRAINED = "too few accepted prints to train on"
_NAME_COLUMNS = dict.fromkeys(("database", "subset", "extractor", "classifier", "members"), str)


class Run:
    """The stored results of a study. Classes are indices into `CLASSES`, and `REJECTED` is no answer."""

    def __init__(self, folder: Path, record: dict[str, Any]) -> None:
        self.folder = folder.resolve()
        self.record = record
        """The contents of `run.json`."""
        self._layout = Layout(self.folder)
        self._prints: dict[str, pd.DataFrame] = {}

    @property
    def databases(self) -> dict[str, dict[str, Any]]:
        return self.record["databases"]

    @property
    def methods(self) -> list[tuple[str, str]]:
        """Every (extractor, classifier)."""
        return [
            (name, one) for name, entry in self.record["extractors"].items() for one in entry["classifiers"]
        ]

    @cached_property
    def summary(self) -> pd.DataFrame:
        return self.table("summary")

    def table(self, name: str) -> pd.DataFrame:
        """One of the run's CSV tables, by its name without the suffix."""
        _check("table", name, TABLES)
        return pd.read_csv(
            self._layout.table(name), dtype=_NAME_COLUMNS, keep_default_na=False, na_values=[""]
        )

    def prints(self, database: str, everything: bool = False) -> pd.DataFrame:
        """A row for each tested print: `path`, `class`, `truth`, `fold`, `group` and its sheet's columns.

        With `everything`, also the prints that were left out or only trained on.
        """
        _check("database", database, list(self.databases))
        if database not in self._prints:
            columns = self.databases[database]["columns"]
            arrays = read_arrays(self._layout.scores(database), *(f"prints/{name}" for name in columns))
            prints = pd.DataFrame(dict(zip(columns, arrays, strict=True)))
            if self.databases[database]["generated"]:
                prints["path"] = [str(self.folder / path) for path in prints["path"]]
            prints["truth"] = pd.Index(CLASSES).get_indexer(prints["class"])
            self._prints[database] = prints
        prints = self._prints[database]
        return prints.copy() if everything else prints[prints["fold"] != NEVER_TESTED].reset_index(drop=True)

    def scores(self, database: str, extractor: str, classifier: str) -> Array:
        """[tested print, class]; the highest is the prediction, and a rejected print has NaN."""
        _check("method", f"{extractor}/{classifier}", ["/".join(method) for method in self.methods])
        return self._array(database, f"scores/{extractor}/{classifier}")

    def predicted(self, database: str, extractor: str, classifier: str) -> Integers:
        return verdicts(self.scores(database, extractor, classifier))

    def reasons(self, database: str, extractor: str) -> Array:
        """Why the extractor rejected each tested print; empty text if it did not."""
        _check("extractor", extractor, list(self.record["extractors"]))
        return self._array(database, f"reasons/{extractor}")

    def predictions(self, database: str, extractor: str, classifier: str) -> pd.DataFrame:
        """`prints`, with `predicted`, the `reason` for a rejection, and `score_A` to `score_W`."""
        scores, reasons = self.scores(database, extractor, classifier), self.reasons(database, extractor)
        predicted = verdicts(scores)
        return self.prints(database).assign(
            predicted=predicted,
            reason=np.where((predicted == REJECTED) & (reasons == ""), UNTRAINED, reasons),
            **{f"score_{letter}": column for letter, column in zip(CLASSES, scores.T, strict=True)},
        )

    def ensemble(self, database: str, members: Sequence[str | tuple[str, str]], rule: str) -> Integers:
        """The verdicts of an ensemble. A member is its short name, or (extractor, classifier)."""
        methods = [self.record["ensemble"][one] if isinstance(one, str) else one for one in members]
        return combine(np.array([self.predicted(database, *method) for method in methods]), rule)

    def score(self, database: str, where: Callable[[pd.DataFrame], Any] | None = None) -> pd.DataFrame:
        """Every method's measures on the tested prints for which `where(prints)` is true."""
        prints = self.prints(database)
        kept = np.asarray(where(prints), bool) if where else slice(None)
        truth, groups = prints["truth"].to_numpy()[kept], prints["group"].to_numpy()[kept]
        return pd.DataFrame(
            {"database": database, "extractor": extractor, "classifier": classifier}
            | measure(truth, self.predicted(database, extractor, classifier)[kept], groups)
            for extractor, classifier in self.methods
        )

    def _array(self, database: str, name: str) -> Array:
        _check("database", database, list(self.databases))
        return read_arrays(self._layout.scores(database), name)[0]


def load_run(folder: str | Path) -> Run:
    try:
        record = read_json(Layout(Path(folder)).record)
    except (OSError, ValueError) as error:
        raise InputError(f"{folder} holds no finished study: {error}") from error
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise InputError(f"{folder} holds no finished study: its run.json is another program's")
    if record["version"] > FORMAT_VERSION:
        raise InputError(f"{folder} has results of version {record['version']}: upgrade ridgeflow to open it")
    return Run(Path(folder), record)


def _check(kind: str, name: str, known: Sequence[str]) -> None:
    if name not in known:
        raise InputError(f"this run has no {kind} {name!r}; choose from {', '.join(known)}")
