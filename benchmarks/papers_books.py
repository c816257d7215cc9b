"""Tables 2 and 3 of Degemmis et al. (2004), by their protocol but on other readers, as theirs are not public.

    python benchmarks/papers_books.py catalog.csv ratings.csv [--readers 50] [--steps]

Each reader gives their first 40 or 80 ratings, which are tested in ten folds. Like the paper's, these readers have
about as many likes as dislikes.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

import relprof
from relprof.data.scale import Scale
from relprof.evaluate import evaluate
from relprof.evaluate.significance import LEVEL, wilcoxon
from relprof.formats import read_ratings

METRICS = "precision", "recall", "f1", "accuracy"
PAPER = {
    "rocchio-classic": (0.623, 0.979, 0.750, 0.639),
    "rocchio": (0.762, 0.777, 0.763, 0.742),
    "bayes": (0.679, 0.675, 0.662, 0.627),
    "inthelex": (0.828, 0.400, 0.520, 0.636),
    "inthelex:paper": (0.828, 0.400, 0.520, 0.636),
}
SETTINGS = {
    "rocchio-classic": {"idf": "ratings"},
    "rocchio": {"slot_weights": {"series": 0}},
    "inthelex:paper": {"paper": True},
}
SIZES = 40, 80
BALANCED = 0.35, 0.7  # the shares of likes of all but one of the paper's readers lie between these


def balanced_readers(table, count):
    """Rows of so many readers, who give 40 and 80 ratings in turn."""
    scale, histories = Scale(*table.scale), defaultdict(list)
    for row in table:
        if row.rating is not None:
            histories[row.reader].append((row.reader, row.item.id, row.rating))
    chosen = []
    for history in histories.values():
        size = SIZES[len(chosen) % len(SIZES)]
        likes = sum(scale.is_like(rating) for *_, rating in history[:size])
        if len(history) >= size and BALANCED[0] <= likes / size <= BALANCED[1]:
            chosen.append(history[:size])
    return [row for history in chosen[:count] for row in history]


def verdict(report, rival, metric):
    test = wilcoxon(*(list(report.by_reader(name, metric).values()) for name in ("rocchio", rival)))
    return f"{('ahead' if test.first_ahead else 'behind') if test.p < LEVEL else 'level'}, p {test.p:.3f}"


def show(label, cells):
    print(f"{label:<34}" + "".join(f"{cell:>18}" for cell in cells))


def show_steps(catalog, rows, scale):
    """How often the printed algorithm takes each step, and whether it is right on the ratings so far after each."""
    steps, wrong, profiles = Counter(), 0, {}
    for reader, item, rating in rows:
        if reader not in profiles:
            profiles = {reader: (relprof.Profile(catalog, relprof.learner("inthelex", paper=True), scale=scale), {})}
        profile, liked = profiles[reader]
        steps.update(revision.step for revision in profile.rate(item, rating).revisions)
        liked[item] = Scale(*scale).is_like(rating)
        wrong += list(profile.predict(list(liked))) != list(liked.values())
    print(
        f"{len(rows):,} ratings, after {wrong} of which the theory was wrong on one so far: {dict(steps.most_common())}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("catalog", type=Path)
    parser.add_argument("ratings", type=Path)
    parser.add_argument("--readers", type=int, default=50)
    parser.add_argument("--learners", nargs="+", default=list(PAPER), help="rocchio is always among them")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--steps", action="store_true", help="only count the steps of INTHELEX as printed")
    args = parser.parse_args()
    catalog = relprof.Catalog.read(args.catalog, slots=["title", "authors", "annotation"])
    table = read_ratings(args.ratings)
    learners = {
        name: relprof.learner(name.partition(":")[0], **SETTINGS.get(name, {})) for name in [*args.learners, "rocchio"]
    }
    rows = balanced_readers(table, args.readers)
    if args.steps:
        show_steps(catalog, rows, table.scale)
        return
    report = evaluate(
        catalog, rows, learners, folds=10, scale=table.scale, k=0, curves=False, community=False, workers=args.workers
    )
    print(report.caption, *report.notes, sep="\n")
    show("Ours (the paper's)", [*METRICS, "auc"])
    for name, means in report.means.items():
        paper = [f" ({figure:.3f})" for figure in PAPER.get(name, ())] or [""] * len(METRICS)
        cells = [f"{means[metric]:.3f}{theirs}" for metric, theirs in zip(METRICS, paper, strict=True)]
        show(name, [*cells, f"{means['auc']:.3f}"])
    print()
    for rival in report.means:
        if rival != "rocchio":
            show(f"rocchio against {rival}", [verdict(report, rival, metric) for metric in (*METRICS, "auc")])


if __name__ == "__main__":
    main()
