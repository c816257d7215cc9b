"""The predicates of weighted rules. They come from the catalogue's slots, so `directors` gives `same_director/2`."""

from typing import NamedTuple

from relprof.data.catalog import Catalog
from relprof.data.scale import Scale
from relprof.explain.word_clauses import noun
from relprof.learners.rules.drafts import CROWD_STEPS, Condition, Count, Draft, Term
from relprof.logic.facts import clashes
from relprof.logic.terms import AtLeast, Clause, Goal, Interval, Literal, Not, Var

SIDES = ("likes", "dislikes")
GRADES = ("loved", "liked", "disliked", "hated")
ITEM = Var("B")


class Predicate(NamedTuple):
    """`role` says what it is about, and `kinds` what each argument holds."""

    role: str
    kinds: tuple[str, ...]
    slot: str = ""


def singular(slot: str) -> str:
    if slot == "series" or slot.endswith("ss"):
        return slot
    return f"{slot[:-3]}y" if slot.endswith("ies") and slot != "movies" else slot.removesuffix("s") or slot


class Language:
    def __init__(self, catalog: Catalog, scale: Scale) -> None:
        self.vocabulary, self.scale = catalog.vocabulary, scale
        self.noun = noun(catalog)
        self.predicates = {
            **{grade: Predicate("grade", ("rated",)) for grade in GRADES},
            "resembles": Predicate("resembles", ("item", "rated")),
            "crowd_average": Predicate("crowd", ("item", "number")),
            "occ": Predicate("occ", ("word", "number")),
        }
        self._names: dict[tuple[str, str], str] = {}
        for slot, kind in catalog.slots.items():
            one = singular(slot)
            if kind == "text":
                self._declare(f"slot_{slot}", Predicate("slot", ("item", "text"), slot))
            elif kind != "number":
                self._declare(one, Predicate("has", ("item", "name"), slot))
            if kind == "names":
                self._declare(f"same_{one}", Predicate("same", ("item", "rated"), slot))
                self._declare(f"favourite_{one}", Predicate("favourite", ("name",), slot))
                self._declare(f"avoided_{one}", Predicate("avoided", ("name",), slot))

    def _declare(self, name: str, predicate: Predicate) -> None:
        while name in self.predicates or name in SIDES:
            name = f"its_{name}"
        self.predicates[name] = predicate
        self._names[predicate.role, predicate.slot] = name

    def name(self, role: str, slot: str) -> str:
        return self._names[role, slot]

    def word(self, stem: str) -> str:
        """A stem as a predicate: bare, as in the paper, unless that name is taken."""
        return f"w_{stem}" if stem in self.predicates or stem == "score" or clashes(stem) else stem

    def label(self, slot: str, term: str) -> str:
        """A name or, with no slot, a word's predicate, as people write it."""
        vocabulary = self.vocabulary
        columns = [vocabulary.column(slot, term)] if slot else vocabulary.word_columns(term.removeprefix("w_"))
        return min((vocabulary.labels[column] for column in columns if column is not None), key=len, default=term)

    def crowd_value(self, steps: int) -> float:
        return round(steps * (self.scale.high - self.scale.low) / CROWD_STEPS, 6)

    def clause(self, draft: Draft) -> Clause:
        body = [goal for condition in draft.conditions for goal in self.goals(condition)]
        return Clause(Literal(draft.side, (ITEM,)), tuple(body))

    def goals(self, condition: Condition) -> list[Goal]:
        match condition:
            case Term(column, negated):
                slot, term = self.vocabulary.slot(column), self.vocabulary.terms[column]
                is_word = self.vocabulary.slots[slot] == "text"
                literal = (
                    Literal(self.word(term), (ITEM,)) if is_word else Literal(self.name("has", slot), (ITEM, term))
                )
                return [Not((literal,)) if negated else literal]
            case Count("crowd", side, steps):
                bound = self.crowd_value(steps)
                return [
                    Literal("crowd_average", (ITEM, Interval(low=bound) if side == "above" else Interval(high=-bound)))
                ]
            case Count(int(number), "favourite" | "avoided" as role, _):
                slot, name = self.vocabulary.slot_names[number], Var("A")
                return [Literal(self.name("has", slot), (ITEM, name)), Literal(self.name(role, slot), (name,))]
        assert isinstance(condition, Count)
        relation, grade, least = condition
        link = relation if isinstance(relation, str) else self.name("same", self.vocabulary.slot_names[relation])
        rated = Var("R")
        pair = Literal(link, (ITEM, rated)), Literal(grade, (rated,))
        return [*pair] if least == 1 else [AtLeast(least, rated, pair)]
