"""A table as it is shown, which the page and LaTeX both set, with the numbers behind it for CSV."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import pandas as pd


@dataclass(frozen=True)
class Cell:
    text: str = ""
    published: str = ""
    """The survey's figure, set under ours."""
    bold: bool = False
    underlined: bool = False
    shade: float = 0
    """From -1 to 1: the side and strength of its tint on the page."""
    hint: str = ""
    span: int = 1


Row = list[Cell]


@dataclass(frozen=True)
class Table:
    name: str
    """The stem of its files."""
    title: str
    note: str
    header: list[Row]
    rows: list[Row]
    data: pd.DataFrame
    labels: int = 1
    """How many columns at the left hold text, not numbers."""


Columns = dict[str, tuple[str, Callable[[Any], str]]]
"""A column of the data → its heading, and how its values are written."""


def listing(name: str, title: str, note: str, data: pd.DataFrame, columns: Columns, labels: int = 1) -> Table:
    """A table with a row for each row of its data."""
    rows = [
        [Cell(write(row[column])) for column, (_, write) in columns.items()]
        for row in data.to_dict("records")
    ]
    return Table(name, title, note, [cells(heading for heading, _ in columns.values())], rows, data, labels)


def cells(texts: Iterable[str]) -> Row:
    return [Cell(text) for text in texts]


def grouped_header(headings: list[tuple[str, str]]) -> list[Row]:
    """Header rows from each column's (group, heading). Neighbours of one group share a cell."""
    groups = [Cell(group, span=len(list(run))) for group, run in groupby(group for group, _ in headings)]
    names = cells(heading for _, heading in headings)
    return [groups, names] if any(cell.text for cell in groups) else [names]
