"""Real readers' ratings, and the choice of those who are measured. The other benchmarks import this."""

import csv
from collections import defaultdict
from pathlib import Path

LIKE = 4  # the fewest stars that make a like
FEWEST = 20  # likes, and dislikes, that a measured reader has
REPORTED = 150  # readers in docs/results.md


def add_arguments(parser, readers=REPORTED):
    parser.add_argument("catalog", type=Path, help="a CSV file of id, title, authors, year, description and tags")
    parser.add_argument("ratings", type=Path, help="a CSV file of user_id, item_id and rating, from 1 to 5")
    parser.add_argument("--readers", type=int, default=readers, metavar="N", help="how many are measured")


def read_histories(path):
    """Each reader's (item, stars) pairs, in the order of the file."""
    histories = defaultdict(list)
    with path.open(newline="", encoding="utf-8-sig") as file:
        for row in csv.DictReader(file):
            histories[row["user_id"]].append((row["item_id"], float(row["rating"])))
    return dict(histories)


def split_readers(histories, count, tune=False):
    """The histories of the measured readers, and of all others. Those for tuning are none of the reported 150."""
    eligible = [name for name, history in histories.items() if FEWEST <= sum(labels(history)) <= len(history) - FEWEST]
    if tune:
        reported = set(evenly_spaced(eligible, REPORTED))
        eligible = [name for name in eligible if name not in reported]
    measured = {name: histories[name] for name in evenly_spaced(eligible, count)}
    if not measured:
        raise SystemExit(f"There is no {'further ' * tune}reader with {FEWEST} likes and {FEWEST} dislikes to measure.")
    return measured, {name: history for name, history in histories.items() if name not in measured}


def evenly_spaced(names, count):
    return names[:: len(names) // count or 1][:count] if count > 0 else []


def labels(history):
    return [stars >= LIKE for _, stars in history]


def items(history):
    return [item for item, _ in history]


def liked_items(history):
    return {item for item, stars in history if stars >= LIKE}


def hold_out(history):
    """The first 80% of a history, to learn from, and the rest."""
    cut = len(history) * 4 // 5
    return history[:cut], history[cut:]
