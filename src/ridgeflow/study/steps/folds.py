"""Draws a database's folds, before extraction and once for all methods."""

import warnings
from collections import Counter

import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from ridgeflow.arrays import Integers
from ridgeflow.errors import InputError
from ridgeflow.image.transactions import split_record
from ridgeflow.study.databases.cells import identifier
from ridgeflow.study.parts import NEVER_TESTED, Database, LeftOut, Protocol, Row

FINGERS_OF_A_PERSON = 10


def draw_folds(database: Database, rows: list[Row], folds: int, seed: int) -> dict[str, list]:
    """For each row: its `class`, why it is `left_out`, its `group`, and the `fold` in which it is tested."""
    classes = np.array([row["class"] for row in rows])
    left_out = np.array([row["left_out"] for row in rows], object)
    groups = group_prints(rows)
    fold = np.full(len(rows), NEVER_TESTED)
    if database.protocol == Protocol.F_TO_S:
        fold[(left_out == "") & np.array([row["impression"] == "s" for row in rows])] = 0
    else:
        rare = [name for name, count in Counter(classes[left_out == ""]).items() if count < folds]
        left_out[(left_out == "") & np.isin(classes, rare)] = str(LeftOut.RARE_CLASS)
        used = left_out == ""
        if len(set(classes[used])) < 2:
            raise InputError(
                f"database {database.name!r} needs two classes with {folds} prints each, one a fold"
            )
        if (count := len(set(groups[used]))) < folds:
            raise InputError(f"database {database.name!r} has {count} people or fingers for {folds} folds")
        fold[used] = stratified_folds(classes[used], groups[used], folds, seed)
    columns = {"class": classes, "left_out": left_out, "group": groups, "fold": fold}
    return {name: values.tolist() for name, values in columns.items()}


def group_prints(rows: list[Row]) -> Integers:
    """A number for each row, shared by all that are linked through a person, a finger or a card."""
    people, fingers = ([identifier(row.get(column, "")) for row in rows] for column in ("person", "finger"))
    links = DisjointSet(range(len(rows)))
    first: dict[tuple[str, str], int] = {}
    # Beside a person column, ten finger values or fewer are places on the hand, which people share.
    places = any(people) and len(set(fingers) - {""}) <= FINGERS_OF_A_PERSON
    for number, (person, finger) in enumerate(zip(people, fingers, strict=True)):
        file, record = split_record(rows[number].get("path", ""))
        card = file if record else ""
        for link in (("person", person), ("finger", "" if places and person else finger), ("card", card)):
            if link[1]:
                links.merge(number, first.setdefault(link, number))
    return np.unique([links[number] for number in range(len(rows))], return_inverse=True)[1]


def stratified_folds(classes: np.ndarray, groups: Integers, folds: int, seed: int) -> Integers:
    """Each print's fold: classes are spread as evenly as keeping each group together allows."""
    splitter = StratifiedKFold if len(set(groups)) == len(groups) else StratifiedGroupKFold
    fold = np.empty(len(classes), int)
    with warnings.catch_warnings(action="ignore"):  # StratifiedKFold warns that it has no use for groups
        splits = splitter(folds, shuffle=True, random_state=seed).split(classes, classes, groups)
        for number, (_, tested) in enumerate(splits):
            fold[tested] = number
    return fold
