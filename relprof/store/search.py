"""Finding items by what people type: a title, an author, part of either, or a misspelling."""

import unicodedata
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

import regex

from relprof.data.items import Item
from relprof.errors import InputError
from relprof.store.database import Database

MAX_QUERY_CHARS = 1_000
BY_ID = "id:"  # before an id, so that it cannot be taken for a title

_ACCENTS_AND_APOSTROPHES = regex.compile(r"[\u0300-\u036f'’]+")
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_ARTICLES = ("the ", "a ", "an ")
_MOST_WORDS = 30
_MOST_TRIGRAMS = 16
_SHORTLIST = 300
_CLOSE = 0.7
_LISTED = 10
_VISIBLE = "(status != 'private' OR id IN (SELECT item FROM owners WHERE reader = ?))"


class AmbiguousError(InputError):
    """A title that fits several items. The first few are in `candidates`."""

    def __init__(self, message: str, candidates: Sequence[Item] = ()) -> None:
        super().__init__(message)
        self.candidates = candidates


def folded(text: str) -> str:
    """Words without case, accents or punctuation."""
    bare = _ACCENTS_AND_APOSTROPHES.sub("", unicodedata.normalize("NFKD", text).casefold())
    return " ".join(_WORD.findall(bare)) or bare.strip()


def title_key(title: str) -> str:
    key = folded(title)
    return key.partition(" ")[2] if key.startswith(_ARTICLES) else key


def keys(item: Item, slots: Mapping[str, str]) -> tuple[str, str]:
    """The item's title less its series, and all the words that it can be found by."""
    named = dict.fromkeys(["authors", *(slot for slot, kind in slots.items() if kind == "names")])
    names = (name for slot in named for name in item.fields.get(slot, ()))
    return title_key(item.bare_title), f" {folded(' '.join([item.title, *names]))} "


def label(item: Item) -> str:
    return f"{item.title}{f', by {item.authors[0]}' if item.authors else ''} (id {item.id})"


def matching(db: Database, reader: str | None, query: str, limit: int, offset: int, offered_only: bool) -> list[str]:
    """The ids of the items that have a word starting with each word of the query, likeliest first."""
    _check(query)
    # Where a script has no spaces, a word may start anywhere.
    words = [word if word >= "\u0e00" else f" {word}" for word in folded(query).split()[:_MOST_WORDS]]
    wanted = " AND ".join(["instr(search_key, ?)"] * len(words)) or "1"
    order = "id != ?1, title_key != ?2, instr(title_key, ?2) != 1, NOT instr(title_key, ?2), " * bool(words)
    return db.column(
        f"SELECT id FROM items WHERE (id = ?1 OR title_key = ?2 OR {wanted}) AND (status = 'offered' OR NOT ?) "
        f"AND {_VISIBLE} ORDER BY {order}number LIMIT ? OFFSET ?",
        *(query, title_key(query), *words, offered_only, reader, limit, offset),
    )


def candidates(db: Database, reader: str | None, text: str) -> list[str]:
    """The items with this very title or, failing that, those that a search finds. One more than are listed."""
    _check(text)
    sql = f"SELECT id FROM items WHERE title_key = ? AND {_VISIBLE} ORDER BY number LIMIT ?"
    if not text.strip():
        return []
    return db.column(sql, title_key(text), reader, _LISTED + 1) or matching(db, reader, text, _LISTED + 1, 0, False)


def starting(db: Database, reader: str | None, text: str) -> list[str]:
    """The items whose titles are these words, or start with them."""
    sql = f"SELECT id FROM items WHERE title_key >= ?1 AND title_key < ?1 || '!' AND {_VISIBLE} ORDER BY number"
    return db.column(sql, title_key(text), reader)


def is_meant(text: str, item: Item, slots: Mapping[str, str]) -> bool:
    """Whether a search's only find is safe to act on: a mistyped id, or an author's first name, is not."""
    words, found_by = title_key(text).split(), keys(item, slots)[1]
    title = title_key(item.bare_title).split()
    whole_words = all(f" {word} " in found_by for word in words)
    return words == title or (whole_words and not text.isdigit() and not set(title).isdisjoint(words))


def ambiguous(text: str, found: Sequence[Item]) -> AmbiguousError:
    listed = [f"  {label(item)}" for item in found[:_LISTED]] + ["  and more"] * (len(found) > _LISTED)
    advice = f"{text!r} could be any of these. Give its id, as in {BY_ID}{found[0].id}"
    return AmbiguousError("\n".join([advice, *listed]), found[:_LISTED])


def similar(db: Database, reader: str | None, text: str, count: int = 3) -> list[str]:
    """The ids of the items whose titles are spelled most like this. SQLite makes a shortlist by trigrams."""
    _check(text)
    if not (key := title_key(text)):
        return []
    trigrams = list(dict.fromkeys(key[n : n + 3] for n in range(max(1, len(key) - 2))))
    trigrams = trigrams[:: 1 + len(trigrams) // _MOST_TRIGRAMS]
    shortlist = db.run(
        f"SELECT id, title_key FROM items WHERE {_VISIBLE} "
        f"ORDER BY {' + '.join(['(instr(title_key, ?) > 0)'] * len(trigrams))} DESC, "
        "abs(length(title_key) - ?), number LIMIT ?",
        *(reader, *trigrams, len(key), _SHORTLIST),
    )

    def closeness(title: str) -> float:
        whole, start = (SequenceMatcher(None, key, part).ratio() for part in (title[: 3 * len(key)], title[: len(key)]))
        return max(whole, 0.9 * start)

    scores = {item_id: closeness(title) for item_id, title in shortlist}
    return [item_id for item_id in sorted(scores, key=lambda each: -scores[each]) if scores[item_id] >= _CLOSE][:count]


def _check(query: str) -> None:
    if not isinstance(query, str) or len(query) > MAX_QUERY_CHARS:
        raise InputError(f"A search takes text of at most {MAX_QUERY_CHARS:,} characters.")
