"""The English reading of a weighted clause, learned or written by the reader."""

import math
import re
from collections.abc import Sequence

from relprof.explain.wording import listing
from relprof.learners.rules.drafts import NEIGHBOURS
from relprof.learners.rules.language import Language, singular
from relprof.logic.terms import Argument, AtLeast, Clause, Goal, Interval, Literal, Not, Var, literals_in

_INFINITIVES = {"are": "be ", "are not": "not be ", "do not": "not "}


def reading(clause: Clause, language: Language, source: str = "ratings") -> str:
    """`You rate books higher when they are by Jane Austen.` The source is "ratings", "reader" or "guess"."""
    needs, likes = conditions(clause.body, clause.head.args[0], language), clause.head.predicate == "likes"
    if source == "reader":
        return f"You {'like' if likes else 'dislike'} {language.noun}s that {needs}."
    who = "You" if source == "ratings" else "A first guess: you"
    return f"{who} rate {language.noun}s {'higher' if likes else 'lower'} when they {needs}."


def lacking(goals: Sequence[Goal], item: Argument, language: Language) -> str:
    """`It would have to be by Jane Austen.`"""
    needs = re.sub(
        r"(^|and |, )(are not|do not|are) ", lambda m: m[1] + _INFINITIVES[m[2]], conditions(goals, item, language)
    )
    return f"It would have to {needs.replace(' among their ', ' among its ')}."


def conditions(goals: Sequence[Goal], item: Argument, language: Language) -> str:
    """What the goals ask of an item, to follow `books that`. A goal that has no wording is quoted as it is."""
    reader = _Reader(language, list(goals))
    phrases = reader.about(item)
    return listing([*phrases, *(f"satisfy {goal}" for goal in reader.left)], most=100)


class _Reader:
    """Words the goals about one variable, then those about the variables that they bring in."""

    def __init__(self, language: Language, goals: list[Goal]) -> None:
        self.language, self.left = language, goals

    def about(self, subject: Argument, how_many: str = "") -> list[str]:
        phrases = []
        for goal in list(self.left):
            if goal in self.left and next(literals_in(goal)).args[:1] == (subject,):
                self.left.remove(goal)
                phrases.append(self._phrase(goal, subject, how_many))
        return phrases

    def _phrase(self, goal: Goal, subject: Argument, how_many: str) -> str:
        if isinstance(goal, Literal):
            return self._literal(goal, how_many)
        inner = _Reader(self.language, list(goal.literals))
        phrases = inner.about(subject, f"{goal.count} or more" if isinstance(goal, AtLeast) else "")
        if inner.left or len(phrases) > 1:
            return f"satisfy {goal}"
        if isinstance(goal, Not):
            return f"are not {phrases[0][4:]}" if phrases[0].startswith("are ") else f"do not {phrases[0]}"
        return phrases[0]

    def _literal(self, literal: Literal, how_many: str) -> str:
        language, last = self.language, literal.args[-1]
        if literal.is_comparison:
            return f"satisfy {literal}"
        if literal.predicate not in language.predicates:
            return f"mention “{language.label('', literal.predicate)}”"
        role, _, slot = language.predicates[literal.predicate]
        match role:
            case "grade":
                return f"you {literal.predicate}"
            case "favourite" | "avoided":
                return f"you mostly {'liked' if role == 'favourite' else 'disliked'}"
            case "crowd" if isinstance(last, Interval):
                return self._crowd(last)
            case "slot" if words := self.about(last):
                return f"{listing(words, most=100)} in the {slot}"
            case "has" if not isinstance(last, Var):
                return name_phrase(slot, language.label(slot, str(last)), language.vocabulary.slots[slot] == "tags")
            case "has":
                verb = {"authors": "are by", "series": "are in"}.get(slot, "have")
                return f"{verb} {self._some(singular(slot), last, how_many)}"
            case "same":
                shared = "are in a series" if slot == "series" else f"share {_a(singular(slot))}"
                return f"{shared} with {self._some(language.noun, last, how_many)}"
            case "resembles":
                among = f" (of your {NEIGHBOURS} closest)" if how_many else ""
                return f"resemble {self._some(language.noun, last, how_many)}{among}"
        return f"satisfy {literal}"

    def _some(self, noun: str, variable: Argument, how_many: str) -> str:
        """`a book you loved`, or `3 or more books you loved`."""
        if not isinstance(variable, Var):
            return f"{noun} {variable}"
        phrases = self.about(variable)
        yours = [phrase for phrase in phrases if phrase.startswith("you ")]
        others = [phrase for phrase in phrases if phrase not in yours]
        words = [f"{how_many} {noun}s" if how_many else _a(noun), listing(yours, most=100)]
        return " ".join(filter(None, [*words, f"(among those that {listing(others, most=100)})" if others else ""]))

    def _crowd(self, range_: Interval) -> str:
        unit = "stars" if self.language.scale.is_stars else "points"
        if math.isinf(range_.high) and range_.low >= 0:
            gap = f"{range_.low:g} {unit} or more above"
        elif math.isinf(range_.low) and range_.high <= 0:
            gap = f"{-range_.high:g} {unit} or more below"
        else:
            gap = f"{range_.low:+g} to {range_.high:+g} {unit} from"
        return f"are rated {gap} average by other readers"


def name_phrase(slot: str, name: str, is_tag: bool) -> str:
    name = f"“{name}”" if is_tag else name
    known = {"authors": f"are by {name}", "series": f"are in the series {name}", "tags": f"are tagged {name}"}
    return known.get(slot, f"have {name} among their {slot}")


def _a(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
