"""Time every job through every interface, beside the peers that do the same job, at three sizes.

    python benchmarks/speed.py catalog.csv [--sizes small usual large] [--learner default]

The catalogue only lends its word statistics to made_up.py. Each column runs in a process of its own, and its last row
is that process's peak memory. Times are medians in ms. The peers need the `peers` dependency group.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import made_up
import numpy as np
from induce import random_trains
from readers import items, labels, read_histories
from tables import print_table, rounded

import relprof
from relprof.formats import write_table

SIZES = {  # items, one reader's ratings, readers evaluated, trains
    "small": (1_000, 20, 2, 100),
    "usual": (10_000, 140, 8, 1_000),
    "large": (100_000, 1_400, 80, 10_000),
}
JOBS = ("import", "learn", "rate", "unrate", "recommend", "explain", "evaluate", "induce", "peak MB")
REPEATS = 7
EVALUATED_RATINGS = 100
RELPROF = [sys.executable, "-m", "relprof"]


def timed(work, inputs=(None,)):
    times = []
    for each in inputs:
        start = time.perf_counter()
        work(each)
        times.append(1000 * (time.perf_counter() - start))
    return median(times)


def peak(who=resource.RUSAGE_SELF):
    return resource.getrusage(who).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def prepare(folder, real, size):
    real = relprof.Catalog.read(real)
    count, ratings, readers, trains = SIZES[size]
    write_table(folder / "items.csv", made_up.items(real, count))
    catalog = relprof.Catalog.read(folder / "items.csv")
    history = made_up.history(catalog, ratings + REPEATS)
    (folder / "history.json").write_text(json.dumps([history[:ratings], history[ratings:]]))
    write_table(
        folder / "mine.csv", ({"user": "me", "item": item, "rating": stars} for item, stars in history[:ratings])
    )
    others = ((n, *pair) for n in range(1, readers + 1) for pair in made_up.history(catalog, EVALUATED_RATINGS, n))
    write_table(folder / "others.csv", ({"user_id": n, "item_id": item, "rating": stars} for n, item, stars in others))
    facts, labelled = random_trains(trains)
    (folder / "trains").mkdir()
    (folder / "trains/bk.pl").write_text(facts)
    (folder / "trains/exs.pl").write_text("".join(f"{'pos' if e.positive else 'neg'}({e.atom}).\n" for e in labelled))


def python(folder, learner, history, more):
    from relprof.evaluate import evaluate
    from relprof.logic import Learner, Task, induce

    def learned(_=None):
        profile = relprof.Profile(catalog, learner)
        profile.rate_many(history)
        profile.predict([more[0][0]])
        return profile

    def rate(pair):
        profile.rate(*pair)
        profile.predict([pair[0]])

    def learn_trains(_):
        task = Task.read(folder / "trains")
        induce(Learner(task.background), task.examples)

    relprof.Catalog([{"id": 1, "title": "Loads the stemmer"}])
    made = []
    yield "import", timed(lambda _: made.append(relprof.Catalog.read(folder / "items.csv")))
    catalog = made[0]
    profile = learned()
    yield "learn", timed(learned, range(3))
    yield "rate", timed(rate, more)
    yield "recommend", timed(lambda _: profile.recommend(10), more)
    yield "explain", timed(lambda pair: profile.explain(int(pair[0]) // 2), more)
    yield "unrate", timed(lambda pair: (profile.unrate(pair[0]), profile.predict([pair[0]])), more[:3])
    yield "evaluate", timed(lambda _: evaluate(catalog, folder / "others.csv", [learner], k=0, community=False))
    yield "induce", timed(learn_trains)
    yield "peak MB", peak()


def command_line(folder, learner, history, more):
    def run(*words):
        environment = os.environ | {"RELPROF_DB": str(folder / "store.db")}
        subprocess.run([*RELPROF, *map(str, words)], check=True, capture_output=True, env=environment)

    yield "import", timed(lambda _: run("import", "items", folder / "items.csv"))
    run("settings", "--learner", learner)
    run("import", "ratings", folder / "mine.csv", "--scale", "1-5")
    yield "learn", timed(lambda _: run("rules", "me"))
    yield "rate", timed(lambda pair: run("rate", "me", *pair), more[:3])
    yield "recommend", timed(lambda _: run("recommend", "me"), more[:3])
    yield "explain", timed(lambda pair: run("explain", "me", pair[0]), more[3:6])
    yield "unrate", timed(lambda pair: run("unrate", "me", pair[0]), more[:3])
    options = "--ratings", folder / "others.csv", "--scale", "1-5", "-k", 0, "--no-community"
    yield "evaluate", timed(lambda _: run("evaluate", learner, *options))
    yield "induce", timed(lambda _: run("induce", folder / "trains"))
    yield "peak MB", peak(resource.RUSAGE_CHILDREN)


def http(folder, learner, history, more):
    """On the store that the command line made. A list of recommendations comes with its explanations worded."""
    from http_load import Client, serving

    with serving(folder / "store.db", "served.db") as (port, _, _):
        client = Client(port)
        client.recommend("me")
        yield "rate", timed(lambda pair: client.rate("me", *pair), more)
        yield "recommend", timed(lambda _: client.recommend("me"), more)
        yield "explain", timed(lambda pair: client.explain("me", str(int(pair[0]) // 2)), more)
        yield "unrate", timed(lambda pair: client.ask("DELETE", "me", f"ratings/{pair[0]}"), more[:3])
    if client.failures:
        sys.exit("\n".join(client.failures))
    yield "peak MB", peak(resource.RUSAGE_CHILDREN)


def scikit_learn(folder, learner, history, more):
    """Logistic regression, which must fit again for each change."""
    from peers import Features, Logistic  # here, so that scikit-learn adds nothing to the other columns' memory
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_score

    def evaluate(_):
        for ratings in read_histories(folder / "others.csv").values():
            rated = features.matrix[features.rows(items(ratings))]
            cross_val_score(
                LogisticRegression(C=3), rated[:, np.unique(rated.indices)], labels(ratings), scoring="roc_auc"
            )

    made = []
    yield "import", timed(lambda _: made.append(Features(folder / "items.csv")))
    peer = Logistic(features := made[0])
    yield "learn", timed(lambda _: peer.rate_many(history), more)
    yield "rate", timed(lambda pair: peer.rate(*pair), more)
    yield "recommend", timed(lambda _: peer.recommend(10), more)
    yield "unrate", timed(lambda pair: peer.unrate(pair[0]), more)
    yield "evaluate", timed(evaluate)
    yield "peak MB", peak()


def rule_learner(name, folder, learner, history, more):
    """A batch rule learner, for which learning, rating and unrating are all one fit."""
    from peers import PEERS, Features

    peer = PEERS[name](Features(folder / "items.csv"))
    peer.rate_many(history[:20])  # loads the library
    spent = timed(lambda _: peer.rate_many(history))
    yield from {"learn": spent, "rate": spent, "unrate": spent, "peak MB": peak()}.items()


def river(folder, learner, history, more):
    """Online logistic regression. It cannot unrate, and scores items one at a time."""
    from peers import Features
    from river.linear_model import LogisticRegression

    matrix, model = Features(folder / "items.csv").matrix, LogisticRegression()

    def features(row):
        entries = slice(*matrix.indptr[row : row + 2])
        return dict(zip(matrix.indices[entries].tolist(), matrix.data[entries].tolist(), strict=True))

    def rate(pair):
        model.learn_one(features(int(pair[0])), pair[1] > 3)

    yield "learn", timed(lambda _: [rate(pair) for pair in history])
    yield "rate", timed(rate, more)
    yield "recommend", timed(lambda _: [model.predict_proba_one(features(row)) for row in range(matrix.shape[0])])
    yield "peak MB", peak()


COLUMNS = {
    "Python": python,
    "Command line": command_line,
    "HTTP": http,
    "scikit-learn": scikit_learn,
    "RIPPER": partial(rule_learner, "ripper"),
    "FIGS": partial(rule_learner, "figs"),
    "river": river,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("catalog", type=Path)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--learner", default="default")
    parser.add_argument("--skip", nargs="+", choices=COLUMNS, default=[], help="columns to leave out")
    parser.add_argument("--column", nargs=2, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.column:
        warnings.simplefilter("ignore")
        name, folder = given.column[0], Path(given.column[1])
        history, more = json.loads((folder / "history.json").read_text())
        print(json.dumps(dict(COLUMNS[name](folder, given.learner, history, more))))
        return
    names = [name for name in COLUMNS if name not in given.skip]
    for size in given.sizes:
        with TemporaryDirectory() as folder:
            with ProcessPoolExecutor(1) as apart:  # a child's peak memory starts from its parent's
                apart.submit(prepare, Path(folder), given.catalog, size).result()
            commands = ([sys.executable, *sys.argv, "--column", name, folder] for name in names)
            columns = [json.loads(subprocess.check_output(command)) for command in commands]
        print("{:,} items, {:,} ratings, {:,} readers evaluated, {:,} trains:\n".format(*SIZES[size]))
        print_table(["", *names], [[job, *(rounded(column.get(job)) for column in columns)] for job in JOBS])


if __name__ == "__main__":
    main()
