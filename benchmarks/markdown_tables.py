"""Results as the docs hold them."""

from collections.abc import Iterable, Mapping
from textwrap import fill

LINE_WIDTH = 120


def section(title: str, method: str, rows: Iterable[Mapping[str, object]]) -> str:
    """A heading, how the figures were measured, and their table. A row may lack any column."""
    rows = list(rows)
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [columns, *([_cell(row.get(column, "")) for column in columns] for row in rows)]
    header, *body = (f"| {' | '.join(line)} |" for line in lines)
    table = "\n".join([header, "|---" * len(columns) + "|", *body])
    return f"## {title}\n\n{fill(method, LINE_WIDTH, break_on_hyphens=False)}\n\n{table}"


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value
    return (
        f"{value:,.0f}" if isinstance(value, int) or value >= 100 else f"{value:.{1 if value >= 10 else 2}f}"
    )
