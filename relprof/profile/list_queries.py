"""What a reader asks of one list: more like an item, or something that they describe in words."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np

from relprof.data.history import History, Rating
from relprof.data.index import Flags, Floats
from relprof.data.sparse import largest, row_products
from relprof.data.stats import WORDS, catalog_stats
from relprof.data.text import name_key
from relprof.errors import InputError, NotFoundError
from relprof.explain.explanation import Explanation, LazyParts, Part
from relprof.explain.wording import listing, quoted, sentence, term_phrase
from relprof.profile.list_filter import best_first
from relprof.relations.facts import Facts
from relprof.relations.shared_terms import distinct, shared_terms, spelling

MAX_CHARS = 1_000
_CLOSEST = 200  # items among which the reader's taste chooses
_OVER_PROFILE = 1.5  # how far the tenth best fit stands above the last, in spreads of the reader's scores


class ListQuery(ABC):
    fits: Floats  # by row; 0 for an item that does not fit at all

    @abstractmethod
    def part(self, row: int, value: float) -> Part: ...


class SimilarTo(ListQuery):
    """By the similarity that `resembles` uses."""

    def __init__(self, history: History, row: int) -> None:
        self.row, self._item = row, history.catalog.items[row]
        self._facts = Facts(history.first(0).extended([Rating(self._item.id, history.scale.high)]))
        self._kernel = self._facts.nearest().kernel
        self.fits = self._kernel.block(np.array([row]), np.arange(self._facts.size))[0]

    def part(self, row: int, value: float) -> Part:
        words, title = shared_terms(self._facts.stats, self._kernel.features, row, self.row), self._item.short_title
        text = f"It shares {quoted(words)} with {title}" if words else f"It is of the same kind as {title}"
        return Part("wish", value, text, words=tuple(words), question="picks")


class About(ListQuery):
    """A word counts by how rare it is and how much the item is about it. Having more of the words counts most."""

    def __init__(self, history: History, text: str) -> None:
        if not isinstance(text, str) or len(text) > MAX_CHARS:
            raise InputError(f"about takes some words as text, of at most {MAX_CHARS:,} characters.")
        self._history, self._stats = history, catalog_stats(history.catalog)
        analyzer, stats = history.catalog.vocabulary.analyzer, self._stats
        words, self._terms = list(dict.fromkeys(analyzer.words(text))), list[tuple[str, str]]()
        if not words:
            raise InputError(f"{text!r} has no word to go by. Describe a subject, such as 'whales and sea voyages'.")
        strengths, matched = np.zeros((2, stats.size))
        for phrase in (*words, *map(" ".join, pairwise(name_key(text).split("_")))):
            forms = {WORDS: {analyzer.stem(phrase)} if phrase in words else set()}
            forms |= {
                slot: {name_key(phrase), name_key(phrase).removesuffix("s")} for slot in history.catalog.name_slots
            }
            degrees = self._degrees([(slot, term) for slot, terms in forms.items() for term in sorted(terms)])
            rarity = np.log((stats.size + 1) / (np.count_nonzero(degrees * history.catalog.public) + 0.5))
            strengths, matched = strengths + rarity * degrees, matched + rarity * (degrees > 0)
        if not self._terms:
            raise NotFoundError(f"No item has {listing(list(map(repr, words)), last='or')}.")
        self.fits = np.sqrt(strengths) * matched

    def _degrees(self, terms: Sequence[tuple[str, str]]) -> Floats:
        stats, degrees = self._stats, np.zeros(self._stats.size)
        for slot, term in terms:
            if (symbol := stats.symbol(term)) is not None and stats.frequency(slot)[symbol]:
                degrees += row_products([stats.matrix(slot)], stats.rows, 1.0 * (np.arange(stats.shape[1]) == symbol))
                self._terms.append((slot, term))
        return degrees

    def part(self, row: int, value: float) -> Part:
        found = [(slot, word) for slot, term in self._terms if (word := spelling(self._stats, slot, term, row))]
        words = distinct(word for slot, word in found if slot == WORDS)
        names = [term_phrase(self._history, slot, word) for slot, word in found if slot != WORDS][:2]
        phrases = [f"It mentions {quoted(words)}"] * bool(words) + names
        text = "; ".join([phrases[0], *(each[0].lower() + each[1:] for each in phrases[1:])])
        return Part("wish", value, text, words=tuple(word for _, word in found), question="picks")


class QueryBlend:
    """The queries lead, and the reader's taste orders the items that fit them about as well."""

    def __init__(
        self, queries: Sequence[ListQuery], allowed: Flags, passes: Callable[[int], bool] | None = None
    ) -> None:
        self._queries, self.allowed, self._weight = queries, allowed, 1.0
        if queries:
            fits = np.prod([query.fits * allowed for query in queries], axis=0)
            if passes:  # a filter must choose among all that fit, and not only among the closest
                kept = list(islice(filter(passes, best_first(fits, fits > 0)), _CLOSEST))
                fits *= np.isin(np.arange(len(fits)), kept)
            self.allowed = fits >= fits[largest(fits, _CLOSEST)].min(initial=fits.max(initial=0) or 1)
        self._shares = [_scaled(query.fits, query.fits[self.allowed]) for query in queries]

    def added(self, scores: Floats) -> Floats:
        """The scores of the allowed rows, with the queries' parts."""
        if not self._queries or not len(finite := scores[np.isfinite(scores)]):
            return scores
        self._weight = _OVER_PROFILE * max(float(np.ptp(finite)), 1)
        return scores + self._weight * np.sum(self._shares, axis=0)[self.allowed]

    def explained(self, row: int, found: Explanation) -> Explanation:
        if not self._queries:
            return found
        parts = [
            query.part(row, self._weight * float(share[row]))
            for query, share in zip(self._queries, self._shares, strict=True)
        ]
        score = found.score + sum(part.value for part in parts)
        return replace(
            found, score=score, reason=sentence(parts[0].text), parts=LazyParts(lambda: (*parts, *found.parts))
        )


def _scaled(fits: Floats, closest: Floats) -> Floats:
    """1 for the tenth best, and 0 for the last of many. The very best may fit far better than all the rest."""
    ranked = np.sort(closest)[::-1]
    last = ranked[-1] * 0.99 if len(ranked) >= _CLOSEST // 2 else 0
    return (fits - last) / (ranked[:10].min() - last) if len(ranked) else fits
