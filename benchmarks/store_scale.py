"""Time and peak memory of a large store, with each stage in a process of its own.

    python benchmarks/store_scale.py catalog.csv large.db [--items 1000000] [--readers 50000] [--ratings 6000000]

The rows come from made_up.py. The times of the two imports include making up their rows.
"""

import argparse
import resource
import subprocess
import sys
import time
from pathlib import Path

import made_up
import numpy as np

import relprof
from relprof.data.index import Weighting

RATINGS = 20


def timed(name, work, repeats=1):
    """Prints the median and the mean, which differ where some repeats pass a checkpoint. Gives the mean."""
    times = []
    for repeat in range(repeats):
        start = time.perf_counter()
        work(repeat)
        times.append(1000 * (time.perf_counter() - start))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)
    print(f"{name:36}{np.median(times):12,.1f} ms, mean{np.mean(times):12,.1f}{peak:8.2f} GB at the peak", flush=True)
    return np.mean(times)


def import_items(store, given):
    store.configure(learner=given.learner)
    real = relprof.Catalog.read(given.catalog)
    timed(f"import {given.items:,} items", lambda _: store.add_items(made_up.items(real, given.items)))


def import_ratings(store, given):
    rows = made_up.ratings(given.items, given.readers, given.ratings)
    timed(f"import {given.ratings:,} ratings", lambda _: store.add_ratings(rows))


def serve(store, given):
    timed("load the catalogue", lambda _: store.catalog)
    timed("load the community", lambda _: store.community)
    profile = store.profile("reader0")
    timed("first top 10", lambda _: str(profile.recommend(10)))
    in_memory = next(store.saved_profiles()).load(store.catalog, store.community)
    in_memory.recommend(1)

    def rate_and_list(number):
        in_memory.rate(given.items - 1 - number, 4)
        return [found.explanation.reason for found in in_memory.recommend(10)]

    listing = timed("one more rating and a worded top 10", rate_and_list, RATINGS)
    timed("one more rating, saved", lambda n: profile.rate(given.items - 1 - n, 4), RATINGS)
    timed("another reader's first top 10", lambda n: str(store.profile(f"reader{n + 1}").recommend(10)), 5)
    store.catalog.add({"id": "first", "title": "The stemmer loads for this one"})
    timed("add an item", lambda n: store.catalog.add({"id": f"new{n}", "title": "A dragon at sea"}), 5)
    timed("top 10 after that", lambda _: str(profile.recommend(10)))
    timed("search", lambda _: store.search("dragon sea"), 5)
    timed("unrate an imported rating", lambda _: profile.unrate(next(iter(profile.ratings))))
    vectors = store.catalog.index.vectors(Weighting())  # last, since it takes memory that `default` does not
    one_pass = timed("one bare sparse pass", lambda _: vectors @ np.ones(vectors.shape[1], np.float32), 5)
    print(f"A rating and a worded top 10 cost {listing / one_pass:.1f} sparse passes.")


STAGES = {stage.__name__: stage for stage in (import_items, import_ratings, serve)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("catalog", type=Path)
    parser.add_argument("store", type=Path, help="a file to create")
    parser.add_argument("--items", type=int, default=10_000)
    parser.add_argument("--readers", type=int, default=50_000)
    parser.add_argument("--ratings", type=int, default=6_000_000)
    parser.add_argument("--learner", default="default")
    parser.add_argument("--stage", choices=STAGES, help="run just this one")
    given = parser.parse_args()
    if given.stage:
        with relprof.open(given.store) as store:
            STAGES[given.stage](store, given)
    elif given.store.exists():
        parser.error(f"{given.store} exists already.")
    else:
        for stage in STAGES:
            subprocess.run([sys.executable, *sys.argv, "--stage", stage], check=True)
        print(f"The file has {given.store.stat().st_size / 2**20:,.0f} MB.")


if __name__ == "__main__":
    main()
