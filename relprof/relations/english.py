"""A clause in English, put together from the wording of its relations."""

import re
from collections.abc import Iterable, Mapping, Sequence

from relprof.explain.wording import listing
from relprof.logic.terms import ANONYMOUS, Argument, AtLeast, Clause, Goal, Literal, Not, Var, variables_in
from relprof.relations.goals import comparisons, tests
from relprof.relations.language import Language, Relation, a

_FRAMES = {
    "learned": {
        "likes": "You rate {a} higher when it {}.",
        "dislikes": "You rate {a} lower when it {}.",
        "picks": "You are likelier to pick up {a} that {}.",
        "skips": "You tend to pass over {a} that {}.",
    },
    "learned from events": {
        "likes": "You are keener on {a} when it {}.",
        "dislikes": "You are less keen on {a} when it {}.",
        "picks": "You are likelier to go for {a} that {}.",
        "skips": "You tend to pass over {a} that {}.",
    },
    "start": {
        "likes": "{A} counts as better if it {}.",
        "dislikes": "{A} counts as worse if it {}.",
        "picks": "{A} moves up your list if it {}.",
        "skips": "{A} moves down your list if it {}.",
    },
    "outright": {
        "likes": "You like any {noun} that {}.",
        "dislikes": "You dislike any {noun} that {}.",
        "picks": "You want to be shown any {noun} that {}.",
        "skips": "You skip any {noun} that {}.",
    },
}
_COMPARED = {"<": "below", "=<": "at most", ">": "above", ">=": "at least", "=": "equal to", "\\=": "other than"}
_MIRRORED = {"<": ">", "=<": ">=", ">": "<", ">=": "=<"}


def reading(language: Language, clause: Clause, manner: str = "learned") -> str:
    """`You rate a book higher when it is by Jane Austen.` The manner is "learned", "start" or "outright"."""
    noun, asks = language.noun, asked(language, clause.body, clause.head.args[0])
    manner += " from events" * (manner == "learned" and language.scale.has_events)
    sentence = _FRAMES[manner][clause.head.predicate].format(asks, noun=noun, a=a(noun), A=a(noun).capitalize())
    return sentence if asks else re.sub(r" (that|when it|if it) \.", ".", sentence)


def asked(language: Language, goals: Sequence[Goal], item: Argument) -> str:
    """What the goals ask of an item: `mentions “sea” and is not by Jack London`."""
    return Verbalizer(language, goals, item).whole()


def label(language: Language, relation: Relation, term: str, written: Iterable[str] = ()) -> str:
    """A name as a sentence shows it. Tags and words are quoted."""
    slot = language.stats.home(term) if relation.slot is None else relation.slot
    labels = list(written) or [language.stats.label(slot, term)]
    if language.stats.catalog.slots.get(slot or "") == "names":
        return "the series " * (slot == "series") + listing(labels)
    return listing([f"“{each}”" for each in labels])


class Verbalizer:
    """Words the goals about the item, and then those about the variables that they bring in.

    For one proof, `values` has the wording of variables, and `phrases` that of whole literals.
    """

    def __init__(
        self,
        language: Language,
        goals: Sequence[Goal],
        item: Argument,
        values: Mapping[Argument, str] | None = None,
        phrases: Mapping[Literal, str] | None = None,
    ) -> None:
        self.language, self.item, self.left = language, item, list(goals)
        self.values, self.phrases = values or {}, phrases or {}
        self.met: dict[Argument, str] = {item: f"this {language.noun}"}  # what a variable is called the second time

    def whole(self) -> str:
        phrases = self.about(self.item)
        return _joined([*phrases, *map(self._remark, self.left)])

    def about(self, subject: Argument, how_many: str = "") -> list[str]:
        phrases = []
        for goal in list(self.left):
            if goal in self.left and not comparisons([goal]) and self._is_about(goal, subject):
                self.left.remove(goal)
                phrases.append(self._phrase(goal, subject, how_many))
        return phrases

    def _is_about(self, goal: Goal, subject: Argument) -> bool:
        """A negation is told with the last of its variables to be met."""
        if isinstance(goal, Literal):
            return subject in goal.args
        outside = variables_in(*(each for each in self.left if isinstance(each, Literal)))
        known = [variable for variable in self.met if variable in variables_in(goal)]
        return known[-1:] == [subject] and all(v in self.met for v in variables_in(goal) if v in outside)

    def _phrase(self, goal: Goal, subject: Argument, how_many: str) -> str:
        if isinstance(goal, Literal):
            return self._literal(goal, subject, how_many)
        outer, self.left, met = self.left, list(goal.literals), dict(self.met)
        phrases = self.about(subject, f"{goal.count} or more" if isinstance(goal, AtLeast) else "")
        phrases += map(self._remark, self.left)
        self.left, self.met = outer, met
        return _denied(phrases) if isinstance(goal, Not) else _joined(phrases)

    def _literal(self, literal: Literal, subject: Argument, how_many: str) -> str:
        relation, stem = self.language[literal], self.language.stem(literal)
        place = int(literal.args[0] == subject)  # of the other argument
        template = self.phrases.get(literal) or (relation.english if place else relation.inverse or relation.english)
        if stem is not None:
            template = template.replace("{via}", label(self.language, relation, stem))
        if len(literal.args) == 1:
            return template
        other, kind = literal.args[place], relation.kinds[place]
        if kind == "number":
            return self._number(template, relation, subject, other)
        if kind in ("text", "word"):
            self.met[other] = template.replace(" {}", "")
            inner = _joined([] if other == ANONYMOUS else self.about(other)) or ("anything" if kind == "text" else "")
            return template.replace("{}", inner).strip()
        if (
            kind == "name"
            and place
            and re.search("tagged|as its", template)
            and isinstance(other, Var)
            and other not in self.values
        ):
            template = "has {}"
        if other in self.values and other not in self.met:
            self.met[other] = self.values[other]
            more = _joined(self.about(other))
            return template.replace("{}", self.values[other]) + f", which {more}" * bool(more)
        return template.replace("{}", self._some(relation, kind, other, how_many))

    def _some(self, relation: Relation, kind: str, other: Argument, how_many: str) -> str:
        """`a book that you loved`, `3 or more books that you loved`, or a name."""
        if not isinstance(other, Var):
            catalog = self.language.stats.catalog
            if kind == "name":
                return label(self.language, relation, str(other))
            return catalog[str(other)].short_title if str(other) in catalog else f"{self.language.noun} {other}"
        if other in self.met:
            return self.met[other]
        noun = relation.noun if kind == "name" else self.language.noun
        if other == ANONYMOUS:
            return f"any {noun}"
        self.met[other] = f"that {noun}"
        phrases = self.about(other)
        some = f"{how_many} {noun}s" if how_many else "one" if noun == "name" else a(noun)
        return some + " and".join(f" that {phrase}" for phrase in phrases)

    def _number(self, template: str, relation: Relation, subject: Argument, number: Argument) -> str:
        if number in self.met:
            return f"has the same {relation.noun}"
        limits = [] if isinstance(number, Var) else list(tests(ANONYMOUS, number))
        for test in comparisons(self.left) if isinstance(number, Var) else ():
            if variables_in(test) == [number] and test.predicate != "\\=":
                self.left.remove(test)
                mirrored = Literal(_MIRRORED.get(test.predicate, "="), test.args[::-1])
                limits.append(test if test.args[0] == number else mirrored)
        if isinstance(number, Var) and number != ANONYMOUS:
            owner = "its" if subject == self.item else f"{self.met.get(subject, 'that')}'s"
            self.met[number] = f"{owner} {relation.noun}"
        ends = [(test.predicate, end) for test in limits if isinstance(end := test.args[1], int | float)]
        text = " and ".join(relation.bounds[operator].format(relation.spell(end)) for operator, end in ends)
        if not text:
            return "" if relation.kinds[0] == "word" else f"has {a(relation.noun)}"
        return template.replace("{}", text) + (f" ({self.values[number]})" if number in self.values else "")

    def _remark(self, goal: Goal) -> str:
        if not isinstance(goal, Literal) or not goal.is_comparison:
            return f"satisfies {goal}"
        one, other = (self.met.get(arg, str(arg)) for arg in goal.args)
        return f"has {one} {_COMPARED[goal.predicate]} {other}"


def _joined(phrases: Sequence[str]) -> str:
    """Phrases that differ only in a quoted word become one: `mentions “sea” and “whale”`."""
    words: dict[str, list[str]] = {}
    for phrase in filter(None, phrases):
        split = re.fullmatch(r"([^“]+ )(“[^“]*”)", phrase)
        words.setdefault(split[1] if split else phrase, []).append(split[2] if split else "")
    merged = [
        verb + listing(list(filter(None, each)), 99, "or" if " not " in verb else "and") for verb, each in words.items()
    ]
    return listing(merged, 99)


def _denied(phrases: Sequence[str]) -> str:
    text = _joined(phrases)
    verb, _, rest = text.partition(" ")
    if len(phrases) > 1 or not verb.endswith("s"):
        return f"is not one that ({text})" if len(phrases) > 1 else f"is not one that {text}"
    return f"is not {rest}" if verb == "is" else f"does not {'have' if verb == 'has' else verb[:-1]} {rest}"
