"""Finds extractors and classifiers by file name, without importing them."""

from importlib import import_module
from typing import Any, Literal

from ridgeflow.errors import InputError
from ridgeflow.sources import PACKAGE

Kind = Literal["extractor", "classifier"]


def method_names(kind: Kind) -> list[str]:
    """One name per file of `extractors/` or `classifiers/`; files that start with `_` are support code."""
    return sorted(path.stem for path in (PACKAGE / f"{kind}s").glob("[!_.]*.py"))


def method_name(kind: Kind, typed: str) -> str:
    """The catalogue's spelling of a name as people type it: `C4.5` is `c45`, `SVM-Poly` is `svm_poly`."""
    name = typed.strip().lower().replace(".", "").replace("-", "_").replace(" ", "_")
    if name not in (known := method_names(kind)):
        raise InputError(f"unknown {kind} {typed!r}; choose from {', '.join(known)}")
    return name


def method_module(kind: Kind, name: str) -> str:
    return f"ridgeflow.{kind}s.{method_name(kind, name)}"


def load_method(kind: Kind, name: str, **settings: Any) -> Any:
    """Build the method with these settings. Its file binds `METHOD` to a class, or a partial of one."""
    build = import_module(method_module(kind, name)).METHOD
    try:
        return build(**settings)
    except TypeError as error:
        raise InputError(f"bad setting for {kind} {name!r}: {error}") from error
