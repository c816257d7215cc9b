"""The coordinator of a batch: it reads the readers, hands them out, and does all the writing."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any

from relprof import formats, runner
from relprof.batch.checkpoint import Checkpoint, checkpoint
from relprof.batch.job import COLUMNS, Done, Job, Task, unpacked
from relprof.data.community import Community
from relprof.data.events import Strengths
from relprof.errors import InputError, check_count
from relprof.explain.display import Displayed, lines
from relprof.explain.wording import counted
from relprof.formats.writers import FORMATS
from relprof.learners import as_learner
from relprof.learners.base import Learner
from relprof.runner.dataset import Dataset
from relprof.runner.output import check_output
from relprof.runner.progress import progress as show_progress
from relprof.runner.sources import open_dataset
from relprof.store import StoreError

_TASKS = 100  # enough that no worker idles long at the end
_READERS_A_TASK = (4, 100)
_FAILURES_SHOWN = 5


@dataclass(repr=False)
class Summary(Displayed):
    """What a batch did. A reader's category counts as a reader.

    Attributes:
        out: The file that was written.
        readers: How many readers did not fail.
        rows: How many recommendations were written.
        resumed: How many readers an interrupted run had finished.
        empty: How many readers had nothing left to recommend.
        failed: The cause of each failure, by reader.
        notes: Remarks on the input, such as rows that were skipped.

    Example:
        >>> from relprof import sample
        >>> from relprof.batch import recommend_all
        >>> summary = recommend_all(sample.CATALOG, sample.RATINGS, out="all.csv", learner="bayes", workers=1)
        >>> summary.readers, summary.rows, summary.failed
        (8, 80, {})
    """

    out: str
    readers: int = 0
    rows: int = 0
    resumed: int = 0
    empty: int = 0
    failed: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        text = [f"Wrote {counted(self.rows, 'recommendation')} for {counted(self.readers, 'reader')} to {self.out}."]
        text += [f"An earlier run had finished {self.resumed:,} of them."] * bool(self.resumed)
        text += [f"There was nothing to recommend to {counted(self.empty, 'reader')}."] * bool(self.empty)
        text += [f"Failed on {counted(len(self.failed), 'reader')}:"] * bool(self.failed)
        text += [f"  {name}: {why}" for name, why in list(self.failed.items())[:_FAILURES_SHOWN]]
        return lines(*text, *self.notes)

    def to_dict(self) -> dict[str, Any]:
        """The attributes, as JSON data."""
        return asdict(self)

    def table(self) -> tuple[str, list[dict[str, Any]]]:
        """The summary as text, and a record for each failure."""
        return str(self), [{"user": name, "error": why} for name, why in self.failed.items()]


def recommend_all(
    source: Any,
    ratings: Any = None,
    *,
    out: str | PathLike[str],
    n: int = 10,
    learner: str | Learner | None = None,
    per_author: int | None = None,
    scale: Sequence[float] | str | None = None,
    like_from: float | None = None,
    strengths: Strengths | None = None,
    community: Community | bool | int = True,
    resume: bool = True,
    workers: int | None = None,
    scheduler: Any = None,
    progress: bool | None = None,
) -> Summary:
    """Learn every reader's profile, and write their best items with explanations to one file.

    Args:
        source: A store, or a catalogue as a `Catalog`, a file or a DataFrame.
        ratings: With a catalogue: a file, a DataFrame, (reader, item, rating) rows, or a dict of pairs by reader.
        out: A .csv, .tsv or .jsonl file, or with the `parquet` extra a .parquet file. It appears only when it is whole.
        n: How many recommendations each reader gets.
        learner: One learner for all. By default each reader's own, and then a store also keeps what was learned.
        per_author: At most so many items by one author.
        scale: The lowest and highest of `ratings`. By default as they suggest.
        like_from: The lowest of `ratings` that is a like. By default a like is above the middle.
        strengths: How much each kind of event in `ratings` counts. A store has its own.
        community: Whether learners may consult the other readers; or how many of them, or a `Community`.
        resume: Whether to go on from an interrupted run to the same `out`. Readers who have changed are done again.
        workers: How many local processes. By default one a core.
        scheduler: A Dask scheduler's address or a `Client`, to use in place of local processes.
        progress: False shows none. By default a terminal or notebook gets a bar, and with True a log gets lines too.

    Example:
        >>> from relprof import sample
        >>> from relprof.batch import recommend_all
        >>> recommend_all(sample.CATALOG, sample.RATINGS, out="picks.csv", n=3, workers=1)
        Wrote 24 recommendations for 8 readers to picks.csv.
    """
    check_count("n", n, 1)
    if per_author is not None:
        check_count("per_author", per_author, 1)
    target = check_output(out, FORMATS, source, ratings)
    chosen = None if learner is None else as_learner(learner)
    dataset = open_dataset(source, ratings, scale, like_from, strengths)
    if not (total := len(dataset.sizes)):
        raise InputError("There are no readers to recommend to.")
    as_stored = dataset.store is not None and chosen is None and community is True
    summary = Summary(str(out), notes=list(dataset.notes))
    size = min(max(total // _TASKS, _READERS_A_TASK[0]), _READERS_A_TASK[1])
    with (
        runner.start(workers, scheduler, most=-(-total // size)) as run,
        checkpoint(target, resume) as kept,
        show_progress("Recommending", total, progress) as advance,
    ):
        job = Job(dataset.catalog, dataset.community(community), chosen, n, per_author, returns_models=as_stored)
        rows = _Batch(dataset, job, kept, summary, advance).rows(run, size)
        write = partial(formats.write_table, kept.draft, columns=COLUMNS, format=FORMATS[Path(out).suffix.lower()])
        # A trial with one row loads the writer's libraries while the workers are busy, not before or after.
        write(first := list(islice(rows, 1)))
        summary.rows = write(chain(first, rows))
    return summary


class _Batch:
    """Tasks end in any order. Their rows wait in the checkpoint, and go out by reader while later tasks still run."""

    def __init__(
        self, dataset: Dataset, job: Job, kept: Checkpoint, summary: Summary, advance: Callable[[int], None]
    ) -> None:
        self._dataset, self._job, self._kept, self._summary, self._advance = dataset, job, kept, summary, advance
        self._model_store, self._defaults = dataset.store, dataset.store and dataset.store.defaults
        self._unwritten: dict[int, list[bytes]] = {}  # by task, the keys of all its readers
        self._running: dict[int, list[bytes]] = {}  # and of those whom a worker has
        self._written = 0

    def rows(self, run: runner.Runner, size: int) -> Iterator[dict[str, Any]]:
        for done in run.map(self._job, self._tasks(size)):
            self._keep(done)
            yield from self._ready_rows()
        yield from self._ready_rows()
        failed = self._summary.failed = dict(sorted(self._summary.failed.items()))
        if failed and not self._summary.readers:  # an empty file must not take the place of the last good one
            raise InputError(f"The batch failed on every reader. {next(iter(failed.values()))}")

    def _tasks(self, size: int) -> Iterator[Task]:
        for number, profiles in enumerate(runner.chunks(self._dataset.profiles(), size)):
            keyed = {self._job.key(saved): saved for saved in profiles}
            left = {key: saved for key, saved in keyed.items() if key not in self._kept}
            self._unwritten[number] = list(keyed)
            self._summary.resumed += len(keyed) - len(left)
            self._advance(len(keyed) - len(left))
            if left:
                self._running[number] = list(left)
                yield Task(number, list(left.values()))

    def _keep(self, done: Done) -> None:
        if done.models and (store := self._model_store):
            try:
                with store.transaction():
                    if store.defaults == self._defaults:
                        store.keep_models(done.models)
            except StoreError as error:  # they are only a cache, and the store may be read-only or busy for long
                self._summary.notes.append(f"The store did not keep what was learned. {error}")
                self._model_store = None
        keyed = zip(self._running.pop(done.number), done.rows, strict=True)
        self._kept.save((key, rows) for key, rows in keyed if rows is not None)
        self._summary.failed |= done.failed
        self._advance(len(done.rows))

    def _ready_rows(self) -> Iterator[dict[str, Any]]:
        while self._written in self._unwritten and self._written not in self._running:
            for packed in filter(None, map(self._kept.get, self._unwritten.pop(self._written))):
                rows = unpacked(packed)
                self._summary.readers += 1
                self._summary.empty += not rows
                yield from rows
            self._written += 1
