"""The "Accuracy" section of docs/results.md, measured on every core.

    python benchmarks/accuracy.py catalog.csv ratings.csv
    python benchmarks/accuracy.py catalog.csv ratings.csv --tune --readers 40 --tables lists --learners default ease

verdicts  Like or dislike, in five folds a reader by row number. Means over the folds, and then over the readers.
lists     nDCG@10 of a top 10 from a reader's first 80% of ratings, against the likes among the rest.
clauses   How far the clauses that a reader is shown account for the top 10 that they get by default.

A learner that the page's table has is measured in the columns that it has there, and any other in all.
"""

import argparse
import math
import multiprocessing
import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from typing import NamedTuple

from experiment import ALL, NAMES_HELP, TAGS, THREE_SLOTS, Condition, Experiment, label, top_ten
from peers import PEERS
from readers import add_arguments, hold_out, items, labels, liked_items
from rich.console import Console
from rich.progress import track
from tables import print_table

from relprof.evaluate import metrics

FOLDS = 5
MOST_BANS = 60  # a ban makes room for another clause


class Column(NamedTuple):
    condition: Condition
    ratings: int | None = None  # how many of the first ratings are learned from, if not all
    new_authors: bool = False


LIST_COLUMNS = {
    "Three slots": Column(THREE_SLOTS),
    "Tags": Column(TAGS),
    "All": Column(ALL),
    "All, from 10 ratings": Column(ALL, ratings=10),
    "New, tags": Column(TAGS, new_authors=True),
    "New, all": Column(ALL, new_authors=True),
}
BOTH = THREE_SLOTS, ALL
VERDICT_ROWS = dict.fromkeys(["default", "rules", "logreg"], BOTH) | dict.fromkeys(
    ["rocchio", "hybrid", "inthelex"], (THREE_SLOTS,)
)
LIST_ROWS = {
    "default": LIST_COLUMNS,
    "default,max_learned=0": ["Tags"],
    "centroid": ["Three slots", "New, tags"],
    "ease": ["All", "All, from 10 ratings", "New, all"],
}


def verdicts(experiment, name, history):
    """Like the other two measures, it yields (key, value) pairs. The values of one key are averaged."""
    for condition in [ALL] if name == "ease" else VERDICT_ROWS.get(name, BOTH):
        for fold in range(FOLDS):
            train, test = list(history), history[fold::FOLDS]
            del train[fold::FOLDS]
            model = experiment.learn(name, condition, train)
            yield (condition, "auc"), metrics.auc(labels(test), model.score(items(test)))
            yield (condition, "accuracy"), metrics.accuracy(labels(test), model.predict(items(test)))
            if name not in PEERS and (theory := model.theory) is not None:
                yield (condition, "clauses"), sum(bool(rule.body) for rule in theory)
                yield (condition, "literals"), sum(len(rule.body) for rule in theory)


def verdicts_table(figures):
    def row(name, means):
        scores = [shown(means.get((condition, key)), 3) for condition in BOTH for key in ("auc", "accuracy")]
        sizes = [
            "; ".join(shown(means[condition, key], digits) for condition in BOTH if (condition, key) in means)
            for key, digits in (("clauses", 1), ("literals", 0))
        ]
        return label(name), *scores, *sizes

    scores = "AUC, three slots", "Accuracy", "AUC, all", "Accuracy"
    header = "Like or dislike", *scores, "Clauses; with all", "Body literals; with all"
    print_table(header, [row(*each) for each in figures.items()])


def lists(experiment, name, history):
    train, test = hold_out(history)
    liked, models = liked_items(test), {}
    for title in LIST_ROWS.get(name, LIST_COLUMNS):
        condition, count, new_authors = LIST_COLUMNS[title]
        candidates = experiment.by_new_authors(items(train[:count])) if new_authors else None
        if relevant := liked & candidates if new_authors else liked:
            if (condition, count) not in models:
                models[condition, count] = experiment.learn(name, condition, train[:count])
            yield title, metrics.ndcg_at(top_ten(models[condition, count], candidates), relevant, 10)


def lists_table(figures):
    rows = [(label(name), *(shown(means.get(title), 3) for title in LIST_COLUMNS)) for name, means in figures.items()]
    print_table(("nDCG@10", *LIST_COLUMNS), rows)


def clauses(experiment, name, history):
    if name in PEERS or (profile := experiment.learn(name, ALL, history)).theory is None:
        return
    listed, theory = profile.recommend(10), set(map(str, profile.theory))
    for found in listed:
        sizes = [(abs(part.value), part.clause in theory) for part in found.explanation.parts if part.kind != "base"]
        if total := sum(size for size, _ in sizes):
            yield "share", sum(size for size, is_shown in sizes if is_shown) / total
    ids = {found.item.id for found in listed}
    yield "new", len(ids & experiment.by_new_authors(items(history)))
    for _ in range(MOST_BANS):
        if (rule := next((rule for rule in profile.theory if rule.body), None)) is None:
            break
        profile.ban(rule)
    yield "kept", sum(found.item.id in ids for found in profile.recommend(10))


def clauses_table(figures):
    header = "A top 10, with all", "Share of the scores from clauses", "Left once all are banned", "By new authors"
    columns = ("share", 2), ("kept", 1), ("new", 1)
    rows = [
        (label(name), *(shown(means.get(key), n) for key, n in columns)) for name, means in figures.items() if means
    ]
    print_table(header, rows)


class Table(NamedTuple):
    measure: Callable
    rows: Iterable[str]
    show: Callable


TABLES = {
    "verdicts": Table(verdicts, VERDICT_ROWS, verdicts_table),
    "lists": Table(lists, LIST_ROWS, lists_table),
    "clauses": Table(clauses, ["default"], clauses_table),
}


def shown(value, digits):
    return "" if value is None or math.isnan(value) else f"{value:.{digits}f}"


def means_by_key(pairs):
    values = defaultdict(list)
    for key, value in pairs:
        values[key].append(value)
    return {key: metrics.mean(each) for key, each in values.items()}


load = cache(Experiment)  # once in each process


def measure_reader(source, task):
    experiment, (table, name, reader) = load(*source), task
    return table, name, means_by_key(TABLES[table].measure(experiment, name, experiment.readers[reader]))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_arguments(parser)
    parser.add_argument("--tune", action="store_true", help="measure other readers than those that are reported")
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES))
    parser.add_argument("--learners", nargs="+", metavar="NAME", help=NAMES_HELP)
    parser.add_argument("--workers", type=int, help="processes; one a core by default")
    args = parser.parse_args()
    source = args.catalog, args.ratings, args.readers, args.tune
    readers = load(*source).readers
    rows = {table: args.learners or TABLES[table].rows for table in args.tables}
    tasks = [(table, name, reader) for table, names in rows.items() for name in names for reader in readers]
    figures = {table: {name: [] for name in names} for table, names in rows.items()}
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")  # for the workers, which fill the cores
    with ProcessPoolExecutor(args.workers, multiprocessing.get_context("spawn")) as workers:
        results = workers.map(partial(measure_reader, source), tasks)
        for table, name, means in track(results, "Measuring", len(tasks), console=Console(stderr=True), transient=True):
            figures[table][name] += means.items()
    print(f"{len(readers)} readers\n")
    for table, by_name in figures.items():
        TABLES[table].show({name: means_by_key(pairs) for name, pairs in by_name.items()})


if __name__ == "__main__":
    main()
