"""The one call that compares learners."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from relprof import runner
from relprof.data.community import Community
from relprof.data.items import ItemId, as_id
from relprof.errors import InputError, NotFoundError, check_count, suggest
from relprof.evaluate.folds import generator
from relprof.evaluate.plan import Learners, Plan, labelled
from relprof.evaluate.protocols import Evaluator, Result
from relprof.evaluate.report import Report
from relprof.explain.wording import counted
from relprof.runner.dataset import Dataset, name_of
from relprof.runner.progress import progress as show_progress
from relprof.runner.sources import open_dataset
from relprof.store import SavedProfile, settings
from relprof.store.records import Key

DEFAULT_LEARNERS = ("default", "rules", "rocchio", "bayes")

_TASKS = 200  # enough that no worker idles long at the end
_MOST_READERS_A_TASK = 20
_WORTH_WORKERS_SECONDS = 5  # of work. Each worker must first start, and receive and prepare the catalogue


def evaluate(
    source: Any,
    ratings: Any = None,
    learners: Learners = DEFAULT_LEARNERS,
    *,
    protocol: str = "k-fold",
    folds: int = 5,
    test_share: float = 0.2,
    warm_up: int = 5,
    k: int = 10,
    curves: bool = False,
    sizes: bool | None = None,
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
    """Test learners on each reader's own ratings, beside a majority baseline.

    Args:
        source: A store, or a catalogue as a `Catalog`, a file or a DataFrame.
        ratings: With a catalogue: a file, a DataFrame, (reader, item, rating) rows, or a dict of pairs by reader.
        learners: Names or configured learners, "all", or a dict of them by label.
        protocol: "k-fold", "time" or "test-then-learn".
        folds: For "k-fold", how many.
        test_share: For "time", the share of the latest ratings that is held out.
        warm_up: For "test-then-learn", how many ratings are learned before the first test.
        k: The length of the lists that nDCG and recall at k judge, or 0 for none.
        curves: Whether to measure learning curves, which takes four smaller fits a fold.
        sizes: Whether to count each theory's clauses and literals. By default only if lists are judged, since verdicts
            alone need only part of the theory.
        readers: Their names, or how many to draw from those with enough ratings. By default all.
        min_ratings: Readers with fewer are left out.
        max_ratings: Use only each reader's first so many.
        scale: The lowest and highest of `ratings`. By default as they suggest.
        like_from: The lowest of `ratings` that is a like. By default a like is above the middle.
        community: Whether learners may consult the other readers; or how many of them, or a `Community`.
        seed: For the folds and the draw of readers.
        workers: How many local processes. By default one a core, or this process alone if the job is short.
        scheduler: A Dask scheduler's address or a `Client`, to use in place of local processes.
        progress: False shows none. By default a terminal or notebook gets a bar, and with True a log gets lines too.

    Example:
        >>> from relprof import sample
        >>> from relprof.evaluate import evaluate
        >>> report = evaluate(sample.catalog(), sample.RATINGS, ["rocchio", "bayes"], folds=2)
        >>> report.means["rocchio"]["auc"] > report.means["majority"]["auc"]
        True
    """
    sizes = k != 0 if sizes is None else sizes
    plan = Plan(protocol, folds, test_share, warm_up, k, min_ratings, max_ratings, curves, sizes, seed)
    named = labelled(learners)
    dataset = open_dataset(source, ratings, scale, like_from)
    sample = _Sample(dataset, readers, plan)
    others = dataset.community(community)
    evaluator, keys = Evaluator(dataset.catalog, others, named, plan), list(sample.keys)
    results: list[Result] = []
    with show_progress("Evaluating", len(keys), progress) as advance:
        if workers is None and scheduler is None:  # the reader with the fewest ratings shows what the rest will take
            results = evaluator(list(sample.profiles([first := keys.pop()])))
            advance(1)
            each = sum(result.seconds for result in results) / sample.size(first)
            workers = 1 if 0 < each * sum(map(sample.size, keys)) < _WORTH_WORKERS_SECONDS else None
        with runner.start(workers, scheduler, len(keys)) as run:
            tasks = runner.chunks(sample.profiles(keys), min(max(len(keys) // _TASKS, 1), _MOST_READERS_A_TASK))
            for found in run.map(evaluator, tasks):
                results += found
                advance(len(found) // len(named))
    results.sort(key=lambda result: result.reader)
    counts = len(dataset.catalog), len(others.readers) if others else 0
    return Report(plan, named, results, sample.too_few, *counts, [*dataset.notes, *sample.notes()])


class _Sample:
    """The readers to test, and what a report should say of them and of the rest."""

    def __init__(self, dataset: Dataset, readers: int | Iterable[ItemId] | None, plan: Plan) -> None:
        self._dataset, self._plan = dataset, plan
        sizes = _named(dataset.sizes, readers) if isinstance(readers, Iterable) else dataset.sizes
        if not sizes:
            raise InputError("There are no readers to evaluate on.")
        self.too_few = {name_of(key): size for key, size in sizes.items() if size < plan.fewest_ratings}
        self.keys = [key for key, size in sizes.items() if size >= plan.fewest_ratings]
        if not self.keys:
            raise InputError(
                f"No reader has the {plan.fewest_ratings} ratings that it takes. "
                f"Of {counted(len(sizes), 'reader')}, the busiest has {max(sizes.values())}."
            )
        self._eligible, self._undated, self._one_sided = len(self.keys), 0, 0
        if readers is not None and not isinstance(readers, Iterable):
            check_count("readers", readers, 1)
            self.keys = sorted(self.keys, key=lambda key: generator(plan.seed, name_of(key)).random())[:readers]
        self.keys.sort(key=sizes.__getitem__, reverse=True)  # so that the run does not end on one long task

    def size(self, key: Key) -> int:
        return min(size := self._dataset.sizes[key], self._plan.max_ratings or size)

    def profiles(self, keys: Sequence[Key]) -> Iterator[SavedProfile]:
        for saved in self._dataset.profiles(keys):
            ratings, scale = saved.feedback, settings.scale_of(saved.settings)
            if len(ratings) < self._plan.fewest_ratings:  # a store may change meanwhile
                self.too_few[name_of(saved)] = len(ratings)
                continue
            self._undated += not all(rating.time for rating in ratings)
            self._one_sided += len({scale.is_like(rating.value) for rating in ratings}) == 1
            yield saved

    def notes(self) -> Iterator[str]:
        if len(self.keys) < self._eligible:
            eligible = counted(self._eligible, "reader")
            yield f"Drew {len(self.keys):,} of {eligible} at random, with seed {self._plan.seed}."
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
