"""What a title tells about the contents of a book: other editions, boxed sets and places in a series."""

import re
from functools import lru_cache
from typing import NamedTuple

from relprof.data.items import Place, split_title
from relprof.data.text import name_key

_SET = re.compile(
    r"(?:^|_)(?:box(?:ed)?_?set|collection|omnibus|trilogy|quartet|bundle|(?:books|volumes)_\d+_\d+)(?:_|$)"
)
_EDITION = re.compile(
    r"\s*[(\[:][^(\[:]*\b(?:edition|illustrated|annotated|unabridged|classics|adaptation|a novel|graphic novel$).*"
    r"|\W+(?:free )?(?:preview|sampler)\b.*|,? (?:and|&) (?:other|selected) .*",
    re.IGNORECASE,
)
_SLASH = re.compile(r" / |(?<=[^\W\d]{2})/(?=[^\W\d]{2})")
_ARTICLE = re.compile(r"^(?:the|an?)_")


def _key(text: str) -> str:
    return _ARTICLE.sub("", name_key(text))


class Work(NamedTuple):
    """What a title tells about the contents of a book."""

    title: str
    contents: frozenset[str]  # the titles in `A / B`, or the title alone
    places: tuple[Place, ...]
    is_set: bool

    def holds(self, other: "Work") -> bool:
        """Whether this set has another book of its author in it, or a part of one."""
        spans = [(a, b) for a in self.places for b in other.places if a.series == b.series]
        if spans:
            return any(a.first <= b.last and b.first <= a.last for a, b in spans)
        return any(f"_{name}_" in f"_{self.title}_" for name in (other.title, *(p.series for p in other.places)))


@lru_cache(maxsize=50_000)
def work(title: str) -> Work:
    short, places = split_title(title)
    whole = _key(_EDITION.sub("", short) or short)
    contents = frozenset([whole, *map(_key, _SLASH.split(short.rpartition(": ")[2]) if _SLASH.search(short) else ())])
    is_set = any(place.last > place.first for place in places) or bool(_SET.search(whole))
    return Work(whole, contents, tuple(place._replace(series=_key(place.series)) for place in places), is_set)
