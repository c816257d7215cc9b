"""Only Parquet needs the extra of that name."""

import subprocess
import sys

import openpyxl

from relprof.formats import write_table

SCRIPT = """
import sys
sys.modules["pyarrow"] = None
import pandas, relprof
from relprof import sample
from relprof.formats import read_items, write_table

with relprof.open("a.db") as store, relprof.open("b.db") as copy:
    write_table("items.jsonl", read_items(sample.CATALOG))
    for source in (sample.CATALOG, "items.jsonl", "more.xlsx"):
        store.import_items(source)
    store.import_ratings(pandas.read_csv(sample.RATINGS))
    store.export("all.jsonl")
    copy.restore("all.jsonl")
    print(copy.totals() == store.totals(), store.totals().ratings > 0, store.item("x1").title)
for attempt in (lambda: read_items("a.parquet"), lambda: write_table("b.parquet", [{"id": 1}])):
    try:
        attempt()
    except relprof.RelprofError as error:
        print(error)
"""


def test_everything_but_parquet_works(tmp_path):
    write_table(tmp_path / "a.parquet", [{"id": 1, "title": "Emma"}])
    book = openpyxl.Workbook()
    book.active.append(["id", "title"])
    book.active.append(["x1", "Emma"])
    book.save(tmp_path / "more.xlsx")
    done = subprocess.run([sys.executable, "-c", SCRIPT], cwd=tmp_path, capture_output=True, text=True, check=True)
    advice = "Reading or writing Parquet needs pyarrow: pip install 'relprof[parquet]'"
    assert done.stdout.splitlines() == ["True True Emma", advice, advice]
    assert not (tmp_path / "b.parquet").exists()
