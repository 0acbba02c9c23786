"""Runs classifiers over the folds of one database's features. Each fold's common work is shared."""

from collections.abc import Iterator, Mapping
from time import perf_counter
from typing import Any

import numpy as np

from ridgeflow.arrays import Floats, Integers, Mask
from ridgeflow.catalogue import load_method
from ridgeflow.classes import CLASSES
from ridgeflow.study.parts import FIXED, NEVER_TESTED, Method
from ridgeflow.study.storage import read_arrays, read_json, write_arrays


def predict_database(
    folds_file: str, feature_files: list[str], method: Method, outputs: Mapping[str, Method], seed: int
) -> None:
    """Write each classifier's scores [print, class] to its path in `outputs`; NaN where it gave none."""
    extractor = load_method("extractor", method.name, **method.settings)
    shards = [read_arrays(path, "features", "reasons") for path in feature_files]
    features, reasons = map(np.concatenate, zip(*shards, strict=True))
    del shards
    prints = {name: np.array(values[: len(features)]) for name, values in read_json(folds_file).items()}
    accepted = reasons == ""
    labels = np.array([CLASSES.index(letter[0]) for letter in prints["class"]])

    scores = {path: np.full((len(features), len(CLASSES)), np.nan, np.float32) for path in outputs}
    seconds = dict.fromkeys(outputs, 0.0)
    for path, rows, part, spent in _parts(
        extractor, outputs, features, labels, prints["fold"], accepted, prints["left_out"] == "", seed
    ):
        scores[path][rows] = part
        seconds[path] += spent
    for path in outputs:
        write_arrays(path, {"scores": scores[path], "seconds": seconds[path]})


def _parts(
    extractor: Any,
    outputs: Mapping[str, Method],
    features: Floats,
    labels: Integers,
    fold: Integers,
    accepted: Mask,
    trainable: Mask,
    seed: int,
) -> Iterator[tuple[str, Mask, Floats, float]]:
    """(output, the prints scored, their scores, seconds), for each classifier and fold."""
    verdicts = [path for path, method in outputs.items() if method.name == FIXED]
    classifiers = {
        path: load_method("classifier", method.name, **method.settings)
        for path, method in outputs.items()
        if method.name != FIXED
    }
    for number in np.unique(fold[accepted & (fold != NEVER_TESTED)]):
        train, test = accepted & trainable & (fold != number), accepted & (fold == number)
        can_learn = len(np.unique(labels[train])) > 1
        start = perf_counter()
        x_train, x_test = features[train], features[test]
        if (stage := extractor.fold_stage()) is not None:
            if not can_learn:
                continue
            x_train, x_test = stage.fit_transform(x_train, labels[train]), stage.transform(x_test)
        share = (perf_counter() - start) / len(outputs)
        for path in verdicts:
            yield path, test, extractor.fixed_scores(x_test), share
        if classifiers and can_learn:
            from ridgeflow.learning.fold import predict_fold  # fixed rules need not wait for scikit-learn

            results = predict_fold(classifiers, x_train, labels[train], x_test, extractor.nominal, seed)
            for path, result in results.items():
                yield path, test, result.scores, result.seconds + share
