import csv
from datetime import UTC, datetime

import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relprof.errors import InputError
from relprof.formats import read_items, read_ratings, split_names, write_table, writers
from relprof.formats.cells import clean
from relprof.formats.writers import spreadsheet_cell

TITLES = ["=1+1", "+1", "-ish", "@home", "'=quoted", "'Salem's Lot", '="x"', 'a;=2, "b"', "Война и мир"]
ITEMS = [
    {"id": f"-{number:03}", "title": title, "authors": authors, "annotation": "Two\nlines", "tags": ("a, b",)}
    for number, title in enumerate(TITLES)
    for authors in [[("Earth, Wind & Fire",), ("=Ann", "Bo|Ray"), ()][number % 3]]
]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "parquet"])
def test_what_is_written_reads_back_whole(tmp_path, suffix):
    path = tmp_path / f"out.{suffix}"
    assert write_table(path, iter(ITEMS)) == len(ITEMS)
    assert list(read_items(path)) == ITEMS
    time = datetime(2021, 1, 31, 10, 0, 0, 500, UTC)
    write_table(path, [{"user": "@ann", "item_id": "007", "rating": -0.5, "time": time, "scale": "-1-1"}])
    (row,) = read_ratings(path)
    assert (row.reader, row.item.id, *row[3:6]) == ("@ann", "007", -0.5, time.timestamp(), (-1, 1))


def test_no_cell_starts_a_formula(tmp_path):
    write_table(tmp_path / "out.csv", [{"=name": text} for text in [*TITLES, "\t=1", "\r=1", " =1", ["=a", "b"]]])
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
        assert not [cell for (cell,) in csv.reader(stream) if cell.lstrip(" ")[0] in "=+-@\t\r"]


WORDS = st.text("ab'\"=-|,;&[] é", min_size=1).map(lambda text: " ".join(text.split())).filter(bool)


@settings(derandomize=True, database=None, deadline=None)
@given(WORDS, st.lists(WORDS, unique=True), st.sampled_from(["names", "tags"]))
def test_any_cell_reads_back(text, names, kind):
    assert clean(spreadsheet_cell(text)) == text
    assert split_names(spreadsheet_cell(names), kind) == tuple(names)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def rows():
        yield {"id": "1"}
        raise KeyboardInterrupt

    (path := tmp_path / "out.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_table(path, rows())
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(path, "old")]


def test_bad_targets(tmp_path):
    for name, cause in [("out.docx", "which format"), ("nowhere/out.csv", "No such file")]:
        with pytest.raises(InputError, match=cause):
            write_table(tmp_path / name, ITEMS)


def test_parquet_across_batches(tmp_path, monkeypatch):
    monkeypatch.setattr(writers, "BATCH", 1)
    rows = [{"score": 4, "why": None}, {"score": 4.5, "why": ["sea"]}]
    write_table(tmp_path / "out.parquet", rows, {"score": float, "why": list})
    assert pq.read_table(tmp_path / "out.parquet").to_pylist() == rows
