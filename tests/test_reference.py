"""docs/reference.md is what the docstrings say, and they say enough."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

import relprof

script = SimpleNamespace(**runpy.run_path(str(Path(__file__).parent.parent / "docs" / "make_reference.py")))


def test_the_page_is_up_to_date():
    is_current = script.PAGE.read_text(encoding="utf-8") == script.page()
    assert is_current, "docs/reference.md is stale. Run: python docs/make_reference.py"


def test_every_public_name_has_a_docstring_with_its_arguments_and_an_example():
    assert not script.missing(), "\n".join(script.missing())


def test_every_top_level_name_is_there():
    described = [entry.value for entry in script.every_entry()]
    assert [name for name in [*relprof.__all__, "open"] if getattr(relprof, name) not in described] == []


@pytest.mark.parametrize(
    ("docstring", "gaps"),
    [
        (None, ["a docstring"]),
        ("Add.", ["a description of a, b", "an example"]),
        ("Add.\n\nArgs:\n    a: One.\n\nExample:\n    >>> add(1, 2)", ["a description of b"]),
        ("Add.\n\nArgs:\n    a, b: Two.\n    c: Gone.", ["the arguments that it describes: c", "an example"]),
        ("Add.\n\nArgs:\n    a: One,\n        and: more.\n    *b: Others.\n\nExample:\n    >>> add(1, 2)", []),
    ],
)
def test_what_a_docstring_lacks_is_found(docstring, gaps):
    def add(a, *b):
        return a + sum(b)

    add.__doc__ = docstring
    assert list(script.gaps(script.Entry("sums", "add", add))) == gaps
