"""Which methods differ by more than chance."""

import math
from collections.abc import Iterator
from functools import lru_cache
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

Pairs = list[tuple[Method, Method]]
Tests = dict[tuple[Method, Method], dict[str, Any]]


def comparison_tables(results: Results, counting: str) -> Iterator[Table]:
    """The extractors against each other, then each classifier against its extractor's best."""
    between, within, tests = _between(results), _within(results), corrected_tests(results, counting)
    tests = {pair: tests[pair] for pair in between + within}
    note = f"Bold differences are {significance_note(results)}"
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


@lru_cache(maxsize=len(COUNTINGS))
def corrected_tests(results: Results, counting: str) -> Tests:
    """Every test that the report shows. Methods are picked after seeing the results, so all pairs count."""
    pairs = dict.fromkeys([*_between(results), *_within(results), *own_pairs(results)])
    tests = {pair: paired_test(results, *pair, counting) for pair in pairs}
    # Either way round, it is one test.
    p_values = {frozenset(pair): test["p"] for pair, test in tests.items()}
    adjusted = dict(zip(p_values, holm(np.array([*p_values.values()]), _family(results)), strict=True))
    return {pair: test | {"p_holm": adjusted[frozenset(pair)]} for pair, test in tests.items()}


def significance_note(results: Results) -> str:
    test = "a weighted" if results.scoring.natural_weights else "an exact"
    return (
        f"significant at {LEVEL:.0%} by {test} sign-flip test over people, with Holm's correction "
        f"for all {_family(results):,} pairs of methods. {results.description}"
    )


def paired_test(results: Results, first: Method, second: Method, counting: str) -> dict[str, Any]:
    one, other, truth = results.predicted[first], results.predicted[second], results.truth
    counted = ((one != REJECTED) & (other != REJECTED)) | (counting == "all")
    weights = np.ones(counted.sum()) if truth.weights is None else truth.weights[counted]
    differences = weights * (results.hits[first].astype(int) - results.hits[second])[counted]
    return {
        "first": "/".join(first),
        "second": "/".join(second),
        "prints": differences.size,
        "difference": differences.sum() / weights.sum() if differences.size else np.nan,
        "p": sign_flip_p(differences, truth.groups[counted]),
    }


def own_pairs(results: Results) -> Pairs:
    return [(one, other) for one in results.own for other in results.ranked if other != one]


def _between(results: Results) -> Pairs:
    return list(combinations(results.best, 2))


def _within(results: Results) -> Pairs:
    return [
        (one, best) for best in results.best for one in results.predicted if one[0] == best[0] and one != best
    ]


def _family(results: Results) -> int:
    return math.comb(len(results.predicted), 2)


def _row(method: Method, tests: Tests, pairs: Pairs) -> Row:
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
