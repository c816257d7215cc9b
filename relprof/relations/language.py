"""Every relation that a clause may use, declared once. They come from a catalogue's slots: `directors` gives
`director/2`, `same_director/2` and their kin.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cache, lru_cache, partial
from typing import Any

from relprof.data.catalog import Catalog
from relprof.data.history import HATED
from relprof.data.scale import Scale
from relprof.data.stats import WORDS, catalog_stats
from relprof.data.text import singular
from relprof.explain import wording
from relprof.logic import engine
from relprof.logic.terms import Clause, Literal, Var, compound, from_wire
from relprof.relations.background import known_relations
from relprof.relations.extensions import Extension, Function
from relprof.relations.facts import RECENT, Facts, Source

SIGNS = {"likes": 1, "dislikes": -1, "picks": 1, "skips": -1}
ITEM = Var("B")

_BOUNDS = {"<": "below {}", "=<": "of at most {}", ">": "above {}", ">=": "of at least {}", "=": "of {}"}
_YEARS = {"<": "before {}", "=<": "{} or earlier", ">": "after {}", ">=": "{} or later", "=": "{}"}
_AMOUNTS = {"<": "under {}", "=<": "at most {}", ">": "over {}", ">=": "at least {}", "=": "exactly {}"}
_OF_EVENTS = {  # true of ratings too, since a history may hold both
    "loved": "you were keenest on",
    "liked": "you showed interest in",
    "disliked": "you returned or did not care for",
    "hated": "you returned or cared least for",
    "favourite": "you mostly showed interest in",
    "avoided": "you mostly returned or did not care for",
    "read": "you have come across",
    "well_rated": "does {} average with other ",
}
_OF_SERIES = ("next_in_series", "earlier_in_series", "volume", "succ", "later_volume", "boxed_set")
_SLOTS = {"authors": "is by {}", "series": "is in {}", "tags": "is tagged {}", "year": "is from {}"}


@dataclass(frozen=True, eq=False)
class Relation:
    """An argument is an "item", a "rated" item, a "name", a "number", the "text" of a slot, or a "word" in a text.

    `english` speaks of the first argument, with `{}` for the second, and `inverse` of the second, unless it
    is the same. The facts come from `source`, or else from `rule`.
    """

    name: str
    kinds: tuple[str, ...]
    english: str
    source: Source | None = None
    _: KW_ONLY
    rule: Callable[[], Clause] | None = None
    slot: str | None = None  # whose terms its names are
    noun: str = ""  # what one of its names or numbers is called
    inverse: str = ""
    reason: str = ""  # how one fact reads in an explanation, where `english` will not do: see reasons.py
    bounds: Mapping[str, str] = field(default_factory=lambda: _BOUNDS)  # how its number reads, by comparison
    spell: Callable[[float], str] = "{:.10g}".format
    evidence: str = ""  # the relation that a ban takes it for
    is_given: bool = False  # whether it comes from the catalogue's background
    is_personal: bool = False  # whether it depends on anyone's ratings
    is_settled: bool = False  # whether of the reader's own it needs only the settled ones: see `Facts.settled`
    is_searched: bool = True  # whether learners try it in clauses that simply hold or not


class Language:
    def __init__(self, catalog: Catalog, scale: Scale) -> None:
        self.stats, self.scale = catalog_stats(catalog), scale
        self.noun, self.people = wording.noun(catalog), wording.people(catalog)
        self.relations: dict[str, Relation] = {}
        self._by_role: dict[tuple[str, str | None], Relation] = {}
        self._word = lru_cache(maxsize=5_000)(self._declare_word)
        # Of two with one name, the later gets the prefix `its_`. So what stored rules may use comes first.
        for role, relation in (
            *self._of_ratings(),
            *self._of_slots(catalog),
            *self._computed(catalog),
            *self._of_background(),
        ):
            name = relation.name
            while name in self.relations or name in SIGNS:
                name = f"its_{name}"
            self.relations[name] = self._by_role[role, relation.slot] = replace(relation, name=name)

    @classmethod
    def of(cls, catalog: Catalog, scale: Scale) -> "Language":
        return catalog_stats(catalog).remembered(scale, lambda: cls(catalog, scale))

    def __getitem__(self, literal: Literal) -> Relation:
        """A predicate that is not declared is a word."""
        known = self.relations.get(literal.predicate)
        if known and len(known.kinds) == len(literal.args):
            return known
        return self._word(literal.predicate, len(literal.args))

    @property
    def shown(self) -> dict[str, Relation]:
        """The relations to offer to a person: those of series only if some item is in one."""
        if "series" in self.stats.catalog.shown_slots:
            return self.relations
        return {name: each for name, each in self.relations.items() if each.slot != "series" and name not in _OF_SERIES}

    def find(self, role: str, slot: str | None = None) -> Relation | None:
        """A relation by its usual name, or by what it does with a slot: "has", "same", "followed" and so on."""
        return self._by_role.get((role, slot))

    def slot_kind(self, relation: Relation) -> str | None:
        return self.stats.catalog.slots.get(relation.slot or "")

    def literal(self, role: str, *args: Any, slot: str | None = None) -> Literal:
        return Literal(self._by_role[role, slot].name, args)

    def word(self, stem: str) -> str:
        """A stem as a predicate: bare, as in the paper, unless that name is taken."""
        is_taken = stem in self.relations or stem in (*SIGNS, "score", "degree", "weighted") or stem.startswith("w_")
        return f"w_{stem}" if is_taken or is_reserved(stem) else stem

    def stem(self, literal: Literal) -> str | None:
        """The word that a literal asks for, if it is one."""
        is_word = not literal.is_comparison and self[literal] is not self.relations.get(literal.predicate)
        return literal.predicate.removeprefix("w_") if is_word else None

    def _declare_word(self, name: str, arity: int) -> Relation:
        stem = name.removeprefix("w_")
        if arity == 1:
            return Relation(name, ("item",), "mentions {via}", partial(Facts.word, stem=stem), slot=WORDS)
        return Relation(name, ("text", "word"), "{via} {}", partial(Facts.word_in_text, term=stem), slot=WORDS)

    def _told(self, english: str, role: str) -> str:
        return _OF_EVENTS[role] if self.scale.has_events else english

    def _of_ratings(self) -> Iterator[tuple[str, Relation]]:
        """A rating short of a like is given as the stars that it was: three of five is no dislike."""
        scale = self.scale
        hated = f"you rated {scale.describe(scale.low + HATED * (scale.high - scale.low))} or lower"
        for name, english, evidence in (
            ("loved", "you loved", "liked"),
            ("liked", "you liked", ""),
            ("disliked", f"you rated {scale.short_of_likes}", ""),
            ("hated", hated, "disliked"),
        ):
            source, english = partial(Facts.grade, name=name), self._told(english, name)
            yield name, Relation(name, ("rated",), english, source, evidence=evidence, is_personal=True)
        resembles = Relation("resembles", ("item", "rated"), "resembles {}", Facts.nearest, is_personal=True)
        yield "resembles", replace(resembles, reason="shares {via} with {}", evidence="similar_to")
        english, unit = f"gets {{}} from other {self.people}, beside their own averages", "points"
        unit = "stars" if scale.is_stars and not scale.has_events else unit
        average = Relation("crowd_average", ("item", "number"), english, Facts.crowd_average, is_personal=True)
        yield average.name, replace(average, noun="rating", bounds=_AMOUNTS, spell=f"{{:+g}} {unit}".format)
        occ = Relation("occ", ("word", "number"), "{}", Facts.occurrences, noun="count", bounds=_AMOUNTS)
        yield "occ", replace(occ, spell=lambda count: {1: "once", 2: "twice"}.get(int(count), f"{count:g} times"))

    def _of_slots(self, catalog: Catalog) -> Iterator[tuple[str, Relation]]:
        for slot, kind in catalog.slots.items():
            one, shown = singular(slot), slot.replace("{", "(").replace("}", ")")
            noun = singular(shown).replace("_", " ")
            declare = partial(Relation, slot=slot, noun=noun)
            if kind == "yes-or-no":
                yield "has", declare(slot, ("item",), _affirmed(shown), partial(_yeses, slot=slot))
                continue
            if kind == "number":
                english = _SLOTS["year"] if slot == "year" else f"has {a(noun)} {{}}"
                number = declare(slot, ("item", "number"), english, partial(_numbers, slot=slot))
                yield "has", replace(number, bounds=_YEARS) if slot == "year" else number
                continue
            text = partial(Facts.text, slot=slot)
            yield "text", declare(f"slot_{slot}", ("item", "text"), f"has {{}} in its {shown}", text, is_searched=False)
            if kind == "text":
                continue
            has = _SLOTS.get(slot, f"has {{}} as its {noun}")
            yield "has", declare(one, ("item", "name"), has, partial(Facts.terms, slot=slot), inverse="belongs to {}")
            personal = partial(declare, is_personal=True)
            yield "wanted", self._wanted(one, slot, noun)
            if kind == "tags":
                yield "typical", self._typical(one, slot, noun)
                continue
            shares = "is in a series with {}" if slot == "series" else f"shares {a(noun)} with {{}}"
            rule, reason = partial(self._shipped, "same_author", slot), f"{has.format('{via}')}, like {{}}"
            yield "same", personal(f"same_{one}", ("item", "rated"), shares, rule=rule, reason=reason)
            tally = f"and {self.scale.you_liked} {{liked}} of your {{had}} such {{nouns}}"
            of_name = partial(personal, kinds=("name",), reason=tally)
            for role, english, sign in (("favourite", "you mostly liked", 1), ("avoided", "you mostly rated low", -1)):
                source, evidence = partial(Facts.favourite, slot=slot, sign=sign), "liked" if sign > 0 else "disliked"
                yield (
                    role,
                    of_name(f"{role}_{one}", english=self._told(english, role), source=source, evidence=evidence),
                )
            source, reason = (
                partial(Facts.followed, slot=slot),
                f"and {self._told('you have rated', 'read')} {{had}} of the {{all}} such {{nouns}} in the catalogue",
            )
            followed = of_name(f"followed_{one}", english="you follow", source=source, reason=reason, evidence="liked")
            yield "followed", replace(followed, is_searched=False)

    def _computed(self, catalog: Catalog) -> Iterator[tuple[str, Relation]]:
        graded = partial(Relation, is_personal=True, is_searched=False)
        of_others = partial(graded, is_settled=True)
        pair, rated, item, latest = ("item", "rated"), ("rated",), ("item",), partial(Facts.read, latest=RECENT)
        above, below = (partial(Facts.rating_bias, sign=sign) for sign in (1, -1))
        choosers, shared = "readers of", "shares readers with {}"
        if self.people != "readers":
            choosers, shared = "people who chose", "draws the same people as {}"
        received = self._told("is rated {} average by other ", "well_rated") + self.people
        relations = [
            graded("rated", rated, self._told("you rated", "read"), Facts.rated),
            graded("read", rated, self._told("you have had", "read"), Facts.read, evidence="liked"),
            graded("recently_read", rated, f"is among your latest {RECENT}", latest, evidence="liked"),
            graded("similar_to", pair, "is similar to {}", Facts.similar, reason="shares {via} with {}"),
            graded("read_together", pair, f"is often chosen by {choosers} {{}}", Facts.read_together),
            graded("shares_readers", pair, shared, Facts.shared_readers, evidence="read_together"),
            of_others("well_rated", item, received.format("above"), above, evidence="crowd_average"),
            of_others("poorly_rated", item, received.format("below"), below, evidence="crowd_average"),
            of_others("widely_read", item, f"is popular with other {self.people}", Facts.popularity),
        ]
        if slot := catalog.creator_slot:
            english = f"is among the best known of its {singular(slot).replace('_', ' ')}"
            relations.append(of_others("best_known", item, english, partial(Facts.share_of_creator, slot=slot)))
        if "text" in catalog.slots.values():
            source = partial(Facts.terms, slot=WORDS)
            yield "has", Relation("mentions", ("item", "name"), "mentions {}", source, slot=WORDS, noun="word")
            yield "typical", self._typical("word", WORDS, "word")
            yield "wanted", self._wanted("word", WORDS, "word")
        if catalog.slots.get("series") == "names":
            follows = partial(self._shipped, "next_in_series", "series")
            comes_next = Relation("next_in_series", ("rated", "item"), "comes just before {}", rule=follows)
            earlier, later = (partial(self._shipped, name, "series") for name in ("earlier_in_series", "later_volume"))
            relations += [
                replace(comes_next, inverse="comes next in its series after {}", is_personal=True),
                Relation(
                    "earlier_in_series",
                    pair,
                    "comes earlier in its series than {}",
                    rule=earlier,
                    inverse="comes later in its series than {}",
                    is_personal=True,
                ),
                Relation("volume", ("item", "number"), "has a volume number {}", _volumes, is_searched=False),
                Relation("succ", ("number", "number"), "is one less than {}", _successors, is_searched=False),
                Relation("later_volume", item, "is a later volume of a series", rule=later),
                Relation("boxed_set", item, f"is a set of several {self.noun}s", _sets),
            ]
        yield from ((relation.name, relation) for relation in relations)

    def _of_background(self) -> Iterator[tuple[str, Relation]]:
        for name, kinds, english, inverse, extension in known_relations(self.stats):
            noun = name.replace("_", " ") if kinds[-1] == "number" else "name"
            source = partial(_given, extension=extension)
            yield (
                f"background {name}/{len(kinds)}",
                Relation(name, kinds, english, source, noun=noun, inverse=inverse, is_given=True),
            )

    def _typical(self, one: str, slot: str, noun: str) -> Relation:
        english, source = f"is typical of your {self.noun}s", partial(Facts.typical, slot=slot)
        typical = Relation(f"typical_{one}", ("name",), english, source, slot=slot, noun=noun, evidence="liked")
        return replace(typical, reason="like {books}", is_personal=True, is_settled=True, is_searched=False)

    def _wanted(self, one: str, slot: str, noun: str) -> Relation:
        wish_list = wording.wish_list(self.noun)
        english = f"is {'on' if self.stats.catalog.slots.get(slot) == 'names' else 'typical of'} {wish_list}"
        source, reason = partial(Facts.wanted, slot=slot), f"{{books}} on {wish_list}"
        wanted = Relation(f"wanted_{one}", ("name",), english, source, slot=slot, noun=noun, evidence="wanted")
        return replace(wanted, reason=reason, is_personal=True, is_searched=False)

    def _shipped(self, name: str, slot: str) -> Clause:
        """A rule of items.pl under this catalogue's names, with a slot in the place of `author`."""

        def renamed(literal: Any) -> Literal:
            role = ("has", slot) if literal.predicate in ("author", "series") else (literal.predicate, None)
            return literal if literal.is_comparison else Literal(self._by_role[role].name, literal.args)

        rule = _shipped_rules()[name]
        head = self._by_role[("same", slot) if name == "same_author" else (name, None)]
        return Clause(Literal(head.name, rule.head.args), tuple(map(renamed, rule.body)))


def _given(_: Facts, extension: Extension) -> Extension:
    return extension


def _numbers(facts: Facts, slot: str) -> Function:
    return Function.of(facts.catalog.numbers(slot))


def _yeses(facts: Facts, slot: str) -> Extension:
    return (facts.catalog.numbers(slot) == 1) * 1.0


def _affirmed(slot: str) -> str:
    """`is in stock`, `has wifi`, or `is marked “organic”`."""
    first, *rest = words = slot.split("_")
    if rest and first in ("is", "has", "in", "on", "for"):
        return " ".join(words if first in ("is", "has") else ["is", *words])
    return f"is marked “{' '.join(words)}”"


def _volumes(facts: Facts) -> Function:
    stats = facts.stats  # facts that held on to themselves would wait for the garbage collector
    return Function(lambda rows: (numbers := stats.volumes[rows], numbers > 0))


def _sets(facts: Facts) -> Extension:
    return (facts.stats.volumes == 0) * 1.0


def _successors(_: Facts) -> Function:
    return Function(lambda numbers: (numbers + 1, (numbers >= 0) & (numbers % 1 == 0)))


@cache
def _shipped_rules() -> dict[str, Clause]:
    return {rule.head.predicate: rule for rule in from_wire(engine.ask("bridge/shipped", "rules"))}


@lru_cache(maxsize=10_000)
def is_reserved(name: str) -> bool:
    """Whether SWI-Prolog has a predicate or an operator of this name."""
    return engine.ask("io/reserved", compound("reserved", name))


def a(noun: str) -> str:
    return f"{'an' if noun[:1] in tuple('aeiou') else 'a'} {noun}"
