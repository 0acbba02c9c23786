"""A user's own methods, and swept variants of ours, each set against every other method."""

import math
from dataclasses import replace

import pandas as pd

from ridgeflow.report import words
from ridgeflow.report.comparisons import (
    COUNTINGS,
    LEVEL,
    Tests,
    corrected_tests,
    own_pairs,
    significance_note,
)
from ridgeflow.report.method_tables import NAMES, WITH_INTERVAL
from ridgeflow.report.results import Method, Results
from ridgeflow.report.table import Columns, Table, listing

STANDING: Columns = {
    "rank": ("Rank", words.count),
    "beats": ("Beats", words.count),
    "level": ("Undecided", words.count),
    "loses": ("Loses to", words.count),
    "difference": ("Lead", lambda share: words.number(100 * share, "+.1f")),
    "p_holm": ("p", lambda p: words.number(p, ".2g")),
}


def own_tables(results: Results) -> list[Table]:
    """One for each way of counting rejections, if there are any; none if the run has no own method."""
    countings = COUNTINGS if results.methods["rejection"].any() else ["all"]
    return [_own_table(results, counting) for counting in countings] if results.own else []


def _own_table(results: Results, counting: str) -> Table:
    """It shows a row for each own method. Its data has a row for each test."""
    tests = corrected_tests(results, counting)
    rival = next((method for method in results.ranked if not words.is_own(method)), results.ranked[0])
    standings = pd.DataFrame(_standing(results, method, rival, tests) for method in results.own)
    table = listing(
        f"own_methods_{counting}_{results.name}",
        f"Your methods against the rest, on {results.title}; in the tests, {COUNTINGS[counting]}",
        f"The rank is by accuracy, among {len(results.ranked)} methods. The lead, in points, and its "
        f"corrected p-value are over {words.method_title(rival)}. A method beats or loses to another if "
        f"their difference is {significance_note(results)}",
        results.methods.loc[results.own].reset_index().join(standings),
        NAMES | WITH_INTERVAL | STANDING,
        labels=2,
    )
    return replace(table, data=pd.DataFrame(tests[pair] for pair in own_pairs(results)))


def _standing(results: Results, method: Method, rival: Method, tests: Tests) -> dict[str, float]:
    against = {other: tests[method, other] for other in results.ranked if other != method}
    leads = [test["difference"] for test in against.values() if test["p_holm"] < LEVEL]
    accuracy = results.methods["accuracy"]
    return {
        "rank": 1 + (accuracy > accuracy[method]).sum(),
        "beats": sum(lead > 0 for lead in leads),
        "level": len(against) - len(leads),
        "loses": sum(lead < 0 for lead in leads),
    } | {name: against.get(rival, {}).get(name, math.nan) for name in ("difference", "p_holm")}
