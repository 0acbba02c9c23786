"""The survey's Tables 6–11, with our figures over the published ones."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from ridgeflow.report import words
from ridgeflow.report.published import ENSEMBLE_TABLE, MEASURES
from ridgeflow.report.results import Results
from ridgeflow.report.table import Cell, Row, Table, cells, grouped_header

TITLES = {"accuracy": "Accuracy (%)", "kappa": "Kappa", "rejection": "Rejection (%)"}
RULES = {"consensus": "Cons.", "majority": "Maj."}
FULL_SHADE = 0.15
"""The gap to the survey that gets the strongest tint."""
MOST_ENSEMBLES_ACROSS, LONGEST_NAME_ACROSS = 16, len("H+L+Z+C")
UNDER_OURS = "The survey's figure is in italics under ours."


def method_tables(results: Results) -> list[Table]:
    """Tables 6–10: the accuracy half and the kappa half, each with the rejection."""
    notes = ["Bold is the best of a row, and underlined the best of a column."]
    if results.source:
        notes.append(UNDER_OURS)
    notes += [results.description, results.comparison]
    headings = [("", "Extractor"), *map(words.classifier_heading, results.classifiers), ("", "Rej. %")]
    beside = f", beside the survey's Table {results.source.table}" if results.source else ""
    return [
        Table(
            f"{measure}_{results.name}",
            f"{TITLES[measure]} on {results.title}{beside}",
            " ".join(notes),
            grouped_header(headings),
            list(_method_rows(results, measure)),
            _data(results.methods, measure),
        )
        for measure in ("accuracy", "kappa")
    ]


def ensemble_tables(databases: list[Results]) -> list[Table]:
    """The three parts of Table 11; none if the run has no ensembles."""
    first = databases[0]
    if first.ensembles.empty:
        return []
    compared = any(one.ensembles["published_accuracy"].notna().any() for one in databases)
    members = first.run.record["ensemble"]
    notes = ["; ".join(f"{short}: {words.method_title(one)}" for short, one in members.items()) + "."]
    notes.append("Bold is the greatest on a database.")
    if compared:
        notes.append(UNDER_OURS)
    if any(one.entry["generated"] for one in databases):
        notes.append("The generated databases are ridgeflow's, not SFinGe's.")
    beside = f", beside the survey's Table {ENSEMBLE_TABLE}" if compared else ""
    return [
        Table(
            f"ensembles_{measure}",
            f"{TITLES[measure]} of the ensembles{beside}",
            " ".join(notes),
            *_ensemble_grid(databases, measure),
            pd.concat(_data(one.ensembles, measure) for one in databases),
        )
        for measure in MEASURES
    ]


def _method_rows(results: Results, measure: str) -> Iterator[Row]:
    figures = results.methods.to_dict("index")
    row_best = results.methods[measure].groupby("extractor").max()
    column_best = results.methods[measure].groupby("classifier").max()
    for extractor in results.extractors:
        found = {one: figures[extractor, one] for one in results.classifiers if (extractor, one) in figures}
        shown = {
            classifier: replace(
                _cell(row, measure),
                bold=row[measure] == row_best[extractor],
                underlined=row[measure] == column_best[classifier],
            )
            for classifier, row in found.items()
        }
        shown |= {one: Cell(words.CRASHED) for one in found if (extractor, one) not in results.predicted}
        yield [
            Cell(results.marked_title(extractor)),
            *(shown.get(classifier, Cell()) for classifier in results.classifiers),
            _cell(max(found.values(), key=lambda row: np.nan_to_num(row["rejection"], nan=-1)), "rejection"),
        ]


def _ensemble_grid(databases: list[Results], measure: str) -> tuple[list[Row], list[Row]]:
    """The header and the rows: ensembles across, as in the survey, unless they are too many or long."""
    headings = [
        (members, RULES[rule]) if members.count("+") > 1 else ("", members)
        for members, rule in databases[0].ensembles.index
    ]
    grid = []
    for one in databases:
        most, records = one.ensembles[measure].max(), one.ensembles.to_dict("records")
        grid.append([replace(_cell(row, measure), bold=row[measure] == most) for row in records])
    longest = max(len(members) for members, _ in databases[0].ensembles.index)
    if len(headings) <= MOST_ENSEMBLES_ACROSS and longest <= LONGEST_NAME_ACROSS:
        header = grouped_header([("", "Database"), *headings])
        return header, [[Cell(one.title), *row] for one, row in zip(databases, grid, strict=True)]
    header = [[Cell("Ensemble"), *(Cell(one.title) for one in databases)]]
    if measure != "rejection":  # in so long a list, the table of rejections is far away
        header = [cells(["Ensemble", *(text for one in databases for text in (one.title, "Rej. %"))])]
        shares = (cells(map(words.percent, one.ensembles["rejection"])) for one in databases)
        grid = [column for pair in zip(grid, shares, strict=True) for column in pair]
    rows = ([Cell(" ".join(name).strip()), *row] for name, *row in zip(headings, *grid, strict=True))
    # A member that crashed would leave most of the list blank.
    return header, list(compress(rows, np.any([one.ensembles["rejection"].notna() for one in databases], 0)))


def _cell(row: dict[str, Any], measure: str) -> Cell:
    write = words.kappa if measure == "kappa" else words.percent
    ours, theirs = row[measure], row[f"published_{measure}"]
    gain = theirs - ours if measure == "rejection" else ours - theirs
    interval = f"95% interval {words.percent(row['accuracy_low'])}–{words.percent(row['accuracy_high'])}"
    return Cell(
        write(ours),
        published="" if pd.isna(theirs) else write(theirs),
        shade=0 if pd.isna(gain) else float(np.clip(gain / FULL_SHADE, -1, 1)),
        hint=interval if measure == "accuracy" and pd.notna(ours) else "",
    )


def _data(figures: pd.DataFrame, measure: str) -> pd.DataFrame:
    interval = ["accuracy_low", "accuracy_high"] if measure == "accuracy" else []
    columns = [measure, *interval, f"published_{measure}", "rejection", "published_rejection"]
    return figures.reset_index()[["database", *figures.index.names, *dict.fromkeys(columns)]]
