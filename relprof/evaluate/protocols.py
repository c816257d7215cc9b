"""Put one reader's ratings through a protocol, with each learner. This is what the workers run."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from relprof.data.catalog import Catalog
from relprof.data.community import Community
from relprof.data.history import Rating
from relprof.data.index import Flags, Floats, Rows
from relprof.errors import InputError
from relprof.evaluate import folds, metrics
from relprof.evaluate.baseline import Majority
from relprof.evaluate.other_users import LeaveOneUserOut
from relprof.evaluate.plan import Plan
from relprof.learners.base import Learner
from relprof.profile import Profile
from relprof.profile.core import Record
from relprof.runner.dataset import name_of, restricted_to
from relprof.store import SavedProfile, settings

CURVE_SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)  # of the ratings that there are to learn from

_WARM_UP_RATINGS = 30  # enough that a learner searches for clauses


class CurvePoint(NamedTuple):
    ratings: float  # learned from
    accuracy: float
    auc: float


@dataclass(frozen=True)
class Result:
    """One learner on one reader. Each figure is the mean over the folds in which it is defined, or else NaN."""

    reader: str
    learner: str
    ratings: int
    figures: dict[str, float]
    precisions: tuple[float, ...]  # at each of `metrics.RECALL_LEVELS`
    curve: tuple[CurvePoint, ...]  # at each of `CURVE_SHARES`, if curves were asked for
    seconds: float  # all that it took


class Evaluator:
    def __init__(
        self, catalog: Catalog, community: Community | None, learners: Mapping[str, Learner], plan: Plan
    ) -> None:
        self._catalog, self._community, self._learners, self._plan = catalog, community, learners, plan
        self._leave_out = LeaveOneUserOut(community, catalog)
        self._warm: set[str] = set()

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process starts cold, whatever this one has evaluated."""
        return Evaluator, (self._catalog, self._community, self._learners, self._plan)

    def __call__(self, profiles: Sequence[SavedProfile]) -> list[Result]:
        return [result for saved in profiles for result in self._results(restricted_to(saved, self._catalog))]

    def _results(self, saved: SavedProfile) -> Iterator[Result]:
        others = self._leave_out.without(saved)
        read = saved.record.read - saved.record.ratings.keys()

        def fit(learner: Learner, ratings: Iterable[Rating]) -> Profile:
            # A reader's own rules are left out: they were written in full knowledge of the held-out ratings.
            record = Record({rating.item: rating for rating in ratings}, read=read)
            return SavedProfile(others.user, "", saved.settings, record).load(self._catalog, others.community, learner)

        for label, learner in self._learners.items():
            if isinstance(learner, Majority):
                learner = Majority(others.popularity)
            ranks = not isinstance(learner, Majority) or others.popularity is not None
            try:
                run = _Run(saved, partial(fit, learner), self._plan, self._plan.k if ranks else 0)
                if label not in self._warm:
                    run.warm_up()
                    self._warm.add(label)
                yield run.result(label)
            except InputError as error:
                raise InputError(f"{label} failed on the reader {name_of(saved)!r}. {error}") from error


class _Run:
    """One learner on one reader. Ratings go by their positions in order of time."""

    def __init__(self, saved: SavedProfile, fit: Callable[[Iterable[Rating]], Profile], plan: Plan, k: int) -> None:
        self._name, self._fit, self._plan, self._k = name_of(saved), fit, plan, k
        oldest_first = sorted(
            (Rating(*each[:3]) for each in saved.feedback),
            key=lambda rating: rating.time.timestamp() if rating.time else -math.inf,
        )
        self._ratings, scale = oldest_first[: plan.max_ratings], settings.scale_of(saved.settings)
        self._items = np.array([item for item, _, _ in self._ratings], object)
        self._liked = np.array([scale.is_like(value) for _, value, _ in self._ratings])
        self._figures: defaultdict[str, list[float]] = defaultdict(list)
        self._precisions: list[Floats] = []
        self._curves: list[list[CurvePoint]] = []

    def warm_up(self) -> None:
        """Keep out of the timings what a process does once, such as starting Prolog and weighing the catalogue."""
        profile = self._learned(few := np.arange(len(self._ratings))[:_WARM_UP_RATINGS])
        self._judge(profile, few)
        if self._k:
            profile.recommend(1, variety=False)

    def result(self, label: str) -> Result:
        plan, count, start = self._plan, len(self._ratings), perf_counter()
        random = folds.generator(plan.seed, self._name)
        if plan.protocol == "k-fold":
            for train, test in folds.k_fold(self._liked, plan.folds, random):
                self._hold_out(train, test, random.permutation(train))
        elif plan.protocol == "time":
            train, test = folds.time_ordered(count, plan.test_share)
            self._hold_out(train, test, train[::-1])
        else:
            self._test_then_learn()
        figures = {name: metrics.mean(values) for name, values in self._figures.items()}
        precisions = tuple(map(metrics.mean, zip(*self._precisions, strict=True)))
        return Result(self._name, label, count, figures, precisions, mean_curve(self._curves), perf_counter() - start)

    def _hold_out(self, train: Rows, test: Rows, curve_order: Rows) -> None:
        with self._timed("learn_ms"):
            profile = self._learned(train)
            scores, said = self._judge(profile, test)
        self._measure_verdicts(test, scores, said)
        self._measure_list(profile, test)
        self._measure_size(profile)
        if self._plan.curves:
            curve = []
            for share in CURVE_SHARES[:-1]:
                some = np.sort(curve_order[: math.ceil(share * len(train))])
                curve.append(self._point(len(some), test, *self._judge(self._learned(some), test)))
            self._curves.append([*curve, self._point(len(train), test, scores, said)])

    def _test_then_learn(self) -> None:
        count, first = len(self._ratings), self._plan.warm_up
        profile = self._fit(())
        profile.rate_many(self._ratings[:first])
        test, scores, said = np.arange(first, count), np.zeros(count), np.zeros(count, bool)
        for step in test.reshape(-1, 1):
            self._measure_list(profile, step)
            with self._timed("learn_ms"):
                scores[step], said[step] = self._judge(profile, step)
                profile.rate_many([self._ratings[step[0]]])
        self._measure_verdicts(test, scores[test], said[test])
        self._measure_size(profile)
        if self._plan.curves:
            ends = [math.ceil(share * len(test)) for share in (0, *CURVE_SHARES)]
            spans = [test[min(start, stop - 1) : stop] for start, stop in pairwise(ends)]
            self._curves.append([self._point(span.mean(), span, scores[span], said[span]) for span in spans])

    def _learned(self, train: Rows) -> Profile:
        return self._fit(self._ratings[position] for position in train)

    def _judge(self, profile: Profile, test: Rows) -> tuple[Floats, Flags]:
        return profile.score(self._items[test]), profile.predict(self._items[test])

    def _point(self, learned: float, test: Rows, scores: Floats, said: Flags) -> CurvePoint:
        return CurvePoint(learned, metrics.accuracy(self._liked[test], said), metrics.auc(self._liked[test], scores))

    def _add(self, **figures: float) -> None:
        for name, value in figures.items():
            self._figures[name].append(value)

    def _measure_verdicts(self, test: Rows, scores: Floats, said: Flags) -> None:
        liked = self._liked[test]
        self._precisions.append(precisions := metrics.interpolated_precision(liked, scores))
        self._add(auc=metrics.auc(liked, scores), ap11=precisions.mean(), accuracy=metrics.accuracy(liked, said))
        self._add(precision=metrics.precision(liked, said), recall=metrics.recall(liked, said))
        self._add(f1=metrics.f1(liked, said))

    def _measure_list(self, profile: Profile, test: Rows) -> None:
        """Look for the held-out likes in a list drawn from the whole catalogue."""
        likes = self._items[test[self._liked[test]]]
        wanted = set(likes[profile.catalog.offered[profile.catalog.rows(likes)]])
        if self._k and wanted:
            with self._timed("recommend_ms"):
                ranked = [found.item.id for found in profile.recommend(self._k, variety=False)]
            self._add(ndcg_at_k=metrics.ndcg_at(ranked, wanted, self._k))
            self._add(recall_at_k=metrics.recall_at(ranked, wanted, self._k))

    def _measure_size(self, profile: Profile) -> None:
        if self._plan.sizes and (theory := profile.theory) is not None:
            bodies = [len(rule.body) for rule in theory]
            self._add(clauses=len(bodies) - bodies.count(0), literals=sum(bodies), facts=bodies.count(0))

    @contextmanager
    def _timed(self, name: str) -> Iterator[None]:
        start = perf_counter()
        yield
        self._figures[name].append(1000 * (perf_counter() - start))


def mean_curve(curves: Sequence[Sequence[CurvePoint]]) -> tuple[CurvePoint, ...]:
    return tuple(CurvePoint(*map(metrics.mean, zip(*points, strict=True))) for points in zip(*curves, strict=True))
