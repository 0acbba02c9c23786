"""Turns the `databases` of a config into keyed databases and shards, before any job starts."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import astuple
from math import ceil
from pathlib import Path
from statistics import median_low

from ridgeflow.errors import InputError, Rejected
from ridgeflow.image.reading import image_size
from ridgeflow.image.transactions import split_record
from ridgeflow.sources import source_digest
from ridgeflow.stages.fingerprint import default_delta
from ridgeflow.study.databases.cells import column_name
from ridgeflow.study.databases.folders import read_folder
from ridgeflow.study.databases.nist4 import read_nist4
from ridgeflow.study.keys import keyed
from ridgeflow.study.memo import remembered
from ridgeflow.study.parts import Database, Recipe, Row, Scale, Shard
from ridgeflow.study.settings import Settings, chosen

GENERATED_COLUMNS = ("class", "subtype", "finger", "finger_number", "impression")
WIDTH_SAMPLE = 25
"""δ comes from the median width of about this many images."""


def open_databases(settings: Settings) -> tuple[dict[str, Database], list[str]]:
    """The chosen databases by name, and notes on those that are not there."""
    databases: list[Database] = []
    notes = []
    wanted = chosen(settings["only_databases"])
    for name, entry in settings["databases"].items():
        if wanted is not None and not {name, f"{name}_f", f"{name}_s", f"{name}_f_to_s"}.intersection(wanted):
            continue
        if "preset" in entry:
            opened = [_generated(name, entry, settings)]
        elif "images" in entry:
            opened = [_folder(name, entry, settings)]
        elif entry["nist4"]:
            opened = list(_nist4(name, entry, settings))
        else:
            opened = []
            notes.append(
                "This study has no NIST-4 results: the config points to no copy of it "
                f"(set databases.{name}.nist4 to its folder)."
            )
        databases += [one for one in opened if wanted is None or name in wanted or one.name in wanted]

    names = [database.name for database in databases]
    if unknown := [name for name in wanted or [] if name not in [*names, *settings["databases"]]]:
        raise InputError(f"unknown database {unknown[0]!r}; choose from {', '.join(settings['databases'])}")
    if twice := [name for name, count in Counter(map(str.lower, names)).items() if count > 1]:
        raise InputError(f"two databases are named {twice[0]!r}")
    if not databases:
        raise InputError(" ".join(["there is no database to study.", *notes]))
    return dict(zip(names, databases, strict=True)), notes


def measure_delta(images: list[str], dpi: float) -> float:
    """The default δ of a database with these images."""
    widths = []
    for image in images[:: max(1, len(images) // WIDTH_SAMPLE)]:
        with suppress(Rejected):
            widths.append(image_size(image)[0])
    return default_delta(median_low(widths) * Scale.dpi / dpi) if widths else 1.0


def _generated(name: str, entry: Settings, settings: Settings) -> Database:
    code = source_digest("ridgeflow.study.steps.generation")
    preset, usual = remembered(keyed("preset", code, entry["preset"]), lambda: _preset(entry["preset"]))
    impressions, seed = entry.get("impressions", usual), entry.get("seed", 0)
    scale = Scale(delta=entry.get("delta"), period=entry.get("period"))
    shards = []
    size = max(1, settings["shard_size"] // impressions)
    for number, fingers in enumerate(even_ranges(entry["fingers"], size)):
        recipe = (preset, fingers, impressions, seed)
        label = keyed(f"{name}.{number}", code, recipe)
        shards.append(
            Shard(keyed(f"{name}.{number}", label, astuple(scale)), scale, [], Recipe(label, *recipe))
        )
    return _database(name, shards, [], entry, settings)


def _preset(typed: str) -> tuple[str, int]:
    """Our spelling of the preset, and its usual number of impressions."""
    from ridgeflow.synthesis.presets import PRESETS, preset_name  # loads numba

    return preset_name(typed), PRESETS[preset_name(typed)].impressions


def _folder(name: str, entry: Settings, settings: Settings) -> Database:
    sheet = _full_path(entry["labels"]) if "labels" in entry else None
    rows = _in_order(read_folder(_full_path(entry["images"]), sheet))
    return _database(name, _shards(name, rows, entry, settings), rows, entry, settings)


def _nist4(name: str, entry: Settings, settings: Settings) -> Iterator[Database]:
    sets = []
    for impression, rows in read_nist4(_full_path(entry["nist4"])).items():
        if rows := _in_order(rows):
            shards = _shards(f"{name}_{impression}", rows, entry, settings)
            sets.append(_database(f"{name}_{impression}", shards, rows, entry, settings, impression))
    yield from sets
    if entry.get("f_to_s"):
        if len(sets) < 2:
            raise InputError(f"database {name!r}: f_to_s needs both F and S prints in {entry['nist4']}")
        first, second = sets
        rows = sorted(first.rows + second.rows, key=lambda row: bool(row["left_out"]))
        yield _database(f"{name}_f_to_s", first.shards + second.shards, rows, entry, settings, "f_to_s")


def _full_path(text: str) -> Path:
    return Path(text).expanduser().resolve()


def _in_order(rows: list[Row]) -> list[Row]:
    """By path, so that the order of a sheet's rows changes nothing; those left out come last."""
    return sorted(rows, key=lambda row: (bool(row["left_out"]), row["path"]))


def even_ranges(count: int, size: int) -> list[range]:
    """The fewest even ranges of at most `size` that cover `range(count)`."""
    parts = ceil(count / size)
    return [range(count * part // parts, count * (part + 1) // parts) for part in range(parts)]


def _shards(name: str, rows: list[Row], entry: Settings, settings: Settings) -> list[Shard]:
    images = [row["path"] for row in rows if not row["left_out"]]
    if not images:
        raise InputError(f"database {name!r} has no print with both an image and a single class")
    dpi = float(entry.get("dpi", Scale.dpi))
    scale = Scale(dpi, entry.get("delta") or measure_delta(images, dpi), entry.get("period"))
    parts = [images[part.start : part.stop] for part in even_ranges(len(images), settings["shard_size"])]
    return [
        Shard(keyed(f"{name}.{number}", astuple(scale), list(map(file_state, part))), scale, part)
        for number, part in enumerate(parts)
    ]


def file_state(path: str) -> tuple[object, ...]:
    """Changes when the file is edited or replaced; the status time does so even for a backdated copy."""
    try:
        status = Path(split_record(path)[0]).stat()
    except OSError:
        return (path,)
    return path, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _database(
    name: str,
    shards: list[Shard],
    rows: list[Row],
    entry: Settings,
    settings: Settings,
    nist4_set: str | None = None,
) -> Database:
    columns = {column for row in rows for column in row} or set(GENERATED_COLUMNS)
    subsets = {
        subset: {column_name(column): values for column, values in conditions.items()}
        for subset, conditions in entry.get("subsets", {}).items()
    }
    for subset, conditions in subsets.items():
        if unknown := conditions.keys() - columns:
            raise InputError(
                f"database {name!r}, subset {subset!r}: no column {min(unknown)!r}; "
                f"choose from {', '.join(sorted(columns))}"
            )
    folding = source_digest("ridgeflow.study.steps.folds"), settings["folds"], settings["seed"], nist4_set
    label = keyed(name, [shard.label for shard in shards], rows, folding)
    return Database(label, shards, rows, subsets, nist4_set)
