"""One database's results, in the forms that the report's sections share."""

from functools import cached_property

import numpy as np
import pandas as pd

from ridgeflow.arrays import Integers
from ridgeflow.report import words
from ridgeflow.report.published import MEASURES, source_of, survey_members
from ridgeflow.study.parts import Protocol
from ridgeflow.study.run import Run
from ridgeflow.study.tables import METHOD

Method = tuple[str, str]
"""(extractor, classifier)"""

BUILT_IN = ("jain", "hong08")
BUILT_IN_NOTE = (
    "† The generator was calibrated on Jain's accuracy and rejection, so that agreement is built in. "
    "Hong08 shares Jain's FingerCode and rejection."
)


class Results:
    def __init__(self, run: Run, name: str) -> None:
        self.run, self.name = run, name
        self.entry = run.databases[name]
        self.source = source_of(self.entry)
        self.prints = run.prints(name)
        self.truth: Integers = self.prints["truth"].to_numpy()
        self.groups: Integers = self.prints["group"].to_numpy()
        self.extractors = words.in_order(run.record["extractors"], words.EXTRACTORS)
        self.classifiers = words.in_order((one for _, one in run.methods), words.CLASSIFIERS)
        self.predicted = {method: run.predicted(name, *method) for method in run.methods}

    def table(self, name: str) -> pd.DataFrame:
        """This database's rows of one of the run's tables."""
        table = self.run.table(name)
        return table[table["database"] == self.name]

    @cached_property
    def methods(self) -> pd.DataFrame:
        """The summary by (extractor, classifier), with `published_accuracy` and so on."""
        rows = self.table("summary").set_index(METHOD)
        return _beside(rows, self.source.methods.reindex(rows.index) if self.source else None)

    @cached_property
    def ensembles(self) -> pd.DataFrame:
        """As `methods`, by (members, rule). `survey_members` is empty if the survey has no such ensemble."""
        rows = self.table("ensembles")
        rows = rows[rows["subset"].isna()]
        names = [survey_members(members, self.run.record["ensemble"]) for members in rows["members"]]
        theirs = pd.MultiIndex.from_arrays([names, rows["rule"]])
        rows = rows.assign(survey_members=names).set_index(["members", "rule"])
        return _beside(rows, self.source.ensembles.reindex(theirs) if self.source else None)

    @cached_property
    def best(self) -> list[Method]:
        """Each extractor with its most accurate classifier, best first. Those with no answer are left out."""
        ranked = self.methods["accuracy"].dropna().sort_values(ascending=False, kind="stable")
        return list(ranked.groupby("extractor").head(1).index)

    @property
    def silent(self) -> list[str]:
        """The extractors that answered for no print."""
        return [name for name in self.extractors if name not in dict(self.best)]

    @property
    def calibrated(self) -> bool:
        """Whether the prints come from a preset that was tuned to give the survey's figures for Jain."""
        return bool(self.source and self.source.synthetic)

    @property
    def shares_fingers(self) -> bool:
        return self.entry["protocol"] == Protocol.F_TO_S

    @property
    def title(self) -> str:
        return f"{self.name} (shares fingers)" if self.shares_fingers else self.name

    @property
    def description(self) -> str:
        """What the prints are. It goes wherever their figures stand."""
        protocol = self.entry["protocol"]
        if not self.shares_fingers:
            protocol = f"{self.run.record['settings']['folds']}-fold {protocol}"
        origin = "prints"
        if self.entry["generated"]:
            origin = "prints from ridgeflow's generator, which is not SFinGe"
        elif self.entry["nist4_set"]:
            origin = "prints from a folder in NIST-4's layout"
        own = f" {words.OWN_NOTE}" if words.OWN in self.extractors else ""
        return f"{len(self.truth):,} {origin}; {protocol}.{own}"

    @property
    def comparison(self) -> str:
        """What the published figures are. It goes wherever they stand."""
        if not self.source:
            return "The survey has no figures for this database."
        theirs = f"The survey's figures are for {self.source.prints:,} prints of {self.source.title}."
        return f"{theirs} {BUILT_IN_NOTE}" if self.built_in else theirs

    @property
    def built_in(self) -> list[str]:
        """The extractors whose agreement with the survey the calibration has a hand in."""
        return [name for name in self.extractors if self.calibrated and name in BUILT_IN]

    def marked_title(self, extractor: str) -> str:
        return words.extractor_title(extractor) + (" †" if extractor in self.built_in else "")


def _beside(ours: pd.DataFrame, published: pd.DataFrame | None) -> pd.DataFrame:
    columns = {name: np.nan if published is None else published[name].to_numpy() for name in MEASURES}
    return ours.assign(**{f"published_{name}": column for name, column in columns.items()})
