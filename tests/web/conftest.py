import shutil

import httpx
import pytest

import relprof
from relprof import sample
from relprof.web import Server


@pytest.fixture(scope="session")
def sample_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("web") / "sample.db"
    with relprof.open(path) as store:
        store.import_items(sample.CATALOG)
        store.import_ratings(sample.RATINGS)
    return path


@pytest.fixture
def store(sample_file, tmp_path):
    with relprof.open(shutil.copy(sample_file, tmp_path), timeout=0.2) as store:
        yield store


@pytest.fixture(scope="session")
def _running(sample_file):
    """One server for all, since making the routes takes longer than most tests."""
    with relprof.open(sample_file) as store, Server(store) as server:
        yield server


@pytest.fixture
def server(_running, store):
    _running.app.state.store = store
    return _running


@pytest.fixture
def http(server):
    with httpx.Client(base_url=server.url, trust_env=False, timeout=60, verify=False) as client:
        yield client
