"""The first table under "Speed" in docs/results.md: what a reader waits for, beside the peers.

    python benchmarks/updates.py catalog.csv ratings.csv [--learners default logreg figs]

Real readers, with tags, the year and the community. Times are medians over the readers, in ms. A peer fits again on
ready-made vectors for each change, and gives no reasons. FIGS needs the `peers` dependency group.
"""

import argparse
import warnings
from statistics import fmean, median
from time import perf_counter

from experiment import ALL, NAMES_HELP, Experiment, label
from peers import PEERS
from readers import add_arguments
from tables import print_table, rounded

ROWS = "default", "rules", "inthelex", "hybrid", "rocchio", "logreg", "centroid", "figs"
COLUMNS = {
    "learn": "A whole history and a verdict",
    "rate": "One more rating and a verdict",
    "list": "That and a fresh top 10",
    "reasons": "That and its reasons",
    "later": "The same, once there has been a list",
    "unrate": "Unrating and a verdict",
}
COMPARED = (  # a column of `default`, a peer, and the peer's column
    ("rate", "logreg", "rate"),
    ("reasons", "logreg", "list"),
    ("later", "logreg", "list"),
    ("unrate", "logreg", "unrate"),
    ("learn", "figs", "learn"),
)
LAST = 5  # ratings that are given one by one
UNRATED = 3  # the position of the rating that is taken back: an early one, so that little can be kept


def stopwatch():
    start = perf_counter()
    return lambda: 1000 * (perf_counter() - start)


def times(experiment, name, history):
    """Each change is followed by a verdict, so that work that waits for the next question counts too."""
    experiment.start(name, ALL)  # reads the catalogue and the community, if nobody has yet
    elapsed = stopwatch()
    model = experiment.learn(name, ALL, history[:-LAST])
    model.predict([history[-1][0]])
    laps = {"learn": [elapsed()]}
    for item, stars in history[-LAST:]:
        elapsed = stopwatch()
        model.rate(item, stars)
        model.predict([item])
        laps.setdefault("rate", []).append(elapsed())
        listed = model.recommend(10) if name in PEERS else model.recommend(10, variety=False)
        laps.setdefault("list", []).append(elapsed())
        if name not in PEERS:
            _ = [found.explanation.reason for found in listed]
            laps.setdefault("reasons", []).append(elapsed())
    if "reasons" in laps:  # the first list also searches the whole history for `picks` clauses
        laps["later"] = laps["reasons"][1:]
    elapsed = stopwatch()
    model.unrate(item := history[UNRATED][0])
    model.predict([item])
    laps["unrate"] = [elapsed()]
    return {column: fmean(each) for column, each in laps.items()}


def medians(experiment, name):
    readers = [times(experiment, name, history) for history in experiment.readers.values()]
    return {column: median(each[column] for each in readers) for column in readers[0]}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_arguments(parser, readers=12)
    parser.add_argument("--learners", nargs="+", default=ROWS, metavar="NAME", help=NAMES_HELP)
    args = parser.parse_args()
    warnings.filterwarnings("ignore", module="imodels|sklearn|wittgenstein")
    experiment = Experiment(args.catalog, args.ratings, args.readers)
    figures = {name: medians(experiment, name) for name in args.learners}
    rows = [(label(name), *(rounded(row.get(column)) for column in COLUMNS)) for name, row in figures.items()]
    print_table(("", *COLUMNS.values()), rows)
    ratios = [
        (COLUMNS[ours], label(peer), rounded(figures[peer][theirs] / figures["default"][ours]))
        for ours, peer, theirs in COMPARED
        if figures.keys() >= {"default", peer}
    ]
    if ratios:
        print_table(("`default`", "Peer", "Times as fast"), ratios)


if __name__ == "__main__":
    main()
