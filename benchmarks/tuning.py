"""Choose the weighted learner's constants, on readers other than the 150 that docs/results.md reports.

    python benchmarks/tuning.py catalog.csv ratings.csv --tags --weights
    python benchmarks/tuning.py catalog.csv ratings.csv --tags --community --vary picks.focus 0.3 0.5 0.7
    python benchmarks/tuning.py catalog.csv ratings.csv --tags --flicker

--weights fits a column of initial_theory.PICKS. --vary measures each value of one constant, named as TABLE.KEY.
--flicker counts how often a rating changes the clauses, and how often a dropped clause is back within ten ratings.
"""

import argparse

import numpy as np
from experiment import Condition, Experiment, top_ten
from readers import add_arguments, hold_out, items, labels, liked_items

import relprof
from relprof.data.history import History, Rating
from relprof.data.scale import Scale
from relprof.evaluate.metrics import auc, ndcg_at
from relprof.learners.weighted import initial_theory, likes, picks, pooling
from relprof.relations import facts
from relprof.relations.language import Language

TABLES = {
    "facts": facts.TUNED,
    "likes": likes.TUNED,
    "picks": picks.TUNED,
    "kernels": initial_theory.LIKES,
    "crisp": initial_theory.CRISP_LIKES,
    "saturation": initial_theory.SATURATION,
}


def read(args):
    """A catalogue, the tuning readers, and a community of the others: all new, so that nothing is remembered."""
    experiment = Experiment(args.catalog, args.ratings, args.readers, tune=True)
    catalog = experiment.catalog(Condition(args.tags, args.community))
    return catalog, list(experiment.readers.values()), experiment.community if args.community else None


def accuracy(catalog, readers, community, learner):
    """Mean AUC and nDCG@10, on the last fifth of each reader's ratings."""
    figures = []
    for train, test in map(hold_out, readers):
        profile = relprof.Profile(catalog, learner, community=community)
        profile.rate_many(train)
        if 0 < len(liked := liked_items(test)) < len(test):
            figures.append((auc(labels(test), profile.score(items(test))), ndcg_at(top_ten(profile), liked, 10)))
    return "AUC {:.4f}  nDCG@10 {:.4f}".format(*np.mean(figures, axis=0))


def weights(catalog, readers, community):
    empty = History(catalog, Scale(), community=community and community.view(catalog))
    initial = initial_theory.InitialTheory(Language.of(catalog, empty.scale), bool(community), is_graded=True)
    histories = [empty.extended([Rating(*rating) for rating in ratings]) for ratings in readers]
    panel = zip(*(pooling.choices(each, initial) for each in histories), strict=True)
    for label, choices, usual in zip(("Short histories", "Long"), panel, pooling.usual_weights(initial), strict=True):
        found = zip([*(each.key for each in initial.picks), "own"], pooling.pooled(choices, usual), strict=True)
        print(f"{label}:", ", ".join(f"{key} {weight}" for key, weight in found))


def flicker(catalog, readers, community, learner):
    ratings = changed = dropped = returned = 0
    for history in readers:
        profile, gone = relprof.Profile(catalog, learner, community=community), {}
        for number, rating in enumerate(history):
            steps = profile.rate(*rating).revisions
            returned += sum(number - gone.pop(step.after, -99) <= 10 for step in steps)
            gone |= {step.before: number for step in steps if step.before}
            ratings, changed, dropped = ratings + 1, changed + bool(steps), dropped + sum(bool(s.before) for s in steps)
    print(f"Per 100 of {ratings:,} ratings, {100 * changed / ratings:.1f} change the clauses. Of those,", end=" ")
    print(f"{100 * dropped / ratings:.1f} go, and {100 * returned / ratings:.1f} are back within ten ratings.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add_arguments(parser)
    parser.add_argument("--learner", default="default")
    for flag in ("--tags", "--community", "--weights", "--flicker"):
        parser.add_argument(flag, action="store_true")
    parser.add_argument("--vary", nargs="+", metavar=("TABLE.KEY", "VALUE"), help=f"the tables: {', '.join(TABLES)}")
    args = parser.parse_args()
    if args.weights:
        weights(*read(args))
    elif args.flicker:
        flicker(*read(args), args.learner)
    elif args.vary:
        table, key = args.vary[0].split(".")
        for value in args.vary[1:]:
            TABLES[table][key] = float(value)
            print(f"{key} {value:>6}  {accuracy(*read(args), args.learner)}", flush=True)
    else:
        print(accuracy(*read(args), args.learner))


if __name__ == "__main__":
    main()
