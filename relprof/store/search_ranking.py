"""How well items answer a search: how closely they have its words, and where, and how well known they are."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from math import log, prod
from typing import NamedTuple

from relprof.store.search_index import STOP_WORDS, Fields, typos, words_in

# What the fit is multiplied by for a word that is only the start of one, is misspelt, or is not there.
_PREFIX, _BY_TYPOS, _MISSING = 0.8, (1, 0.7, 0.55), 0.65
# What the fit is raised by if the words make up a whole title, one that has a subtitle, a series, or a surname.
_TITLE, _MAIN_TITLE, _SERIES, _SURNAME = 0.65, 0.5, 0.5, 0.5
# For each factor of e in an item's rank by raters, in its author's books, and in its rank among those.
_OBSCURE, _PROLIFIC, _REPEATED = 0.04, 0.02, 0.06


class Hit(NamedTuple):
    id: str
    title_key: str
    search_key: str
    raters: int
    number: int


class Ranking:
    """For one query and some hits. `titles` are the query's title keys, the likeliest first."""

    def __init__(self, words: Sequence[str], titles: Sequence[str], hits: Sequence[Hit], respelt: bool) -> None:
        def like(word: str, among: set[str]) -> dict[str, float]:
            slips = typos(word, among) if respelt else {}
            return {other: _BY_TYPOS[count] for other, count in slips.items()}

        known = words_in(hit.search_key for hit in hits)
        self._matches: dict[str, dict[str, float]] = {}
        for word in words:
            longer = {other: _BY_TYPOS[2] if word.isdigit() else _PREFIX for other in known if other.startswith(word)}
            self._matches[word] = like(word, known) | longer | {"".join(words): _PREFIX, word: 1}
        self._matched = set(chain(*self._matches.values()))
        keys = {hit.title_key for hit in hits}
        self._titles = {key: fit for title in reversed(titles) for key, fit in like(title, keys).items()}
        self._titles[titles[0]] = 1

    def has(self, hit: Hit, choices: Sequence[Sequence[str]]) -> bool:
        """Whether it has the title, or all the words of one of the choices."""
        closeness = self._closeness(hit)
        return hit.title_key in self._titles or any(words and all(map(closeness.get, words)) for words in choices)

    def scores(self, hits: Sequence[Hit]) -> dict[str, float]:
        """By id. One that only has the very words scores 1."""
        ranked = sorted(hits, key=lambda hit: (-hit.raters, hit.number))
        all_fields = [Fields(*hit.search_key.split("|")) for hit in ranked]
        books, listed = Counter(fields.people for fields in all_fields), Counter[object]()
        scores = {}
        for rank, (hit, fields) in enumerate(zip(ranked, all_fields, strict=True)):
            fit = prod(closeness or _MISSING for closeness in self._closeness(hit).values()) if self._matches else 0
            whole = _TITLE if not fields.subtitle else _MAIN_TITLE
            bonus = max(whole * self._share(fields.title), _SERIES * self._share(fields.series))
            if not self._matched.isdisjoint(fields.surnames.split()):
                listed[fields.people] += 1
                author = _SURNAME + _PROLIFIC * log(books[fields.people])
                # A surname alone may be any of several people's, so each gets a turn.
                alone = max(bonus, author - _REPEATED * log(listed[fields.people]))
                bonus = bonus + author if len(self._matches) > 1 else alone
            as_title = self._titles.get(hit.title_key, 0) * (1 + whole)
            scores[hit.id] = max(fit * (1 + bonus), as_title) / (1 + rank) ** _OBSCURE
        return scores

    def _closeness(self, hit: Hit) -> dict[str, float]:
        words = self._matched & words_in([hit.search_key])
        return {word: max([0, *(matches.get(each, 0) for each in words)]) for word, matches in self._matches.items()}

    def _share(self, field: str) -> float:
        words = set(field.split()) - STOP_WORDS
        return len(words & self._matched) / len(words) if words else 0
