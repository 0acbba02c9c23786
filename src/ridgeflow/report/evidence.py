"""One database's figures, ours or the survey's, as the tests of its conclusions read them."""

from collections.abc import Sequence

import pandas as pd

from ridgeflow.report import words
from ridgeflow.report.published import MEMBERS
from ridgeflow.study.ensembles import ensembles

SVMS = ["svm_poly", "svm_rbf", "svm_puk"]
NEIGHBOURS = ["5nn_euclidean", "5nn_hvdm", "10nn_euclidean", "10nn_hvdm"]
GENERAL = ["c45", *SVMS, *NEIGHBOURS]
MOST_NAMED = 3


class Untestable(Exception):
    """The figures that a conclusion speaks of are missing. The message says which."""


class Evidence:
    """Only the survey's own methods are kept: its conclusions say nothing of others."""

    def __init__(self, methods: pd.DataFrame, ensembles: pd.DataFrame) -> None:
        self._methods, self._ensembles = methods, ensembles
        self.accuracy = methods["accuracy"].unstack().reindex(words.EXTRACTORS, columns=words.CLASSIFIERS)
        """[extractor, classifier], NaN where there is no figure."""

    def best(self, extractors: Sequence[str]) -> dict[str, float]:
        """Each extractor's accuracy with its best classifier."""
        return _of_all(self.accuracy.max(axis=1), extractors)

    def mean(self, extractors: Sequence[str], classifiers: list[str]) -> dict[str, float]:
        """Each extractor's mean accuracy over those of the classifiers that ran."""
        return _of_all(self.accuracy[classifiers].mean(axis=1), extractors)

    def complete(self, classifiers: list[str], otherwise: str) -> pd.DataFrame:
        """The accuracy of the extractors that have all these classifiers."""
        table = self.accuracy[classifiers].dropna()
        if table.empty:
            raise Untestable(otherwise)
        return table

    def rejection(self, extractor: str) -> float:
        return _of_all(self._methods["rejection"].groupby("extractor").min(), [extractor])[extractor]

    def all_ensembles(self) -> pd.DataFrame:
        names = [("+".join(members), rule) for members, rule in ensembles(list(MEMBERS))]
        table = self._ensembles.reindex(names)
        if table["accuracy"].isna().any():
            raise Untestable("needs the survey's four members")
        return table

    def members(self) -> dict[str, float]:
        return {extractor: self.accuracy.loc[extractor, one] for extractor, one in MEMBERS.values()}


def _of_all(figures: pd.Series, extractors: Sequence[str]) -> dict[str, float]:
    figures = figures.reindex(extractors)
    if missing := [words.extractor_title(name) for name in figures.index[figures.isna()]]:
        more = f" and {len(missing) - MOST_NAMED} more" if len(missing) > MOST_NAMED else ""
        raise Untestable(f"needs {', '.join(missing[:MOST_NAMED])}{more}")
    return figures.to_dict()
