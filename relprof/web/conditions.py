"""The conditions that a rule can be put together from, worked out from the declarations of the relations."""

from collections.abc import Iterator
from string import Formatter

from relprof.logic.terms import atom
from relprof.relations.language import Language, Relation, a
from relprof.web.routing import Json

_BLANK = "…"


def conditions(language: Language) -> list[Json]:
    """One for each relation that speaks of the item judged. Those that need nobody's ratings come first."""
    relations = sorted(language.shown.values(), key=lambda each: (each.is_personal, len(each.kinds) == 1))
    return [
        {"relation": relation.name, "english": _worded(relation), "choices": choices}
        for relation in relations
        if (choices := list(_choices(language, relation)))
    ]


def _choices(language: Language, relation: Relation) -> Iterator[Json]:
    name = atom(relation.name)
    match relation.kinds:
        case ("item",):
            yield _choice("", f"{name}(B)")
        case ("item", "number"):
            for test, english in relation.bounds.items():
                yield _choice(english.format(_BLANK), f"{name}(B, $X), $X {test} $VALUE", "number")
        case ("item", "name"):
            noun = "thing" if relation.noun in ("", "name") else relation.noun
            yield _choice(f"the {noun} named {_BLANK}", f"{name}(B, $VALUE)", "name")
            yield from _narrowings(language, f"{name}(B, $X)", "name", noun, relation.slot)
        case ("item", "rated" | "item"):
            yield from _narrowings(language, f"{name}(B, $X)", "rated", language.noun, None)
        case ("rated", "item"):
            yield from _narrowings(language, f"{name}($X, B)", "rated", language.noun, None)


def _narrowings(language: Language, goal: str, kind: str, noun: str, slot: str | None) -> Iterator[Json]:
    """What else can be said of the name or the rated item that a goal brings in."""
    for other in language.shown.values():
        if other.slot in (None, slot) and other.kinds in ((kind,), (kind, "name")):
            english, has_blank = f"{a(noun)} that {_worded(other)}", len(other.kinds) > 1
            more = f"{atom(other.name)}($X{', $VALUE' * has_blank})"
            yield _choice(english, f"{goal}, {more}", "name" if has_blank else None)


def _choice(english: str, goals: str, blank: str | None = None) -> Json:
    return {"english": english, "goals": goals, "blank": blank}


def _worded(relation: Relation) -> str:
    english = relation.inverse if relation.kinds == ("rated", "item") else relation.english
    return "".join(text + _BLANK * (field is not None) for text, field, _, _ in Formatter().parse(english))
