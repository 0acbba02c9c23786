"""Digests of the package's own source, which key compiled code and stored results.

Neither numba nor Snakemake notices an edit to an imported module, so both are given a digest of a
module and everything that it imports from this package.
"""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

PACKAGE = Path(__file__).parent


def source_digest(*modules: str) -> str:
    """Sixteen hex digits that change with the named modules and all that they import from ridgeflow."""
    found = _source_files(*modules)
    # A module's trained weights lie beside it, under its name.
    found |= {weights for path in found if (weights := path.with_suffix(".npz")).is_file()}
    return hashlib.sha256(b"\0".join(_source(path) for path in sorted(found))).hexdigest()[:16]


def imported_packages(*modules: str) -> set[str]:
    """The top-level packages that these modules of ours import, themselves or through others of ours."""
    return {module.partition(".")[0] for path in _source_files(*modules) for module in _imports(path)}


def imports_in(tree: ast.AST, package: str) -> Iterator[str]:
    """Every name that this code of `package` imports and that may be a module, in full."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (module, *(f"{module}.{alias.name}" for alias in node.names))


def _source_files(*modules: str) -> set[Path]:
    pending = [path for module in modules for path in _source_file(module)]
    found: set[Path] = set()
    while pending:
        path = pending.pop()
        if path not in found:
            found.add(path)
            pending += _imported_files(path)
    return found


@cache
def _source(path: Path) -> bytes:
    return path.read_bytes()


def _source_file(module: str) -> Iterator[Path]:
    """The module's file if it is one of ours. Packages' `__init__` files hold no logic and are skipped."""
    top, *rest = module.split(".")
    if top == PACKAGE.name and rest and (path := PACKAGE.joinpath(*rest).with_suffix(".py")).is_file():
        yield path


@cache
def _imports(path: Path) -> list[str]:
    return list(imports_in(ast.parse(_source(path)), PACKAGE.name))


@cache
def _imported_files(path: Path) -> list[Path]:
    return [file for module in _imports(path) for file in _source_file(module)]
