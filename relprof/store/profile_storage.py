"""What keeps a profile in step with a store's file: it loads what others have saved, and saves each change."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import UTC, datetime
from itertools import filterfalse, takewhile
from typing import Any, NamedTuple
from weakref import proxy

import numpy as np

from relprof.data.events import Event
from relprof.data.history import Rating
from relprof.errors import InputError, SetupError
from relprof.explain.change import Change, difference
from relprof.profile import Profile
from relprof.profile.core import ProfileState, Record, Storage
from relprof.store import journal, settings
from relprof.store.catalog import StoredCatalog
from relprof.store.database import Database, StoreError
from relprof.store.provenance import Provenance
from relprof.store.records import Key, Records, SavedProfile, as_row, worth_saving
from relprof.store.snapshot import Snapshot

SETTINGS = ("learner", "scale", "half_life", "strengths")  # a profile's attributes that are saved


class _Step(NamedTuple):
    old: Record
    new: Record
    change: Change


class PreviewStorage(Storage):
    """Saves nothing. The store's catalogue may change under any thread, so all its profiles take turns."""

    def __init__(self, db: Database, catalog: StoredCatalog, key: Key, profile: Profile) -> None:
        super().__init__()
        self._db, self._catalog, self._key, self._records = db, catalog, key, Records(db)
        catalog.profiles.add(profile)

    @contextmanager
    def reading(self) -> Iterator[None]:
        with self._db.reading(), self._catalog.seen_by(self._key.reader):
            yield

    def writing(self) -> AbstractContextManager[None]:
        return self.reading()

    @contextmanager
    def standing_still(self) -> Iterator[None]:
        with self._db.standing_still(), self._catalog.seen_by(self._key.reader):
            yield

    def set_aside(self, record: Record) -> Mapping[str, str]:
        return self._records.in_doubt(self._key.reader, record)


class FileStorage(PreviewStorage):
    """Every call first takes in what others have saved, and every change is saved before it is confirmed."""

    def __init__(self, db: Database, catalog: StoredCatalog, snapshot: Snapshot, key: Key, profile: Profile) -> None:
        super().__init__(db, catalog, key, profile)
        self._snapshot = snapshot
        self._profile: Profile = proxy(profile)  # weakly, so that a profile's model is freed as soon as it is dropped
        self._state = ProfileState(self._profile)
        self.version: int | None = None
        self._settings: settings.Settings = {}
        self._loaded_under: object = None  # the `_context` of the record
        self._model_in_file: Any = None
        self._has_relearned = False
        self._unsaved: list[_Step] | None = None  # within a transaction
        self._said: list[Rating] = []  # the ratings given within it, even those that change nothing

    def configure(self, choices: Mapping[str, Any]) -> Change:
        with self._db.lock:
            with self.reading():
                chosen, own = settings.chosen(self._settings, choices), self._records.own_settings(self._key)
                change, model = Change(f"Chose {settings.describe(chosen) or 'nothing'}."), None
                if self.version is not None and own | chosen == own:
                    return Change(f"{change.summary} It was so already.")
                self._check_scale(self._settings | chosen, self._state.record.ratings.values())
                if self._state.record.ratings or self._state.record.events:
                    change, model = self._try(chosen, change)
                seen = self._loaded_under, self.version
            with self._db.writing():
                self.catch_up()
                self._check_scale(self._settings | chosen, self._state.record.ratings.values())
                number = self._records.touch(self._key, chosen)
                if seen == (self._loaded_under, self.version):
                    self._records.set_model(number, model)
                else:
                    change = Change(change.summary)
                journal.write(self._db, number, change)
                if chosen.keys() & {"scale", "strengths"}:
                    self._snapshot.refresh()
                self._db.on_rollback(self._forget)
                self.catch_up()
            return change

    def _try(self, chosen: settings.Settings, change: Change) -> tuple[Change, Any]:
        """Learn under other settings. Gives the change with its revisions, and the model to save."""
        before, record = None, Record({}) if self._db.is_writing else self._state.record
        trial = SavedProfile(*self._key, self._settings | chosen, record).load(self._catalog, self._profile.community)
        after = trial.theory  # even with no ratings, this finds a learner that cannot be used
        if self._db.is_writing:
            return change, None
        with suppress(SetupError):  # without Prolog, a reader must still be able to move to a numeric learner
            before = self._profile.theory
        revisions = difference(before, after, "The settings changed.")
        return Change(change.summary, revisions), ProfileState(trial).dump_model()

    def _check_scale(self, given: settings.Settings, ratings: Iterable[Rating]) -> None:
        scale = settings.scale_of(given)
        for rating in ratings:
            if not scale.low <= rating.value <= scale.high:
                title = self._catalog[rating.item].title
                raise InputError(f"The rating of {title!r}, {rating.value:g}, is outside the scale of {scale}.")

    @contextmanager
    def writing(self) -> Iterator[None]:
        """The changes within it are learned first, and then saved together or not at all."""
        with self._db.lock:
            if self._unsaved is not None:
                yield
                return
            try:
                with super().reading():
                    self.catch_up()
                    self._unsaved, self._said, self._now = [], [], datetime.now(UTC)
                    yield
                    model = self._state.dump_model() if self._unsaved else None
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

    @contextmanager
    def reading(self) -> Iterator[None]:
        with self._db.lock:
            with super().reading():
                self.catch_up()
                yield
                is_saved = self.version is not None and self._unsaved is None
                model = self._news() if is_saved and self._has_relearned else None
            if model and (self._db.is_writing or not self._db.depth):
                self._offer_model(model)

    @property
    def defers_learning(self) -> bool:
        """Within the store's transaction, other writers are waiting."""
        return self._db.is_writing

    def accept_rating(self, rating: Rating) -> Rating:
        """A new rating without a time is dated now, so that a half-life can fade it one day."""
        self._said.append(rating)
        old = self._state.record.ratings.get(rating.item)
        return rating if rating.time or (old and old.value == rating.value) else rating._replace(time=self._now)

    def accept_event(self, event: Event) -> Event:
        return event._replace(time=event.time or datetime.now(UTC))

    def on_change(self, old: Record, new: Record, change: Change) -> None:
        assert self._unsaved is not None
        worded = Change(change.summary, change.revisions)  # now, while no other writer is waiting
        self._unsaved.append(_Step(old, new, worded))

    def on_relearn(self) -> None:
        self._has_relearned = True

    # Saving

    def _commit(self, steps: Sequence[_Step], model: Any) -> None:
        """Where another process has changed the profile meanwhile, the steps follow its change, unlearned."""
        self._db.on_rollback(self._forget)
        is_current = self._is_current()
        number = self._records.touch(self._key)
        for old, new, change in steps:
            self._write(number, _Step(old, new, change if is_current else Change(change.summary)))
        if is_current:
            self.version = self._records.find(self._key)[1]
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
        self._catalog.rows([*named, *removed])  # they may be gone
        if given:
            records.append_ratings(number, [as_row(rating) for rating in given])
        if done:
            records.append_events(number, done)
        if given or done:
            self._snapshot.count_changes(sum(self._catalog.lists(each[0]) for each in (*given, *done)))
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
        counts, rows = self._catalog.index.counts, self._catalog.rows
        columns = np.setdiff1d(counts[rows([item])].indices, counts[rows(others)].indices)
        return {self._catalog.vocabulary.terms[column] for column in columns.tolist()}

    def _note_by_hand(self) -> None:
        if (number := self._records.find(self._key)[0]) is not None:
            for item, value, time in self._said:
                if (kept := self._state.record.ratings.get(item)) and kept.value == value:
                    Provenance(self._db, number).note_by_hand(item, (time or self._now).timestamp())

    def _news(self) -> Any:
        """The model, if it was really learned rather than resumed from the file."""
        self._has_relearned = False
        model = self._state.dump_model()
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
        return self._db.state["defaults"], self._catalog.vocabulary

    def _is_current(self) -> bool:
        return (self._loaded_under, self.version) == (self._context(), self._records.find(self._key)[1])

    def catch_up(self) -> None:
        if self._unsaved is not None or self._is_current():
            return
        self._loaded_under = None  # until it is whole again
        saved = self._records.load(self._key)
        plain = saved.load(self._catalog)
        vars(self._profile).update({name: getattr(plain, name) for name in SETTINGS})
        self._state.load(saved.record, saved.model)
        self._settings, self._model_in_file, self.version = saved.settings, saved.model, saved.version
        self._loaded_under = self._context()
