"""The one call that compares learners."""

from collections.abc import Iterable, Iterator, Sequence
from numbers import Integral
from typing import Any

from relprof import runner
from relprof.data.community import Community
from relprof.data.items import ItemId, as_id
from relprof.errors import InputError, NotFoundError, suggest
from relprof.evaluate import folds as splitting
from relprof.evaluate.plan import Learners, Plan, labelled
from relprof.evaluate.report import Report
from relprof.evaluate.trial import Trial
from relprof.explain.wording import counted
from relprof.runner.population import Population, name_of, population
from relprof.runner.progress import progress as show_progress
from relprof.store import SavedProfile, settings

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
    community: Community | bool = True,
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
    community: whether learners may consult the other readers, or a Community. A reader's own rows never count.
    workers, scheduler: how many local processes, by default one a core, or a Dask scheduler to use instead.
    """
    plan = Plan(protocol, folds, test_share, warm_up, k, min_ratings, max_ratings, curves, seed)
    named = labelled(learners)
    people = population(source, ratings, scale, like_from, community)
    chosen, too_few, remarks = _choose(people, readers, plan)
    results = []
    with (
        runner.start(workers, scheduler, len(chosen)) as run,
        show_progress("Evaluating", len(chosen), progress) as done,
    ):
        profiles = (saved for saved in people.profiles() if name_of(saved) in chosen)
        tasks = runner.chunks(profiles, min(max(len(chosen) // _TASKS, 1), _MOST_READERS_A_TASK))
        for found in run.map(Trial(people.catalog, people.community, named, plan), tasks):
            results += found
            done(len(found) // len(named))
    results.sort(key=lambda result: result.reader)
    others = len(people.community.readers) if people.community else 0
    return Report(plan, named, results, too_few, len(people.catalog), others, [*people.remarks, *remarks])


def _choose(
    people: Population, readers: int | Iterable[ItemId] | None, plan: Plan
) -> tuple[set[str], dict[str, int], list[str]]:
    """The readers to test, those who have too few ratings with their counts, and what a report should say of them."""
    sizes, undated, one_sided = {}, set(), set()
    for saved in _named(people, readers):
        name, scale = name_of(saved), settings.scale_of(saved.settings)
        sizes[name] = len(saved.ratings)
        if not all(rating.time for rating in saved.ratings):
            undated.add(name)
        if len({scale.is_like(rating.value) for rating in saved.ratings}) == 1:
            one_sided.add(name)
    too_few = {name: size for name, size in sizes.items() if size < plan.fewest_ratings}
    fit = [name for name in sizes if name not in too_few]
    if not sizes:
        raise InputError("There are no readers to evaluate on.")
    if not fit:
        raise InputError(
            f"No reader has the {plan.fewest_ratings} ratings that it takes. "
            f"Of {counted(len(sizes), 'reader')}, the busiest has {max(sizes.values())}."
        )
    chosen, remarks = set(fit), []
    if isinstance(readers, Integral) and readers < len(fit):
        chosen = set(sorted(fit, key=lambda name: splitting.generator(plan.seed, name).random())[:readers])
        remarks.append(f"Drew {len(chosen):,} of {counted(len(fit), 'reader')} at random, with seed {plan.seed}.")
    if (plan.protocol != "k-fold" or plan.max_ratings) and (count := len(undated & chosen)):
        remarks.append(f"Ratings without a time count as the oldest, in the order given ({counted(count, 'reader')}).")
    if count := len(one_sided & chosen):
        remarks.append(
            f"{counted(count, 'reader')} gave only likes or only dislikes, so no AUC can be measured on them."
        )
    return chosen, too_few, remarks


def _named(people: Population, readers: int | Iterable[ItemId] | None) -> Iterator[SavedProfile]:
    if readers is None or not isinstance(readers, Iterable):
        if readers is not None:
            runner.check_count("readers", readers, 1)
        yield from people.profiles()
        return
    wanted, known = set(map(as_id, [readers] if isinstance(readers, str) else readers)), set()
    for saved in people.profiles():
        known.add(saved.reader)
        if saved.reader in wanted:
            yield saved
    for name in sorted(wanted - known):
        raise NotFoundError(f"There is no reader {name!r}.{suggest(name, known)}")
