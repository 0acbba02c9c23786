"""Finds a folder's images and joins them to their labels."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path, PurePosixPath

from ridgeflow.classes import CLASSES
from ridgeflow.errors import InputError
from ridgeflow.image.finding import images_below, named_images
from ridgeflow.image.reading import IMAGE_SUFFIXES
from ridgeflow.study.databases.cells import identifier
from ridgeflow.study.databases.class_folders import folder_entries
from ridgeflow.study.databases.hands import with_hands
from ridgeflow.study.databases.sheets import Entry, read_sheet
from ridgeflow.study.layout import LOCK
from ridgeflow.study.parts import LeftOut, Row

DEFAULT_SHEET = "labels.csv"
DEFAULT_SHEETS = (DEFAULT_SHEET, "labels.tsv", "labels.xlsx")
OUR_COLUMNS = ("path", "left_out", "fold", "group", "sha256", "truth", "predicted", "reason")
VAGUE_PEOPLE = ("id", "pid", "sid", "uid", "sheet_name")
"""Headings that may or may not stand for the person. `name` comes as the last, beside a column of files."""

Ending = tuple[str, ...]
"""The last parts of a path, in one spelling."""


def find_images(folder: Path) -> list[Path]:
    """The images in and below a folder, less hidden files and a study's own working files."""
    if not folder.is_dir():
        raise InputError(f"the image folder {folder} does not exist")
    images = [Path(name) for file in images_below(folder, LOCK) for name, _ in named_images(file)]
    if not images:
        raise InputError(f"{folder} holds no images ({', '.join(sorted(IMAGE_SUFFIXES))})")
    return images


def default_sheet(folder: Path) -> Path | None:
    """The folder's `labels.csv`, or failing that its `labels.tsv` or `labels.xlsx`, in any letter case."""
    found = {path.name.lower(): path for path in sorted(folder.glob("[Ll]*")) if path.is_file()}
    return next((found[name] for name in DEFAULT_SHEETS if name in found), None)


def read_folder(folder: Path, sheet: Path | None) -> list[Row]:
    """A row for each image and each row of the sheet. With no sheet: the default, or a folder per class."""
    images = find_images(folder)
    if (sheet := sheet or default_sheet(folder)) is None:
        return _by_class_folder(folder, images)
    entries = with_hands(_with_people(read_sheet(sheet)))
    found = match_entries(entries, images, folder)
    if not any(found):
        example = f"its first is {entries[0].name!r}" if entries else "it has no rows"
        raise InputError(f"no row of {sheet} names an image in {folder}: {example}")
    _refuse_duplicates(entries, found)
    _refuse_unfilled_people(entries)
    # A row with neither image nor label is a remark, such as a total under the table.
    rows = [
        _entry_row(entry, image)
        for entry, image in zip(entries, found, strict=True)
        if image or entry.classes
    ]
    return rows + [image_row(image, "") for image in set(images).difference(found)]


def image_row(image: Path, classes: str) -> Row:
    left_out = {0: LeftOut.NO_LABEL, 1: ""}.get(len(classes), LeftOut.TWO_CLASSES)
    return {"path": str(image), "class": classes, "left_out": str(left_out)}


def _entry_row(entry: Entry, image: Path | None) -> Row:
    others = {f"sheet_{name}" if name in OUR_COLUMNS else name: text for name, text in entry.others.items()}
    if image is None:
        return {"path": entry.name, "class": entry.classes, "left_out": str(LeftOut.NO_IMAGE)} | others
    return image_row(image, entry.classes) | others


def _with_people(entries: list[Entry]) -> list[Entry]:
    """Failing a person column, a vague one whose values repeat, and are too many to be the classes."""
    for column in VAGUE_PEOPLE if entries and "person" not in entries[0].others else ():
        values = list(filter(None, (identifier(entry.others.get(column, "")) for entry in entries)))
        if len(CLASSES) < len(set(values)) < len(values):
            return [replace(one, others=one.others | {"person": one.others[column]}) for one in entries]
    return entries


def _by_class_folder(folder: Path, images: list[Path]) -> list[Row]:
    entries = with_hands(folder_entries(folder, images))
    if not any(entry.classes for entry in entries):
        raise InputError(f"{folder} has no {DEFAULT_SHEET} and no folder per class: name its label sheet")
    return [image_row(image, entry.classes) for image, entry in zip(images, entries, strict=True)]


def match_entries(entries: list[Entry], images: list[Path], folder: Path) -> list[Path | None]:
    """Each entry's image: the one whose path ends in the entry's name, with or without the suffix."""
    by_ending: dict[Ending, list[Path]] = defaultdict(list)
    for image in images:
        parts = _parts(str(image))
        for name in {parts[-1], _spelling(image.stem)}:
            for start in range(len(parts)):
                by_ending[(*parts[start:-1], name)].append(image)
    found = [_only(entry, by_ending.get(_parts(entry.name), []), folder) for entry in entries]
    if any(found):
        return found
    # The sheet was made elsewhere, or the images were converted since: go by stems.
    stems = [_spelling(PurePosixPath(entry.name.replace("\\", "/")).stem) for entry in entries]
    return [
        _only(entry, by_ending.get((stem,), []), folder) for entry, stem in zip(entries, stems, strict=True)
    ]


def _only(entry: Entry, candidates: list[Path], folder: Path) -> Path | None:
    if len(candidates) > 1:
        typed = folder / entry.name.replace("\\", "/")
        exact = [image for image in candidates if typed in (image, image.with_suffix(""))]
        if len(exact) != 1:
            raise InputError(f"{entry.place}: {entry.name!r} could be {candidates[0]} or {candidates[1]}")
        return exact[0]
    return candidates[0] if candidates else None


def _parts(path: str) -> Ending:
    return tuple(
        _spelling(part) for part in path.replace("\\", "/").split("/") if part not in ("", ".", "..")
    )


def _spelling(name: str) -> str:
    return identifier(name) or name.casefold()


def _refuse_duplicates(entries: list[Entry], found: Iterable[Path | None]) -> None:
    first: dict[object, Entry] = {}
    for entry, image in zip(entries, found, strict=True):
        if image is None and not entry.classes:
            continue
        if (earlier := first.setdefault(image or _parts(entry.name), entry)) is not entry:
            raise InputError(f"{entry.place}: duplicate row for {entry.name!r}, already in {earlier.place}")


def _refuse_unfilled_people(entries: list[Entry]) -> None:
    """CSV keeps a merged cell's value in its first row only. Read so, each person would straddle folds."""
    labelled = [entry for entry in entries if entry.classes]
    cells = (identifier(entry.others.get("person", "")) for entry in labelled)
    people = [cell if re.search(r"\w", cell) else "" for cell in cells]  # a ditto mark names nobody
    named = list(filter(None, people))
    if len(set(named)) == len(named) > 1 and people[0] and 2 * len(named) <= len(people):
        place = labelled[people.index("")].place
        raise InputError(
            f"{place}: no person, as in half the rows or more, and no person has two rows. "
            "If each holds for the rows below, fill it in there; if not, delete the column"
        )
