"""Events: what a person did with items, short of rating them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from relprof.data.events import Event, check_kinds, deed, event_kind, with_events
from relprof.data.history import Time, as_time
from relprof.data.items import Item, ItemId
from relprof.errors import InputError, NotFoundError
from relprof.explain.change import Change
from relprof.explain.wording import counted
from relprof.profile.core import Core


class Recording(Core):
    @property
    def events(self) -> tuple[Event, ...]:
        """The recorded events, in order of arrival. Of one kind on one item, only the latest is kept."""
        with self._reading():
            return self._record.events

    def record(self, item: ItemId | Item, event: str, time: Time | None = None) -> Change:
        """Record what the reader did with an item. It counts as implicit feedback until they rate the item.

        Args:
            item: An id or an `Item` of the catalogue.
            event: "view", "click", "cart", "purchase", "return", "like", or a kind that `strengths` declares.
            time: When it was: a datetime, a date, ISO text or seconds since 1970.

        Example:
            >>> import relprof
            >>> profile = relprof.Profile(relprof.sample.catalog())
            >>> profile.record("62", "purchase").summary
            'You bought Treasure Island.'
        """
        return self.record_many([(item, event, time)])

    def record_many(self, events: Iterable[Sequence[Any]]) -> Change:
        """Record several events, in order.

        Args:
            events: (item, event) or (item, event, time) rows.

        Example:
            >>> import relprof
            >>> profile = relprof.Profile(relprof.sample.catalog())
            >>> change = profile.record_many([("62", "view"), ("62", "add to cart", "2024-03-31")])
            >>> [event.kind for event in profile.events]
            ['view', 'cart']
        """
        with self._writing():
            given = list(map(self._checked_event, events))
            check_kinds({event.kind for event in given}, self.strengths)
            summary = f"Recorded {counted(len(given), 'event')}."
            if len(given) == 1:
                summary = f"You {deed(given[0].kind, self.catalog[given[0].item].title)}."
            return self._change(replace(self._record, events=with_events(self._record.events, given)), summary)

    def forget(self, item: ItemId | Item) -> Change:
        """Take back all events on an item. The profile becomes what it would have been without them.

        Args:
            item: An item that has events.

        Example:
            >>> import relprof
            >>> profile = relprof.Profile(relprof.sample.catalog())
            >>> change = profile.record("62", "view")
            >>> profile.forget("62").summary
            'Forgot what you did with Treasure Island.'
        """
        with self._writing():
            found = self.catalog.items[self.catalog.row(item)]
            rest = tuple(event for event in self._record.events if event.item != found.id)
            if rest == self._record.events:
                raise NotFoundError(f"{found.title!r} has no event to forget.")
            return self._change(replace(self._record, events=rest), f"Forgot what you did with {found.title}.")

    def _checked_event(self, row: Sequence[Any]) -> Event:
        if isinstance(row, str) or not hasattr(row, "__len__") or len(row) not in (2, 3):
            raise InputError(f"Expected (item, event) or (item, event, time), and got {row!r}.")
        item, kind, *time = row
        event = Event(self.catalog.ids[self.catalog.row(item)], event_kind(kind), as_time(*time or [None]))
        return self._storage.accept_event(event)
