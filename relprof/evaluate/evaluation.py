"""The one call that compares learners."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from relprof import runner
from relprof.data.community import Community
from relprof.data.items import ItemId, as_id
from relprof.errors import InputError, NotFoundError, check_count, suggest
from relprof.evaluate.folds import generator
from relprof.evaluate.plan import Learners, Plan, labelled
from relprof.evaluate.report import Report
from relprof.evaluate.trial import Trial
from relprof.explain.wording import counted
from relprof.runner.population import Population, name_of, population
from relprof.runner.progress import progress as show_progress
from relprof.store import SavedProfile, settings
from relprof.store.records import Key

USUAL = ("default", "rules", "rocchio", "bayes")

_TASKS = 200  # enough that no worker idles long at the end
_MOST_READERS_A_TASK = 20


def evaluate(
    source: Any,
    ratings: Any = None,
    learners: Learners = USUAL,
    *,
    protocol: str = "k-fold",
    folds: int = 5,
    test_share: float = 0.2,
    warm_up: int = 5,
    k: int = 10,
    curves: bool = True,
    readers: int | Iterable[ItemId] | None = None,
    min_ratings: int = 0,
    max_ratings: int | None = None,
    scale: Sequence[float] | str | None = None,
    like_from: float | None = None,
    community: Community | bool | int = True,
    seed: int = 0,
    workers: int | None = None,
    scheduler: Any = None,
    progress: bool | None = None,
) -> Report:
    """Test learners on each reader's own ratings, beside a majority baseline. docs/evaluate.md is the manual.

    source, ratings: a Store; or a catalogue, and its ratings as a file, a DataFrame, rows or a dict by reader.
    learners: names or configured learners, "all", or a dict of them by label.
    protocol: "k-fold" with `folds`, "time" with `test_share`, or "test-then-learn" after `warm_up` ratings.
    k: the length of the lists that nDCG and recall at k judge, or 0 for none.
    curves: whether to learn from parts of the ratings too, for learning curves. It up to doubles the time.
    readers: their names, or how many to draw from those with enough ratings. `max_ratings` keeps each one's first.
    community: whether learners may consult the other readers; or how many of them, or a Community.
    workers, scheduler: how many local processes, by default one a core, or a Dask scheduler to use instead.
    """
    plan = Plan(protocol, folds, test_share, warm_up, k, min_ratings, max_ratings, curves, seed)
    named = labelled(learners)
    people = population(source, ratings, scale, like_from)
    sample = _Sample(people, readers, plan)
    total, results = len(sample.keys), []
    with runner.start(workers, scheduler, total) as run, show_progress("Evaluating", total, progress) as advance:
        others = people.community(community)
        tasks = runner.chunks(sample.profiles(), min(max(total // _TASKS, 1), _MOST_READERS_A_TASK))
        for found in run.map(Trial(people.catalog, others, named, plan), tasks):
            results += found
            advance(len(found) // len(named))
    results.sort(key=lambda result: result.reader)
    sizes = len(people.catalog), len(others.readers) if others else 0
    return Report(plan, named, results, sample.too_few, *sizes, [*people.remarks, *sample.remarks()])


class _Sample:
    """The readers to test, and what a report should say of them and of the rest."""

    def __init__(self, people: Population, readers: int | Iterable[ItemId] | None, plan: Plan) -> None:
        self._people, self._plan = people, plan
        sizes = _named(people.sizes, readers) if isinstance(readers, Iterable) else people.sizes
        if not sizes:
            raise InputError("There are no readers to evaluate on.")
        self.too_few = {name_of(key): size for key, size in sizes.items() if size < plan.fewest_ratings}
        self.keys = [key for key, size in sizes.items() if size >= plan.fewest_ratings]
        if not self.keys:
            raise InputError(
                f"No reader has the {plan.fewest_ratings} ratings that it takes. "
                f"Of {counted(len(sizes), 'reader')}, the busiest has {max(sizes.values())}."
            )
        self._fit, self._undated, self._one_sided = len(self.keys), 0, 0
        if readers is not None and not isinstance(readers, Iterable):
            check_count("readers", readers, 1)
            self.keys = sorted(self.keys, key=lambda key: generator(plan.seed, name_of(key)).random())[:readers]
        self.keys.sort(key=sizes.__getitem__, reverse=True)  # so that the run does not end on one long task

    def profiles(self) -> Iterator[SavedProfile]:
        for saved in self._people.profiles(self.keys):
            ratings, scale = saved.feedback, settings.scale_of(saved.settings)
            if len(ratings) < self._plan.fewest_ratings:  # a store may change meanwhile
                self.too_few[name_of(saved)] = len(ratings)
                continue
            self._undated += not all(rating.time for rating in ratings)
            self._one_sided += len({scale.is_like(rating.value) for rating in ratings}) == 1
            yield saved

    def remarks(self) -> Iterator[str]:
        if len(self.keys) < self._fit:
            yield f"Drew {len(self.keys):,} of {counted(self._fit, 'reader')} at random, with seed {self._plan.seed}."
        if self._undated and (self._plan.protocol != "k-fold" or self._plan.max_ratings):
            whose = counted(self._undated, "reader")
            yield f"Ratings without a time count as the oldest, in the order given ({whose})."
        if self._one_sided:
            yield f"{counted(self._one_sided, 'reader')} gave only likes or only dislikes, which leaves AUC undefined."


def _named(sizes: dict[Key, int], readers: Iterable[ItemId]) -> dict[Key, int]:
    wanted = set(map(as_id, [readers] if isinstance(readers, str) else readers))
    known = {key.reader for key in sizes}
    if unknown := sorted(wanted - known):
        raise NotFoundError(f"There is no reader {unknown[0]!r}.{suggest(unknown[0], known)}")
    return {key: size for key, size in sizes.items() if key.reader in wanted}
