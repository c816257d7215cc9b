"""Filters such as `tag:fantasy`, answered from the catalogue's index without reading any item."""

from collections import defaultdict

from relprof.data.catalog import Catalog
from relprof.errors import InputError
from relprof.learners.edits import veto
from relprof.web.bodies import Wishes


def narrowed(catalog: Catalog, wishes: Wishes) -> tuple[set[str] | None, set[str]]:
    """The candidates and the exclusions that the wishes come to."""
    choices = [set(wishes.candidates)] if wishes.candidates is not None else []
    catalog.rows(wishes.candidates or ())  # an unknown id is an error, even where a filter would drop it
    choices += _holders(catalog, wishes.having).values()
    exclude = set(wishes.exclude).union(*_holders(catalog, wishes.without).values())
    return set.intersection(*choices) if choices else None, exclude


def _holders(catalog: Catalog, filters: list[str]) -> dict[str, set[str]]:
    """By slot, the ids of the items that fit any of its filters: those that vetoes would rule out."""
    found = defaultdict[str, set[str]](set)
    for text in filters:
        what, _, name = text.partition(":")
        try:
            trait = veto(catalog, what.strip(), name.strip())
        except InputError:
            slots = "".join(f", {slot}:NAME" for slot in catalog.name_slots)
            raise InputError(f"Cannot filter by {text!r}. Write word:WORD (one, and no stop word){slots}.") from None
        for column in trait.columns(catalog):
            found[trait.slot].update(catalog.ids[row] for row in catalog.index.holders(column) if catalog.public[row])
    return found
