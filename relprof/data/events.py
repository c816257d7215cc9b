"""What people do with items without rating them, and what each deed says of their taste."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from numbers import Real
from typing import NamedTuple

from relprof.data.scale import Scale
from relprof.errors import InputError, quoted, suggest
from relprof.formats.columns import key
from relprof.formats.fields import field_name

Strengths = Mapping[str, float]  # by kind, from -1 to 1

_LONGEST_KIND = 60


class _Kind(NamedTuple):
    strength: float
    deed: str  # what follows "you", with `{}` for the item
    spellings: str  # in logs


_KINDS = {
    "view": _Kind(0.2, "looked at {}", "views viewed page_view view_item product_view detail_view"),
    "click": _Kind(0.3, "clicked on {}", "clicks clicked select_item"),
    "cart": _Kind(0.6, "put {} in your cart", "add_to_cart added_to_cart cart_add basket add_to_basket"),
    "purchase": _Kind(1.0, "bought {}", "purchases purchased buy bought order ordered transaction"),
    "return": _Kind(-1.0, "returned {}", "returns returned refund refunded"),
    "like": _Kind(1.0, "liked {}", "likes liked"),
}
_BY_SPELLING = {key(each): name for name, kind in _KINDS.items() for each in (name, *kind.spellings.split())}
USUAL_STRENGTHS = {name: kind.strength for name, kind in _KINDS.items()}
OWNING = ("purchase", "return")  # after these the item has been had, whatever their strengths


class Event(NamedTuple):
    """Something that a reader did with an item, short of rating it.

    Attributes:
        item: The item's id.
        kind: Such as "view", "cart" or "purchase".
        time: When it was, in UTC, or None.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog())
        >>> change = profile.record("62", "Add to cart")
        >>> profile.events[0]
        Event(item='62', kind='cart', time=None)
    """

    item: str
    kind: str
    time: datetime | None = None


class Implicit(NamedTuple):
    """An event in the place of a rating, which is how learners see it."""

    item: str
    value: float
    time: datetime | None
    kind: str


def event_kind(given: object) -> str:
    """`Add to cart` is `cart`, and `Wish-list` is `wish_list`."""
    if not isinstance(given, str) or not (name := field_name(given)) or len(name) > _LONGEST_KIND:
        raise InputError(f"An event is a short name, such as 'view' or 'purchase', not {quoted(given)}.")
    return _BY_SPELLING.get(key(name), name)


def checked_strengths(given: Strengths | None) -> dict[str, float]:
    if not isinstance(given, Mapping | None):
        raise InputError(f"strengths maps events to numbers, as in {{'view': 0.1}}, and is not {quoted(given)}.")
    for kind, strength in (given or {}).items():
        if not isinstance(strength, Real) or isinstance(strength, bool) or not -1 <= strength <= 1:
            raise InputError(f"The strength of {quoted(kind)} must be a number from -1 to 1, not {quoted(strength)}.")
    return {event_kind(kind): float(strength) for kind, strength in (given or {}).items()}


def check_kinds(kinds: Iterable[str], strengths: Strengths) -> None:
    """To guess at a kind could count a complaint as a like."""
    if unknown := [kind for kind in kinds if kind not in strengths]:
        raise InputError(
            f"No strength is set for the event {', '.join(map(repr, unknown[:10]))}.{suggest(unknown[0], strengths)} "
            f"Give one from -1 to 1, or 0 to ignore it: --strength {unknown[0]}=0.5, or in Python "
            f"strengths={{{unknown[0]!r}: 0.5}}. The known events are {', '.join(strengths)}."
        )


def deed(kind: str, what: str) -> str:
    """`bought the tent`."""
    return _KINDS[kind].deed.format(what) if kind in _KINDS else f"gave {what} a “{kind.replace('_', ' ')}”"


def with_events(known: Iterable[Event], more: Iterable[Event]) -> tuple[Event, ...]:
    """Of one kind on one item only the latest is kept, and it moves to the end."""
    events = {event[:2]: event for event in known}
    for event in more:
        old = events.get(event[:2])
        if not (old and old.time and event.time and event.time <= old.time):
            events.pop(event[:2], None)
            events[event[:2]] = event
    return tuple(events.values())


def standing(events: Sequence[Event], strengths: Strengths) -> dict[str, Event]:
    """By item, the event that counts, in order of arrival."""
    by_item = defaultdict[str, list[Event]](list)
    for event in events:
        if strengths.get(event.kind) or event.kind in OWNING:
            by_item[event.item].append(event)
    chosen = {_deciding(own, strengths) for own in by_item.values()}
    return {event.item: event for event in events if event in chosen}


def _deciding(events: list[Event], strengths: Strengths) -> Event:
    """The latest that settles the matter. Failing that, the strongest since the person last changed their mind."""
    if all(event.time for event in events):  # a log may give a purchase and its return the same day
        events = sorted(events, key=lambda event: (event.time, strengths[event.kind] < 0))
    if final := [event for event in events if _is_final(event, strengths)]:
        return final[-1]
    best = events[0]
    for event in events:
        old, new = strengths[best.kind], strengths[event.kind]
        best = event if old * new < 0 or abs(new) >= abs(old) else best
    return best


def _is_final(event: Event, strengths: Strengths) -> bool:
    return event.kind in OWNING or abs(strengths[event.kind]) == 1


def is_open(event: Event, strengths: Strengths) -> bool:
    """Whether its item may still be recommended, as after a look."""
    return strengths[event.kind] > 0 and not _is_final(event, strengths)


def implicit(events: Iterable[Event], strengths: Strengths, scale: Scale) -> list[Implicit]:
    counting = (event for event in events if strengths[event.kind])
    return [Implicit(item, scale.at_strength(strengths[kind]), time, kind) for item, kind, time in counting]
