"""Imports run one way, and no layer uses another's private names."""

import ast
import re
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name
from itertools import chain
from pathlib import Path

import pytest

import relprof

PACKAGE = Path(relprof.__file__).parent
LOWEST_FIRST = [
    *("errors", "extras", "files", "formats", "logic", "data", "sample", "explain", "relations", "learners", "profile"),
    *("store", "runner", "evaluate", "sklearn", "batch", "web", "cli", "__main__"),
]
NAMEDTUPLE_METHODS = ("_asdict", "_fields", "_make", "_replace")
SIMILAR = ("relprof.data.catalog", "profile")  # the one import upwards: Catalog.similar is an empty profile's list


class Source:
    """A package's modules as syntax trees, without its root, which only gathers the public names."""

    def __init__(self, folder):
        self.trees, self.packages = {}, {}
        for path in sorted(set(folder.rglob("*.py")) - {folder / "__init__.py"}):
            parts = path.relative_to(folder.parent).with_suffix("").parts
            module = ".".join(parts).removesuffix(".__init__")
            self.trees[module], self.packages[module] = ast.parse(path.read_text("utf-8")), ".".join(parts[:-1])

    def imported_names(self, module):
        """In full, with those inside functions and under TYPE_CHECKING."""
        for node in ast.walk(self.trees[module]):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                origin = resolve_name("." * node.level + (node.module or ""), self.packages[module])
                yield from (f"{origin}.{alias.name}" for alias in node.names)

    def imports(self, module):
        found = {name if name in self.trees else name.rpartition(".")[0] for name in self.imported_names(module)}
        return found & self.trees.keys()

    def private_uses(self):
        """Each (module, name) where the name is private and only other layers define it."""
        owners = defaultdict(set)
        for module, tree in self.trees.items():
            for name in filter(is_private, defined(tree)):
                owners[name].add(layer(module))
        found = set()
        for module, tree in self.trees.items():
            for name in self.imported_names(module):
                if name.startswith("relprof.") and layer(name) != layer(module):
                    found |= {(module, part) for part in name.split(".") if is_private(part)}
            used = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
            found |= {(module, name) for name in used & owners.keys() if layer(module) not in owners[name]}
        return sorted(found | set(self._private_overrides()))

    def _private_overrides(self):
        """A subclass that defines a private name of a base class in another layer."""
        classes = defaultdict(list)
        for module, tree in self.trees.items():
            for node in ast.walk(tree):
                if isinstance(node, ast.ClassDef):
                    classes[node.name].append((module, node))

        def ancestors(module, node):
            for base in (ast.unparse(each).rpartition(".")[2] for each in node.bases):
                origins = {
                    layer(name)
                    for name in self.imported_names(module)
                    if re.match(rf"relprof\..*\b{re.escape(base)}$", name)
                }
                for home, parent in classes.get(base, ()):
                    if parent is not node and (home == module or layer(home) in origins):
                        yield from ((home, parent), *ancestors(home, parent))

        for module, node in chain(*classes.values()):
            foreign = (parent for home, parent in ancestors(module, node) if layer(home) != layer(module))
            inherited = {name for parent in foreign for name in defined(parent)}
            yield from ((module, name) for name in inherited.intersection(defined(node)) if is_private(name))


def layer(module):
    return module.split(".")[1]


def is_private(name):
    return name.startswith("_") and not name.endswith("_") and name not in NAMEDTUPLE_METHODS


def defined(tree):
    for node in ast.walk(tree):
        match node:
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
                yield name
            case ast.Name(id=name, ctx=ast.Store()) | ast.Attribute(ast.Name(id="self"), name, ast.Store()):
                yield name


def cycle(graph):
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1]
    return []


def script_imports(folder):
    imported = re.compile(r"""\b(?:from|import)\s*\(?\s*["']\./([^"']+)["']""")
    return {path.name: imported.findall(path.read_text("utf-8")) for path in folder.glob("*.js")}


SOURCE = Source(PACKAGE)


def test_a_layer_imports_only_those_below():
    height = LOWEST_FIRST.index
    pairs = {(module, layer(other)) for module in SOURCE.trees for other in SOURCE.imports(module)}
    assert {(module, other) for module, other in pairs if height(other) > height(layer(module))} == {SIMILAR}


@pytest.mark.parametrize("name", LOWEST_FIRST)
def test_a_layers_modules_import_in_no_circle(name):
    assert cycle({module: SOURCE.imports(module) for module in SOURCE.trees if layer(module) == name}) == []


def test_the_pages_modules_import_in_no_circle():
    graph = script_imports(PACKAGE / "web" / "static")
    assert graph["app.js"] and cycle(graph) == []


def test_no_layer_uses_anothers_private_names():
    assert SOURCE.private_uses() == []


def test_these_checks_find_what_they_look_for(tmp_path):
    files = {
        "low/__init__.py": "from relprof.low.a import A",
        "low/a.py": "class A:\n    def f(self):\n        from . import b\n        self._state = 1",
        "low/b.py": "if TYPE_CHECKING:\n    from relprof.low import A\n_hidden = A()._state",
        "high.py": "from relprof.low.b import _hidden\nown = _hidden._state, _hidden._asdict()",
        "sub.py": "from relprof.low import A\nclass B(A):\n    def _state(self): ...",
        "one.js": 'import {\n  two,\n} from "./two.js";',
        "two.js": 'const one = await import("./one.js");',
    }
    (folder := tmp_path / "relprof").joinpath("low").mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    source = Source(folder)
    found = cycle({module: source.imports(module) for module in source.trees})
    assert set(found) == {"relprof.low", "relprof.low.a", "relprof.low.b"}
    assert source.private_uses() == [("relprof.high", "_hidden"), ("relprof.high", "_state"), ("relprof.sub", "_state")]
    assert set(cycle(script_imports(folder))) == {"one.js", "two.js"}
