"""The generalized instance set, section 4 of Kim et al.: the likes in clusters, each summed up by a generalizer."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from relprof.data.history import History
from relprof.data.index import Floats, Rows
from relprof.errors import InputError, check_count
from relprof.learners.base import Learner
from relprof.learners.linear import TF_IDF, Generalizer, Line, LinearModel, Sample, threshold, unit
from relprof.learners.registry import as_learner
from relprof.learners.rkef import Rkef
from relprof.learners.rocchio_classic import RocchioClassic
from relprof.learners.settings import LARGEST, check_choice
from relprof.learners.widrow_hoff import WidrowHoff


@dataclass(frozen=True)
class Gis(Learner):
    """What the three GIS learners share. They differ in their default `generalizer`."""

    generalizer: Generalizer
    k: int = 30
    dislikes: bool = True
    unrated: int = 2_000
    seed: int = 0

    def __post_init__(self) -> None:
        given = as_learner(self.generalizer)
        if not isinstance(given, Generalizer):
            raise InputError(f"generalizer must be rocchio-classic, widrow-hoff or rkef, not {given.name}.")
        object.__setattr__(self, "generalizer", given)
        check_count("k", self.k, 1, LARGEST)
        check_choice("dislikes", self.dislikes, (True, False))
        check_count("unrated", self.unrated, 0, LARGEST)
        check_count("seed", self.seed, 0, 2**32)

    def start(self, history: History) -> "GisModel":
        return GisModel(history, self)


_ROCCHIO, _WIDROW_HOFF, _RKEF = RocchioClassic(beta=1, gamma=1, prototypes=1), WidrowHoff(), Rkef()


@dataclass(frozen=True)
class GisRocchio(Gis):
    """Generalized instances: Rocchio on each cluster of likes.

    Args:
        generalizer: What sums up a cluster: a `RocchioClassic`, a `WidrowHoff` or an `Rkef`.
        k: How many nearest neighbours make a cluster.
        dislikes: Whether disliked neighbours enter the generalizer too.
        unrated: So many unrated items, spread over the catalogue, count as neighbours that are not liked.
        seed: Decides which likes the clusters start from.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog(), relprof.learners.GisRocchio(k=10))
        >>> _ = profile.rate_many(relprof.sample.ratings()["sea-stories"][:20])
        >>> len(profile.keywords(5))
        5
    """

    name: ClassVar[str] = "gis-rocchio"
    generalizer: Generalizer = _ROCCHIO


@dataclass(frozen=True)
class GisWidrowHoff(Gis):
    """Generalized instances: Widrow-Hoff on each cluster of likes.

    Args:
        generalizer: What sums up a cluster: a `RocchioClassic`, a `WidrowHoff` or an `Rkef`.
        k: How many nearest neighbours make a cluster.
        dislikes: Whether disliked neighbours enter the generalizer too.
        unrated: So many unrated items, spread over the catalogue, count as neighbours that are not liked.
        seed: Decides which likes the clusters start from.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog(), relprof.learners.GisWidrowHoff(k=10))
        >>> _ = profile.rate_many(relprof.sample.ratings()["sea-stories"][:20])
        >>> len(profile.keywords(5))
        5
    """

    name: ClassVar[str] = "gis-widrow-hoff"
    generalizer: Generalizer = _WIDROW_HOFF


@dataclass(frozen=True)
class GisRkef(Gis):
    """Generalized instances: RKEF on each cluster of likes.

    Args:
        generalizer: What sums up a cluster: a `RocchioClassic`, a `WidrowHoff` or an `Rkef`.
        k: How many nearest neighbours make a cluster.
        dislikes: Whether disliked neighbours enter the generalizer too.
        unrated: So many unrated items, spread over the catalogue, count as neighbours that are not liked.
        seed: Decides which likes the clusters start from.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog(), relprof.learners.GisRkef(k=10))
        >>> _ = profile.rate_many(relprof.sample.ratings()["sea-stories"][:20])
        >>> len(profile.keywords(5))
        5
    """

    name: ClassVar[str] = "gis-rkef"
    generalizer: Generalizer = _RKEF


class Instance(NamedTuple):
    vector: Floats  # of length 1, over the sample's columns
    neighbours: Rows  # in the pool, nearest first
    power: int  # the sum of k - rank over the liked ones


class GisModel(LinearModel):
    """Eq. 10 is a weighted sum of cosines, so the instances add up to one vector, and score in one pass."""

    def __init__(self, history: History, settings: Gis) -> None:
        super().__init__(history)
        self.settings = settings

    def fit(self) -> Line:
        pool, vector = Pool(self.settings, self.history, self.sample), np.zeros(len(self.sample.columns))
        for instance in pool.instances():
            vector += instance.vector * pool.association(instance)
        return Line(vector, -threshold(self.sample, vector, self.history))


class Pool:
    """The items that no cluster has taken yet: first the rated ones, in the history's order, then unrated ones."""

    def __init__(self, settings: Gis, history: History, sample: Sample) -> None:
        self.settings, self.history, self.sample = settings, history, sample
        index = history.catalog.index
        spread = np.linspace(0, index.settled, min(settings.unrated, index.settled), endpoint=False).astype(np.intp)
        rows = np.concatenate([history.rows, np.setdiff1d(index.settled_rows[spread], history.rows)])
        self.vectors = index.vectors(TF_IDF)[rows][:, sample.columns]
        self.idf = index.idf(TF_IDF.idf)[sample.columns]
        self.liked = np.pad(history.liked, (0, len(rows) - len(history)))
        self.left = np.ones(len(rows), bool)

    def instances(self) -> Iterator[Instance]:
        for start in np.random.default_rng(self.settings.seed).permutation(np.flatnonzero(self.liked)):
            if not self.left[start]:
                continue
            entries, vector = slice(*self.sample.ends[start : start + 2]), np.zeros(len(self.idf))
            vector[self.sample.places[entries]] = self.sample.values[entries]
            instance = self._placed(vector)
            while (wider := self._generalized(instance)).power > instance.power:
                instance = wider
            self.left[instance.neighbours] = self.left[start] = False
            yield instance

    def association(self, instance: Instance) -> float:
        """The share of all likes that are among its neighbours."""
        own = instance.neighbours[self.liked[instance.neighbours]]
        return float(self.history.weights[own].sum() / self.history.weights[self.history.liked].sum())

    def _generalized(self, instance: Instance) -> Instance:
        near = instance.neighbours
        members = np.sort(near[near < len(self.history) if self.settings.dislikes else self.liked[near]])
        cluster, vector = self.sample.take(members), np.zeros(len(self.idf))
        places = self.sample.columns.searchsorted(cluster.columns)
        vector[places] = self.settings.generalizer.generalize(
            cluster, self.liked[members], self.history.weights[members], self.idf[places]
        )
        return self._placed(vector)

    def _placed(self, vector: Floats) -> Instance:
        vector, k = unit(vector), self.settings.k
        similarity = self.vectors @ vector.astype(np.float32)
        near = np.flatnonzero((similarity > 0) & self.left)
        if len(near) > k:
            near = near[similarity[near] >= np.partition(similarity[near], -k)[-k]]
        near = near[np.argsort(-similarity[near], kind="stable")[:k]]
        return Instance(vector, near, int((k - np.flatnonzero(self.liked[near])).sum()))
