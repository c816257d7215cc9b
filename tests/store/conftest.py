import subprocess

import pytest

import relprof
from relprof import formats, sample


@pytest.fixture
def path(tmp_path):
    return tmp_path / "books.db"


@pytest.fixture
def empty(path):
    with relprof.open(path) as opened:
        opened.configure(learner="rocchio")
        yield opened


@pytest.fixture
def store(empty):
    """The sample books, and no readers."""
    empty.add_items(formats.read_items(sample.CATALOG))
    return empty


@pytest.fixture
def shop(store):
    """The sample books and their readers."""
    store.add_ratings((reader, *rating) for reader, ratings in sample.ratings().items() for rating in ratings)
    return store


@pytest.fixture
def other(path, empty):
    """A second connection to the same file, which shares no memory with the first."""
    with relprof.open(path, timeout=0.05) as opened:
        yield opened


@pytest.fixture
def on_disk(path):
    """All the bytes of the store and its log. Another process reads them, as closing a file here drops its locks."""

    return lambda: subprocess.run(["cat", path, f"{path}-wal"], capture_output=True, check=True).stdout
