"""How well a misspelt search finds its book, and how fast among many items.

    python benchmarks/search.py CATALOG.csv [--tuning] [--books 1000] [--items 1000000 --store large.db]

Half of the catalogue is for tuning (--tuning, which also lists the misses), and the other half for the figures. With
--items, made-up items fill the store up to that number: their titles are drawn from the words of the real titles and
descriptions, and their authors from the real names. A --store that exists is used as it is.
"""

import argparse
import random
import string
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean, median, quantiles

from rapidfuzz import fuzz, process

import relprof
from relprof.data.names import name_words
from relprof.formats import read_items

FIRST = 5
BRUTE_FORCE_QUERIES = 10


def with_typo(text, draw):
    """One character left out, added, changed, or swapped with the next. It may be a space, but not a digit."""
    places = [place for place, char in enumerate(text) if char.isalpha() or char == " "]
    while places:
        place, letter = draw.choice(places), draw.choice(string.ascii_lowercase)
        start, (char, following), end = text[:place], text[place : place + 2].ljust(2), text[place + 2 :]
        changed = draw.choice([following, letter + char + following, letter + following, following + char])
        if (typed := (start + changed + end).strip()) not in ("", text):
            return typed
    return text


def queries(book, draw):
    """For each way to ask: the text, and whether an item is a right answer."""
    title, author = book.bare_title.partition(": ")[0].lower(), book.authors[0]
    surname = name_words(author)[-1]
    yield "title", with_typo(title, draw), lambda item: item.id == book.id
    yield "title, with surname", f"{with_typo(title, draw)} {surname}", lambda item: item.id == book.id
    yield "surname, with title", f"{title} {with_typo(surname, draw)}", lambda item: item.id == book.id
    yield "surname (any of their books)", with_typo(surname, draw), lambda item: author in item.authors


def made_up(books, count):
    draw = random.Random(1)
    words = [word for book in books for word in book.bare_title.split()]
    words += draw.sample([word for book in books for word in book.values("annotation").split()], len(words) * 4)
    lengths = [len(book.bare_title.split()) for book in books]
    names = [name.split() for book in books for name in book.authors]
    surnames = sorted({name[-1] for name in names})

    def author():
        start, end = draw.choices(surnames, k=2)  # half of each, which makes new surnames that look real
        return f"{draw.choice(names)[0]} {start[: len(start) // 2]}{end[len(end) // 2 :]}"

    authors = [author() for _ in range(count // 3 + 1)]
    for number in range(count):
        title = " ".join(draw.choices(words, k=max(2, draw.choice(lengths))))
        yield {"id": f"made-up-{number}", "title": title, "authors": [draw.choice(authors)]}


def measure(store, books, options):
    draw, hits, times, texts = random.Random(0), defaultdict(list), [], []
    half = [book for book in books[0 if options.tuning else 1 :: 2] if book.authors]
    store.search("the catalogue loads for this one")
    for book in draw.sample(half, min(options.books, len(half))):
        for way, text, is_right in queries(book, draw):
            start = time.perf_counter()
            found = store.search(text, FIRST)
            times.append(1000 * (time.perf_counter() - start))
            texts.append(text)
            hits[way].append(any(map(is_right, found)))
            if options.tuning and not hits[way][-1]:
                print(f"{text!r} missed {book.title}, by {book.authors[0]}: {[item.title for item in found[:2]]}")
    print(f"Among the first {FIRST} of {store.totals().items:,} items, with one typo in the")
    for way, outcomes in [*hits.items(), ("all", [hit for each in hits.values() for hit in each])]:
        print(f"  {way:<30}{mean(outcomes):8.1%}")
    slow = quantiles(times, n=20)[-1]
    print(f"A search: mean {mean(times):.1f} ms, median {median(times):.1f} ms, 95% within {slow:.1f} ms")
    choices = [f"{item.title} {' '.join(item.authors)}".lower() for item in store.catalog]
    for scorer in (fuzz.WRatio, fuzz.ratio):
        start = time.perf_counter()
        for text in texts[:BRUTE_FORCE_QUERIES]:
            process.extract(text, choices, scorer=scorer, limit=FIRST)
        spent = 1000 * (time.perf_counter() - start) / BRUTE_FORCE_QUERIES
        print(f"One rapidfuzz pass with {scorer.__name__}: {spent:,.1f} ms, or {spent / mean(times):,.1f} searches")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("catalog")
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--books", type=int, default=1000)
    parser.add_argument("--items", type=int, default=0)
    parser.add_argument("--store", type=Path)
    options = parser.parse_args()
    books = [relprof.Item(**fields) for fields in read_items(options.catalog)]
    with tempfile.TemporaryDirectory() as folder, relprof.open(options.store or Path(folder, "books.db")) as store:
        if not store.totals().items:
            store.add_items(books, ["title", "authors"])
            store.add_items(made_up(books, max(0, options.items - len(books))))
        measure(store, books, options)


if __name__ == "__main__":
    main()
