"""An open workbench for fingerprint classification and retrieval."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ridgeflow.catalogue import load_method, use_plugin
    from ridgeflow.classification.model_files import load_model
    from ridgeflow.classification.verdicts import classify
    from ridgeflow.errors import InputError, Rejected
    from ridgeflow.extraction import extract, inspect
    from ridgeflow.gallery.gallery import Gallery
    from ridgeflow.transformer import FeatureExtractor

__all__ = [
    "FeatureExtractor",
    "Gallery",
    "InputError",
    "Rejected",
    "classify",
    "extract",
    "inspect",
    "load_method",
    "load_model",
    "use_plugin",
]

# Loaded on first use, so that the command line starts without NumPy and numba.
_HOMES = {
    "InputError": "errors",
    "Rejected": "errors",
    "extract": "extraction",
    "inspect": "extraction",
    "classify": "classification.verdicts",
    "load_model": "classification.model_files",
    "Gallery": "gallery.gallery",
    "FeatureExtractor": "transformer",
    "load_method": "catalogue",
    "use_plugin": "catalogue",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ridgeflow' has no attribute {name!r}")
    return getattr(import_module(f"ridgeflow.{_HOMES[name]}"), name)
