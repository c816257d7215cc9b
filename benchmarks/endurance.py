"""Long histories and long runs: what learning, one more rating and unrating cost as a history grows, and memory.

python benchmarks/endurance.py catalog.csv [--parts history rating unrating memory] [--learners ...] [--lengths ...]

history    a whole history, up to the first top 10, and how its cost grows from the shortest to the longest
rating     one more rating and a verdict
unrating   taking back an early, a middle and the latest rating, beside a replay from the start
memory     the process's megabytes over many updates
"""

import argparse
import math
import statistics
import time
from pathlib import Path

import made_up
import psutil

import relprof

TIMED = 40  # ratings, at least
HISTORY = 100  # in the long run, each reader rates so many items and is then dropped
MOST_GROWTH = 1.5  # ten times the ratings may cost 15 times as much


def seconds(work, *args):
    start = time.perf_counter()
    work(*args)
    return time.perf_counter() - start


def learned(catalog, learner, history):
    profile = relprof.Profile(catalog, learner)
    profile.rate_many(history)
    profile.predict([history[0][0]])
    return profile


def whole_history(catalog, learner, given):
    def learn(history):
        learned(catalog, learner, history).recommend(10)

    costs = {}
    for length in sorted(given.lengths):
        costs[length] = statistics.median(seconds(learn, made_up.history(catalog, length)) for _ in range(given.repeat))
        yield f"a history of {length:,} takes {costs[length]:.3f} s"
    if (longest := max(costs)) > (shortest := min(costs)):
        times, cost = longest / shortest, costs[longest] / costs[shortest]
        yield f"{times:g} times the ratings cost {cost:.1f} times as much (the aim is at most {MOST_GROWTH * times:g})"


def one_more_rating(catalog, learner, given):
    def rate(profile, item, stars):
        profile.rate(item, stars)
        profile.predict([item])

    for length in given.lengths:
        # A GIS clusters again before its history has grown by an eighth, and the mean must include that.
        count = max(TIMED, math.ceil(length / 8)) if learner.startswith("gis") else TIMED
        history = made_up.history(catalog, length + count)
        profile = learned(catalog, learner, history[:length])
        costs = [1000 * seconds(rate, profile, *rating) for rating in history[length:]]
        mean, median = statistics.mean(costs), statistics.median(costs)
        yield f"one more rating at {length:,} takes {mean:.1f} ms (median {median:.1f}, worst {max(costs):.1f})"


def unrating(catalog, learner, given):
    def unrate(profile, item):
        profile.unrate(item)
        profile.predict([item])

    for length in given.lengths:
        history = made_up.history(catalog, length)
        yield f"a replay of {length:,} takes {1000 * seconds(learned, catalog, learner, history):.1f} ms"
        profile = learned(catalog, learner, history)
        for name, position in (("the latest", -1), ("a middle", length // 2), ("an early", length // 10)):
            yield f"unrating {name} one takes {1000 * seconds(unrate, profile, history[position][0]):.1f} ms"


def memory(catalog, learner, given):
    """The whole process's megabytes, Prolog's included, after each tenth of the updates."""
    readers, sizes = given.updates // HISTORY, []
    for reader in range(1, readers + 1):
        profile = relprof.Profile(catalog, learner)
        for item, stars in made_up.history(catalog, HISTORY, reader):
            profile.rate(item, stars)
        if reader % max(1, readers // 10) == 0:
            sizes.append(f"{psutil.Process().memory_info().rss / 2**20:.0f}")
    yield f"MB over {given.updates:,} updates: {' '.join(sizes)}"


PARTS = {  # each with its usual learners
    "history": (whole_history, ["default", "rules", "rocchio"]),
    "rating": (one_more_rating, ["default", "rules", "inthelex", "rocchio", "gis-rocchio", "gis-rkef"]),
    "unrating": (unrating, ["default", "inthelex"]),
    "memory": (memory, ["default"]),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("catalog", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--learners", nargs="+", help="by default a few for each part")
    parser.add_argument("--lengths", nargs="+", type=int, default=[500, 5_000])
    parser.add_argument("--repeat", type=int, default=3, help="a whole history takes the median of so many runs")
    parser.add_argument("--updates", type=int, default=100_000, help="for the part on memory")
    given = parser.parse_args()
    catalog = relprof.Catalog.read(given.catalog)
    for measure, usual in map(PARTS.get, given.parts):
        for learner in given.learners or usual:
            learned(catalog, learner, made_up.history(catalog, TIMED, seed=1)).recommend(10)  # what all readers share
            for line in measure(catalog, learner, given):
                print(f"{learner}: {line}", flush=True)


if __name__ == "__main__":
    main()
