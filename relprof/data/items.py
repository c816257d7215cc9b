"""An item of the catalogue, and what its title says about its series."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any, NamedTuple

from relprof.errors import InputError

ItemId = str | int

_BRACKET = re.compile(r"\(([^()]*)\)\s*$")
_NUMBER = r"\d{1,4}(?:\.\d+)?"
_PLACE = re.compile(
    rf"(?P<name>.*?[^\s,])(?:,? ?#|,? (?:book|vol\.?|volume) )(?P<first>{_NUMBER})(?: ?[-–] ?#?(?P<last>{_NUMBER}))?",
    re.IGNORECASE,
)
_LONGEST_BRACKET, _LONG_TITLE = 300, 45


def as_id(given: object) -> str:
    """Ids are strings, and an integer means the same as its digits."""
    if isinstance(given, str):
        return given
    if isinstance(given, Integral) and not isinstance(given, bool):
        return str(given)
    raise InputError(f"An id must be a string or an integer, not {given!r}.")


class Place(NamedTuple):
    """Where an item stands in a series. A boxed set spans several numbers."""

    series: str
    first: float
    last: float


def split_title(title: str) -> tuple[str, tuple[Place, ...]]:
    """Take `Mort (Discworld, #4; Death, #1)` apart into `Mort` and its places in two series."""
    bracket = _BRACKET.search(title)
    if not bracket or len(bracket[1]) > _LONGEST_BRACKET:
        return title, ()
    found = filter(None, (_PLACE.match(part.strip()) for part in bracket[1].split(";")))
    places = tuple(Place(m["name"], float(m["first"]), float(m["last"] or m["first"])) for m in found)
    return (title[: bracket.start()].strip() or title, places) if places else (title, ())


@dataclass(frozen=True, init=False, slots=True)
class Item:
    """A book, film, product or article. Its fields read as attributes.

    Args:
        id: A string, or an integer, which means the same as its digits.
        **fields: Such as `title`, `authors`, `annotation` and `tags`.

    Example:
        >>> import relprof
        >>> item = relprof.Item(7, title="Mort (Discworld, #4)", authors=("Terry Pratchett",), year=1987)
        >>> item.id, item.year, item.series
        ('7', 1987, ('Discworld',))
    """

    id: str
    fields: Mapping[str, Any]

    def __init__(self, /, id: ItemId, **fields: Any) -> None:
        object.__setattr__(self, "id", as_id(id))
        object.__setattr__(self, "fields", fields)

    def __getattr__(self, name: str) -> Any:
        if name == "fields" or name not in self.fields:
            raise AttributeError(f"This item has no field named {name!r}.")
        return self.fields[name]

    def __hash__(self) -> int:
        return hash(self.id)

    @property
    def title(self) -> str:
        """The title as written, series included. An item with none goes by its id."""
        return self.fields.get("title") or self.id

    @property
    def bare_title(self) -> str:
        """The title without its series."""
        return split_title(self.title)[0]

    @property
    def short_title(self) -> str:
        """The title for a sentence: without its series, and if it is long, without its subtitle."""
        title = self.bare_title
        return title.partition(": ")[0] if len(title) > _LONG_TITLE else title

    @property
    def authors(self) -> tuple[str, ...]:
        """The names in the field `authors`, if it has one."""
        return self.fields.get("authors", ())

    @property
    def places(self) -> tuple[Place, ...]:
        return split_title(self.title)[1]

    @property
    def series(self) -> tuple[str, ...]:
        """The names of the series that its title gives, as in `Mort (Discworld, #4)`."""
        return tuple(place.series for place in self.places)

    def values(self, slot: str) -> Any:
        """What the item holds in a slot: text, a tuple of names, or nothing."""
        return self.fields.get(slot) or (self.series if slot == "series" else "")

    def to_dict(self) -> dict[str, Any]:
        """Its id and its fields."""
        return {"id": self.id, **self.fields}
