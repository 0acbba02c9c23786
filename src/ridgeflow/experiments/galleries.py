"""Turns the `retrieval` settings into galleries, before any job starts."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from ridgeflow.errors import InputError
from ridgeflow.experiments.parts import NIST4, Gallery, Print, Source
from ridgeflow.experiments.subset import natural_subset
from ridgeflow.retrieval.paper.grids import GRIDS
from ridgeflow.study.databases.folders import find_images
from ridgeflow.study.databases.names import NIST_NAME
from ridgeflow.study.databases.nist4 import has_nist4_layout, read_nist4
from ridgeflow.study.settings import Settings

FVC_NAME = re.compile(r"(?P<finger>\d+)_(?P<impression>\d+)")
NIST_IMPRESSIONS = {"f": 1, "s": 2}
FEWEST_FINGERS = 3
MOST_SPARE = 200


def open_galleries(settings: Settings, databases: Settings) -> tuple[list[Gallery], list[str]]:
    """The galleries, with any copy of NIST-4 among the study's `databases`, and notes on what is left out."""
    galleries = [
        _generated(like, fingers, settings["seed"])
        for like, fingers in settings["generated"].items()
        if fingers
    ]
    notes: list[str] = []
    entries = {name: entry for name, entry in settings["galleries"].items() if entry["images"]}
    galleries += [_from_folder(name, entry, notes) for name, entry in entries.items()]
    for name, entry in databases.items():
        if entry.get("nist4") and name not in entries:
            borrowed = {"images": entry["nist4"], "like": NIST4, "dpi": entry.get("dpi", Source.dpi)}
            try:
                galleries.append(_from_folder(name, borrowed, notes))
            except InputError as error:  # a copy with only its F prints still serves the study
                notes.append(f"Retrieval leaves out {error}.")
    if twice := [name for name, count in Counter(one.name.lower() for one in galleries).items() if count > 1]:
        raise InputError(f"two retrieval galleries are named {twice[0]!r}")
    if not galleries:
        raise InputError(" ".join(["config.retrieval: there is no gallery to search.", *notes]))
    return galleries, notes


def _generated(like: str, fingers: int, seed: int) -> Gallery:
    if fingers < FEWEST_FINGERS:
        raise InputError(f"config.retrieval.generated.{like}: give 0, or at least {FEWEST_FINGERS} fingers")
    source = Source(like, GRIDS[like], seed=seed)

    def prints(numbers: range, impressions: int) -> list[Print]:
        return [Print(str(number + 1), index + 1) for number in numbers for index in range(impressions)]

    spare = prints(range(fingers, fingers + min(fingers, MOST_SPARE)), 2)
    return Gallery(f"generated_{like}", source, prints(range(fingers), source.impressions), spare)


def _from_folder(name: str, entry: Settings, notes: list[str]) -> Gallery:
    like = entry.get("like", name).strip().lower()
    if like not in GRIDS:
        raise InputError(f"config.retrieval.galleries.{name}: set `like` to one of {', '.join(GRIDS)}")
    folder = Path(entry["images"]).expanduser().resolve()
    try:
        grid = replace(GRIDS[like], cell=entry.get("cell", GRIDS[like].cell))
        source = Source(like, grid, float(entry.get("dpi", Source.dpi)))
        images = find_images(folder)
        fingers = _complete_fingers(images, source)
        chosen = set(fingers)
        if like == NIST4 and has_nist4_layout(folder):
            classes = {row["finger"]: row["class"] for row in read_nist4(folder)["f"]}
            chosen = natural_subset({finger: classes.get(finger, "") for finger in fingers})
        if len(chosen) < FEWEST_FINGERS:
            example = "f0001_01 and s0001_01" if like == NIST4 else "1_1 to 1_8"
            raise InputError(
                f"{folder} has {len(chosen)} fingers with all their images, named like {example}; "
                f"at least {FEWEST_FINGERS} are needed"
            )
    except InputError as error:
        raise InputError(f"the gallery {name!r}: {error}") from error
    if unused := len(images) - len(fingers) * source.impressions:
        notes.append(
            f"Retrieval leaves out {unused} of the {len(images)} images of {name}: they are not among "
            f"impressions 1 to {source.impressions} of a finger that has them all."
        )
    spare = [finger for finger in fingers if finger not in chosen][:MOST_SPARE]
    prints = [one for finger in fingers if finger in chosen for one in fingers[finger]]
    return Gallery(name, source, prints, [one for finger in spare for one in fingers[finger]])


def _complete_fingers(images: list[Path], source: Source) -> dict[str, list[Print]]:
    """The fingers that have every impression, in order of number."""
    found: dict[str, dict[int, Print]] = defaultdict(dict)
    for image in images:
        if name := (NIST_NAME if source.like == NIST4 else FVC_NAME).fullmatch(image.stem):
            impression = NIST_IMPRESSIONS.get(name["impression"].lower()) or int(name["impression"])
            one = Print(name["finger"], impression, str(image))
            if (earlier := found[one.finger].setdefault(impression, one)) is not one:
                raise InputError(
                    f"{image} and {earlier.path} name one print; give the folder of one database"
                )
    wanted = range(1, source.impressions + 1)
    return {
        finger: [found[finger][impression] for impression in wanted]
        for finger in sorted(found, key=int)
        if found[finger].keys() >= set(wanted)
    }
