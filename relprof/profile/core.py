"""Beneath a profile's verbs: the reader's record, and a model that is kept in step with it."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from heapq import merge
from numbers import Real
from typing import Any
from weakref import WeakSet, WeakValueDictionary

import numpy as np

from relprof.data.catalog import Catalog
from relprof.data.collaborative import CommunityView
from relprof.data.community import Community
from relprof.data.events import (
    OWNING,
    USUAL_STRENGTHS,
    Event,
    Implicit,
    Strengths,
    checked_strengths,
    implicit,
    standing,
)
from relprof.data.history import Feedback, History, Rating
from relprof.data.index import Floats
from relprof.data.items import ItemId, as_id
from relprof.data.scale import Scale
from relprof.errors import InputError, RelprofError
from relprof.explain.change import Change, Revision, Revisions, difference
from relprof.explain.explanation import LazyParts
from relprof.explain.recommendation import Recommendation
from relprof.learners import as_learner
from relprof.learners.base import Learner, Resumable, Unlearning
from relprof.learners.edits import Edit
from relprof.profile.list_filter import ConsumedItems
from relprof.profile.user_rules import EditedModel

_FIRST_SEARCH_FOR_DUPLICATE = 8  # ratings; fewer than this match strangers too
_MODEL_VERSION = 3  # a model that was saved under another is learned again


@dataclass(frozen=True)
class Record:
    """All that a reader has told a profile. Everything else can be learned again from it."""

    ratings: Mapping[str, Rating]  # in order of arrival
    edits: tuple[Edit, ...] = ()
    read: frozenset[str] = frozenset()  # read but not rated
    wanted: tuple[str, ...] = ()  # in order of arrival, with those since rated or read, in case that is taken back
    dismissed: tuple[str, ...] = ()  # in order of arrival
    events: tuple[Event, ...] = ()  # in order of arrival

    def standing_events(self, strengths: Strengths) -> dict[str, Event]:
        """By item, the event that counts. A rating wins over any."""
        return standing([event for event in self.events if event.item not in self.ratings], strengths)

    def feedback(self, strengths: Strengths, scale: Scale) -> tuple[Feedback, ...]:
        """What is learned from: the ratings, with events woven in by time."""
        if not self.events:
            return tuple(self.ratings.values())
        events = implicit(self.standing_events(strengths).values(), strengths, scale)
        return tuple(merge(events, self.ratings.values(), key=_seconds))

    @property
    def still_wanted(self) -> tuple[str, ...]:
        had = self.read.union(event.item for event in self.events if event.kind in OWNING)
        return tuple(item for item in self.wanted if item not in self.ratings and item not in had)

    @property
    def lists(self) -> dict[str, Any]:
        return {"read": self.read, "wanted": self.wanted, "dismissed": self.dismissed}

    @property
    def listed(self) -> set[tuple[str, str]]:
        """Each list's name with each of its items."""
        return {(name, item) for name, items in self.lists.items() for item in items}


class Storage:
    """Where a profile's record is kept. This one keeps it in memory alone, and a store's subclass saves it too."""

    def __init__(self, set_aside: Mapping[str, str] | None = None) -> None:
        self._lock, self._set_aside = threading.RLock(), set_aside or {}

    def reading(self) -> AbstractContextManager[Any]:
        """Surrounds each question."""
        return self._lock

    def writing(self) -> AbstractContextManager[Any]:
        """Surrounds each change."""
        return self._lock

    def standing_still(self) -> AbstractContextManager[Any]:
        """Surrounds work on a model that was learned earlier, which must not take in later changes."""
        return self._lock

    @property
    def defers_learning(self) -> bool:
        """Whether a change must be quick, and leave its learning to the next question."""
        return False

    def set_aside(self, record: Record) -> Mapping[str, str]:
        """Items to keep out of lists beside those in the record, by id, each with a sentence that says why."""
        return self._set_aside

    def accept_rating(self, rating: Rating) -> Rating:
        """A rating that has just been given, as it is to enter the record."""
        return rating

    def accept_event(self, event: Event) -> Event:
        return event

    def on_change(self, old: Record, new: Record, change: Change) -> None:
        """Called once the record has changed. If it fails, the change is undone."""

    def on_relearn(self) -> None:
        """Called once a model has been made anew from the record."""


class ProfileState:
    """What a store or a batch may read and set of a profile, beneath its verbs."""

    def __init__(self, profile: "Core") -> None:
        self._profile = profile

    @property
    def record(self) -> Record:
        return self._profile._record

    def attach(self, storage: Storage, record: Record, model: Any = None) -> None:
        """Start the profile on a storage, and `load` it."""
        self._profile._begin(storage, record, model)

    def load(self, record: Record, model: Any = None) -> None:
        """Take on a record, and what `dump_model` gave for it. Learning waits for the first question."""
        self._profile._adopt(record, model)

    def dump_model(self) -> Any:
        """What has been learned, as JSON data."""
        return self._profile._save()

    def explain_pending(self) -> None:
        """Explain the recommendations that callers still hold. Do so before the catalogue changes."""
        self._profile._word_recommendations()
        for parts in list(self._profile._unworded_parts.values()):
            len(parts)  # they outlast a change of the model, but need the catalogue's items


class Core:
    """The record is the truth. The model is thrown away and learned again whenever it cannot simply move forward."""

    def __init__(
        self,
        catalog: Catalog,
        learner: str | Learner = "default",
        scale: tuple[float, float] = (1, 5),
        community: Community | None = None,
        *,
        like_from: float | None = None,
        half_life: timedelta | float | None = None,
        user: ItemId | None = None,
        strengths: Strengths | None = None,
    ) -> None:
        if not isinstance(catalog, Catalog):
            raise InputError(f"A profile needs a Catalog, not a {type(catalog).__name__}. Try Catalog.read(path).")
        if not isinstance(community, Community | None):
            raise InputError(f"community must be a Community, not a {type(community).__name__}.")
        if not isinstance(scale, Sequence) or len(scale) != 2:
            raise InputError(f"A scale is its lowest and highest rating, such as (1, 10), not {scale!r}.")
        self.catalog, self.community = catalog, community
        self.learner = as_learner(learner)
        self.scale = Scale(scale[0], scale[1], like_from)
        self.half_life = _as_duration(half_life)
        self.strengths = USUAL_STRENGTHS | checked_strengths(strengths)
        self.user = None if user is None else as_id(user)
        self._begin(Storage(), Record({}))

    def _begin(self, storage: Storage, record: Record, saved: Any = None) -> None:
        self._storage = storage
        self._unworded: WeakSet[Recommendation] = WeakSet()
        self._unworded_parts: WeakValueDictionary[int, LazyParts] = WeakValueDictionary()
        self._adopt(record, saved)

    def _adopt(self, record: Record, saved: Any = None) -> None:
        """Take on a record, and what `_save` gave for it. Learning waits for the first question."""
        self._word_recommendations()
        self._record, self._saved = record, saved
        self._learned: EditedModel | None = None
        self._basis: object = None
        self._known_consumed: ConsumedItems | None = None
        self._known_list: tuple[object, Floats, list[int]] | None = None

    def __getstate__(self) -> dict[str, Any]:
        with self._reading():
            settings = {name: value for name, value in vars(self).items() if not name.startswith("_")}
            return settings | {"_record": self._record, "_saved": self._save(), "_aside": self._set_aside()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._begin(Storage(vars(self).pop("_aside", None)), self._record, self._saved)

    def _word_recommendations(self) -> None:
        """Lists that callers still hold must be explained by the model that made them, before it moves on."""
        while self._unworded:
            _ = self._unworded.pop().explanation

    # Its storage

    def _reading(self) -> AbstractContextManager[Any]:
        return self._storage.reading()

    def _writing(self) -> AbstractContextManager[Any]:
        return self._storage.writing()

    def _standing_still(self) -> AbstractContextManager[Any]:
        return self._storage.standing_still()

    def _set_aside(self) -> Mapping[str, str]:
        return self._storage.set_aside(self._record)

    # Learning

    @contextmanager
    def _asking(self) -> Iterator[EditedModel]:
        with self._reading():
            try:
                yield self._model()
            except RelprofError:
                raise
            except BaseException:
                self._learned = None  # it may have been stopped halfway
                raise

    def _change(self, record: Record, summary: str) -> Change:
        old = self._record
        if record == old and list(record.ratings) == list(old.ratings):
            return Change(f"{summary} It was so already.")
        self._word_recommendations()
        try:
            if self._storage.defers_learning and record.edits == old.edits:
                self._adopt(record)
                change = Change(summary)
            else:
                change = Change(summary, self._move_to(record))
            self._storage.on_change(old, record, change)
        except BaseException:
            self._adopt(old)
            raise
        return change

    def _move_to(self, record: Record) -> Revisions:
        edited, old, ratings = self._model(), self._record, self._feedback(record)
        model, history = edited.model, edited.history
        self._record = record
        if record.edits != old.edits:
            before = edited.clauses()
            edited.steer(record.edits)
            return difference(before, edited.clauses(), "You asked for it.")
        continues = ratings[: len(history)] == history.ratings
        is_alike = history.scale == self._scale_for(ratings)
        move = model.learn if continues else model.unlearn if isinstance(model, Unlearning) else None
        if move and is_alike and not self._finds_another_duplicate(history, ratings):
            known = history if continues else history.first(0)
            revisions = move(replace(known, wanted=record.still_wanted).extended(ratings[len(known) :]))
            return partial(self._worked_out, revisions) if callable(revisions) else revisions
        before = edited.clauses()
        self._adopt(record)
        return difference(before, self._model().clauses(), "The profile was learned again.")

    def _worked_out(self, revisions: Callable[[], Iterable[Revision]]) -> list[Revision]:
        with self._standing_still():
            return list(revisions())

    def _model(self) -> EditedModel:
        """The model of the present record, catalogue and community."""
        basis = self.catalog.edition, self.community, self.learner, self.scale, self.half_life, dict(self.strengths)
        if self._learned is None or basis != self._basis:
            self._learned = self._replay(self._feedback(self._record), self._record.edits, self._saved)
            self._basis, self._saved, self._known_consumed = basis, None, None
            self._storage.on_relearn()
        return self._learned

    def _feedback(self, record: Record) -> tuple[Feedback, ...]:
        return record.feedback(self.strengths, self.scale)

    def _scale_for(self, ratings: Sequence[Feedback]) -> Scale:
        return replace(self.scale, has_events=any(isinstance(each, Implicit) for each in ratings))

    def _replay(self, ratings: Sequence[Feedback], edits: Sequence[Edit], saved: Any = None) -> EditedModel:
        scale, wanted = self._scale_for(ratings), self._record.still_wanted
        start = History(self.catalog, scale, self.half_life, self._view(ratings), wanted=wanted)
        model, history = self.learner.start(start), start.extended(ratings)
        if isinstance(model, Resumable) and saved and saved["basis"] == _stamp(history):
            model.resume(history, saved["state"])
        else:
            model.learn(history)
        return EditedModel(model, edits)

    def _save(self) -> Any:
        """What has been learned, as JSON data. It is used again only on the same catalogue and community."""
        if self._learned is None:
            return self._saved
        model = self._model().model
        return {"basis": _stamp(model.history), "state": model.state() if isinstance(model, Resumable) else None}

    def _view(self, ratings: Sequence[Feedback]) -> CommunityView | None:
        if not self.community:
            return None
        view = self.community.view(self.catalog, self.user)
        if self.user is None and (searched := ratings[: _searched(len(ratings))]):
            rows = self.catalog.rows(rating.item for rating in searched)
            if (own := view.shared.find_duplicate(rows, np.array([each.value for each in searched]))) is not None:
                return CommunityView(view.shared, (own,))
        return view

    def _finds_another_duplicate(self, history: History, ratings: Sequence[Feedback]) -> bool:
        searched = tuple(ratings[: _searched(len(ratings))])
        if history.community is None or self.user is not None or searched == history.ratings[: _searched(len(history))]:
            return False
        view = self._view(ratings)
        return view is not None and view.left_out != history.community.left_out


def _seconds(given: Feedback) -> float:
    return given.time.timestamp() if given.time else -np.inf


def _stamp(history: History) -> list[Any]:
    return [_MODEL_VERSION, len(history), *history.catalog.edition, history.community and history.community.stamp]


def _searched(count: int) -> int:
    """How many ratings are compared with the community's: a power of two, so that it is seldom done."""
    return 1 << count.bit_length() - 1 if count >= _FIRST_SEARCH_FOR_DUPLICATE else 0


def _as_duration(half_life: timedelta | float | None) -> timedelta | None:
    days = half_life / timedelta(days=1) if isinstance(half_life, timedelta) else half_life
    if days is None:
        return None
    if not isinstance(days, Real) or isinstance(days, bool) or not 1e-6 < days < 1e6:
        raise InputError(f"A half-life must be a positive number of days or a timedelta, not {half_life!r}.")
    return timedelta(days=days)
