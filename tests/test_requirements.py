import tomllib
import warnings
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PROJECT = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]
LISTS = [PROJECT["dependencies"], *PROJECT["optional-dependencies"].values()]
ALLOWED = {each.name: each.specifier for names in LISTS for each in map(Requirement, names)}


@pytest.mark.parametrize(
    ("name", "version"),
    [
        ("nltk", "3.9"),  # cannot be imported without WordNet
        ("dask", "2025.3.0"),  # has no ClosedClientError
    ],
)
def test_releases_that_cannot_work_are_ruled_out(name, version):
    assert version not in ALLOWED[name]


def test_a_warning_fails_a_test():
    with pytest.raises(FutureWarning):
        warnings.warn("soon", FutureWarning, stacklevel=1)
