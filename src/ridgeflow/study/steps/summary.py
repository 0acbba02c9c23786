"""Gathers a study's working files into its results, which need nothing else to be read."""

import platform
import shutil
from collections.abc import Iterator
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ridgeflow.study.databases.opening import measure_delta
from ridgeflow.study.keys import remove_superseded
from ridgeflow.study.layout import FORMAT
from ridgeflow.study.parts import NEVER_TESTED, Database, LeftOut
from ridgeflow.study.plan import Plan
from ridgeflow.study.run import FORMAT_VERSION, Run
from ridgeflow.study.steps.listing import generated_rows
from ridgeflow.study.storage import read_arrays, read_json, write_arrays, write_json
from ridgeflow.study.tables import derived_tables, verdict_sheet, write_table

PACKAGES = ("ridgeflow", "numba", "numpy", "pandas", "pillow", "scikit-learn", "scipy", "snakemake")
TIMING_COLUMNS = ("database", "step", "extractor", "classifier", "seconds", "seconds_per_print_alone")
DETECTOR_COLUMNS = (
    *("database", "detector", "target", "prints"),
    *("recall", "precision", "all_right", "error_pixels", "error_degrees"),
)


def summarise(plan: Plan) -> None:
    layout = plan.layout
    _withdraw_earlier_results(plan)
    record = _record(plan) | {"databases": {name: _store(plan, one) for name, one in plan.databases.items()}}
    run = Run(layout.root, record)
    timings = [
        row | {"database": name} for name, one in plan.databases.items() for row in _timings(plan, one)
    ]
    detectors = [
        row | {"database": name}
        for name, (recipe, _) in plan.trials.items()
        for row in read_json(layout.detections(recipe.label))["rows"]
    ]
    tables = derived_tables(run) | {
        "timings": pd.DataFrame(timings, columns=TIMING_COLUMNS),
        "detectors": pd.DataFrame(detectors, columns=DETECTOR_COLUMNS),
    }
    for name, table in tables.items():
        write_table(layout.table(name), table)
    for name in plan.databases:
        write_table(layout.scores(name).with_suffix(".csv"), verdict_sheet(run, name))
    write_json(layout.record, record, indent=1)
    plan.stamp.touch()
    in_work = [path.relative_to(layout.work) for path in plan.working_files()]
    remove_superseded(layout.work / part for path in in_work for part in (path, *path.parents[:-1]))


def _withdraw_earlier_results(plan: Plan) -> None:
    """Remove what this run would not overwrite: the report, and the results of other databases."""
    layout = plan.layout
    remove_superseded([plan.stamp])
    layout.report_page.unlink(missing_ok=True)
    shutil.rmtree(layout.report_folder, ignore_errors=True)
    for scores in set(layout.all_scores.glob("*.npz")) - set(plan.result_files()):
        scores.unlink()
        scores.with_suffix(".csv").unlink(missing_ok=True)


def _record(plan: Plan) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "software": {"python": platform.python_version()} | {name: version(name) for name in PACKAGES},
        "settings": plan.settings,
        "notes": plan.notes,
        "ensemble": plan.members,
        "extractors": {
            name: {
                "label": pairing.extractor.label,
                "settings": pairing.effective_settings,
                "classifiers": {shown: asdict(method) for shown, method in pairing.classifiers.items()},
            }
            for name, pairing in plan.methods.items()
        },
    }


def _store(plan: Plan, database: Database) -> dict[str, Any]:
    """Write the database's prints, scores and reasons to one file, and describe it for the record."""
    rows = database.rows or generated_rows(map(str, plan.listings(database)))
    prints = pd.DataFrame(rows).fillna("").assign(**read_json(plan.layout.folds(database.label)))
    scale = database.shards[0].scale
    delta = scale.delta or measure_delta(prints["path"].tolist(), scale.dpi)
    if database.recipes:  # relative, so that the folder can be moved
        prints["path"] = [Path(path).relative_to(plan.layout.root).as_posix() for path in prints["path"]]
    tested = np.flatnonzero(prints["fold"] != NEVER_TESTED)
    arrays = {f"prints/{name}": np.array(column.tolist()) for name, column in prints.items()}
    for extractor in plan.methods:
        reasons = [read_arrays(path, "reasons")[0] for path in plan.features(database, extractor)]
        arrays[f"reasons/{extractor}"] = np.concatenate(reasons)[tested]
        for classifier, path in plan.predictions(database, extractor).items():
            arrays[f"scores/{extractor}/{classifier}"] = read_arrays(path, "scores")[0][tested]
    write_arrays(plan.layout.scores(database.name), arrays, compress=True)
    return {
        "label": database.label,
        "generated": bool(database.recipes),
        "preset": database.recipes[0].preset if database.recipes else None,
        "nist4_set": database.nist4_set,
        "protocol": str(database.protocol),
        "dpi": scale.dpi,
        "delta": delta,
        "period": scale.period,
        "prints": len(tested),
        "groups": prints["group"].iloc[tested].nunique(),
        "left_out": {str(why): int((prints["left_out"] == why).sum()) for why in LeftOut},
        "subsets": database.subsets,
        "columns": list(prints.columns),
    }


def _timings(plan: Plan, database: Database) -> Iterator[dict[str, Any]]:
    if listings := plan.listings(database):
        yield {"step": "generate", "seconds": sum(read_json(path)["seconds"] for path in listings)}
    loading = 0.0
    for name in plan.methods:
        files = plan.features(database, name)
        shards = [read_arrays(path, "seconds", "seconds_alone", "seconds_loading") for path in files]
        seconds, alone, shares = map(np.hstack, zip(*shards, strict=True))
        loading += shares.sum()
        typical = np.median(alone[alone > 0]) if alone.any() else np.nan
        yield {
            "step": "extract",
            "extractor": name,
            "seconds": seconds.sum(),
            "seconds_per_print_alone": typical,
        }
        for classifier, path in plan.predictions(database, name).items():
            spent = float(read_arrays(path, "seconds")[0])
            yield {"step": "classify", "extractor": name, "classifier": classifier, "seconds": spent}
    yield {"step": "load", "seconds": loading}
    if database.name in plan.trials:
        recipe, _ = plan.trials[database.name]
        yield {"step": "detectors", "seconds": read_json(plan.layout.detections(recipe.label))["seconds"]}
