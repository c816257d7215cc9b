"""What an import did: the rows that were matched, added and skipped, and why."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from relprof.explain.display import Displayed, lines
from relprof.explain.wording import counted
from relprof.formats import Skipped
from relprof.store.bulk import RatingCounts

_SHOWN_NAMES = 3
_SHOWN_ROWS = 20
_ORIGINS = {
    "option": "as given",
    "format": "as the format has it",
    "column": "from the file's scale column",
    "data": "judged from the ratings",
}


@dataclass(frozen=True, repr=False)
class _Report(Displayed):
    source: str
    format: str
    encoding: str | None
    columns: Mapping[str, str]  # our names, and the file's
    skipped: Sequence[Skipped]
    notes: Sequence[str]  # on what was left out or filled in

    def to_dict(self) -> dict[str, Any]:
        fields = {name: value._asdict() if hasattr(value, "_asdict") else value for name, value in asdict(self).items()}
        return fields | {"skipped": [row._asdict() for row in self.skipped]}

    def table(self) -> tuple[str, list[dict[str, Any]]]:
        return " ".join([*self.summary(), *self.notes]), [row._asdict() for row in self.skipped]

    def summary(self) -> Iterator[str]:
        """Its main points, as sentences."""
        encoding = "" if self.encoding in (None, "utf-8", "utf-8-sig") else f" in the encoding {self.encoding}"
        if self.format not in ("list", "DataFrame"):
            yield f"Read {self.source} as {self.format}{encoding}."

    def text(self, most_skipped: int | None = _SHOWN_ROWS) -> str:
        """What printing it shows.

        Args:
            most_skipped: How many bad rows to list, or None for all.
        """
        shown = self.skipped[:most_skipped]
        listed = [f"Skipped {counted(len(self.skipped), 'bad row')}:"] * bool(self.skipped)
        listed += [f"  line {line}: {cause}" for line, cause in shown]
        if more := len(self.skipped) - len(shown):
            listed.append(f"  and {more:,} more")
        return lines(*self.summary(), *self.notes, *listed)

    def __str__(self) -> str:
        return self.text()


@dataclass(frozen=True, repr=False)
class ItemReport(_Report):
    """What an import of items did. Printing it says so in words.

    Attributes:
        source, format, encoding: What was read.
        columns: The file's name for each of ours.
        skipped: The bad rows, each with its `line` and `cause`.
        notes: Sentences on what was left out or filled in.
        slots: The fields that are learned from, with their kinds.
        kept: The other fields, each with the reason why not, if any.
        added, corrected, unchanged: How many items of each.
        matched: The rows of a site's export that the catalogue has under another id.
        adopted: Readers' private items that the catalogue now has.

    Example:
        >>> import relprof
        >>> store = relprof.open("books.db")
        >>> report = store.import_items([{"id": "1", "title": "Emma"}])
        >>> report.added, report.slots
        (1, {'title': 'text'})
        >>> report.text().splitlines()[-1]
        'Added 1 item.'
        >>> store.close()
    """

    slots: Mapping[str, str]
    kept: Mapping[str, str]
    added: int
    corrected: int
    unchanged: int
    matched: int
    adopted: int

    def summary(self) -> Iterator[str]:
        """Its main points, as sentences."""
        yield from super().summary()
        if self.slots:
            yield f"Learned from: {self._described(self.slots)}."
        if self.kept:
            yield f"Only kept, to show and to filter on: {self._described(self.kept)}."
        others = _counts(corrected=self.corrected, unchanged=self.unchanged, already_in_the_catalogue=self.matched)
        yield f"Added {counted(self.added, 'item')}{others}."
        if self.adopted:
            yield f"Linked {counted(self.adopted, 'item')} from readers' earlier imports to the catalogue."

    def _described(self, fields: Mapping[str, str]) -> str:
        """`title (text, from name), price (number)`."""
        found = []
        for name, remark in fields.items():
            remarks = [remark] * bool(remark) + [f"from {self.columns[name]}"] * (self.columns[name] != name)
            found.append(f"{name} ({', '.join(remarks)})" if remarks else name)
        return ", ".join(found)


@dataclass(frozen=True, repr=False)
class RatingReport(_Report):
    """What an import of ratings or events did. Printing it says so in words.

    Attributes:
        source, format, encoding, columns, skipped, notes: As in an `ItemReport`.
        scales: The lowest and highest rating. There are several only if a column gives each row's scale.
        scale_origin: Where that came from: "option", "format", "column" or "data". For a log, "events" or "likes".
        rows: The rows that are rated, read or events.
        matched: How many of them were matched to the catalogue, by how their item was found.
        unmatched: How many were not.
        new_items: The titles, or else the ids, of the items that became private to their readers.
        doubtful: The titles of the new items that may be in the catalogue after all.
        ratings, events: The `RatingCounts` of each.
        kinds: The rows of each kind of event.
        unrated: The rows that were read but not rated.
        unread, wanted: The rows that were neither, and those of them that are on a shelf such as to-read.
        imported_before: Whether every reader in the file had had it before, so that nothing changed.

    Example:
        >>> import relprof
        >>> store = relprof.open("books.db")
        >>> report = store.import_items(relprof.sample.CATALOG)
        >>> report = store.import_ratings([{"user": "ann", "item": "62", "rating": 5}])
        >>> report.matched, report.ratings.added
        ({'id': 1}, 1)
        >>> report.text().splitlines()[-1]
        'Added 1 rating from 1 reader.'
        >>> store.close()
    """

    scales: Sequence[tuple[float, float]]
    scale_origin: str
    rows: int
    matched: Mapping[str, int]
    unmatched: int
    new_items: Sequence[str]
    doubtful: Sequence[str]
    ratings: RatingCounts
    events: RatingCounts
    kinds: Mapping[str, int]
    unrated: int
    unread: int
    wanted: int
    imported_before: bool

    def summary(self) -> Iterator[str]:
        """Its main points, as sentences."""
        yield from super().summary()
        if self.imported_before:
            yield f"These {'events' if self.kinds else 'ratings'} were imported before, so nothing has changed."
            return
        if self.scale_origin == "likes":
            yield f"It has no ratings, so each row counts as the event {next(iter(self.kinds), 'like')!r}."
        elif self.scale_origin != "events":
            scales = " and ".join(f"{low:g} to {high:g}" for low, high in self.scales)
            yield f"Scale: {scales}, {_ORIGINS[self.scale_origin]}."
        ways = ", ".join(f"{rows:,} by {how}" for how, rows in self.matched.items())
        share = f"{sum(self.matched.values()):,} of {counted(self.rows, 'row')}"
        yield f"Matched {share} to the catalogue{f': {ways}' * bool(ways)}."
        if self.new_items:
            yield (
                f"Added {counted(len(self.new_items), 'item')} that the catalogue lacks, to learn from and not to "
                f"recommend: {_some(self.new_items)}."
            )
        elif self.unmatched:
            yield f"Matched {counted(self.unmatched, 'more row')} to items that an earlier import added."
        if self.doubtful:
            yield (
                f"The match is in doubt for {counted(len(self.doubtful), 'item')}: {_some(self.doubtful)}. "
                "Confirm or reject each with `relprof doubtful USER`."
            )
        counts = self.ratings
        others = _counts(
            changed=counts.changed,
            unchanged=counts.unchanged,
            left_out_for_a_later_rating_or_a_change_by_hand=counts.outdated,
            repeated_in_the_file=counts.repeated,
        )
        if counts.readers or not self.kinds:
            yield f"Added {counted(counts.added, 'rating')} from {counted(counts.readers, 'reader')}{others}."
        if self.kinds:
            yield from self._of_events(self.events)
        if self.unrated:
            yield f"Kept {counted(self.unrated, 'row')} with no rating, or 0, as read: never to be recommended."
        if self.wanted:
            yield f"Kept {counted(self.wanted, 'item')} from a to-read shelf as wanted."
        if self.unread > self.wanted:
            yield f"Skipped {counted(self.unread - self.wanted, 'book')} neither rated nor read."

    def _of_events(self, counts: RatingCounts) -> Iterator[str]:
        yield f"Events: {', '.join(f'{kind} {rows:,}' for kind, rows in self.kinds.items())}."
        others = _counts(
            moved_to_a_later_time=counts.changed,
            known_already=counts.unchanged,
            left_out_as_forgotten=counts.outdated,
            repeated_in_the_file=counts.repeated,
        )
        yield f"Added {counted(counts.added, 'event')} from {counted(counts.readers, 'user')}{others}."


def _counts(**counts: int) -> str:
    return "".join(f"; {count:,} {name.replace('_', ' ')}" for name, count in counts.items() if count)


def _some(names: Sequence[str]) -> str:
    more = len(names) - _SHOWN_NAMES
    return ", ".join(f'"{name[:60]}"' for name in names[:_SHOWN_NAMES]) + f" and {more:,} more" * (more > 0)
