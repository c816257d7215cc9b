"""What a reader has said outright: their own rules, their bans, their turns of a weight and their vetoes."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Any, Self

from relprof.data.catalog import Catalog
from relprof.data.text import name_key
from relprof.errors import InputError, NotFoundError, suggest
from relprof.learners.settings import check_number
from relprof.logic.grammar import parse_clause
from relprof.logic.terms import Clause, Literal
from relprof.relations.checking import known_columns, suggest_term
from relprof.relations.language import ITEM, SIGNS, Language

_SLOT_OF = {"author": "authors", "tag": "tags"}
_KINDS = ("add", "ban", "turn", "veto")
MAX_WEIGHT = 50


@dataclass(frozen=True)
class Edit:
    """One of a reader's own changes to their theory, as `Profile.edits` lists them.

    Attributes:
        kind: "add", "ban", "turn" or "veto".
        text: The clause, or the vetoed name as written.
        slot: Of a veto: a slot of names or tags, or "word" for all text.
        term: Of a veto: the name's key, or the word's stem.
        weight: Without its sign: that of a turned clause, or of an added one that does not outrank all others.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog())
        >>> _ = profile.veto(author="Jules Verne")
        >>> [(edit.kind, edit.text) for edit in profile.edits]
        [('veto', 'Jules Verne')]
    """

    kind: str
    text: str
    slot: str = ""
    term: str = ""
    weight: float | None = None

    def __str__(self) -> str:
        return f"{self.kind} {self.text}" + ("" if self.weight is None else f" with weight {self.weight:g}")

    def to_dict(self) -> dict[str, Any]:
        """As JSON data."""
        return {name: value for name, value in asdict(self).items() if value is not None}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Its words and names go unchecked, since they may be of items that only another catalogue has."""
        edit = cls(**data)
        if edit.kind not in _KINDS:
            raise InputError(f"{edit.kind!r} is not a kind of edit.")
        if edit.weight is not None or edit.kind == "turn":
            check_number("weight", edit.weight, 0, MAX_WEIGHT)
        if edit.kind != "veto":
            clause = _parsed(edit.text)
            if clause.head.predicate not in SIGNS or len(clause.head.args) != 1 or not clause.variables:
                raise InputError(f"{edit.text!r} is not a rule for likes(B), dislikes(B), picks(B) or skips(B).")
        return edit

    def clause(self, language: Language) -> Clause:
        """The edit's clause. That of a veto is a `dislikes` clause."""
        if self.kind != "veto":
            return _parsed(self.text)
        is_word = self.slot == "word"
        literal = (
            Literal(f"w_{self.term}", (ITEM,)) if is_word else language.literal("has", ITEM, self.term, slot=self.slot)
        )
        return Clause(Literal("dislikes", (ITEM,)), (literal,))

    def columns(self, catalog: Catalog) -> list[int]:
        """The columns that a veto rules out."""
        found = (catalog.vocabulary.column(slot, self.term) for slot in _slots(catalog, self.slot))
        return [column for column in found if column is not None]


_parsed = lru_cache(maxsize=2_000)(parse_clause)


def veto(catalog: Catalog, what: str, name: str, rated: Collection[int] = ()) -> Edit:
    """A veto of one word, or of one name in a slot. Of private items, only the `rated` rows count."""
    slot = _SLOT_OF.get(what, f"{what}s" if f"{what}s" in catalog.slots else what)
    choices = ["word", *catalog.name_slots]
    if slot not in choices:
        shown = [each for each in choices if each in ("word", *catalog.shown_slots)]
        raise InputError(f"There is no {what!r} to veto in this catalogue. Choose from {', '.join(shown)}.")
    if not isinstance(name, str):
        raise InputError(f"A veto takes one name or word as text, not {name!r}.")
    vocabulary = catalog.vocabulary
    if slot == "word":
        words = list(vocabulary.analyzer.words(name))
        if len(words) != 1:
            raise InputError(f"Veto one word at a time, and not a stop word: {name!r} has {len(words)} that count.")
        edit = Edit("veto", words[0].lower(), slot, vocabulary.analyzer.stem(words[0]))
    else:
        edit = Edit("veto", name, slot, name_key(name))
    if not (columns := known_columns(catalog, edit.columns(catalog), rated)):
        raise NotFoundError(f"No item has the {what} {name!r}.{suggest_term(catalog, _slots(catalog, slot), name)}")
    return edit if slot == "word" else Edit("veto", vocabulary.labels[columns[0]], slot, edit.term)


def find(edits: Sequence[Edit], wanted: Edit | str | None) -> Edit:
    """The latest of the edits that is the wanted one, or has its text however spaced."""
    for edit in reversed(edits):
        if wanted in (None, edit) or (isinstance(wanted, str) and name_key(wanted) == name_key(edit.text)):
            return edit
    if wanted is None:
        raise NotFoundError("There is no rule, ban or veto to undo.")
    raise NotFoundError(f"No rule, ban or veto reads {str(wanted)!r}.{suggest(str(wanted), (e.text for e in edits))}")


def _slots(catalog: Catalog, slot: str) -> list[str]:
    return [each for each, kind in catalog.slots.items() if each == slot or (slot == "word" and kind == "text")]
