"""Stores and exports of every format must go on working. fixtures/make.py writes them."""

import shutil
from pathlib import Path

import pytest

import relprof
from relprof.store.schema import MIGRATIONS

FIXTURES = Path(__file__).with_name("fixtures")


def terms(catalog, item):
    vocabulary, (columns, counts) = catalog.vocabulary, catalog.index.row(catalog.row(item))
    return {(vocabulary.slot(c), vocabulary.terms[c]): count for c, count in zip(columns, counts, strict=True)}


def contents(store):
    items = {item.id: (item, store.catalog.status(item), terms(store.catalog, item)) for item in store.catalog}
    profiles = [
        (
            saved.reader,
            saved.category,
            saved.settings,
            saved.record,
            saved.wanted,
            saved.in_doubt,
            store.profile(saved.reader, saved.category).history(),
        )
        for saved in store.saved_profiles()
    ]
    return items, profiles


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_a_store_of_each_format_opens_with_all_that_its_export_holds(version, path, tmp_path):
    shutil.copy(FIXTURES / f"format-{version}.db", path)
    with relprof.open(path) as old, relprof.open(tmp_path / "new.db") as new:
        assert new.restore(FIXTURES / f"format-{version}.jsonl").ratings == old.totals().ratings == 33
        assert contents(old) == contents(new)
        for saved in old.saved_profiles():
            resumed = old.profile(saved.reader, saved.category)
            best = resumed.recommend(1)[0]
            assert best.explanation.reason
            resumed.rate(best.item, 4)
            assert best.item.id in resumed.ratings


def test_the_tables_have_not_changed_without_a_migration(path, tmp_path):
    shutil.copy(FIXTURES / f"format-{len(MIGRATIONS)}.db", path)
    with relprof.open(path) as old, relprof.open(tmp_path / "new.db") as new:
        tables = [store._db.column("SELECT sql FROM sqlite_master ORDER BY name") for store in (old, new)]
    assert tables[0] == tables[1]
