"""The words that items are found by, and the index of them. Private items stay out of it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA

from relprof.data.items import Item
from relprof.data.names import name_words
from relprof.data.text import UNSPACED, unaccented
from relprof.data.works import spelling, work
from relprof.store.database import Database, to_json

STOP_WORDS = frozenset({"a", "an", "and", "by", "of", "the"})  # which a search need not find

_WORD = regex.compile(rf"[{UNSPACED}]|[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+", regex.V1)
_LONGEST_PARTED = 30
_LAST_CHARACTER = "\U0010ffff"


class Fields(NamedTuple):
    """An item's words, with spaces between them, by where they stand."""

    title: str  # without subtitle and series
    subtitle: str
    series: str
    surnames: str
    given_names: str
    rest: str

    @property
    def people(self) -> tuple[str, str]:
        return self.given_names, self.surnames


def words_of(text: str) -> list[str]:
    """Without case, accents or punctuation. Where a script has no spaces, each character is a word."""
    return _WORD.findall(unaccented(text)) if text else []


def title_key(title: str) -> str:
    """The main title as record linkage spells it, so that one work's titles have one key."""
    return spelling(work(title).names[0])


def keys(item: Item, slots: Mapping[str, str]) -> tuple[str, str]:
    """The item's title key, and its `Fields` with bars between them."""
    named = dict.fromkeys(["authors", *(slot for slot, kind in slots.items() if kind == "names")])
    names = [name for slot in named for name in item.fields.get(slot, ())]
    read, people = work(item.title), list(map(name_words, names))
    fields = [
        words_of(read.names[0]),
        words_of(" ".join(read.names[1:])),
        words_of(read.places[0].series) if read.places else [],
        words_of(" ".join(person[-1] for person in people)),
        words_of(" ".join(word for person in people for word in person[:-1])),
    ]
    rest = words_of(" ".join([item.title, *names, *chain.from_iterable(map(_run_together, people))]))
    placed = set(chain(*fields))
    fields.append([word for word in dict.fromkeys(rest) if word not in placed])
    return title_key(item.title), "|".join(map(" ".join, fields))


def words_in(search_keys: Iterable[str]) -> set[str]:
    return set(" ".join(search_keys).replace("|", " ").split())


def _run_together(name: Sequence[str]) -> Iterable[str]:
    """`jk` for J.K. Rowling, and `leguin` for Ursula K. Le Guin."""
    yield "".join(word for word in name[:-1] if len(word) == 1)
    if len(name) > 2 and 1 < len(name[-2]) <= 3:
        yield name[-2] + name[-1]


def index(db: Database, item_numbers: Iterable[int]) -> None:
    """Index the public ones among these items by their `keys`, or index them anew."""
    public = "FROM items WHERE number IN (SELECT value FROM json_each(?)) AND status != 'private'"
    numbers = to_json(list(item_numbers))
    db.run(f"INSERT OR REPLACE INTO search (rowid, words) SELECT number, search_key {public}", numbers)
    words = words_in(db.column(f"SELECT title_key || ' ' || search_key {public}", numbers))
    rows = ((len(word), word, word[::-1]) for word in sorted(sorted(words), key=len) if not word.isdigit())
    db.run_many("INSERT OR IGNORE INTO spellings VALUES (?, ?, ?)", rows)


def typos(word: str, among: Iterable[str]) -> dict[str, int]:
    """Those that the word may be a slip for, each with its number of typos."""
    scorer: Any = OSA.distance  # rapidfuzz's types refuse its own distances
    found = process.extract(word, among, scorer=scorer, score_cutoff=_most_typos(word), limit=None)
    return {other: int(distance) for other, distance, _ in found}


def respellings(db: Database, word: str) -> list[str]:
    """The indexed words and title keys that this may be a slip for. One typo leaves one half of a word whole."""
    if not (most := _most_typos(word)):
        return []
    lengths = ", ".join(map(str, range(len(word) - most, len(word) + most + 1)))
    alike: list[str] = []
    for column, half in ("word", word[: len(word) // 2]), ("backwards", word[: len(word) // 2 : -1]):
        sql = f"SELECT group_concat(word, ' ') FROM spellings WHERE length IN ({lengths}) AND {column} BETWEEN ? AND ?"
        alike += (db.value(sql, half, half + _LAST_CHARACTER) or "").split()
    return list(typos(word, alike))


def parted(db: Database, word: str) -> Sequence[str]:
    """The two words in an unknown one, if a space was left out or a letter typed for it."""

    def is_known(text: str, ending: str = "") -> bool:
        return bool(text and db.value("SELECT 1 FROM search(?) LIMIT 1", f'"{text}"{ending}'))

    if len(word) > _LONGEST_PARTED or word.isdigit() or is_known(word, "*"):
        return [word]
    pairs = ((word[:end], word[end + gap :]) for gap in (0, 1) for end in range(1, len(word)))
    known = (pair for pair in pairs if all(map(is_known, pair)))
    return max(known, key=lambda pair: min(map(len, pair)), default=[word])


def _most_typos(word: str) -> int:
    return 0 if len(word) < 3 or word.isdigit() else 1 if len(word) < 8 else 2
