"""Tables 2 to 5 of Kim et al. (2008): 11-point average precision on Reuters-21578, topic by topic.

    python benchmarks/papers_reuters.py modapte.jsonl.gz [--tables 2 3] [--k 10 30] [--topics]

The file has one story a line, with the fields id, split ("train" or "test"), title, body and topics.
"""

import argparse
import gzip
import json
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

import relprof
from relprof.data.history import History, Rating
from relprof.data.scale import Scale
from relprof.evaluate.metrics import average_precision_11
from relprof.evaluate.significance import wilcoxon

FEW = """lumber dmk sunseed lei soy-meal fuel soy-oil heat lead housing strategic-metal hog orange tin rapeseed wpi
pet-chem silver zinc retail sorghum"""
MANY = """nat-gas soybean veg-oil gold gnp coffee oilseed sugar dlr money-supply corn ship wheat interest trade crude
grain money-fx acq earn"""
TABLES = {  # the topics, and the paper's means for Rocchio, Widrow-Hoff and RKEF
    2: ("few positives", FEW.split(), (0.454, 0.447, 0.538)),
    3: ("many positives", MANY.split(), (0.692, 0.713, 0.731)),
    4: ("GIS, generalizing positives only", MANY.split(), (0.740, 0.745, 0.799)),
    5: ("GIS, with negatives", MANY.split(), (0.837, 0.819, 0.832)),
}
HELD_OUT = 0.3  # the latest training stories, on which k is chosen


class Reuters:
    def __init__(self, path):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            stories = [json.loads(line) for line in file]
        items = [{"id": story["id"], "text": f"{story['title']} {story['body']}"} for story in stories]
        self.catalog = relprof.Catalog(items, slots={"text": "text"})
        self.topics = [story["topics"] for story in stories]
        self.train, self.test = (
            np.flatnonzero([story["split"] == split for story in stories]) for split in ("train", "test")
        )

    def task(self, topic, train, test, negatives):
        """A function from a learner to its average precision on the test rows."""
        relevant = np.array([topic in topics for topics in self.topics])
        empty = History(self.catalog, Scale(0, 1))
        rated = train if negatives else train[relevant[train]]
        history = empty.extended([Rating(self.catalog.ids[row], float(relevant[row])) for row in rated])

        def measure(learner):
            model = learner.start(empty)
            model.learn(history)
            return average_precision_11(relevant[test], model.score(test))

        return measure


def linear(data, topic):
    """A row of Table 2 or 3."""
    learners = (
        relprof.learner("rocchio-classic", beta=1, gamma=0, prototypes=1),
        *map(relprof.learner, ("widrow-hoff", "rkef")),
    )
    measure = data.task(topic, data.train, data.test, negatives=False)
    return {"ours": [measure(learner) for learner in learners]}


def gis(data, topic, ks, dislikes):
    """A row of Table 4 or 5. Neighbours are sought among all training stories, and among no test stories."""
    earlier, later = np.split(data.train, [int((1 - HELD_OUT) * len(data.train))])
    on_test = data.task(topic, data.train, data.test, negatives=True)
    on_held_out = data.task(topic, earlier, later, negatives=True)
    best, chosen = [], []
    for name in ("gis-rocchio", "gis-widrow-hoff", "gis-rkef"):
        learners = [replace(relprof.learner(name), k=k, dislikes=dislikes, unrated=0) for k in ks]
        figures = [on_test(learner) for learner in learners]
        best.append(max(figures))
        chosen.append(figures[np.argmax([on_held_out(learner) for learner in learners])])
    return {"best k on the test set": best, "k from the training set": chosen}


def show(label, figures):
    print(f"{label:<26}" + "".join(f"{figure:>13.3f}" for figure in figures), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("stories", type=Path)
    parser.add_argument("--tables", type=int, nargs="+", choices=TABLES, default=list(TABLES))
    parser.add_argument("--k", type=int, nargs="+", default=[10, 30, 60, 100, 150], help="the paper: 10, 20, ... 150")
    parser.add_argument("--topics", action="store_true", help="print each topic's figures too")
    parser.add_argument("--learner", help="measure just this one, from the positives alone, on Tables 2 and 3")
    args = parser.parse_args()
    data = Reuters(args.stories)
    if args.learner:
        for number in (2, 3):
            tasks = (data.task(topic, data.train, data.test, negatives=False) for topic in TABLES[number][1])
            show(f"Table {number}", [np.mean([measure(relprof.learner(args.learner)) for measure in tasks])])
        return
    for number in args.tables:
        title, topics, paper = TABLES[number]
        started = time.perf_counter()
        rows = [linear(data, topic) if number < 4 else gis(data, topic, args.k, number == 5) for topic in topics]
        print(f"\nTable {number}: {title} ({time.perf_counter() - started:.1f} s)")
        print(f"{'':<26}{'Rocchio':>13}{'Widrow-Hoff':>13}{'RKEF':>13}")
        show("paper", paper)
        for label in rows[0]:
            figures = np.array([row[label] for row in rows])
            show(label, figures.mean(axis=0))
            show("  p against RKEF", [wilcoxon(column, figures[:, 2]).p for column in figures.T[:2]])
            if args.topics:
                for topic, row in zip(topics, figures, strict=True):
                    show(f"  {topic}", row)


if __name__ == "__main__":
    main()
