"""The means and the scatter matrix of a catalogue's terms, with which a ridge regression needs no pass over items."""

import numpy as np
from scipy.sparse import csc_array

from relprof.data.index import Floats, Rows
from relprof.data.sparse import largest


class Moments:
    """Only the `commonest` terms' covariances are kept. Those of the others are small beside a ridge."""

    def __init__(self, items: csc_array, commonest: int) -> None:
        count, self.means = items.shape[0], items.sum(axis=0) / max(items.shape[0], 1)
        self._squares = items.power(2).sum(axis=0) - count * self.means**2
        common = largest(self._squares, commonest)
        self._places = np.full(items.shape[1], -1, np.int32)
        self._places[common] = np.arange(len(common))
        items, means = items[:, common], self.means[common]
        self._scatter = (items.T @ items).toarray() - count * np.outer(means, means)

    def ridge(self, terms: Rows, targets: Floats, penalty: float) -> Floats:
        """The weights w of some terms for which (scatter + penalty) w = targets."""
        weights, is_common = targets / (self._squares[terms] + penalty), self._places[terms] >= 0
        places = self._places[terms[is_common]]
        system = self._scatter.take(places[:, None] * len(self._scatter) + places)
        system.flat[:: len(places) + 1] += penalty
        weights[is_common] = np.linalg.solve(system, targets[is_common])
        return weights
