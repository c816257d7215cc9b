"""Finding items by what people type: a title, an author, the starts of their words, or a misspelling.

FTS5 picks the items that have the words, the best known first. Each few hundred of those are then ranked by fit.
"""

import sys
from collections.abc import Iterable, Sequence

from relprof.errors import InputError
from relprof.store.database import Database
from relprof.store.search_index import STOP_WORDS, parted, respellings, title_key, words_of
from relprof.store.search_ranking import Hit, Ranking

MAX_QUERY_CHARS = 1_000
BY_ID = "id:"  # before an id, so that it cannot be taken for a title
VISIBLE = "(status != 'private' OR id IN (SELECT item FROM owners WHERE reader = ?))"

_MOST_WORDS = 16
_ENOUGH = 10  # items with the very words, beside which no other spelling is looked for
_RANKED_TOGETHER = 200
_FEWEST_RATERS = 4  # so that the order tells no reader about fewer than three others
_ID_SCORE = 1
_HIT = f"id, title_key, search_key, raters * (raters >= {_FEWEST_RATERS}) AS known_by, number"

Words = Sequence[str]


class Search:
    """One query, among the public items and the reader's own. It runs within the caller's transaction."""

    def __init__(self, db: Database, text: str, reader: str | None, offered_only: bool = False) -> None:
        if not isinstance(text, str) or len(text) > MAX_QUERY_CHARS:
            raise InputError(f"A search takes text of at most {MAX_QUERY_CHARS:,} characters.")
        self._db, self._text, self._reader = db, text.strip(), None if offered_only else reader
        self._status = "status = 'offered'" if offered_only else "status != 'private'"
        self.words = _telling(words_of(text))
        self._title = title_key(self._text) if self._text else ""

    def page(self, limit: int, offset: int) -> list[str]:
        """Ids, likeliest first."""
        sql = f"SELECT id FROM items WHERE ({self._status} OR status = 'private') AND {VISIBLE}"
        if not self._text:
            return self._db.column(f"{sql} ORDER BY number LIMIT ? OFFSET ?", self._reader, limit, offset)
        by_id = self._db.column(f"{sql} AND id = ?", self._reader, self._text.removeprefix(BY_ID))
        if by_id and self._text.startswith(BY_ID):
            return by_id[offset : offset + limit]
        sql = "SELECT count(*) FROM (SELECT 1 FROM search(?) LIMIT ?)"
        words = self.words
        if words and self._db.value(sql, _all_of(f'"{word}"' for word in words), _ENOUGH) == _ENOUGH:
            return self._ranked(words, [words], offset + limit, by_id, respelt=False)[offset:]
        found = self._ranked(words, [_needed(words)], offset + limit, by_id)
        if not found and (parts := _telling([part for word in words for part in parted(self._db, word)])) != words:
            found = self._ranked(parts, [_needed(parts)], offset + limit)
        return found[offset:]

    def as_spelt(self, limit: int) -> list[str]:
        """The items that have this title, or a word that starts with each of these."""
        return self._ranked(self.words, [self.words], limit, respelt=False) if self._text else []

    def nearest(self, limit: int) -> list[str]:
        """As a search finds them or, failing that, without any one word that is less than half of the text."""
        letters = sum(map(len, self.words))
        shorter = [[each for each in self.words if each != word] for word in self.words if 2 * len(word) < letters]
        return (self.page(limit, 0) or self._ranked(self.words, shorter, limit)) if self._text else []

    def _ranked(
        self, words: Words, choices: Sequence[Words], limit: int, by_id: Words = (), respelt: bool = True
    ) -> list[str]:
        """The items that have this title or all the words of one of the choices, ranked by all of `words`."""
        # A title key has no articles, but a mistyped space hides one: "thehobbit".
        titles = list(dict.fromkeys([self._title, self._title.replace("the", "")])) if respelt else [self._title]
        spellings = {word: [f'"{word}"*', *map('"{}"'.format, self._others(word, respelt))] for word in words}
        wholes = (_all_of(_any_of(spellings[word]) for word in choice) for choice in choices if choice)
        match = _any_of([f'"{"".join(words)}"', *wholes])  # "de lillo" is also "delillo"
        keys = [self._title, *(key for title in titles for key in self._others(title, respelt))]
        public = self._public(match, keys, min(limit + -limit % _RANKED_TOGETHER, sys.maxsize))
        sql = f"SELECT {_HIT} FROM owners JOIN items ON id = item WHERE reader = ?"
        own = list(map(Hit._make, self._db.run(sql, self._reader)))
        ids: dict[str, None] = {}
        for start in range(0, len(public) or 1, _RANKED_TOGETHER):
            hits = public[start : start + _RANKED_TOGETHER]
            ranking = Ranking(words, titles, [*own, *hits], respelt)
            scores = ranking.scores([*(hit for hit in own if ranking.has(hit, choices)), *hits])
            scores |= {item: max(scores.get(item, 0), _ID_SCORE) for item in by_id}
            ids |= dict.fromkeys(sorted(scores, key=scores.__getitem__, reverse=True))
            own, by_id = [], ()
        return list(ids)[:limit]

    def _others(self, word: str, respelt: bool) -> list[str]:
        return respellings(self._db, word) if respelt else []

    def _public(self, match: str, title_keys: Words, limit: int) -> list[Hit]:
        is_titled = f"title_key IN ({', '.join('?' * len(title_keys))})"
        found = self._db.run(
            f"SELECT {_HIT} FROM items WHERE {self._status} AND number IN "
            f"(SELECT rowid FROM search(?) UNION ALL SELECT number FROM items WHERE {is_titled}) "
            f"ORDER BY {is_titled} DESC, known_by DESC, number LIMIT ?",
            *(match, *title_keys, *title_keys, limit),
        )
        return list(map(Hit._make, found))


def _needed(words: Words) -> Words:
    """A word of one or two letters is too short to respell, so an item may lack it."""
    return [word for word in words if len(word) > 2 or not (word.isascii() and word.isalpha())] or words


def _telling(words: Words) -> list[str]:
    return list(dict.fromkeys([word for word in words if word not in STOP_WORDS] or words))[:_MOST_WORDS]


def _all_of(terms: Iterable[str]) -> str:
    return f"({' AND '.join(terms)})"


def _any_of(terms: Iterable[str]) -> str:
    return f"({' OR '.join(terms)})"
