"""Whether an id still means the same item. If it does not, ratings would pass from one item to another."""

from rapidfuzz.distance import OSA

from relprof.data.items import Item
from relprof.data.linkage import DIFFERENT, SAME, compare
from relprof.errors import InputError
from relprof.formats import ItemRef, parse_isbn

_ANYONE = ("anyone",)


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
        year if isinstance(year := fields.get("year"), int) else None,
    )


def is_correction(old: Item, new: Item) -> bool:
    """Whether new fields under an old id describe the same item. What they leave out contradicts nothing."""
    one, other = as_ref(old), as_ref(new)
    if not (one.title and other.title):
        return True
    one, other = (
        one._replace(authors=one.authors or other.authors),
        other._replace(authors=other.authors or one.authors),
    )
    verdict = compare(one, other, by_title_alone=True)
    if verdict is SAME:
        return True
    if new.fields.get("annotation") and new.fields["annotation"] == old.fields.get("annotation"):
        return titles_agree(one.title, other.title)
    is_typo = one.authors == other.authors and OSA.distance(one.title, other.title, score_cutoff=1) <= 1
    return verdict is not DIFFERENT and is_typo


def titles_agree(one: str, other: str) -> bool:
    """Enough to trust an id, never enough for a match by itself. A missing title contradicts nothing."""
    if one == other or not one or not other:
        return True
    return compare(ItemRef(title=one, authors=_ANYONE), ItemRef(title=other, authors=_ANYONE)) is not DIFFERENT


def taken(old: Item, new: Item, option: str) -> str:
    """Why an id cannot pass from one item to another, and the option that lets it."""
    was, now = (f"{item.title!r}{f' by {item.authors[0]}' if item.authors else ''}" for item in (old, new))
    return (
        f"id {old.id!r} is {was} in the store and {now} here. Give the new item another id, or pass {option} to hand "
        "it the old one's place and ratings."
    )
