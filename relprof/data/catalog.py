"""The items that can be rated and recommended, with their text analysed once."""

from collections.abc import Iterable, Iterator, Mapping, MutableSequence, Sequence
from functools import partial
from itertools import chain, compress, islice
from os import PathLike
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from relprof import formats
from relprof.data.background import Derived, Knowledge, Text, derive
from relprof.data.background import read as read_background
from relprof.data.index import Buffer, Flags, Floats, Index, Rows
from relprof.data.items import Item, ItemId, as_id
from relprof.data.text import Analyzer, singular
from relprof.data.vocabulary import Vocabulary
from relprof.errors import InputError, NotFoundError
from relprof.formats.cells import BadCell, to_cell
from relprof.formats.fields import NUMERIC
from relprof.logic.source import Source

Slots = Sequence[str] | Mapping[str, str]
Given = Item | Mapping[str, Any]

_USUAL = ("title", "authors", "annotation", "tags")
_BATCH = 20_000  # items analysed at a time


class Catalog:
    """The items that can be rated and recommended, with their text analysed once.

    `catalog[id]` gives an item, and iterating gives them all, in order. A slot is a field that is learned from. Other
    fields are only kept. A catalogue with titles gets one more slot, `series`, which is taken from them.

    Args:
        items: `Item`s or dicts, each with an `id`, or a DataFrame.
        slots: A list of names such as "title", "authors", "annotation", "tags" and "year", or a mapping from any name
            to its kind: "text", "names", "tags", "number" or "yes-or-no". By default they are inferred.
        language: The language of the stemmer and the stop words, or None to keep every word whole.
        background: Prolog facts and rules that clauses may use, as text or as the `Path` of a file.

    Example:
        >>> import relprof
        >>> items = [{"id": "t1", "title": "Dome Tent", "price": 120}, {"id": "s1", "title": "Stove", "price": 35}]
        >>> catalog = relprof.Catalog(items, slots={"title": "text", "price": "number"})
        >>> catalog
        <Catalog of 2 items: title, price>
        >>> catalog["s1"].price
        35
    """

    def __init__(
        self, items: Any = (), slots: Slots | None = None, language: str | None = "english", *, background: Text = ""
    ) -> None:
        records = _table(items, slots)
        kinds = dict(records.slots) if isinstance(records, formats.ItemTable) else formats.slot_kinds(slots or _USUAL)
        self.slots = kinds | ({"series": "names"} if "title" in kinds and "series" not in kinds else {})
        self.vocabulary = Vocabulary(self.slots, Analyzer(language))
        self.index = Index(self.vocabulary)
        self.items: MutableSequence[Item] = []  # by row; a store puts a lazy sequence here
        self.ids: list[str] = []
        self.offered: Flags = np.zeros(0, bool)  # by row: may it be recommended?
        self.corrections = 0
        self._numbers = {slot: Buffer(np.zeros(0)) for slot, kind in self.slots.items() if kind in NUMERIC}
        self.row_by_id: dict[str, int] = {}
        self.knowledge = Knowledge("", Derived({}, {}, {}))
        stream = iter(records)
        while batch := list(islice(stream, _BATCH)):
            self.add(batch)
        if background:
            self.set_background(background)

    @classmethod
    def read(
        cls,
        path: str | PathLike[str],
        slots: Slots | None = None,
        language: str | None = "english",
        columns: Mapping[str, str] | None = None,
        *,
        background: Text = "",
    ) -> Self:
        """Read a catalogue from a table or from a library site's export.

        Args:
            path: A CSV, TSV, JSON, Parquet or spreadsheet file.
            slots: The fields to learn from, as for `Catalog`.
            language: The language of the stemmer and the stop words, or None.
            columns: The file's names for ours, where they are unusual, such as `{"id": "Code"}`.
            background: Prolog facts and rules, as text or as the `Path` of a file.

        Example:
            >>> import relprof
            >>> relprof.Catalog.read(relprof.sample.CATALOG, slots=["title", "authors"])["62"].authors
            ('Robert Louis Stevenson',)
        """
        return cls(formats.read_items(path, slots, columns), language=language, background=background)

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items)

    def __contains__(self, item: ItemId | Item) -> bool:
        return (item.id if isinstance(item, Item) else as_id(item)) in self.row_by_id

    def __getitem__(self, item: ItemId) -> Item:
        return self.items[self.row(item)]

    def __repr__(self) -> str:
        return f"<Catalog of {len(self):,} items: {', '.join(self.shown_slots)}>"

    @property
    def edition(self) -> tuple[int, int]:
        """Changes whenever an existing item's vector may have, which is when profiles must learn again."""
        return self.index.settled, self.corrections

    @property
    def public(self) -> Flags:
        """By row: False for an item that is private to a reader. It counts in no statistic, and is never offered."""
        return self.index.public

    @property
    def shown_slots(self) -> dict[str, str]:
        """The slots that are worth a mention: `series` only if some item is in one."""
        return {slot: kind for slot, kind in self.slots.items() if slot != "series" or self.vocabulary.columns(slot)}

    @property
    def creator_slot(self) -> str | None:
        """The first slot of people's names, such as authors or directors."""
        return next((slot for slot, kind in self.slots.items() if kind == "names" and slot != "series"), None)

    @property
    def name_slots(self) -> list[str]:
        """The slots of names or tags, whose values are matched whole."""
        return [slot for slot, kind in self.slots.items() if kind in ("names", "tags")]

    @property
    def background(self) -> str:
        """The background knowledge, as Prolog text."""
        return self.knowledge.text

    def set_background(self, background: Text) -> None:
        """Replace the background knowledge. It is checked first, and on an error nothing changes.

        Args:
            background: Prolog facts and rules, as text or as the `Path` of a file.

        Example:
            >>> import relprof
            >>> catalog = relprof.sample.catalog()
            >>> catalog.set_background("nautical(B) :- tag(B, sea).")
            >>> catalog.background
            'nautical(B) :- tag(B, sea).'
        """
        source = read_background(background)
        derived = self.derive(source)
        self.corrections += 1
        self.keep_background(source.text, derived)

    def keep_background(self, text: str, derived: Derived) -> None:
        """Take on background knowledge, with what `derive` gives for it on the present items."""
        self.knowledge = Knowledge(text, derived, self._basis(text))

    def _basis(self, text: str) -> tuple[str, int, int]:
        return text, int(self.public.sum()), self.corrections

    @property
    def derived(self) -> Derived:
        """What follows from the background. It is worked out again when the items that its rules draw on change."""
        text, derived, basis = self.knowledge
        if basis is None or basis[0] != text or (derived.uses_items and basis != self._basis(text)):
            self.keep_background(text, self.derive(Source(text, "The background")))
        return self.knowledge.derived

    def derive(self, source: Source) -> Derived:
        """What follows from some background knowledge and these items. Nothing is kept."""
        if not source.text.strip():
            return Derived({}, {}, {})
        offered: dict[tuple[str, int], Any] = {
            (slot if kind == "number" else singular(slot), 2): partial(self._facts, slot)
            for slot, kind in self.slots.items()
            if kind not in ("text", "yes-or-no")
        }
        offered |= {(slot, 1): partial(self._facts, slot) for slot, kind in self.slots.items() if kind == "yes-or-no"}
        offered["item", 1] = lambda: [[item] for item in compress(self.ids, self.public)]
        return derive(source, offered, {*compress(self.ids, self.public)})

    def _facts(self, slot: str) -> list[list[Any]]:
        """Private items give none, so that nothing that other readers see depends on them."""
        if self.slots[slot] == "yes-or-no":
            return [[item] for item in compress(self.ids, self.public & (self.numbers(slot) == 1))]
        if self.slots[slot] == "number":
            found = compress(zip(self.ids, self.numbers(slot).tolist(), strict=True), self.public)
            return [[item, int(value) if value % 1 == 0 else value] for item, value in found if not np.isnan(value)]
        entries, terms = self.index.counts.tocoo(), self.vocabulary.terms
        kept = (self.index.slot_numbers[entries.col] == self.vocabulary.slot_names.index(slot)) & self.public[
            entries.row
        ]
        return [
            [self.ids[row], terms[column]]
            for row, column in zip(entries.row[kept].tolist(), entries.col[kept].tolist(), strict=True)
        ]

    def titles(self, start: int = 0) -> Iterator[str]:
        return (item.title for item in islice(self.items, start, None))

    def numbers(self, slot: str) -> Floats:
        """A number slot's values by row, NaN where an item has none."""
        if slot not in self._numbers:
            raise InputError(f"{slot!r} is no number slot. This catalogue has {', '.join(self._numbers) or 'none'}.")
        return self._numbers[slot].values

    def row(self, item: ItemId | Item) -> int:
        key = item.id if isinstance(item, Item) else as_id(item)
        if key not in self.row_by_id:
            raise unknown_id(key)
        return self.row_by_id[key]

    def rows(self, items: Iterable[ItemId | Item]) -> Rows:
        if isinstance(items, str | int):
            raise InputError(f"Expected a list of ids, such as [{items!r}], and got {items!r} alone.")
        return np.array([self.row(item) for item in items], np.intp)

    def add(self, items: Given | Iterable[Given], offered: bool = True, *, private: bool = False) -> None:
        """Add items. They can be rated and recommended at once.

        Args:
            items: An `Item` or a dict, or several. Their ids must be new.
            offered: Whether they may be recommended.
            private: Whether they are one reader's own: never recommended, and counted in no statistic.

        Example:
            >>> import relprof
            >>> catalog = relprof.sample.catalog()
            >>> catalog.add({"id": "w1", "title": "The Watsons", "authors": ["Jane Austen"]})
            >>> "w1" in catalog
            True
        """
        several: Iterable[Given] = [items] if isinstance(items, (Item, Mapping)) else items
        new = [self.normalized(given) for given in several]
        ids: set[str] = set()
        for item in new:
            if item.id in self.row_by_id or item.id in ids:
                raise InputError(f"Two items have the id {item.id!r}.")
            ids.add(item.id)
        counts = self.vocabulary.count(new, public=not private)
        self.items.extend(new)
        self.attach([item.id for item in new], counts, self.number_matrix(new), np.full(len(new), not private), offered)

    def attach(self, ids: Sequence[str], counts: csr_array, numbers: Floats, public: Flags, offered: bool) -> None:
        """Index items that are analysed already and stand at the end of `items`."""
        self.index.append(counts, public)
        for known, more in zip(self._numbers.values(), numbers.T, strict=True):
            known.append(more)
        self.offered = np.concatenate([self.offered, public & offered])
        self.row_by_id.update(zip(ids, range(len(self), len(self) + len(ids)), strict=True))
        self.ids += ids

    def correct(self, given: Given) -> None:
        """Replace an item's fields. Its ratings stay.

        Args:
            given: An `Item` or a dict, with a known id and all the fields that it is to have.

        Example:
            >>> import relprof
            >>> catalog = relprof.sample.catalog()
            >>> catalog.correct(catalog["3"].to_dict() | {"tags": ["comedy"]})
            >>> catalog["3"].tags
            ('comedy',)
        """
        item = self.normalized(given)
        row = self.row(item)
        self.index.replace(row, self.vocabulary.count([item], bool(self.public[row])))
        for known, number in zip(self._numbers.values(), self.number_matrix([item])[0], strict=True):
            known.values[row] = number
        self.items[row] = item
        self.corrections += 1

    def withdraw(self, item: ItemId) -> None:
        """Stop recommending an item. Its ratings still count.

        Args:
            item: Its id.

        Example:
            >>> import relprof
            >>> catalog = relprof.sample.catalog()
            >>> catalog.withdraw("3")
            >>> len(relprof.Profile(catalog).recommend(candidates=["3"]))
            0
        """
        self.offered[self.row(item)] = False

    def offer(self, item: ItemId) -> None:
        """Recommend a withdrawn item again.

        Args:
            item: Its id.

        Example:
            >>> import relprof
            >>> catalog = relprof.sample.catalog()
            >>> catalog.withdraw("3")
            >>> catalog.offer("3")
            >>> len(relprof.Profile(catalog).recommend(candidates=["3"]))
            1
        """
        if not self.public[row := self.row(item)]:
            raise InputError(f"The item {item!r} is private to a reader, and cannot be offered.")
        self.offered[row] = True

    def similar(self, item: ItemId | Item, n: int = 10) -> Any:
        """The `Recommendations` that are most like an item, with their reasons, for nobody in particular.

        Args:
            item: An id or an `Item` of the catalogue.
            n: How many at most.

        Example:
            >>> import relprof
            >>> catalog = relprof.sample.catalog()
            >>> len(catalog.similar("62", 3))
            3
        """
        from relprof.profile import Profile  # the one import from a layer above: a list is a profile's to make

        return Profile(self).recommend(n, like=item)

    def spellings(self, rows: Rows) -> dict[int, str]:
        """How private items write the terms that no public item has, by column. Only their own reader may see these.

        Args:
            rows: The items' rows.

        Example:
            >>> import relprof
            >>> catalog = relprof.sample.catalog()
            >>> catalog.add({"id": "d1", "title": "Quokkas"}, private=True)
            >>> list(catalog.spellings(catalog.rows(["d1"])).values())
            ['quokkas']
        """
        vocabulary, found = self.vocabulary, dict[int, str]()
        for row in rows[~self.public[rows]].tolist():
            for column in vocabulary.private.intersection(self.index.row(row)[0].tolist()).difference(found):
                word = vocabulary.written(self.items[row], column)
                found[column] = word.lower() if self.slots[vocabulary.slot(column)] == "text" else word
        return found

    def normalized(self, given: Given) -> Item:
        """The item as the catalogue keeps it: in each slot a string, a tuple of names, or a number if it has one."""
        fields = given.to_dict() if isinstance(given, Item) else dict(given)
        if fields.get("id") in (None, ""):
            raise InputError(f"An item needs an id, and this one has only {', '.join(fields) or 'nothing'}.")
        if "description" in fields and "description" not in self.slots and "annotation" not in fields:
            fields["annotation"] = fields.pop("description")
        for slot, kind in ({"title": "text", "authors": "names"} | self.slots).items():
            if slot in fields:
                try:
                    fields[slot] = _slot_value(fields[slot], kind)
                except BadCell as cause:
                    raise InputError(f"In the slot {slot!r} of item {fields['id']!r}, {cause}.") from None
                if fields[slot] is None:
                    del fields[slot]
        return Item(**fields)

    def number_matrix(self, items: Sequence[Item]) -> Floats:
        """A row for each item, and a column for each number slot."""
        by_slot = [[item.fields.get(slot, np.nan) for item in items] for slot in self._numbers]
        return np.array(by_slot, float).reshape(len(by_slot), len(items)).T


def unknown_id(item: str) -> NotFoundError:
    return NotFoundError(f"The catalogue has no item with the id {item!r}.")


def _slot_value(value: Any, kind: str) -> str | tuple[str, ...] | float | None:
    if kind in NUMERIC:
        return NUMERIC[kind](to_cell(value))
    if kind == "text":
        return "" if value is None else str(value)
    if isinstance(value, str):
        return formats.split_names(value, kind)
    return tuple(dict.fromkeys(filter(None, map(str.strip, map(str, value or ())))))


def _table(items: Any, slots: Slots | None) -> Iterable[Given]:
    """The items as a table that knows its slots, unless there are none to tell from."""
    if isinstance(items, formats.ItemTable):
        return items
    if isinstance(items, str | PathLike) or hasattr(items, "columns"):
        return formats.read_items(items, slots)
    records = (given.to_dict() if isinstance(given, Item) else given for given in items)
    if slots is not None:
        return records
    first = next(records, None)
    return () if first is None else formats.read_items(chain([first], records))
