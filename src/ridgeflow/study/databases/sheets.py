"""Reads a label sheet as people type it and spreadsheets save it."""

import csv
import io
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes

from ridgeflow.errors import InputError
from ridgeflow.study.databases.cells import abbreviates_ulnar, column_name, parse_classes, squeezed

SEPARATORS = ",;\t|"
OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")
HEADER_WITHIN_ROWS = 50
# Each column's accepted headings, the preferred one first.
_FILES = ("path", "file_path", "image_path", "file", "file_name", "image", "image_name", "image_file")
_PEOPLE = (
    *("person", "subject", "participant", "individual", "donor", "patient", "user", "volunteer"),
    *("subj", "student", "identity"),
)
_ENDINGS = (("", "_id", "_no", "_number"), ("_nr", "_num", "_code", "_name"), ("s", "_idx", "_index"))
HEADINGS = {
    "name": (*_FILES, "name", "stem", "image_id", "id", "print", "fingerprint"),
    "class": ("class", "label", "class_label", "pattern", "pattern_class", "pattern_type", "classification"),
    "second_class": ("second_class", "secondary_class", "class_2", "second_label", "label_2"),
    "person": tuple(word + ending for endings in _ENDINGS for word in _PEOPLE for ending in endings),
    "finger": ("finger", "finger_id", "finger_no", "finger_number"),
}

Table = list[list[str]]


@dataclass(frozen=True)
class Entry:
    """One row of a sheet."""

    place: str
    """The file and row, for messages."""
    name: str
    classes: str
    """No letter, one, or two."""
    others: dict[str, str]


class NoHeader(InputError):
    """No row of the file names the columns that are needed."""


def read_sheet(path: Path, needs: str = "class") -> list[Entry]:
    """The rows of a CSV, TSV or xlsx file. If it `needs` another column than the class, none is read."""
    for table in _readings(path):
        for number, cells in enumerate(table[:HEADER_WITHIN_ROWS], 1):
            columns = _columns(cells)
            if "name" in columns and needs in columns:
                return list(_entries(path, table, number, columns, labelled=needs == "class"))
    raise NoHeader(
        f"{path}: no header row with a column that names the print ({', '.join(HEADINGS['name'])}) "
        f"and one for its {needs} ({', '.join(HEADINGS[needs])})"
    )


def _readings(path: Path) -> Iterator[Table]:
    """The file as a table, in each way that it might be meant."""
    if path.suffix.lower() in OTHER_WORKBOOKS:
        raise InputError(f"cannot read the label sheet {path}: save it as xlsx or CSV")
    try:
        if zipfile.is_zipfile(path):
            yield from _worksheets(path)
            return
        text = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
        for separator in SEPARATORS:
            lines = io.StringIO(str(text or ""), newline="")
            yield list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except (OSError, KeyError, ValueError, SyntaxError, csv.Error, zipfile.BadZipFile) as error:
        raise InputError(f"cannot read the label sheet {path}: {error}") from error


def _worksheets(path: Path) -> Iterator[Table]:
    from openpyxl import load_workbook  # slow to import, and most sheets are text

    with warnings.catch_warnings(action="ignore"):  # about styles and drop-down lists
        book = load_workbook(io.BytesIO(path.read_bytes()), data_only=True)
    for worksheet in sorted(book.worksheets, key=lambda one: one.sheet_state != "visible"):
        table = [["" if cell is None else str(cell) for cell in row] for row in worksheet.values]
        # A cell merged downwards, as a person's often is, holds for each of its rows.
        for merged in worksheet.merged_cells.ranges:
            for row in table[merged.min_row : merged.max_row]:
                row[merged.min_col - 1] = table[merged.min_row - 1][merged.min_col - 1]
        yield table


def _columns(header: list[str]) -> list[str]:
    """The headings in lower case, with ours in place of their synonyms."""
    columns = [column_name(heading) for heading in header]
    bare = [squeezed(column) for column in columns]
    for column, headings in HEADINGS.items():
        if found := [squeezed(heading) for heading in headings if squeezed(heading) in bare]:
            columns = [
                column if heading == found[0] else f"sheet_{name}" if name == column else name
                for name, heading in zip(columns, bare, strict=True)
            ]
    return columns


def _entries(
    path: Path, table: Table, header_row: int, columns: list[str], labelled: bool
) -> Iterator[Entry]:
    if twice := [name for name, count in Counter(columns).items() if count > 1 and name in HEADINGS]:
        raise InputError(f"{path}, row {header_row}: there are two {twice[0]} columns")
    labels = [column for column in ("class", "second_class") if labelled and column in columns]
    places = [columns.index(column) for column in labels]
    by_hand = any(
        abbreviates_ulnar(row[one]) for row in table[header_row:] for one in places if one < len(row)
    )
    for number, cells in enumerate(table[header_row:], header_row + 1):
        place = f"{path}, row {number}"
        if cells == table[header_row - 1] or not any(map(str.strip, cells)):
            continue
        row = dict.fromkeys(columns, "") | dict(zip(columns, map(str.strip, cells), strict=False))
        ends_in_quotes = number == len(table) and cells[-1].endswith(("\n", "\r"))
        if ends_in_quotes or any(len(row.get(column, "").splitlines()) > 1 for column in HEADINGS):
            raise InputError(f"{place}: a cell runs over several lines; is a quote left open?")
        name = row.pop("name")
        classes = "".join(parse_classes(row.pop(column), place, by_hand) for column in labels)
        if classes and not name:
            raise InputError(f"{place}: a label with no print's name")
        row.pop("", None)
        if name:
            yield Entry(place, name, "".join(dict.fromkeys(classes)), row)
