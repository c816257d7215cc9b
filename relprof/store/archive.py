"""A store, or one reader of it, as a plain JSON Lines file and back. docs/store.md gives the format."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, groupby
from pathlib import Path
from typing import Any, NamedTuple, get_args

from relprof.data.events import Event, check_kinds, event_kind
from relprof.data.history import Rating, as_time
from relprof.data.items import Item
from relprof.errors import InputError, NotFoundError
from relprof.explain.change import Change, Revision
from relprof.files import replacing
from relprof.learners.edits import Edit
from relprof.store import doubtful, journal, outsiders, owners, settings
from relprof.store.catalog import Status, StoredCatalog
from relprof.store.database import Database, to_json
from relprof.store.identity import is_correction
from relprof.store.provenance import Provenance
from relprof.store.records import Records, as_key, as_row

FORMAT = 2
MAX_LINE_CHARS = 500_000_000

_HEAD = 10_000  # of a file, within which an export names itself

Line = dict[str, Any]


class Contents(NamedTuple):
    """What an export wrote, or what a restore added.

    Attributes:
        items, profiles, ratings: How many of each.

    Example:
        >>> import relprof
        >>> store = relprof.open("books.db")
        >>> report = store.import_items(relprof.sample.CATALOG)
        >>> report = store.import_ratings(relprof.sample.RATINGS)
        >>> store.export("one.jsonl", reader="sea-stories")
        Contents(items=36, profiles=1, ratings=36)
        >>> store.close()
    """

    items: int = 0
    profiles: int = 0
    ratings: int = 0


# Out


def export(db: Database, catalog: StoredCatalog, path: Path, reader: str | None) -> Contents:
    if path.resolve() in (Path(f"{db.path.resolve()}{suffix}") for suffix in ("", "-wal", "-shm")):
        raise InputError(f"{path} is the store itself. Export to another file.")
    counts = Counter[str]()
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        for line in _lines(db, catalog, reader):
            file.write(to_json(line) + "\n")
            counts.update(items="item" in line, profiles="profile" in line, ratings=len(line.get("ratings", ())))
    return Contents(**{name: int(count) for name, count in counts.items()})


def _lines(db: Database, catalog: StoredCatalog, reader: str | None) -> Iterator[Line]:
    records = Records(db)
    statuses = dict(db.run("SELECT id, status FROM items WHERE status != 'offered'"))
    if reader is None:
        numbers, public = db.column("SELECT number FROM profiles ORDER BY reader, category"), iter(catalog)
        private = {item for item, status in statuses.items() if status == "private"}
    else:
        numbers = records.numbers(reader)
        used = records.items(numbers).union(candidate for _, candidate, _ in doubtful.answers(db, reader))
        public = (catalog.items[row] for row in sorted(catalog.rows(used)))
        private = used.intersection(owners.owned(db, reader))
    items = chain((item for item in public if item.id not in private), map(catalog.__getitem__, sorted(private)))
    state = {"slots": json.loads(db.state["slots"]), "language": db.state["language"], "defaults": records.defaults()}
    yield {"relprof_export": FORMAT, "whole": reader is None, **state}
    for item in items:
        yield {"item": item.to_dict(), "status": statuses.get(item.id, "offered")}
    if catalog.background:
        yield {"background": catalog.background}
    for number in numbers:
        key = records.key(number)
        record = records.load(key).record
        yield {
            "profile": key._asdict(),
            "settings": records.own_settings(key),
            "ratings": [[item, value, time and time.isoformat()] for item, value, time in record.ratings.values()],
            "events": [[item, kind, time and time.isoformat()] for item, kind, time in record.events],
            "read": sorted(record.read),
            "wanted": records.wanted(number),
            "dismissed": record.dismissed,
            "doubtful": doubtful.answers(db, key.reader),
            "edits": [edit.to_dict() for edit in record.edits],
            "history": [entry.to_dict() for entry in reversed(journal.read(db, number))],
            "provenance": Provenance(db, number).to_dict(),
            "unused": owners.unused(db, key.reader) if reader is None and private else [],
        }
    for source, person, stars in outsiders.read(db, catalog) if reader is None else ():
        yield {"outsider": person, "source": source, "stars": stars}
    yield {"end": True}


# In


def is_export(path: str | Path) -> bool:
    """Whether a file starts as a store's export does.

    Args:
        path: The file.

    Example:
        >>> import relprof.store
        >>> relprof.store.is_export(relprof.sample.CATALOG)
        False
    """
    try:
        with Path(path).expanduser().open("rb") as file:
            return b'"relprof_export"' in file.read(_HEAD)
    except OSError:
        return False


class Restoration:
    """Reads one export into a store, within the caller's transaction."""

    def __init__(self, db: Database, catalog: StoredCatalog, path: Path, replace: bool) -> None:
        self._db, self._records, self._catalog, self._path, self._replace = db, Records(db), catalog, path, replace
        self._counts = Counter[str]()
        self._line_number = 0
        self._private: dict[str, Item] = {}  # added once a profile tells whose they are
        self._unmatched: list[owners.Claim] = []  # those that were never matched to this catalogue

    def run(self) -> Contents:
        with self._explained():
            lines = self._read()
            self._header(next(lines, {}))
            for kind, group in groupby(lines, key=lambda line: next(filter(line.__contains__, _KINDS), None)):
                if kind == "item":
                    self._items(group)
                elif kind == "background":
                    self._background(*_texts(next(group)["background"]))
                elif kind == "profile":
                    for line in group:
                        self._profile(line)
                elif kind == "outsider":
                    self._outsiders(group)
                elif kind == "end" and len(list(group)) == 1 and next(lines, None) is None:
                    doubtful.match_again(self._db, self._catalog, self._unmatched, adopt=False)
                    return Contents(**self._counts)
                else:
                    raise InputError("this is neither an item nor a profile, or it comes after the end.")
            raise InputError("the file is cut short here.")

    def _read(self) -> Iterator[Line]:
        with self._path.open(encoding="utf-8-sig") as file:
            if '"relprof_export"' not in file.read(_HEAD):
                return
            file.seek(0)
            for self._line_number, text in enumerate(iter(lambda: file.readline(MAX_LINE_CHARS), ""), 1):
                if len(text) == MAX_LINE_CHARS:
                    raise InputError(f"the line is over the limit of {MAX_LINE_CHARS:,} characters.")
                if text.strip():
                    yield json.loads(text)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"Cannot read {self._path}: {error.strerror}.") from None
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            where = f"{self._path}, line {self._line_number}" if self._line_number else self._path
            raise InputError(f"{where}: {_cause(error)} Nothing was restored.") from None

    def _header(self, line: Line) -> None:
        if "relprof_export" not in line:
            raise InputError("this is not a relprof export.")
        if line["relprof_export"] > FORMAT:
            raise InputError(f"a newer relprof wrote this, in format {line['relprof_export']}. Upgrade relprof.")
        self._was_empty = not len(self._catalog)
        self._is_matched = line["whole"] and line["relprof_export"] > 1 and not len(self._catalog)
        self._is_whole, self._defaults = line["whole"], settings.checked(line["defaults"])
        if not len(self._catalog):
            self._catalog.set_language(line["language"])
            if self._is_whole and self._db.state["defaults"] == "{}" and not self._db.value("SELECT 1 FROM profiles"):
                self._db.set_state(defaults=to_json(self._defaults))
        if line["slots"] and (self._is_whole or not len(self._catalog)):
            self._catalog.declare(line["slots"])

    def _items(self, lines: Iterator[Line]) -> None:
        """One reader's books must not go on offer in another catalogue, so those that it lacks become private."""
        catalog, withdrawn = self._catalog, []

        def missing() -> Iterator[Item]:
            for line in lines:
                item, status = catalog.normalized(line["item"]), line["status"]
                if status not in get_args(Status):
                    raise InputError(f"{status!r} is not a status.")
                if status != "private" and catalog.lists(item.id):
                    self._check_same(item, catalog[item.id])
                elif status == "private" or not self._is_whole:
                    self._private[item.id] = item
                else:
                    if status == "withdrawn":
                        withdrawn.append(item.id)
                    yield item

        self._counts["items"] += catalog.put(missing(), existing="refuse").added
        catalog.set_status(withdrawn, "withdrawn")

    def _background(self, text: str) -> None:
        """One reader's archive must not change what a stocked catalogue tells all others."""
        if self._is_whole or self._was_empty:
            if self._catalog.background not in ("", text) and not self._replace:
                raise InputError("the store has other background knowledge. Choose to replace it, or use a new store.")
            self._catalog.set_background(text)

    def _check_same(self, given: Item, known: Item) -> None:
        if not is_correction(known, given):
            raise InputError(
                f"the id {given.id!r} is {given.title!r} there and {known.title!r} in this store. "
                "Restore it into a new store, or correct the title."
            )

    def _bring(self, reader: str, wanted: Iterable[str]) -> dict[str, str]:
        """Give a reader the private ones among these items. Gives the ids that are others here."""
        catalog, ids, new = self._catalog, {}, []
        for item in (self._private[each] for each in dict.fromkeys(wanted) if each in self._private):
            given = owners.given_id(item.id)
            if own := owners.own_id(self._db, reader, item.id) or owners.own_id(self._db, reader, given):
                self._check_same(item, catalog[own])
            elif catalog.lists(given) and is_correction(catalog[given], item):
                own = given
            else:
                keeps_id = self._is_whole and item.id == given and given not in catalog
                own = given if keeps_id else owners.new_id(catalog, reader, item)
                new.append((reader, Item(own, **item.fields)))
            if own != item.id:
                ids[item.id] = own
        self._counts["items"] += catalog.add_private(new).added if new else 0
        self._unmatched += [] if self._is_matched else [(reader, item.id) for _, item in new]
        return ids

    def _profile(self, line: Line) -> None:
        key, records, catalog = as_key(**line["profile"]), self._records, self._catalog
        theirs = settings.overlaid(self._defaults, line["settings"])
        pinned = {"scale", "like_from", *line["settings"]}
        own = settings.checked(theirs)
        own = {name: value for name, value in own.items() if name in pinned or value != records.defaults()[name]}
        scale = settings.scale_of(own)
        named = (row[0] for row in chain(line["ratings"], line.get("events", ()), line.get("wanted", ())))
        ids = self._bring(key.reader, chain(named, line["read"], line.get("dismissed", ()), line.get("unused", ())))

        def here(item: str) -> str:
            return catalog.ids[catalog.row_for(key.reader, ids.get(item, item))]

        ratings = [Rating(here(item), scale.checked(value), as_time(time)) for item, value, time in line["ratings"]]
        events = tuple(
            Event(here(item), event_kind(kind), as_time(time)) for item, kind, time in line.get("events", ())
        )
        check_kinds({event.kind for event in events}, settings.strengths_of(theirs))
        read, edits = frozenset(map(here, line["read"])), tuple(_edit(edit, ids) for edit in line["edits"])
        wanted = [(here(item), None if time is None else float(time)) for item, time in line.get("wanted", ())]
        dismissed = tuple(map(here, line.get("dismissed", ())))
        self._doubts(key.reader, line.get("doubtful", ()), ids)
        if (number := records.find(key)[0]) is not None:
            old = records.load(key)
            said = old.ratings, old.record.events, old.record.read, old.record.edits
            if said == (ratings, events, read, edits) and old.settings == settings.overlaid(old.settings, theirs):
                if set(wanted).difference(records.wanted(number)) or set(dismissed).difference(old.record.dismissed):
                    records.dismiss(records.touch(key), (item for item in dismissed if item not in old.record.wanted))
                    records.want(number, wanted)
                return
            if not self._replace:
                raise InputError(f"the store has another profile for {key}. Choose to replace it, or use a new store.")
            records.delete([number])
            self._db.after_commit(self._db.rewrite)
        number = records.create(key, own)
        records.append_ratings(number, list(map(as_row, ratings)))
        records.append_events(number, events)
        records.mark_read(number, read)
        records.dismiss(number, dismissed)
        records.want(number, wanted)
        records.set_edits(number, edits)
        self._past(number, line, ids)
        self._counts.update(profiles=1, ratings=len(ratings))

    def _outsiders(self, lines: Iterator[Line]) -> None:
        for source, people in groupby(lines, key=lambda line: line["source"]):
            rows = ((str(line["outsider"]), item, stars) for line in people for item, stars in line["stars"])
            outsiders.replace(self._db, self._catalog, str(source), rows)

    def _doubts(self, reader: str, answers: Iterable[Any], ids: dict[str, str]) -> None:
        for item, candidate, is_same in answers:
            own = owners.own_id(self._db, reader, ids.get(item, item))
            if self._catalog.lists(candidate) and (own is None) == bool(is_same):  # a confirmed one is gone
                doubtful.note(self._db, reader, own or item, [candidate], None if is_same is None else bool(is_same))

    def _past(self, profile: int, line: Line, ids: dict[str, str]) -> None:
        for entry in line["history"]:
            change = Change(_texts(entry["summary"])[0], tuple(map(_revision, entry["revisions"])))
            journal.write(self._db, profile, change, entry["item"], as_time(entry["time"]))
        if ids:
            journal.rename(self._db, profile, ids)
        provenance = Provenance(self._db, profile)
        if "provenance" in line:
            provenance.restore(line["provenance"])
            provenance.rename(ids)
        else:
            provenance.infer()


_KINDS = ("item", "background", "profile", "outsider", "end")


def _texts(*values: Any) -> tuple[str, ...]:
    for value in values:
        if not isinstance(value, str):
            raise InputError(f"{value!r} should be text.")
    return values


def _revision(data: Line) -> Revision:
    step = Revision(**data)
    _texts(step.step, step.why, step.before or "", step.after or "", step.item or "")
    return step


def _edit(data: Line, ids: dict[str, str]) -> Edit:
    edit = Edit.from_dict(data)
    _texts(edit.text, edit.slot, edit.term)
    return replace(edit, text=journal.renamed(edit.text, ids))


def _cause(error: Exception) -> str:
    match error:
        case InputError() | NotFoundError():
            return str(error)
        case UnicodeError():
            return "an export is UTF-8 text, and this is not."
        case json.JSONDecodeError():
            return f"this is not JSON, or it is cut short, at column {error.colno}."
        case KeyError():
            return f"the field {error} is missing."
    return f"the line is not in the form of an export ({error})."
