"""Sets tables in LaTeX. They need the booktabs and graphicx packages."""

import re
from collections.abc import Iterable, Iterator

from ridgeflow.report.table import Cell, Row, Table

_SIGNS = {sign: f"\\{sign}" for sign in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\`{}",
    "[": "{[}",  # after the end of a row, this and the star would be read as its options
    "*": "{*}",
    "–": "--",
    "×": r"$\times$",
    "†": r"\dag{}",
    "‡": r"\ddag{}",
    "°": r"$^\circ$",
}
_SHRINK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"


def escape(text: str) -> str:
    """Text that prints as itself. A character that not every engine has is written as its code."""

    def written(character: str) -> str:
        if character in _SIGNS or " " <= character <= "~":
            return _SIGNS.get(character, character)
        return f"(U+{ord(character):04X})"

    return "".join(map(written, text))


def latex_table(table: Table) -> str:
    columns = len(table.header[-1])
    lines = [
        r"\begin{table}[htbp]",
        r"\centering\small",
        rf"\caption{{{escape(table.title)}}}",
        rf"\label{{tab:{re.sub('[^A-Za-z0-9.]', '-', table.name)}}}",
        r"\smallskip",
        _SHRINK_TO_FIT,
        rf"\begin{{tabular}}{{{'l' * table.labels}{'r' * (columns - table.labels)}}}",
        r"\toprule",
        *(_line(map(_cell, row)) for row in table.header),
        r"\midrule",
        *(line for row in table.rows for line in _body_lines(row)),
        r"\bottomrule",
        r"\end{tabular}}",
        rf"\par\smallskip\parbox{{\linewidth}}{{\footnotesize {escape(table.note)}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def latex_document(tables: Iterable[Table]) -> str:
    """A document that inputs each table's file."""
    lines = [
        r"\documentclass{article}",
        r"\usepackage[margin=2cm]{geometry}",
        r"\usepackage{booktabs,graphicx}",
        r"\begin{document}",
        *(rf"\input{{{table.name}.tex}}\clearpage" for table in tables),
        r"\end{document}",
    ]
    return "\n".join(lines) + "\n"


def _body_lines(row: Row) -> Iterator[str]:
    yield _line(map(_cell, row))
    if any(cell.published for cell in row):
        yield _line(
            rf"\scriptsize\itshape {escape(cell.published)}" if cell.published else "" for cell in row
        )


def _line(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _cell(cell: Cell) -> str:
    text = escape(cell.text)
    if cell.bold:
        text = rf"\textbf{{{text}}}"
    if cell.underlined:
        text = rf"\underline{{{text}}}"
    return rf"\multicolumn{{{cell.span}}}{{c}}{{{text}}}" if cell.span > 1 else text
