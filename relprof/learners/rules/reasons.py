"""Why a learned clause fires on an item: the books and words behind each of its conditions."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from relprof.data.index import Flags
from relprof.explain.explanation import Part
from relprof.explain.wording import Cited, cite, counted, quoted, term_phrase, titles, you_gave
from relprof.learners.rules.drafts import Condition, Count, Draft, Term
from relprof.learners.rules.facts import Facts
from relprof.learners.rules.language import ITEM
from relprof.logic.terms import Goal, Literal

_BOOKS = 10


class _Evidence(NamedTuple):
    text: str
    proof: list[Goal]
    books: tuple[Cited, ...] = ()
    words: tuple[str, ...] = ()


class Reasons:
    """The evidence about one item."""

    def __init__(self, facts: Facts, row: int, resembled: list[int]) -> None:
        self._resembled = resembled
        self.facts, self.row, self.language = facts, row, facts.language
        self.history, self.item, self.vocabulary = facts.history, facts.catalog.items[row], facts.catalog.vocabulary

    def part(self, draft: Draft, weight: float, covered: Flags) -> Part:
        """`covered` flags the rated items on which the clause fires."""
        found = [self._evidence(condition, draft.sign) for condition in draft.conditions]
        texts, books = [each.text for each in found], tuple(book for each in found for book in each.books)
        text = "; ".join([texts[0], *(text[0].lower() + text[1:] for text in texts[1:])])
        if not draft.family:
            right = np.flatnonzero(covered & (self.history.liked == (draft.sign > 0)))
            books = cite(self.history, self._strongest(right.tolist(), draft.sign)[:_BOOKS])
            such = counted(int(covered.sum()), f"such {self.language.noun}")
            text += f": you {draft.side[:-1]}d {len(right)} of your {such}"
            text += f", among them {titles(books[:2])}"
        proof = tuple(str(goal) for each in found for goal in each.proof)
        words = tuple(word for each in found for word in each.words)
        return Part("rule", weight, text, str(self.language.clause(draft)), proof, books, words)

    def _evidence(self, condition: Condition, sign: int) -> _Evidence:
        match condition:
            case Term():
                return self._term(condition)
            case Count("crowd"):
                return self._crowd()
            case Count("resembles", grade):
                return self._resemblance(grade)
        assert isinstance(condition, Count)
        return self._namesakes(self.vocabulary.slot_names[int(condition.relation)], condition.grade, sign)

    def _term(self, term: Term) -> _Evidence:
        proof = [goal.substitute({ITEM: self.item.id}) for goal in self.language.goals(term)]
        slot, column = self.vocabulary.slot(term.column), term.column
        is_word = self.vocabulary.slots[slot] == "text"
        if term.negated:
            label = self.language.label("" if is_word else slot, self.vocabulary.terms[column])
            return _Evidence(f"No mention of “{label}”" if is_word else f"Without “{label}” among its {slot}", proof)
        if is_word:
            held = self.facts.catalog.index.row(self.row)[0]
            column = next(each for each in self.vocabulary.word_columns(self.vocabulary.terms[column]) if each in held)
        word = self.vocabulary.written(self.item, column)
        return _Evidence(
            f"Mentions “{word}”" if is_word else term_phrase(self.history, slot, word), proof, words=(word,)
        )

    def _crowd(self) -> _Evidence:
        gap = self.language.crowd_value(self.facts.reasoner.crowd_steps(np.array([self.row]))[0])
        unit, side = "stars" if self.history.scale.is_stars else "points", "above" if gap > 0 else "below"
        text = f"Other readers rate it {abs(gap):g} {unit} {side} average"
        return _Evidence(text, [Literal("crowd_average", (self.item.id, gap))])

    def _resemblance(self, grade: str) -> _Evidence:
        positions = [n for n in self._resembled if self.facts.grades[grade][n]]
        books, likeness = cite(self.history, positions), self.facts.reasoner.likeness
        shared = ((book, likeness.shared_words(self.row, n)) for book, n in zip(books, positions, strict=True))
        book, words = next((pair for pair in shared if pair[1]), (books[0], []))
        text = f"Resembles {counted(len(books), self.language.noun)} you {grade}, such as {book.item.short_title}"
        text += f", with which it shares {quoted(words)}" if words else ""
        return _Evidence(text, self._links("resembles", grade, books), books, tuple(words))

    def _namesakes(self, slot: str, grade: str, sign: int) -> _Evidence:
        facts, columns = self.facts, self.facts.names(self.row, slot)
        is_concept = grade in ("favourite", "avoided")
        if is_concept:
            columns = [max(columns, key=lambda column: sign * facts.lead(column))]
        graded = facts.grades[("liked" if sign > 0 else "disliked") if is_concept else grade]
        own = None if is_concept else facts.reasoner.positions.get(self.row)
        holders = {column: [n for n in facts.holders(column).tolist() if graded[n] and n != own] for column in columns}
        column = max(columns, key=lambda each: len(holders[each]))
        name, term = self.vocabulary.written(self.item, column), self.vocabulary.terms[column]
        books = cite(self.history, self._strongest(holders[column], sign)[:_BOOKS])
        text = f"{term_phrase(self.history, slot, name)}: {you_gave(books)}"
        if is_concept:
            has, concept = self.language.name("has", slot), self.language.name(grade, slot)
            if (count := len(facts.holders(column))) > min(len(books), 2):
                text += f", and {'liked' if sign > 0 else 'disliked'} {len(holders[column])} of {count} in all"
            return _Evidence(text, [Literal(has, (self.item.id, term)), Literal(concept, (term,))], books, (name,))
        books = cite(self.history, self._strongest({n for each in holders.values() for n in each}, sign)[:_BOOKS])
        return _Evidence(text, self._links(self.language.name("same", slot), grade, books), books, (name,))

    def _links(self, relation: str, grade: str, books: Iterable[Cited]) -> list[Goal]:
        pairs = ((Literal(relation, (self.item.id, b.item.id)), Literal(grade, (b.item.id,))) for b in books)
        return [literal for pair in pairs for literal in pair]

    def _strongest(self, positions: Iterable[int], sign: int) -> list[int]:
        """The most extreme ratings first, and of those the latest."""
        history = self.history
        return sorted(positions, key=lambda n: (history.rows[n] == self.row, -sign * history.values[n], -n))
