"""The generalized instance set, section 4 of Kim et al.: the likes in clusters, each summed up by a generalizer."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from relprof.data.history import History
from relprof.data.index import Floats, Rows, rounded_down
from relprof.data.sparse import locate, row_sum
from relprof.errors import InputError, check_count
from relprof.learners.base import Learner
from relprof.learners.linear import TF_IDF, Generalizer, Hyperplane, LinearModel, Sample, threshold, unit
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
    """A generalized instance. Ratings are given by their positions in the history."""

    columns: Rows
    values: Floats  # a vector of length 1
    members: Rows  # the ratings that it was generalized from
    likes: Rows  # among its neighbours
    radius: float = 0  # an item more similar than this is one of its neighbours


class GisModel(LinearModel):
    """Eq. 10 is a weighted sum of cosines, so the instances add up to one vector, and score in one pass.

    Only the `clustered` part of a history is clustered, and later ratings join those clusters one by one. That part
    follows from the history's length, so it does not matter when the model was asked.
    """

    def __init__(self, history: History, settings: Gis) -> None:
        super().__init__(history)
        self.settings = settings
        self._clusters: Clusters | None = None

    def fit(self) -> Hyperplane:
        history, sample, count = self.history, self.sample, clustered(len(self.history))
        if self._clusters is None or self._clusters.clustered != count:
            first = np.arange(count)
            self._clusters = Clusters(self.settings, history.part(first), sample.take(first))
        self._clusters.extend(history, sample)
        vector, liked = np.zeros(len(self.catalog.vocabulary)), history.weights[history.liked].sum()
        for instance in self._clusters.instances:
            vector[instance.columns] += instance.values * (history.weights[instance.likes].sum() / liked)
        return Hyperplane(vector[sample.columns], -threshold(sample, vector[sample.columns], history))


def clustered(length: int) -> int:
    """All of a history up to 16 ratings, then every 2 up to 32, every 4 up to 64, and so on: over 8/9 of it."""
    return rounded_down(length, 4)


class Clusters:
    """The instances of a history, and what later ratings have made of them."""

    def __init__(self, settings: Gis, history: History, sample: Sample) -> None:
        self.settings, self.clustered, self._size = settings, len(history), len(history)
        self.instances = list(Pool(settings, history, sample).instances())
        self._columns, self._radii = sample.columns, np.array([each.radius for each in self.instances])
        places = sample.columns.searchsorted(np.concatenate([[], *(each.columns for each in self.instances)]))
        numbers = np.arange(len(self.instances)).repeat([len(each.columns) for each in self.instances])
        values = np.concatenate([[], *(each.values for each in self.instances)])
        self._by_column = csr_array((values, (places, numbers)), shape=(len(sample.columns), len(self.instances)))

    def extend(self, history: History, sample: Sample) -> None:
        """A new rating joins the first cluster that would have taken it. A like that none would is an instance."""
        for position in range(self._size, len(history)):
            entries, own = slice(*sample.ends[position : position + 2]), np.array([position])
            columns, values = sample.columns[sample.places[entries]], sample.values[entries]
            places, known = locate(self._columns, columns)
            near = np.flatnonzero(row_sum(self._by_column, places[known], values[known]) > self._radii)
            is_liked = history.liked[position]
            if len(near) and (is_liked or self.settings.dislikes):
                old = self.instances[near[0]]
                members, likes = np.append(old.members, own), np.append(old.likes, own) if is_liked else old.likes
                weights = history.part(members).weights  # the whole history's depend on the ratings that follow
                vector = _generalized(self.settings, history, sample, members, weights)
                self.instances[near[0]] = Instance(*vector, members, likes)
            elif is_liked:
                self.instances.append(Instance(columns, values, own, own))
        self._size = len(history)


def _generalized(
    settings: Gis, history: History, sample: Sample, members: Rows, weights: Floats
) -> tuple[Rows, Floats]:
    """The columns and the values of the vector that sums up some of the ratings."""
    cluster = sample.take(members)
    idf = history.catalog.index.idf(TF_IDF.idf)[cluster.columns]
    return cluster.columns, unit(settings.generalizer.prototype(cluster, history.liked[members], weights, idf))


class _Candidate(NamedTuple):
    instance: Instance
    neighbours: Rows  # in the pool, nearest first
    power: int  # the sum of k - rank over the liked ones


class Pool:
    """The items that no cluster has taken yet: first the rated ones, in the history's order, then unrated ones."""

    def __init__(self, settings: Gis, history: History, sample: Sample) -> None:
        self.settings, self.history, self.sample = settings, history, sample
        index = history.catalog.index
        spread = np.linspace(0, index.settled, min(settings.unrated, index.settled), endpoint=False).astype(np.intp)
        rows = np.concatenate([history.rows, np.setdiff1d(index.settled_rows[spread], history.rows)])
        self.vectors = index.vectors(TF_IDF)[rows][:, sample.columns]
        self.liked = np.pad(history.liked, (0, len(rows) - len(history)))
        self.left = np.ones(len(rows), bool)

    def instances(self) -> Iterator[Instance]:
        for start in np.random.default_rng(self.settings.seed).permutation(np.flatnonzero(self.liked)):
            if not self.left[start]:
                continue
            like = self.sample.take(members := np.array([start]))
            best = self._placed(like.columns[like.places], unit(like.values.astype(float)), members)
            while (wider := self._widened(best.neighbours)).power > best.power:
                best = wider
            self.left[best.neighbours] = self.left[start] = False
            yield best.instance

    def _widened(self, near: Rows) -> _Candidate:
        members = np.sort(near[near < len(self.history) if self.settings.dislikes else self.liked[near]])
        vector = _generalized(self.settings, self.history, self.sample, members, self.history.weights[members])
        return self._placed(*vector, members)

    def _placed(self, columns: Rows, values: Floats, members: Rows) -> _Candidate:
        vector, k = np.zeros(len(self.sample.columns), np.float32), self.settings.k
        vector[self.sample.columns.searchsorted(columns)] = values
        similarity = self.vectors @ vector
        near = np.flatnonzero((similarity > 0) & self.left)
        if len(near) > k:
            near = near[similarity[near] >= np.partition(similarity[near], -k)[-k]]
        near = near[np.argsort(-similarity[near], kind="stable")[:k]]
        radius, ranks = float(similarity[near[-1]]) if len(near) == k else 0, np.flatnonzero(self.liked[near])
        return _Candidate(Instance(columns, values, members, near[ranks], radius), near, int((k - ranks).sum()))
