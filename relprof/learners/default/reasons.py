"""The numeric parts of a score in words. A part that no rating on its side backs is of the kind "rest"."""

from collections.abc import Iterator

import numpy as np

from relprof.data.index import Floats, Rows
from relprof.data.sparse import locate
from relprof.explain.explanation import Part
from relprof.explain.wording import cite, counted, quoted, term_phrase, titles, you_gave
from relprof.learners.default.taste import Taste
from relprof.learners.likeness import WEIGHTING
from relprof.learners.rules.facts import Facts

_BOOKS, _WORDS = 3, 3


class NumericReasons:
    """The evidence about one item."""

    def __init__(self, facts: Facts, taste: Taste, row: int) -> None:
        self.taste, self._audience = taste, taste.shared_readers(np.array([row]))[0]
        self.facts, self.row, self.history = facts, row, facts.history
        self.likeness, self.vocabulary, self.item = (
            facts.reasoner.likeness,
            facts.catalog.vocabulary,
            facts.catalog.items[row],
        )
        vectors = facts.catalog.index.vectors(WEIGHTING)
        entries = slice(*vectors.indptr[row : row + 2])
        self.columns, self.values = vectors.indices[entries], vectors.data[entries]

    def of_item(self, weights: Floats) -> Floats:
        """From weights for the rated items' columns to weights for this item's."""
        places, shared = locate(self.likeness.sample.columns, self.columns)
        return np.where(shared, np.append(weights, 0)[places], 0)

    def terms(self, weights: Floats) -> Iterator[Part]:
        """A part for each name, one for all the words, and one for all the tags."""
        values = self.values * weights
        kinds = np.array(self.likeness.traits.kinds)[self.facts.catalog.index.slot_numbers[self.columns]]
        for n in np.flatnonzero((kinds == "names") & (values != 0)):
            yield self._name(int(self.columns[n]), float(values[n]))
        for kind in ("text", "tags"):
            if values[kinds == kind].any():
                yield self._words(kind, self.columns[kinds == kind], values[kinds == kind])

    def theme(self, likeness: Floats) -> Part:
        contributions, creators = likeness * self.taste.shares, self.likeness.traits.creators
        slot = "" if creators is None else self.vocabulary.slot_names[creators]
        others = np.ones(len(self.history), bool)
        others[self.facts.namesakes(self.row, slot) if slot else []] = False
        value, backers = float(contributions.sum()), self._heaviest(contributions * others, contributions.sum())
        if not (books := cite(self.history, backers[:2])):
            return Part("rest", value, f"The usual subjects of its {slot}")
        text = f"Its {slot} take on the same subjects as those of {titles(books)}, which you {_verdict(value)}"
        return Part("book", value, text, books=books)

    def shared_readers(self) -> Part:
        contributions = self._audience * self.taste.shares
        value = float(contributions.sum())
        if not (books := cite(self.history, self._heaviest(contributions, value)[:2])):
            return Part("rest", value, "Who else has read it")
        return Part(
            "crowd", value, f"Read by the same people as {titles(books)}, which you {_verdict(value)}", books=books
        )

    def also_read(self, value: float) -> Part:
        if value < 0 or not (books := cite(self.history, self._heaviest(self._audience, 1)[:2])):
            return Part("rest", value, "What readers like you pick up")
        return Part("crowd", value, f"Readers of {titles(books)}, which you liked, also read it", books=books)

    def opinion(self) -> Part:
        crowd, value = self.history.crowd, float(self.taste.opinion(np.array([self.row]))[0])
        raters, gap = (float(each[0]) for each in crowd.opinions(np.array([self.row]))) if crowd else (0, 0)
        if gap * value <= 0:
            return Part("rest", value, f"Rated by {counted(int(raters), 'other reader')}")
        side = "above" if gap > 0 else "below"
        return Part("crowd", value, f"Rated {side} average by the {counted(int(raters), 'other reader')} who had it")

    def popularity(self, value: float) -> Part:
        assert self.history.crowd
        raters = int(self.history.crowd.opinions(np.array([self.row]))[0][0])
        return Part("crowd", value, f"Popular: {counted(raters, 'other reader')} rated it")

    def _name(self, column: int, value: float) -> Part:
        name, holders = self.vocabulary.written(self.item, column), self.facts.holders(column)
        phrase = term_phrase(self.history, self.vocabulary.slot(column), name)
        kind = "series" if self.vocabulary.slot(column) == "series" else "name"
        backers = self._on_side(holders, value)
        ranked = sorted(backers or holders.tolist(), key=lambda n: (-np.sign(value) * self.history.values[n], -n))
        books = cite(self.history, ranked[:_BOOKS])
        text = f"{phrase}: {you_gave(books)}" if books else phrase
        if backers and 2 * len(backers) <= len(holders):
            text += f", though you {_verdict(value)} only {len(backers)} of {len(holders)}"
        return Part(kind if backers else "rest", value, text, books=books, words=(name,))

    def _words(self, kind: str, columns: Rows, values: Floats) -> Part:
        """Told through the one rated item that shares the most of what tips the sum."""
        value, traits = float(values.sum()), self.likeness.traits
        pulls = np.sign(value) * values
        heaviest = [
            n
            for n in np.argsort(-pulls, kind="stable")[:12].tolist()
            if pulls[n] > 0 and not traits.is_chore(columns[n])
        ]
        telling = [n for n in heaviest if kind == "tags" or traits.is_topical(columns[n])]
        holders = {n: self._on_side(self.facts.holders(columns[n]), value) for n in telling}
        support = np.zeros(len(self.history))
        for n, positions in holders.items():
            support[positions] += pulls[n]
        if not support.any():
            return Part("rest", value, "Its tags" if kind == "tags" else "Its wording")
        closest = int(support.argmax())
        written = (self.vocabulary.written(self.item, columns[n]) for n in telling if closest in holders[n])
        words = list({word.casefold(): word for word in written}.values())[:_WORDS]
        (book,) = books = cite(self.history, [closest])
        shares = f"Tagged {quoted(words)}, like" if kind == "tags" else f"Shares {quoted(words)} with"
        text = f"{shares} {book.item.short_title}, which you gave {book.wording}"
        return Part("term", value, text, books=books, words=tuple(words))

    def _on_side(self, positions: Rows, value: float) -> list[int]:
        history = self.history
        return positions[(history.liked[positions] == (value > 0)) & (history.rows[positions] != self.row)].tolist()

    def _heaviest(self, contributions: Floats, value: float) -> list[int]:
        pulls = np.sign(value) * contributions
        return self._on_side(np.argsort(-pulls, kind="stable")[: np.count_nonzero(pulls > 0)], value)


def _verdict(value: float) -> str:
    return "liked" if value > 0 else "disliked"
