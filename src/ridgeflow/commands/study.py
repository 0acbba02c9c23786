"""Compare extractors and classifiers on a folder of labelled prints, or on generated ones."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path
from typing import Any

from ridgeflow.commands.plugins import add_plugins
from ridgeflow.errors import InputError

DEFAULT_OUTPUT = "ridgeflow-study"
GENERATED_PRESET, GENERATED_FINGERS = "default", 1000
TARGETS = ("prints", "features", "predictions", "summary", "all")
SWITCH: dict[str, Any] = {"action": "store_true", "default": None}
"""An option that leaves the config's value alone unless it is given."""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("your prints").add_argument
    add(
        "images",
        nargs="?",
        type=Path,
        metavar="IMAGES",
        help="a folder of prints; without it they are generated",
    )
    add("--labels", type=Path, metavar="SHEET", help="CSV, TSV or xlsx (default: IMAGES/labels.csv)")
    add("--dpi", type=float, metavar="N", help="the images' resolution (default: 500)")
    add("--f-to-s", **SWITCH, help="for NIST-4: also train on F and test on S")
    add = parser.add_argument_group("generated prints").add_argument
    add(
        "--preset",
        metavar="NAME",
        help=f"hqnopert, default, vqandpert or rolled (default: {GENERATED_PRESET})",
    )
    add("--fingers", type=int, metavar="N", help=f"how many (default: {GENERATED_FINGERS})")
    add = parser.add_argument_group("testing on another database").add_argument
    add(
        "--test-on", type=Path, metavar="FOLDER", help="train on IMAGES or generated prints, and test on this"
    )
    add("--test-labels", type=Path, metavar="SHEET", help="(default: FOLDER/labels.csv)")
    add("--test-dpi", type=float, metavar="N", help="(default: 500)")
    add("--different-people", **SWITCH, help="the two number their people separately")
    add = parser.add_argument_group("scoring").add_argument
    add("--four-classes", **SWITCH, help="merge arch and tented arch")
    add("--either-class", **SWITCH, help="also test two-class prints, and accept either class")
    add("--natural-weights", **SWITCH, help="weight each class by its natural frequency")
    methods = parser.add_argument_group("the study")
    add = methods.add_argument
    add("--extractors", nargs="+", metavar="NAMES", help="such as jain,karu (default: all)")
    add("--classifiers", nargs="+", metavar="NAMES", help="such as svm_rbf,c45,specific (default: all)")
    add_plugins(methods)
    add(
        "--ensemble", nargs="+", metavar="MEMBERS", help="such as jain/c45,karu/fixed (default: the survey's)"
    )
    add("--folds", type=int, metavar="K", help="(default: 5)")
    add("--seed", type=int, metavar="S", help="for the folds and the classifiers (default: 0)")
    add("--name", help="the database's name in the results (default: from its folder or preset)")
    add("--delta", type=float, metavar="X", help="the survey's δ (default: the width at 500 dpi over 512)")
    add("--config", type=Path, metavar="FILE", help="settings in YAML; the options here take precedence")
    add("--output", type=Path, metavar="DIR", help=f"a rerun there resumes (default: {DEFAULT_OUTPUT})")
    add(
        "--cores",
        type=int,
        default=os.cpu_count() or 1,
        metavar="N",
        help="(default: all; a profile sets its own)",
    )
    add(
        "--profile",
        action="append",
        default=[],
        metavar="NAME",
        help="run on a cluster: slurm, or a Snakemake profile of yours; several are merged",
    )
    add(
        "--export",
        action="append",
        type=str.lower,
        choices=("csv", "arff", "keel"),
        help="also write the features in this format, to DIR/export; may be repeated",
    )
    add("--until", choices=TARGETS, default="all", help="stop after this step")


def run(arguments: Namespace) -> None:
    from ridgeflow.study.display import results_text
    from ridgeflow.study.failures import failures_text, recorded_failures_text
    from ridgeflow.study.launch import launch
    from ridgeflow.study.locking import lock
    from ridgeflow.study.plan import make_plan

    if arguments.cores < 1:
        raise InputError(f"--cores must be at least 1, not {arguments.cores}")
    if arguments.export and arguments.until == "prints":
        raise InputError("--export needs the features, so it cannot go with --until prints")
    plan = make_plan(_config(arguments))
    # A plugin that cannot be loaded counts as rules, and is to be reported as crashed.
    if arguments.export and not any(one.trained or one.extractor.origin for one in plan.methods.values()):
        raise InputError(f"there is nothing to export: {', '.join(plan.methods)} give verdicts, not features")
    show = partial(print, file=sys.stderr, flush=True)
    launch(plan, arguments.cores, arguments.until, show, arguments.profile)
    if arguments.until in ("summary", "all"):
        print(results_text(plan.layout.root))
        faults = [recorded_failures_text(plan.layout)]
    else:
        print(f"The {arguments.until} are in {plan.layout.work / arguments.until}")
        faults = [failures_text(plan, with_errors=True)]
    if arguments.export:
        from ridgeflow.study.export.writing import export_features

        with lock(plan.layout):
            faults += export_features(plan, arguments.export)
        print(f"The exported features are in {plan.layout.export}")
    if failed := "\n".join(filter(None, faults)):
        raise ChildProcessError(failed)


def _config(arguments: Namespace) -> dict[str, Any]:
    from ridgeflow.study.settings import plugin_files, read_config

    config = {"output": DEFAULT_OUTPUT} | (read_config(arguments.config) if arguments.config else {})
    config |= _given(arguments, "folds", "seed", "output", "four_classes", "either_class", "natural_weights")
    config |= {
        name: ",".join(names) for name, names in _given(arguments, "extractors", "classifiers").items()
    }
    if arguments.plugin:
        config["plugins"] = [*plugin_files(config.get("plugins", [])), *arguments.plugin]
    if arguments.ensemble:
        config["ensemble"] = _ensemble(",".join(arguments.ensemble))
    on_database = _given(arguments, "images", "labels", "dpi", "f_to_s", "preset", "fingers", "name", "delta")
    if not arguments.test_on:
        _refuse(arguments, "needs --test-on FOLDER", "test_labels", "test_dpi", "different_people")
    if on_database or arguments.test_on or "databases" not in config:
        config.pop("only_databases", None)
        config |= _databases(arguments)
    return config


def _ensemble(text: str) -> dict[str, str]:
    """Each member is named after its extractor, or after both its parts if that would not tell them apart."""
    members = list(dict.fromkeys(filter(None, map(str.strip, text.split(",")))))
    names = [member.partition("/")[0] for member in members]
    if len(set(names)) < len(names):
        names = members
    return {re.sub(r"\W", "_", name): member for name, member in zip(names, members, strict=True)}


def _databases(arguments: Namespace) -> dict[str, Any]:
    if arguments.images:
        _refuse(arguments, "is for generated prints, and cannot go with IMAGES", "preset", "fingers")
    name, entry = _own_prints(arguments) if arguments.images else _generated_prints(arguments)
    if not arguments.test_on:
        return {"databases": {arguments.name or name: entry | _given(arguments, "delta")}}
    _refuse(arguments, "cannot go with --test-on", "f_to_s")
    tested = Namespace(
        images=arguments.test_on, labels=arguments.test_labels, dpi=arguments.test_dpi, f_to_s=None
    )
    other, other_entry = _own_prints(tested)
    other += "_test" * (other.lower() == name.lower())
    pair = arguments.name or f"{name[:30]}_to_{other[:30]}"
    if pair in (name, other):
        raise InputError(f"--name {pair} is the name of one of the two databases; choose another")
    sides = {"train": name, "test": other} | _given(arguments, "different_people", "delta")
    return {"databases": {name: entry, other: other_entry, pair: sides}, "only_databases": [pair]}


def _own_prints(arguments: Namespace) -> tuple[str, dict[str, Any]]:
    from ridgeflow.study.databases.folders import default_sheet
    from ridgeflow.study.databases.nist4 import has_nist4_layout

    folder = arguments.images
    name = "_".join(re.findall(r"[A-Za-z0-9]+(?:[.-][A-Za-z0-9]+)*", folder.resolve().name))[:48] or "prints"
    if not (arguments.labels or default_sheet(folder)) and has_nist4_layout(folder):
        return name, {"nist4": str(folder)} | _given(arguments, "dpi", "f_to_s")
    _refuse(arguments, "needs a folder in NIST-4's layout, and no label sheet", "f_to_s")
    return name, _given(arguments, "images", "labels", "dpi")


def _generated_prints(arguments: Namespace) -> tuple[str, dict[str, Any]]:
    _refuse(arguments, "needs the folder of images: ridgeflow study IMAGES ...", "labels", "dpi", "f_to_s")
    entry: dict[str, Any] = {"preset": GENERATED_PRESET, "fingers": GENERATED_FINGERS} | _given(
        arguments, "preset", "fingers"
    )
    return f"synthetic_{entry['preset'].lower().removeprefix('synthetic_')}", entry


def _given(arguments: Namespace, *names: str) -> dict[str, Any]:
    values = {name: getattr(arguments, name) for name in names if getattr(arguments, name) is not None}
    return {name: str(value) if isinstance(value, Path) else value for name, value in values.items()}


def _refuse(arguments: Namespace, why: str, *names: str) -> None:
    for name in _given(arguments, *names):
        raise InputError(f"--{name.replace('_', '-')} {why}")
