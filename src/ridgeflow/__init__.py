"""An open workbench for fingerprint classification."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ridgeflow.classification.model_files import load_model
    from ridgeflow.classification.verdicts import classify
    from ridgeflow.errors import InputError, Rejected
    from ridgeflow.extraction import extract, inspect

__all__ = ["InputError", "Rejected", "classify", "extract", "inspect", "load_model"]

# Loaded on first use, so that the command line starts without NumPy and numba.
_HOMES = {
    "InputError": "errors",
    "Rejected": "errors",
    "extract": "extraction",
    "inspect": "extraction",
    "classify": "classification.verdicts",
    "load_model": "classification.model_files",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ridgeflow' has no attribute {name!r}")
    return getattr(import_module(f"ridgeflow.{_HOMES[name]}"), name)
