"""Which prints are of one person or finger, within a database and between two."""

import re
from collections.abc import Iterator
from enum import StrEnum

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from ridgeflow.arrays import Integers
from ridgeflow.errors import InputError
from ridgeflow.image.transactions import split_record
from ridgeflow.study.databases.cells import identifier
from ridgeflow.study.databases.names import GENERATED_NAME, NIST_NAME, stem
from ridgeflow.study.databases.people import FINGERS_OF_A_PERSON
from ridgeflow.study.parts import Database, Row

_SUFFIX = re.compile(r"\.[A-Za-z]\w*$")


class Tie(StrEnum):
    """What two prints can have in common, the surest first."""

    FILE = "the same bytes"
    GENERATED = "the same generated finger"
    STEM = "the same card or file, perhaps in another format"
    NIST_PERSON = "the same finger and person of NIST's"
    PERSON = "the same person"
    NIST_FINGER = "the same finger of NIST's"
    FINGER = "the same finger"


NUMBERED = (Tie.PERSON, Tie.NIST_FINGER, Tie.FINGER)
"""Unrelated databases may have these in common by chance."""

Mark = tuple[Tie, str]


def group_prints(rows: list[Row]) -> Integers:
    """A number for each row, shared by all that are linked through any `Tie`."""
    links = DisjointSet(range(len(rows)))
    first: dict[Mark, int] = {}
    for number, mark in _marks(rows):
        links.merge(number, first.setdefault(mark, number))
    return np.unique([links[number] for number in range(len(rows))], return_inverse=True)[1]


def refuse_shared(database: Database, trained: list[Row], tested: list[Row]) -> None:
    """Raise `InputError` if a person or finger stands on both of the database's sides."""
    train, test = database.sides
    one_sheet = not set(train.sheets.values()).isdisjoint(test.sheets.values())
    known = {mark: trained[number] for number, mark in _marks(trained)}
    shared: dict[Tie, list[tuple[str, Row, Row]]] = {tie: [] for tie in Tie}
    for number, (tie, value) in _marks(tested):
        one, other = known.get((tie, value)), tested[number]
        # Where both name the person, that decides.
        if one and not (tie == Tie.FINGER and _person(one) and _person(other)):
            shared[tie].append((value, one, other))
    for tie, pairs in shared.items():
        may_be_chance = tie in NUMBERED and not one_sheet
        if pairs and not (may_be_chance and database.different_people):
            value, one, other = pairs[0]
            advice = (
                "If the two databases only number their people alike, say so with --different-people, "
                "or different_people: true in the config"
                if may_be_chance
                else "Take them out of one of the two"
            )
            raise InputError(
                f"cannot train on {train.name!r} and test on {test.name!r}: {len(pairs)} of the prints to "
                f"test on have {tie} as one to train on, such as {other['path']} and {one['path']}"
                f"{'' if tie == Tie.FILE else f' ({value})'}. {advice}"
            )


def _marks(rows: list[Row]) -> Iterator[tuple[int, Mark]]:
    """Each row's number, with each thing that it could have in common with another."""
    people, fingers = map(_person, rows), [identifier(row.get("finger", "")) for row in rows]
    # Beside a person, ten finger values or fewer are places on the hand, which people share.
    places = len(set(fingers) - {""}) <= FINGERS_OF_A_PERSON
    for number, (row, person, finger) in enumerate(zip(rows, people, fingers, strict=True)):
        file, _ = split_record(row.get("path", ""))
        nist = NIST_NAME.fullmatch(stem(file))
        nist_finger = f"{nist['finger']}_{nist['position']}" if nist else ""
        generated = GENERATED_NAME.fullmatch(stem(file)) or GENERATED_NAME.fullmatch(finger)
        marks = {
            Tie.FILE: row.get("sha256", ""),
            Tie.GENERATED: generated["finger"] if generated else "",
            Tie.STEM: _SUFFIX.sub("", file),
            Tie.NIST_PERSON: f"{nist_finger} of person {person}" if nist and person else "",
            Tie.PERSON: person,
            Tie.NIST_FINGER: nist_finger,
            Tie.FINGER: "" if places and person else finger,
        }
        yield from ((number, mark) for mark in marks.items() if mark[1])


def _person(row: Row) -> str:
    return identifier(row.get("person", ""))
