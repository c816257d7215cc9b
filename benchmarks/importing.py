"""Time imports from CSV files, each beside a peer that reads the same file.

python benchmarks/importing.py CATALOG.csv [--ratings 1000000] [--repeats 3]

The catalogue needs the columns id, title, authors, description and tags. The ratings are random.
"""

import argparse
import csv
import random
import re
import sqlite3
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import cache
from multiprocessing import get_context
from pathlib import Path

from nltk.stem.snowball import SnowballStemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

import relprof
from relprof.formats import write_table

COLUMNS = ("title", "authors", "description", "tags")
RATINGS_A_READER = 120


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def vectorize(path):
    """One vectorizer a column, as a catalogue has one vocabulary a slot. Each word is stemmed once."""
    stem = cache(SnowballStemmer("english").stem)

    def stems(text):
        return [stem(word) for word in re.findall(r"\w\w+", text.lower()) if word not in ENGLISH_STOP_WORDS]

    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    return [TfidfVectorizer(analyzer=stems).fit_transform(row[column] for row in rows) for column in COLUMNS]


def insert_rows(path, database):
    """No check, no key and no index."""
    with path.open(encoding="utf-8-sig", newline="") as file, closing(sqlite3.connect(database)) as db, db:
        rows = csv.reader(file)
        db.execute(f"CREATE TABLE ratings ({', '.join(next(rows))})")
        db.executemany("INSERT INTO ratings VALUES (?, ?, ?, ?)", rows)


def random_ratings(ids, count):
    draw = random.Random(0)
    for number in range(count):
        reader = draw.randrange(1 + count // RATINGS_A_READER)
        yield {"user": reader, "item": draw.choice(ids), "rating": draw.randint(1, 5), "time": 1_500_000_000 + number}


def measure(task, catalog, ratings):
    with tempfile.TemporaryDirectory() as folder, relprof.open(Path(folder, "books.db")) as store:
        if task == "store.import_ratings":
            store.import_items(catalog)
        tasks = {
            "csv and TfidfVectorizer": (vectorize, catalog),
            "Catalog.read": (relprof.Catalog.read, catalog),
            "store.import_items": (store.import_items, catalog),
            "csv and executemany": (insert_rows, ratings, Path(folder, "bare.db")),
            "store.import_ratings": (store.import_ratings, ratings),
        }
        return seconds(*tasks[task])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("catalog", type=Path)
    parser.add_argument("--ratings", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3, help="the quickest run counts")
    given = parser.parse_args()

    ids = relprof.Catalog.read(given.catalog).ids
    comparisons = {
        f"{len(ids):,} items": ("csv and TfidfVectorizer", "Catalog.read", "store.import_items"),
        f"{given.ratings:,} ratings": ("csv and executemany", "store.import_ratings"),
    }
    # Each run has a process of its own, so that none gains from what another has cached.
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
    ):
        write_table(ratings := Path(folder, "ratings.csv"), random_ratings(ids, given.ratings))
        for title, tasks in comparisons.items():
            print(title)
            times = [
                min(pool.submit(measure, task, given.catalog, ratings).result() for _ in range(given.repeats))
                for task in tasks
            ]
            for task, taken in zip(tasks, times, strict=True):
                print(f"  {task:<26}{taken:7.2f} s{taken / times[0]:7.2f} times the peer's")


if __name__ == "__main__":
    main()
