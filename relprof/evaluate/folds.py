"""Split one reader's ratings into those to learn from and those to be tested on. Ratings go by their positions."""

import zlib
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from relprof.data.index import Rows
from relprof.errors import InputError
from relprof.logic.confusion import stratified


class Split(NamedTuple):
    """Both parts are ascending, so a learner meets its ratings in the order in which they were given."""

    train: Rows
    test: Rows


def generator(seed: int, reader: str) -> np.random.Generator:
    """A reader's own random numbers, the same whichever other readers are evaluated and wherever."""
    return np.random.default_rng([seed, zlib.crc32(reader.encode(errors="surrogatepass"))])


def k_fold(liked: ArrayLike, folds: int = 5, seed: int | np.random.Generator = 0) -> list[Split]:
    """Random folds that test each rating once. Their sizes differ by at most one, and so do their numbers of likes."""
    truth = np.asarray(liked, bool)
    if not 2 <= folds <= len(truth):
        raise InputError(
            f"{len(truth)} ratings cannot make {folds} folds: it takes 2 folds or more, and a rating each."
        )
    shuffled = np.random.default_rng(seed).permutation(len(truth))
    tests = stratified(shuffled.tolist(), truth.tolist(), folds)
    return [Split(np.setdiff1d(shuffled, test), np.sort(test)) for test in tests]


def time_ordered(count: int, test_share: float = 0.2) -> Split:
    """Learn from the earlier ratings and test on the latest, with at least one on each side."""
    if count < 2 or not 0 < test_share < 1:
        raise InputError(f"{count} ratings cannot be split with a test share of {test_share}.")
    cut = count - min(max(round(count * test_share), 1), count - 1)
    return Split(np.arange(cut), np.arange(cut, count))
