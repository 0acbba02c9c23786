"""Which methods differ by more than chance."""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from ridgeflow.report import words
from ridgeflow.report.results import Method, Results
from ridgeflow.report.statistics import holm, sign_flip_p
from ridgeflow.report.table import Cell, Row, Table, cells, grouped_header
from ridgeflow.study.metrics import REJECTED

LEVEL = 0.05
SHADE = 0.6
COUNTINGS = {
    "all": "rejections count as errors",
    "accepted": "only prints that both accepted",
}

Tests = dict[tuple[Method, Method], dict[str, Any]]


def comparison_tables(results: Results, counting: str) -> Iterator[Table]:
    """The extractors against each other, then each classifier against its extractor's best."""
    between = list(combinations(results.best, 2))
    within = [
        (method, best)
        for best in results.best
        for method in results.predicted
        if method[0] == best[0] and method != best
    ]
    # The best were picked after seeing the results, so any pair of methods might have been tested.
    family = math.comb(len(results.predicted), 2)
    tests = {pair: paired_test(results, *pair, counting) for pair in between + within}
    adjusted = holm(np.array([test["p"] for test in tests.values()]), family)
    tests = {pair: test | {"p_holm": p} for (pair, test), p in zip(tests.items(), adjusted, strict=True)}
    note = (
        f"Bold differences are significant at {LEVEL:.0%} by an exact sign-flip "
        f"test over people, with Holm's correction for all {family:,} pairs of methods. {results.description}"
    )
    scope = f"in points of accuracy on {results.title} ({COUNTINGS[counting]})"
    if between:
        yield Table(
            f"tests_extractors_{counting}_{results.name}",
            f"The row's lead over the column, {scope}",
            note,
            [cells(["Method", *(words.extractor_title(name) for name, _ in results.best[1:])])],
            [_row(first, tests, [(first, one) for one in results.best[1:]]) for first in results.best[:-1]],
            pd.DataFrame(tests[pair] for pair in between),
        )
    if within:
        yield Table(
            f"tests_classifiers_{counting}_{results.name}",
            f"Each classifier against its extractor's best, {scope}",
            note,
            grouped_header([("", "Best"), *map(words.classifier_heading, results.classifiers)]),
            [
                _row(best, tests, [((best[0], one), best) for one in results.classifiers])
                for best in dict.fromkeys(best for _, best in within)
            ],
            pd.DataFrame(tests[pair] for pair in within),
        )


def paired_test(results: Results, first: Method, second: Method, counting: str) -> dict[str, Any]:
    one, other = results.predicted[first], results.predicted[second]
    counted = ((one != REJECTED) & (other != REJECTED)) | (counting == "all")
    differences = ((one == results.truth).astype(int) - (other == results.truth))[counted]
    return {
        "first": "/".join(first),
        "second": "/".join(second),
        "prints": differences.size,
        "difference": differences.mean() if differences.size else np.nan,
        "p": sign_flip_p(differences, results.groups[counted]),
    }


def _row(method: Method, tests: Tests, pairs: list[tuple[Method, Method]]) -> Row:
    return [
        Cell(words.method_title(method)),
        *(_cell(tests[one]) if one in tests else Cell() for one in pairs),
    ]


def _cell(test: dict[str, Any]) -> Cell:
    significant = test["p_holm"] < LEVEL
    return Cell(
        words.number(100 * test["difference"], "+.1f"),
        bold=significant,
        shade=math.copysign(SHADE, test["difference"]) if significant else 0,
        hint=f"corrected p = {test['p_holm']:.2g}",
    )
