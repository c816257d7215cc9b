"""Whether two records are of one book. When in doubt they are not, since ratings would pass from one to the other."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from relprof.data.items import Item, split_title
from relprof.errors import InputError
from relprof.formats import ItemRef, parse_isbn
from relprof.store.search import folded, title_key

# Endings that tell an edition, not a work. Other subtitles count: "Mistborn: Secret History" is not "Mistborn".
_EDITION = re.compile(
    r"(: an? (novel|memoir|thriller|mystery)|\([^()\d]{0,60}(classics|edition|paperback|hardcover)\))$", re.IGNORECASE
)
_SUBTITLE = re.compile(r": |; | \(| [-–—] |, or,? ")
_NUMBERING = re.compile(r"\d+|\b(?:[ivx]+|\w|one|two|three|four|five|six|seven|eight|nine|ten)\b")
_ALIKE = 0.85
_MOST_MISTYPED = 1  # character
_COMPARED_CHARS = 200


class IdTakenError(InputError):
    """A known id is given to a plainly different item."""


def as_ref(item: Item) -> ItemRef:
    fields = item.fields
    isbn, goodreads_id = (str(fields.get(name) or "") for name in ("isbn", "goodreads_id"))
    return ItemRef(
        item.id,
        fields.get("title") or "",
        item.authors,
        (isbn and (isbn if len(isbn) == 13 and isbn.isdecimal() else parse_isbn(isbn))) or None,
        goodreads_id or None,
        fields.get("year"),
    )


def is_correction(old: Item, new: Item) -> bool:
    """Whether new fields under an old id describe the same item. What they leave out contradicts nothing."""
    one, other = as_ref(old), as_ref(new)
    if not (one.title and other.title):
        return True
    same_people = not authors_differ(one, other) or _is_slip(_name_key(one.authors[0]), _name_key(other.authors[0]))
    if (one.isbn and one.isbn == other.isbn) or (one.goodreads_id and one.goodreads_id == other.goodreads_id):
        return same_people or titles_agree(one.title, other.title)
    if new.fields.get("annotation") and new.fields["annotation"] == old.fields.get("annotation"):
        return titles_agree(one.title, other.title)
    return same_people and titles_agree(one.title, other.title, subtitles=False)


def taken(old: Item, new: Item, option: str) -> str:
    """Why an id cannot pass from one item to another, and the option that lets it."""
    was, now = (f"{item.title!r}{f' by {item.authors[0]}' if item.authors else ''}" for item in (old, new))
    return (
        f"id {old.id!r} is {was} in the store and {now} here. Give the new item another id, or pass {option} to hand "
        "it the old one's place and ratings."
    )


def work_key(title: str) -> str:
    """A title without its series, edition, article, case, accents and punctuation."""
    bare = _EDITION.sub("", split_title(title)[0]).strip() or title
    return title_key(bare.replace("&", " and ").replace("+", " plus ").replace("#", " sharp "))


def goes_by(title: str, text: str) -> bool:
    """Whether text is a title, with or without its subtitle."""
    return work_key(text) in (work_key(title), work_key(_SUBTITLE.split(title, 1)[0]))


def titles_agree(one: str, other: str, subtitles: bool = True) -> bool:
    """Enough to trust an id, never enough for a match by itself. With `subtitles`, one of them may lack its own."""
    if one == other or not one or not other:
        return True
    lacks_subtitle = subtitles and (goes_by(one, other) or goes_by(other, one))
    return same_volume(one, other) and (lacks_subtitle or _is_slip(work_key(one), work_key(other)))


def same_volume(one: str, other: str) -> bool:
    """The volumes of a series may share a title and differ only in their numbers."""
    (title, places), (_, other_places) = split_title(one), split_title(other)
    if places and other_places:
        return not {place[1:] for place in places}.isdisjoint(place[1:] for place in other_places)
    return not any(
        place[1:] != (1, 1) and work_key(place.series) == work_key(title) for place in places or other_places
    )


def share_an_author(one: Iterable[str], other: Iterable[str]) -> bool:
    return not set(map(_name_key, one)).isdisjoint(map(_name_key, other))


def authors_differ(one: ItemRef, other: ItemRef) -> bool:
    return bool(one.authors and other.authors) and not share_an_author(one.authors, other.authors)


def _name_key(name: str) -> str:
    return folded(name).replace(" ", "")  # "J. K. Rowling" is "JK Rowling"


def _is_slip(one: str, other: str) -> bool:
    """Whether two keys differ by at most a slip of the keyboard, and not in a number: Rocky II is not Rocky III."""
    if one == other:
        return True
    longest = max(len(one), len(other))
    if longest > _COMPARED_CHARS or _NUMBERING.findall(one) != _NUMBERING.findall(other):
        return False
    matcher = SequenceMatcher(None, one, other, autojunk=False)
    mistyped = longest - sum(block.size for block in matcher.get_matching_blocks())
    return mistyped <= _MOST_MISTYPED and matcher.ratio() >= _ALIKE
