"""Long histories and long runs: the cost of a rating as a history grows, and memory over many updates.

python benchmarks/endurance.py catalog.csv [--learners default rules] [--lengths 500 5000] [--updates 100000]
"""

import argparse
import time
from pathlib import Path

import made_up
import psutil

import relprof

TIMED = 40
HISTORY = 100  # in the long run, each reader rates so many items and is then dropped


def rating_ms(catalog, learner, length):
    history = made_up.history(catalog, length + TIMED)
    profile = relprof.Profile(catalog, learner)
    profile.rate_many(history[:length])
    profile.predict([history[0][0]])
    start = time.perf_counter()
    for item, stars in history[length:]:
        profile.rate(item, stars)
        profile.predict([item])
    return 1000 * (time.perf_counter() - start) / TIMED


def memory(catalog, learner, updates):
    """The whole process's megabytes, Prolog's included, after each tenth of the updates."""
    readers = updates // HISTORY
    for reader in range(1, readers + 1):
        profile = relprof.Profile(catalog, learner)
        for item, stars in made_up.history(catalog, HISTORY, reader):
            profile.rate(item, stars)
        if reader % max(1, readers // 10) == 0:
            yield f"{psutil.Process().memory_info().rss / 2**20:.0f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("catalog", type=Path)
    parser.add_argument("--learners", nargs="+", default=["default", "rules", "inthelex", "rocchio"])
    parser.add_argument("--lengths", nargs="*", type=int, default=[500, 5_000])
    parser.add_argument("--updates", type=int, default=100_000, help="by the first learner; 0 skips that part")
    given = parser.parse_args()
    catalog = relprof.Catalog.read(given.catalog)
    for learner in given.learners:
        for length in given.lengths:
            print(
                f"{learner}: one more rating at {length:,} takes {rating_ms(catalog, learner, length):.1f} ms",
                flush=True,
            )
    if given.updates:
        print(f"MB over {given.updates:,} updates:", *memory(catalog, given.learners[0], given.updates))


if __name__ == "__main__":
    main()
