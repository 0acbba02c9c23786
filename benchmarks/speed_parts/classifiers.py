"""Each classifier over five folds, as a scikit-learn estimator and in the workflow."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from markdown_tables import section
from sklearn.model_selection import StratifiedKFold

from ridgeflow import load_method
from ridgeflow.catalogue import built_in_names
from ridgeflow.learning.fold import predict_fold
from speed_parts.clock import seconds
from speed_parts.inputs import Inputs, baseline_grid, features, study

SPECIFIC = sorted(set(built_in_names("classifier")) & set(built_in_names("extractor")))
GENERAL = sorted(set(built_in_names("classifier")) - set(SPECIFIC))
TOGETHER = "the eight general ones, sharing work"
IN_BASELINE = {"c45": "tree", TOGETHER: "seconds"}
WARM_UP_ROWS = 100


def tables(inputs: Inputs) -> Iterator[str]:
    rows = {name: {"Classifier": name} for name in [*GENERAL, TOGETHER, *SPECIFIC]}
    for count in (inputs.small, inputs.large):
        theirs, timings = baseline_grid(inputs, count), study(inputs, count).timings
        for name, row in rows.items():
            extractor = name if name in SPECIFIC else "jain"
            folds = _folds(extractor, *features(inputs, count, extractor))
            work = _together if name == TOGETHER else partial(_alone, name)
            work([[part[:WARM_UP_ROWS] for part in folds[0]]])
            taken = seconds(
                partial(work, folds), passes=3 if count == inputs.small and name not in SPECIFIC else 1
            )
            shown = GENERAL if name == TOGETHER else ["specific" if name in SPECIFIC else name]
            jobs = timings[(timings["extractor"] == extractor) & timings["classifier"].isin(shown)]
            row[f"{count:,} prints, ms"] = 1000 * taken
            if name not in SPECIFIC:
                row[f"{count:,}, times as fast"] = theirs[IN_BASELINE.get(name, name)] / taken
            row[f"{count:,}, workflow, ms"] = 1000 * jobs["seconds"].sum()
    method = (
        "Five folds of generated prints, on one core: `fit` and `predict`, and how many times as fast that "
        "is as the baseline's nearest equal in scikit-learn. The general classifiers take Jain's features, "
        "and a specific one its own extractor's. In the workflow, shared work and loading the kernels count "
        "for the first classifier that needs them."
    )
    yield section("Classifiers", method, rows.values())


def _folds(extractor: str, x: np.ndarray, y: np.ndarray) -> list[tuple[np.ndarray, ...]]:
    """Each fold's training rows, their labels, and its test rows."""
    folds = []
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(x, y):
        x_train, x_test = x[train], x[test]
        if (stage := load_method("extractor", extractor).fold_stage()) is not None:
            x_train, x_test = stage.fit_transform(x_train, y[train]), stage.transform(x_test)
        folds.append((x_train, y[train], x_test))
    return folds


def _alone(name: str, folds: list) -> None:
    for x_train, y_train, x_test in folds:
        load_method("classifier", name).fit(x_train, y_train).predict(x_test)


def _together(folds: list) -> None:
    classifiers = {name: load_method("classifier", name) for name in GENERAL}
    for fold in folds:
        predict_fold(classifiers, *fold, nominal={}, seed=0)
