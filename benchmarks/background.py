"""What background knowledge costs: a rating and a top 10, with and without 100,000 facts.

    python benchmarks/background.py catalog.csv ratings.csv [--facts 100000] [--readers 12]

The facts are made up: a tree over the tags with its recursive closure, who influenced whom, when each author was born,
and which book cites which.
"""

import argparse
import csv
import random
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

import relprof

SLOTS = ["title", "authors", "annotation", "tags", "year"]
RULES = "within(X, Y) :- isa(X, Y).\nwithin(X, Z) :- isa(X, Y), within(Y, Z).\n"


def made_up(catalog, count):
    rng = random.Random(0)
    tags, authors = (list(catalog.vocabulary.columns(slot)) for slot in ("tags", "authors"))
    facts = [f"isa('{tag}', genre{rng.randrange(500)})." for tag in tags]
    facts += [f"isa(genre{n}, genre{n // 5})." for n in range(1, 500)]
    facts += [f"born('{author}', {rng.randint(1800, 1990)})." for author in authors]
    while len(facts) < count:
        facts.append(f"influenced('{rng.choice(authors)}', '{rng.choice(authors)}').")
        facts.append(f"cites('{rng.choice(catalog.ids)}', '{rng.choice(catalog.ids)}').")
    return RULES + "\n".join(facts[:count])


def costs(catalog, histories):
    """Means in ms over each reader's last 40 ratings, so that the searches at checkpoints count too."""
    rate, both = [], []
    for history in histories:
        profile = relprof.Profile(catalog)
        profile.rate_many(history[:-40])
        profile.recommend()
        for item, stars in history[-40:]:
            start = time.perf_counter()
            profile.rate(item, stars)
            profile.predict([item])
            rate.append(time.perf_counter() - start)
            profile.recommend()
            both.append(time.perf_counter() - start)
    return 1e3 * np.mean(rate), 1e3 * np.mean(both)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("catalog", type=Path)
    parser.add_argument("ratings", type=Path)
    parser.add_argument("--facts", type=int, default=100_000)
    parser.add_argument("--readers", type=int, default=12)
    args = parser.parse_args()
    histories = defaultdict(list)
    with args.ratings.open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            histories[row["user_id"]].append((row["item_id"], float(row["rating"])))
    readers = [each for each in histories.values() if len(each) > 80][: args.readers]
    catalog = relprof.Catalog.read(args.catalog, slots=SLOTS)
    without = costs(catalog, readers)
    text, start = made_up(catalog, args.facts), time.perf_counter()
    catalog.set_background(text)
    print(f"Checking and deriving {args.facts:,} facts takes {time.perf_counter() - start:.1f} s.")
    for label, before, after in zip(("A rating", "That and a top 10"), without, costs(catalog, readers), strict=True):
        print(f"{label}: {before:.1f} ms without, {after:.1f} ms with, {after / before:.2f} times")


if __name__ == "__main__":
    main()
