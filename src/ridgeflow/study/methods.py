"""Chooses the extractors and classifiers of a study, and keys each by its source and settings."""

from dataclasses import asdict, dataclass
from typing import Any

from ridgeflow.catalogue import Kind, load_method, method_module, method_name, method_names
from ridgeflow.errors import InputError
from ridgeflow.sources import source_digest
from ridgeflow.study.keys import keyed
from ridgeflow.study.memo import remembered
from ridgeflow.study.parts import FITTED, FIXED, SPECIFIC, Method
from ridgeflow.study.settings import Settings, chosen, default


@dataclass(frozen=True)
class Pairing:
    """An extractor, and its classifiers under the names that results give them."""

    extractor: Method
    classifiers: dict[str, Method]
    effective_settings: dict[str, Any]
    """The extractor's settings, defaults included."""
    size: int
    """Its number of features, or 0 if it does not say."""


def choose_methods(settings: Settings) -> dict[str, Pairing]:
    """Every chosen extractor by name, with those of the chosen classifiers that apply to it."""
    extractors = _spelled("extractor", settings["extractors"]) or method_names("extractor")
    general = sorted(set(method_names("classifier")) - set(method_names("extractor")), key=_survey_order)
    classifiers = _spelled("classifier", settings["classifiers"]) or [FIXED, *general, SPECIFIC]
    tuned = {kind: _checked_method_settings(kind, settings) for kind in ("extractor", "classifier")}
    return {name: _pairing(name, classifiers, tuned["extractor"], tuned["classifier"]) for name in extractors}


def ensemble_members(settings: Settings) -> dict[str, tuple[str, str]]:
    """Member's short name → (extractor, classifier)."""
    members = {short: member.split("/") for short, member in settings["ensemble"].items()}
    if settings["ensemble"] == default("ensemble"):
        return {short: (extractor, classifier) for short, (extractor, classifier) in members.items()}
    spelled = {}
    for short, (extractor, classifier) in members.items():
        extractor, classifier = _name("extractor", extractor), _name("classifier", classifier)
        spelled[short] = extractor, SPECIFIC if classifier == extractor else classifier
    return spelled


def _survey_order(classifier: str) -> tuple[bool, int, str]:
    """Trees and SVMs by name, then nearest neighbours by their number."""
    neighbours = classifier.partition("nn_")[0]
    return (True, int(neighbours), classifier) if neighbours.isdigit() else (False, 0, classifier)


def _spelled(kind: Kind, choice: str | list[str]) -> list[str] | None:
    if (names := chosen(choice)) == []:
        raise InputError(f"no {kind} is named in {choice!r}")
    return names and list(dict.fromkeys(_name(kind, name) for name in names))


def _name(kind: Kind, typed: str) -> str:
    if kind == "classifier" and (name := typed.strip().lower()) in (FIXED, SPECIFIC):
        return name
    return method_name(kind, typed)


def _checked_method_settings(kind: Any, settings: Settings) -> dict[str, Settings]:
    tuned = {method_name(kind, name): values for name, values in settings[f"{kind}_settings"].items()}
    for name, values in tuned.items():
        _traits(kind, name, values)
    return tuned


def _pairing(
    name: str,
    wanted: list[str],
    tuned_extractors: dict[str, Settings],
    tuned_classifiers: dict[str, Settings],
) -> Pairing:
    settings = tuned_extractors.get(name, {})
    traits = _traits("extractor", name, settings)
    code = source_digest(method_module("extractor", name), "ridgeflow.study.steps.features")
    protocol = source_digest("ridgeflow.study.steps.predictions")
    classifiers = {}
    # Rules have no other classifier, so choosing such an extractor chooses its verdict.
    if traits["fixed"] and (FIXED in wanted or not traits["trained"]):
        classifiers[FITTED if traits["fitted"] else FIXED] = Method(FIXED, keyed(FIXED, protocol), {})
    for choice in wanted if traits["trained"] else []:
        classifier = name if choice == SPECIFIC else choice
        foreign = classifier != name and classifier in method_names("extractor")
        if classifier in method_names("classifier") and not foreign:
            shown = SPECIFIC if classifier == name else classifier
            values = tuned_classifiers.get(classifier, {})
            label = keyed(shown, protocol, source_digest(method_module("classifier", classifier)), values)
            classifiers[shown] = Method(classifier, label, values)
    return Pairing(
        Method(name, keyed(name, code, settings), settings), classifiers, traits["settings"], traits["size"]
    )


def _traits(kind: Kind, name: str, settings: Settings) -> dict[str, Any]:
    """What the planner must know of a method. Building it also checks its settings."""

    def build() -> dict[str, Any]:
        method = load_method(kind, name, **settings)
        if kind == "extractor":
            fitted = method.fixed and method.fold_stage() is not None
            return {
                "trained": method.trained,
                "fixed": method.fixed,
                "fitted": fitted,
                "size": method.size,
                "settings": asdict(method),
            }
        if hasattr(method, "check_settings"):
            method.check_settings()
        return {}

    return remembered(
        keyed(f"{kind}-{name}", source_digest(method_module(kind, name), __name__), settings), build
    )
