"""Imports run one way."""

import ast
from pathlib import Path

import pytest

import relprof

PACKAGE = Path(relprof.__file__).parent
LOWEST_FIRST = [
    *("errors", "extras", "files", "formats", "logic", "data", "sample", "explain", "relations", "learners", "profile"),
    *("store", "runner", "evaluate", "sklearn", "batch", "web", "cli", "__main__"),
]


def imported_layers(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                package, _, rest = ".".join(filter(None, [getattr(node, "module", None), alias.name])).partition(".")
                if package == "relprof" and (layer := rest.partition(".")[0]) in LOWEST_FIRST:
                    yield layer


@pytest.mark.parametrize(
    "part", [p for p in sorted(PACKAGE.iterdir()) if p.stem[0] != "_" and p.name != "py.typed"], ids=lambda p: p.stem
)
def test_a_layer_imports_only_those_below(part):
    allowed = LOWEST_FIRST[: LOWEST_FIRST.index(part.stem) + 1]
    files = [part] if part.is_file() else part.rglob("*.py")
    assert [(file.name, layer) for file in files for layer in imported_layers(file) if layer not in allowed] == (
        [("catalog.py", "profile")] * (part.stem == "data")  # for Catalog.similar
    )
