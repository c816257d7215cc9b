"""Time imports from a file into a new store, beside scikit-learn's TfidfVectorizer with nltk's stemmer.

python benchmarks/importing.py CATALOG.csv [--ratings 1000000]
"""

import argparse
import random
import re
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from nltk.stem.snowball import SnowballStemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

import relprof
from relprof.formats import read_items, write_table

RATINGS_A_READER = 120


@contextmanager
def timed(what):
    start = time.perf_counter()
    yield
    print(f"{what:<48}{time.perf_counter() - start:8.2f} s")


def vectorize(texts, stem):
    def stems(text):
        return [stem(word) for word in re.findall(r"\w\w+", text.lower()) if word not in ENGLISH_STOP_WORDS]

    TfidfVectorizer(analyzer=stems).fit_transform(texts)


def made_up_ratings(ids, count):
    draw = random.Random(0)
    for number in range(count):
        reader = draw.randrange(1 + count // RATINGS_A_READER)
        yield {"user": reader, "item": draw.choice(ids), "rating": draw.randint(1, 5), "time": 1_500_000_000 + number}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalog", type=Path)
    parser.add_argument("--ratings", type=int, default=1_000_000)
    given = parser.parse_args()

    table = read_items(given.catalog)
    texts = [
        " ".join(item[slot] if kind == "text" else " ".join(item[slot]) for slot, kind in table.slots.items())
        for item in table
    ]
    stem = SnowballStemmer("english").stem
    with timed("TfidfVectorizer, text in memory"):
        vectorize(texts, stem)
    with timed("TfidfVectorizer, each word stemmed once"):
        vectorize(texts, cache(stem))

    with tempfile.TemporaryDirectory() as folder, relprof.open(Path(folder, "books.db")) as store:
        with timed(f"import {len(texts):,} items from the file"):
            store.import_items(given.catalog)
        write_table(ratings := Path(folder, "ratings.csv"), made_up_ratings(store.catalog.ids, given.ratings))
        with timed(f"import {given.ratings:,} ratings from CSV"):
            store.import_ratings(ratings)


if __name__ == "__main__":
    main()
