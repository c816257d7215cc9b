"""Does `inthelex` generalize? Label books by a known rule, learn from 120 of them, and judge the others.

    python benchmarks/planted.py CATALOG [--trials 10] [--seed 0]

Each trial draws a new rule of each kind from the catalogue's own words and authors. A third of the training books
fit it. Few of the unseen books do, so "no" would be nearly always right: the balanced accuracy is the one to read.
"""

import argparse
from pathlib import Path

import numpy as np

import relprof

LIKES, DISLIKES = 40, 80
FEWEST = LIKES + 10  # books that must fit a rule, to leave some unseen


def holders(catalog, slot, fewest):
    """For each common enough term of a slot, by its spelling, whether each book has it."""
    found = {}
    for column in catalog.vocabulary.columns(slot).values():
        if fewest <= catalog.index.frequency[column] <= len(catalog) / 3:
            flags = found[catalog.vocabulary.labels[column]] = np.zeros(len(catalog), bool)
            flags[catalog.index.holders(column)] = True
    return found


def planted(rng, terms, count, combine):
    """A random rule over `count` terms that enough books fit, as its terms and each book's label."""
    for _ in range(100_000 if len(terms) >= count else 0):
        names = rng.choice(list(terms), count, replace=False).tolist()
        fits = combine([terms[name] for name in names], axis=0)
        if fits.sum() >= FEWEST:
            return names, fits
    raise SystemExit(f"This catalogue has no such rule that {FEWEST} books fit.")


def trial(rng, catalog, fits):
    """The theory, its accuracy on all unseen books, and the mean of its accuracies on those that fit and do not."""
    likes, dislikes = np.flatnonzero(fits), np.flatnonzero(~fits)
    seen = rng.permutation([*rng.choice(likes, LIKES, replace=False), *rng.choice(dislikes, DISLIKES, replace=False)])
    profile = relprof.Profile(catalog, "inthelex")
    profile.rate_many((catalog.ids[row], 5 if fits[row] else 1) for row in seen)
    right, truth = np.delete(profile.predict(catalog.ids) == fits, seen), np.delete(fits, seen)
    return profile.theory, right.mean(), (right[truth].mean() + right[~truth].mean()) / 2


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("catalog", type=Path)
    parser.add_argument("--trials", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print each rule and the theory found")
    args = parser.parse_args()
    catalog = relprof.Catalog.read(args.catalog, slots=["title", "authors", "annotation"])
    words, authors = holders(catalog, "annotation", FEWEST), holders(catalog, "authors", 10)
    kinds = {
        "One word in the annotation": (words, 1, np.all),
        "Two words together": (words, 2, np.all),
        "One author or another": (authors, 2, np.any),
    }
    rng = np.random.default_rng(args.seed)
    print("| Planted rule | Accuracy | Balanced accuracy | Worst balanced | Clauses |\n|---|---|---|---|---|")
    for kind, recipe in kinds.items():
        results = []
        for _ in range(args.trials):
            names, fits = planted(rng, *recipe)
            theory, accuracy, balanced = trial(rng, catalog, fits)
            results.append((accuracy, balanced, len(theory)))
            if args.show:
                print(f"  {names} {balanced:.3f}", *map(str, theory), sep="\n    ")
        accuracy, balanced, size = np.mean(results, axis=0)
        print(f"| {kind} | {accuracy:.3f} | {balanced:.3f} | {min(r[1] for r in results):.3f} | {size:.1f} |")


if __name__ == "__main__":
    main()
