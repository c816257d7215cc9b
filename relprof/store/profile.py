"""A Profile whose every change is saved before it is confirmed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import UTC, datetime
from itertools import filterfalse, takewhile
from typing import Any, NamedTuple, Unpack

import numpy as np

from relprof.data.community import Community
from relprof.data.events import Event
from relprof.data.history import Rating
from relprof.errors import InputError, SetupError
from relprof.explain.change import Change, difference
from relprof.learners import as_learner
from relprof.learners.base import Learner
from relprof.profile import Profile
from relprof.profile.core import Record
from relprof.profile.user_rules import Steered
from relprof.store import journal, settings
from relprof.store.catalog import StoredCatalog
from relprof.store.database import Database, StoreError
from relprof.store.provenance import Provenance
from relprof.store.records import DetachedProfile, Key, Records, SavedProfile, among_others, as_row, worth_saving
from relprof.store.snapshot import Snapshot

_SETTINGS = ("learner", "scale", "half_life", "strengths")


class _Step(NamedTuple):
    old: Record
    new: Record
    change: Change


class _Sharer(Profile):
    """A profile on a store's catalogue. That may change under any thread, so all its users take turns."""

    catalog: StoredCatalog

    def __init__(self, db: Database, catalog: StoredCatalog, record: Record) -> None:
        self._db, self.catalog = db, catalog
        self._begin(record)
        self._lock = db.lock
        catalog.profiles.add(self)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        with self._db.reading(), self._as_its_reader():
            yield

    _writing = _reading

    def _as_its_reader(self) -> AbstractContextManager[None]:
        return self.catalog.seen_by(self.user or "")

    @contextmanager
    def _standing_still(self) -> Iterator[None]:
        with self._db.standing_still(), self._as_its_reader():
            yield

    def _set_aside(self) -> Mapping[str, str]:
        return Records(self._db).in_doubt(self.user or "", self._record)

    def _take_settings(self, plain: Profile) -> None:
        vars(self).update({name: getattr(plain, name) for name in _SETTINGS})

    def __reduce__(self) -> tuple[Any, ...]:
        with self._reading():
            state = self.__getstate__() | {"community": self.community, "in_doubt": self._set_aside()}
            return object.__new__, (DetachedProfile if state["in_doubt"] else Profile,), state


class StoredProfile(_Sharer):
    """Every call first takes in what others have saved. Pickled, it becomes a profile that needs no file."""

    def __init__(self, db: Database, catalog: StoredCatalog, snapshot: Snapshot, key: Key) -> None:
        super().__init__(db, catalog, Record({}))
        self._snapshot, self._key, self._records = snapshot, key, Records(db)
        self.user, self.category = key
        self._version: int | None = None
        self._loaded_under: object = None  # what else the record was loaded under
        self._settings: settings.Settings = {}
        self._model_in_file: Any = None
        self._has_relearned = False
        self._unsaved: list[_Step] | None = None  # within a transaction
        self._said: list[Rating] = []  # the ratings given within it, even those that change nothing
        self._catch_up()

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _SETTINGS:
            raise InputError(f"To change a stored profile's {name}, call configure({name}=...), which saves it.")
        super().__setattr__(name, value)

    @property
    def community(self) -> Community | None:  # type: ignore[override]
        """The store's snapshot of everyone's ratings, if it holds anyone else's."""
        with self._db.reading():
            return among_others(self._snapshot.community(self.catalog), self._key.reader)

    @property
    def version(self) -> int | None:
        """It changes whenever the profile does."""
        with self._reading():
            return self._version

    @property
    def rating_times(self) -> Mapping[str, datetime | None]:
        with self._reading():
            return {item: rating.time for item, rating in self._record.ratings.items()}

    def configure(self, **choices: Unpack[settings.Choices]) -> Change:
        """Choose the `learner`, `scale`, `like_from`, `half_life` or `strengths`. No rating is rescaled."""
        with self._db.lock:
            with self._reading():
                chosen, own = settings.chosen(self._settings, choices), self._records.own_settings(self._key)
                change, model = Change(f"Chose {settings.describe(chosen) or 'nothing'}."), None
                if self._version is not None and own | chosen == own:
                    return Change(f"{change.summary} It was so already.")
                self._check_scale(self._settings | chosen, self._record.ratings.values())
                if self._record.ratings or self._record.events:
                    change, model = self._try(chosen, change)
                seen = self._loaded_under, self._version
            with self._db.writing():
                self._catch_up()
                self._check_scale(self._settings | chosen, self._record.ratings.values())
                number = self._records.touch(self._key, chosen)
                if seen == (self._loaded_under, self._version):
                    self._records.set_model(number, model)
                else:
                    change = Change(change.summary)
                journal.write(self._db, number, change)
                if chosen.keys() & {"scale", "strengths"}:
                    self._snapshot.refresh()
                self._db.on_rollback(self._forget)
                self._catch_up()
            return change

    def _try(self, chosen: settings.Settings, change: Change) -> tuple[Change, Any]:
        """Learn under other settings. Gives the change with its revisions, and the model to save."""
        before, record = None, Record({}) if self._db.is_writing else self._record
        trial = SavedProfile(*self._key, self._settings | chosen, record).load(self.catalog, self.community)
        after = trial.theory  # even with no ratings, this finds a learner that cannot be used
        if self._db.is_writing:
            return change, None
        with suppress(SetupError):  # without Prolog, a reader must still be able to move to a numeric learner
            before = self._model().theory()
        return Change(change.summary, difference(before, after, "The settings changed.")), trial._save()

    def _check_scale(self, given: settings.Settings, ratings: Iterable[Rating]) -> None:
        scale = settings.scale_of(given)
        for rating in ratings:
            if not scale.low <= rating.value <= scale.high:
                title = self.catalog[rating.item].title
                raise InputError(f"The rating of {title!r}, {rating.value:g}, is outside the scale of {scale}.")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """The ratings and edits made within it are learned first, and then saved together or not at all."""
        with self._db.lock:
            if self._unsaved is not None:
                yield
                return
            try:
                with super()._reading():
                    self._catch_up()
                    self._unsaved, self._said, self._now = [], [], datetime.now(UTC)
                    yield
                    model = self._save() if self._unsaved else None
                if self._unsaved or self._said:
                    with self._db.writing():
                        if self._unsaved:
                            self._commit(self._unsaved, model)
                        self._note_by_hand()
            except BaseException:
                if self._unsaved:
                    self._forget()
                raise
            finally:
                self._unsaved = None

    def history(self, limit: int | None = None, offset: int = 0) -> journal.Journal:
        """What the reader did and what it changed in the theory, latest first."""
        with self._db.reading():
            return journal.read(self._db, self._records.find(self._key)[0], limit, offset)

    def preview(self, learner: str | Learner) -> Profile:
        """The profile as it is now, seen by another learner. Nothing done to it is saved."""
        with self._reading():
            other = _Sharer(self._db, self.catalog, self._record)
            other._take_settings(self)
            other.learner, other.community, other.user = as_learner(learner), self.community, self.user
            return other

    # Profile's hooks

    @contextmanager
    def _reading(self) -> Iterator[None]:
        with self._db.lock:
            with super()._reading():
                self._catch_up()
                yield
                is_saved = self._version is not None and self._unsaved is None
                model = self._news() if is_saved and self._has_relearned else None
            if model and (self._db.is_writing or not self._db.depth):
                self._offer_model(model)

    _writing = transaction

    def _change(self, record: Record, summary: str) -> Change:
        """Within the store's transaction other writers are waiting, so ratings are learned at the next question."""
        if not self._db.is_writing or record.edits != self._record.edits:
            return super()._change(record, summary)
        old, change = self._record, Change(summary)
        if record == old:
            return super()._change(old, summary)
        self._adopt(record)
        self._keep(old, change)
        return change

    def _keep(self, old: Record, change: Change) -> None:
        assert self._unsaved is not None
        worded = Change(change.summary, change.revisions)  # now, while no other writer is waiting
        self._unsaved.append(_Step(old, self._record, worded))

    def _checked(self, row: Sequence[Any]) -> Rating:
        """A new rating without a time is dated now, so that a half-life can fade it one day."""
        rating = super()._checked(row)
        self._said.append(rating)
        old = self._record.ratings.get(rating.item)
        return rating if rating.time or (old and old.value == rating.value) else rating._replace(time=self._now)

    def _checked_event(self, row: Sequence[Any]) -> Event:
        event = super()._checked_event(row)
        return event._replace(time=event.time or datetime.now(UTC))

    def _model(self) -> Steered:
        before, model = self._learned, super()._model()
        self._has_relearned |= model is not before
        return model

    # Saving

    def _commit(self, steps: Sequence[_Step], model: Any) -> None:
        """Where another process has changed the profile meanwhile, the steps follow its change, unlearned."""
        self._db.on_rollback(self._forget)
        is_current = self._is_current()
        number = self._records.touch(self._key)
        for old, new, change in steps:
            self._write(number, _Step(old, new, change if is_current else Change(change.summary)))
        if is_current:
            self._version = self._records.find(self._key)[1]
            self._keep_model(number, model)
        if any(old.ratings.keys() - new.ratings.keys() or len(new.events) < len(old.events) for old, new, _ in steps):
            self._records.scrub()

    def _write(self, number: int, step: _Step) -> None:
        (old, new, change), records = step, self._records
        latest_first = reversed(tuple(new.ratings.values()))  # whatever changed has moved to the end
        given = list(takewhile(lambda rating: old.ratings.get(rating.item) is not rating, latest_first))[::-1]
        removed = old.ratings.keys() - new.ratings.keys()
        self._check_scale(records.own_settings(self._key), given)
        listed, done = new.listed ^ old.listed, list(filterfalse(set(old.events).__contains__, new.events))
        forgotten = {event.item for event in old.events}.difference(event.item for event in new.events)
        named = {*(each[0] for each in (*given, *done)), *(item for _, item in listed)}
        self.catalog.rows([*named, *removed])  # they may be gone
        if given:
            records.append_ratings(number, [as_row(rating) for rating in given])
        if done:
            records.append_events(number, done)
        if given or done:
            self._snapshot.count_changes(sum(self.catalog.lists(each[0]) for each in (*given, *done)))
        if new.edits != old.edits:
            kept = (edit for edit in records.edits(number) if edit in new.edits or edit not in old.edits)
            records.set_edits(number, dict.fromkeys([*kept, *(edit for edit in new.edits if edit not in old.edits)]))
        if listed:
            records.change_lists(number, old, new)
        for item in forgotten:
            records.remove_events(number, item)
        for item in removed:
            Provenance(self._db, number).note_removal(item)
            records.remove_rating(number, item)
        for item in removed | forgotten:
            journal.erase(self._db, number, item)
            journal.note_removal(self._db, number, change, item, self._own_terms(item, new.ratings), item in removed)
            if item not in new.ratings:
                self._snapshot.remove(self._key.reader, item)
        if not (removed or forgotten):
            journal.write(self._db, number, change, named.pop() if len(named) == 1 else None)

    def _own_terms(self, item: str, others: Iterable[str]) -> set[str]:
        counts, rows = self.catalog.index.counts, self.catalog.rows
        columns = np.setdiff1d(counts[rows([item])].indices, counts[rows(others)].indices)
        return {self.catalog.vocabulary.terms[column] for column in columns.tolist()}

    def _note_by_hand(self) -> None:
        if (number := self._records.find(self._key)[0]) is not None:
            for item, value, time in self._said:
                if (kept := self._record.ratings.get(item)) and kept.value == value:
                    Provenance(self._db, number).note_by_hand(item, (time or self._now).timestamp())

    def _news(self) -> Any:
        """The model, if it was really learned rather than resumed from the file."""
        self._has_relearned = False
        model = self._save()
        return model if worth_saving(model) and model["basis"] != (self._model_in_file or {}).get("basis") else None

    def _keep_model(self, number: int, model: Any) -> None:
        self._model_in_file, self._has_relearned = model, False
        self._records.set_model(number, model)

    def _offer_model(self, model: Any) -> None:
        """Spare the next process the learning, unless the store is busy, full or read-only: it is only a cache."""
        with suppress(StoreError), self._db.writing(wait=False):
            if (number := self._records.find(self._key)[0]) is not None and self._is_current():
                self._keep_model(number, model)

    # Following the file

    def _forget(self) -> None:
        self._loaded_under = None

    def _context(self) -> object:
        return self._db.state["defaults"], self.catalog.vocabulary

    def _is_current(self) -> bool:
        return (self._loaded_under, self._version) == (self._context(), self._records.find(self._key)[1])

    def _catch_up(self) -> None:
        if self._unsaved is not None or self._is_current():
            return
        self._loaded_under = None  # until it is whole again
        saved = self._records.load(self._key)
        self._take_settings(saved.load(self.catalog))
        self._adopt(saved.record, saved.model)
        self._settings, self._model_in_file, self._version = saved.settings, saved.model, saved.version
        self._loaded_under = self._context()
