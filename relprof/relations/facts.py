"""What is true of a catalogue and of one moment of a reader's history. Each relation is worked out when first used."""

from collections.abc import Callable, Collection, Hashable
from functools import cached_property, wraps
from typing import Any, TypeAlias, TypeVar

import numpy as np

from relprof.data.collaborative import FEWEST_RATERS
from relprof.data.history import History, Rating
from relprof.data.index import Flags, Floats, Rows, rounded_down
from relprof.data.sparse import largest, nonzero, row_sum, solve, totals
from relprof.data.stats import WORDS, catalog_stats
from relprof.relations.extensions import Extension, Found, Function, Links, Matrix, Pairs, Values
from relprof.relations.kernels import Features, Kernel, Nearest
from relprof.relations.memo import MemoGroup

T = TypeVar("T")
RECENT = 8  # ratings
_VECTORS_KEPT = 50_000  # items
_SETTLED_BITS = 5

# benchmarks/tuning.py chose these.
TUNED = {
    "lukewarm": 0.15,  # how much a rating just short of a like counts as read, beside a like
    "harsh": 0.05,
    "unseen_by_creator": 5.0,  # items added to a name's count, so that one of one is not all of them
    "unseen_in_series": 3.0,
    "typical_words": 300,
    "typical_tags": 100,
    "word_ridge": 10.0,
    "tag_ridge": 40.0,
    "word_similarity": 0.5,
    "tag_similarity": 0.6,
    "name_similarity": 0.3,
    "creator_similarity": 0.4,
    "agreement": 0.7,  # what it adds to a shared reader that they were pleased by both items, or by neither
}
_AVERAGE_STEPS = 40  # to a scale, which makes one step a tenth of a star


def _lasting(compute: Callable[..., T]) -> Callable[..., T]:
    """Keeps what depends on the catalogue and the community alone from one history to the next."""

    @wraps(compute)
    def remembered(facts: "Facts", **given: Hashable) -> T:
        community = facts.history.community
        known = community.known_on(facts.stats) if community else facts.stats.remembered("no community", dict)
        if (key := (compute, *given.values())) not in known:
            known[key] = compute(facts, **given)
        return known[key]

    return remembered


class Facts:
    """`degrees`, by position, grade the facts of `liked` and `disliked`. `muted` symbols are no evidence of taste."""

    def __init__(self, history: History, degrees: Floats | None = None, muted: Collection[int] = ()) -> None:
        self.history, self.catalog, self.stats = history, history.catalog, catalog_stats(history.catalog)
        self.size, self.degrees, self.muted = self.stats.shape[0], degrees, muted
        self._memos = MemoGroup()
        self.by_row = self._memos.memo()  # what the evaluator has found, and NaN where it has not looked
        self._known = self._memos.memo()
        self._pairs: dict[Source, Pairs] = {}  # which no degree of a rating changes
        self._assumed: dict[Source, Source] = {}
        self._settled: list[Facts | None] = []  # shared with graded copies, and None if these are the settled ones

    @property
    def keeps_vectors(self) -> bool:
        """Whether the catalogue is small enough for each reader to keep arrays with a value for every item."""
        return self.size <= _VECTORS_KEPT

    def of(self, source: Callable[["Facts"], Any]) -> Any:
        if (found := self._known.get(source)) is None and (found := self._pairs.get(source)) is None:
            found = self._assumed.get(source, source)(self)
            if isinstance(found, Pairs):
                self._pairs[source] = found
            elif self.keeps_vectors:
                self._known[source] = found
        return found

    def remembered(self, key: Hashable, compute: Callable[[], T]) -> T:
        if (found := self._known.get(key)) is None:
            found = self._known[key] = compute()
        return found

    def graded(self, degrees: Floats | None) -> "Facts":
        """The same facts with other degrees. What is known of pairs is shared."""
        facts = object.__new__(Facts)
        facts.__dict__ = vars(self) | {"degrees": degrees, "by_row": self._memos.memo(), "_known": self._memos.memo()}
        return facts

    def assuming(self, source: "Source", instead: "Source") -> "Facts":
        """With other facts for a relation of one argument."""
        facts = self.graded(self.degrees)
        facts._assumed = {source: instead}
        return facts

    @property
    def settled(self) -> "Facts":
        """Those of the history less at most its latest 6%, for relations that one more rating hardly moves."""
        if not self._settled:
            history = self.history.first(self._settled_count)
            self._settled.append(settled := Facts(history, muted=self.muted))
            settled._settled.append(None)
        return self._settled[0] or self

    @property
    def _settled_count(self) -> int:
        return rounded_down(len(self.history), _SETTLED_BITS)

    def take_over(self, earlier: "Facts") -> None:
        """Keep what the facts of one of the reader's other histories have worked out, as far as it still holds."""
        if earlier.stats is not self.stats:
            return
        if earlier.settled.history.ratings == self.history.ratings[: self._settled_count]:
            self._settled.append(earlier.settled)
        for source, pairs in earlier._pairs.items():
            if isinstance(pairs, Kernel | Nearest):
                self.of(source).take_over(pairs)

    def value(self, kind: str, constant: str) -> int | None:
        """The row or symbol that a clause names."""
        if kind == "name":
            return self.stats.symbol(constant)
        return self.stats.row(constant)

    def constant(self, kind: str, value: Any) -> str | float:
        """The reverse. Slots and their words are named after their item, as in `5:title:sea`."""
        slots, terms = self.catalog.vocabulary.slot_names, self.catalog.vocabulary.terms
        match kind:
            case "number":
                return int(value) if value % 1 == 0 else value
            case "text":
                return f"{self.catalog.ids[value // len(slots)]}:{slots[value % len(slots)]}"
            case "word":
                row, column = divmod(value, self.stats.vocabulary_size)
                return f"{self.catalog.ids[row]}:{self.catalog.vocabulary.slot(column)}:{terms[column]}"
        return self.stats.term(value) if kind == "name" else self.catalog.ids[value]

    # An item's slots

    def terms(self, slot: str) -> Matrix:
        return self.stats.remembered(("terms", slot), lambda: Matrix(self.stats.matrix(slot)))

    def word(self, stem: str) -> Floats:
        holders = map(self.catalog.index.holders, self.stats.columns(WORDS, stem))
        rows = np.concatenate([np.zeros(0, np.intp), *holders])
        return self._by_row(1, rows[rows < self.size])

    def text(self, slot: str) -> Function:
        slots = self.catalog.vocabulary.slot_names
        return Function(lambda rows: (rows.astype(np.int64) * len(slots) + slots.index(slot), rows >= 0))

    def word_in_text(self, term: str) -> Function:
        slots = self.catalog.vocabulary.slot_names
        columns = np.array([next(iter(self.stats.columns(slot, term)), -1) for slot in slots])

        def apply(texts: Values) -> tuple[Values, Flags]:
            rows, column = texts // len(slots), columns[texts % len(slots)]
            words = rows * self.stats.vocabulary_size + column.clip(0)
            return words, (column >= 0) & (self._occurrences(words) > 0)

        return Function(apply)

    def occurrences(self) -> Function:
        return Function(lambda words: (self._occurrences(words), words >= 0))

    def _occurrences(self, words: Values) -> Floats:
        counts = self.catalog.index.counts
        return (
            counts[np.divmod(words, self.stats.vocabulary_size)].astype(float)
            if len(words) and counts.nnz
            else words * 0.0
        )

    # The reader

    def rated(self) -> Floats:
        return self._by_row(1, self.history.rows)

    def grade(self, name: str) -> Floats:
        degrees = 1 if self.degrees is None or name in ("loved", "hated") else self.degrees
        return self._by_row(self.history.grades[name] * degrees, self.history.rows)

    @cached_property
    def confidence(self) -> Floats:
        """By position, how far a rating invites more of the same."""
        history = self.history
        poor = np.where(history.grades["hated"], TUNED["harsh"], TUNED["lukewarm"]) * history.liked.any()
        return np.where(history.liked, 1, poor) * history.weights

    def read(self, latest: int = 0) -> Floats:
        return self._by_row(self.confidence[-latest:], self.history.rows[-latest:])

    def followed(self, slot: str) -> Floats:
        """For each name, the share of its items that the reader has had and liked."""
        unseen = TUNED["unseen_in_series" if slot == "series" else "unseen_by_creator"]
        shares = self._count(slot, self.confidence)
        names = self.rated_terms(slot).values
        shares[names] /= self.stats.frequency(slot)[names] + unseen
        return self._unmuted(shares)

    def favourite(self, slot: str, sign: int) -> Floats:
        grades = self.history.grades
        return (sign * self._count(slot, grades["liked"] * 1.0 - grades["disliked"]) > 0) * 1.0

    def typical(self, slot: str) -> Floats:
        facts = self.settled
        return facts.remembered(("typical", slot), lambda: facts._typical(slot))

    def _typical(self, slot: str) -> Floats:
        """The terms that tell the reader's items from the catalogue: the positive weights of a ridge regression."""
        stats, degrees = self.stats, np.zeros(self.stats.shape[1])
        if self.confidence.any() and len(stats.sample):
            most, ridge = ("typical_words", "word_ridge") if slot == WORDS else ("typical_tags", "tag_ridge")
            usual = stats.remembered(("mean", slot), lambda: stats.sampled(slot).sum(axis=0) / len(stats.sample))
            held = nonzero(ours := row_sum(stats.matrix(slot), self.history.rows, self.confidence))
            excess = (ours[held] / self.confidence.sum() - usual[held]) * (stats.frequency(slot)[held] > 0)
            chosen = held[places := largest(excess, int(TUNED[most]))]
            gram, mean = stats.gram(slot, chosen), usual[chosen]

            def times(weights: Floats) -> Floats:
                return gram(weights) - mean * (len(stats.sample) * mean @ weights) + TUNED[ridge] * weights

            weights = solve(times, excess[places], 8).clip(0)
            degrees[chosen] = weights / (weights.max(initial=0) or 1)
        return self._unmuted(degrees)

    @cached_property
    def to_read(self) -> "Facts":
        """Those of a reader who had picked just the items on the to-read list."""
        picked = [Rating(item, self.history.scale.high) for item in self.history.wanted]
        return Facts(History(self.catalog, self.history.scale).extended(picked), muted=self.muted)

    def wanted(self, slot: str) -> Floats:
        is_name = self.catalog.slots.get(slot) == "names"
        return self.to_read.followed(slot) if is_name else self.to_read._typical(slot)

    def rated_terms(self, slot: str) -> Found:
        return self.remembered(slot, lambda: self.terms(slot).find(self.history.rows))

    def _count(self, slot: str, weights: Floats) -> Floats:
        owners, symbols, _ = self.rated_terms(slot)
        return totals(symbols, weights[owners], self.stats.shape[1])

    # Similarity

    def sharing(self, slot: str) -> Features:
        return Features([self.stats.matrix(slot)], self._term_weights, slot)

    def same_names(self, slot: str) -> Kernel:
        return Kernel([self.sharing(slot)], self.history.rows, self.size)

    def similar(self) -> Kernel:
        """By words, by tags, and by the words of their creators' other items."""
        stats, slots, creators = self.stats, self.catalog.slots, self.catalog.creator_slot
        weights = {slot: TUNED["tag_similarity"] for slot, kind in slots.items() if kind == "tags"}
        weights |= {WORDS: TUNED["word_similarity"]} if "text" in slots.values() else {}
        features = [
            Features([stats.matrix(slot)], weight * self._term_weights, slot) for slot, weight in weights.items()
        ]
        if creators and WORDS in weights:
            factors, words = stats.creator_profiles
            of_words = self._term_weights if isinstance(self._term_weights, float) else self._term_weights[words]
            features.append(Features(factors, TUNED["creator_similarity"] * of_words, None))
        return Kernel(features, self.history.rows, self.size)

    def nearest(self) -> Nearest:
        names = [self.sharing(slot) for slot, kind in self.catalog.slots.items() if kind == "names"]
        names = [each._replace(weights=each.weights * TUNED["name_similarity"]) for each in names]
        features = [*self.of(Facts.similar).features, *names, *self.of(Facts.shared_readers).features]
        return Nearest(Kernel(features, self.history.rows, self.size))

    @cached_property
    def _term_weights(self) -> Floats | float:
        if not self.muted:
            return 1.0
        weights = np.ones(self.stats.shape[1])
        weights[list(self.muted)] = 0
        return weights

    def _unmuted(self, degrees: Floats) -> Floats:
        degrees[list(self.muted)] = 0
        return degrees

    # Other readers

    @_lasting
    def item_biases(self) -> tuple[Floats, Floats]:
        community = self.history.community
        return community.item_biases(self.size) if community else (np.zeros(self.size), np.zeros(self.size))

    def crowd_average(self) -> Function:
        (raters, gaps), scale = self.item_biases(), self.history.scale

        def average(rows: Rows) -> tuple[Values, Flags]:
            steps = (gaps[rows] * _AVERAGE_STEPS).round()
            return (steps * (scale.high - scale.low) / _AVERAGE_STEPS).round(6), raters[rows] > 0

        return Function(average)

    @_lasting
    def rating_bias(self, sign: int) -> Floats:
        """1 for a quarter of the scale, which is one star of five."""
        return (4 * sign * self.item_biases()[1]).clip(0)

    @_lasting
    def popularity(self) -> Floats:
        raters = self.item_biases()[0]
        return np.log1p(raters) / (np.log1p(raters.max(initial=0)) or 1)

    @_lasting
    def share_of_creator(self, slot: str) -> Floats:
        """Of the ratings that others gave to an item's creators, the share that it got."""
        names, raters = self.stats.matrix(slot), self.item_biases()[0]
        return raters / (names @ (raters @ (names > 0)) + FEWEST_RATERS)

    def shared_readers(self) -> Kernel:
        return Kernel(self._rater_features(), self.history.rows, self.size)

    @_lasting
    def _rater_features(self) -> list[Features]:
        if not self.history.community:
            return []
        matrix, counts = self.history.community.raters(self.size)
        weights = counts * np.repeat([2, 2 * TUNED["agreement"], 2 * TUNED["agreement"]], len(counts) // 3)
        return [Features([matrix], weights / (1 + TUNED["agreement"]), None)]

    def read_together(self) -> Links:
        community, rows = self.history.community, self.history.rows
        items, degrees = (
            community.links(rows) if community else (np.zeros((len(rows), 1), np.intp), np.zeros((len(rows), 1)))
        )
        return Links(rows, items, degrees, self.size)

    def _by_row(self, values: Floats | float, rows: Rows) -> Floats:
        found = np.zeros(self.size)
        found[rows] = values
        return found


Source: TypeAlias = Callable[[Facts], Extension]
