"""Docstring examples run as a user would run them: with nothing imported, in an empty folder."""

import pytest


@pytest.fixture(autouse=True)
def _isolate_doctests(request):
    if isinstance(request.node, pytest.DoctestItem):
        folder, monkeypatch = request.getfixturevalue("tmp_path"), request.getfixturevalue("monkeypatch")
        monkeypatch.chdir(folder)
        monkeypatch.setenv("RELPROF_DB", str(folder / "default.db"))
        request.node.dtest.globs = {"__name__": "__main__"}
