import ast

import pytest

from ridgeflow.sources import PACKAGE

# What each folder may import, besides itself and the modules that stand at the package's top.
MAY_IMPORT = {
    "image": set(),
    "stages": {"image"},
    "capture": {"image", "stages"},
    "extractors": {"image", "stages", "ridgenet"},
    "ridgenet": {"image", "stages", "synthesis"},
    "synthesis": {"image", "stages"},
    "learning": set(),
    "classifiers": {"learning"},
    "plugins": {"extractors"},
    "contract": {"image", "stages", "extractors", "learning", "synthesis", "plugins"},
    "study": {
        "image",
        "capture",
        "stages",
        "ridgenet",
        "extractors",
        "synthesis",
        "learning",
        "classifiers",
        "plugins",
    },
    "classification": {"image", "capture", "stages", "ridgenet", "learning", "plugins", "study"},
    "retrieval": {"image", "stages", "extractors", "learning"},
    "experiments": {"image", "capture", "stages", "extractors", "synthesis", "retrieval", "study"},
    "gallery": {"image", "capture", "stages", "retrieval", "study", "classification"},
    "report": {"image", "capture", "stages", "plugins", "study", "experiments"},
}
FOLDERS = {path.parent.name for path in PACKAGE.glob("*/__init__.py")}


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_run_one_way(folder):
    nodes = [
        node for path in (PACKAGE / folder).rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))
    ]
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom)]
    assert not any(node.level for node in imports), "source digests follow absolute imports only"
    used = {node.module.split(".")[1] for node in imports if node.module.startswith("ridgeflow.")}
    assert used & FOLDERS <= MAY_IMPORT[folder] | {folder}
