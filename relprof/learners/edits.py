"""What a reader has said outright: their own rules, their bans and their vetoes."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

from relprof.data.catalog import Catalog
from relprof.data.text import name_key
from relprof.errors import InputError, NotFoundError, suggest

_SLOT_OF = {"author": "authors", "tag": "tags"}


@dataclass(frozen=True)
class Edit:
    kind: str  # "add", "ban" or "veto"
    text: str  # a clause, or the vetoed name as written
    slot: str = ""  # of a veto: a slot of names or tags, or "word" for all text
    term: str = ""  # of a veto: the name's key, or the word's stem

    def __str__(self) -> str:
        return f"{self.kind} {self.text}"

    def to_dict(self) -> dict[str, str]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Its words and names go unchecked, since they may be of items that only another catalogue has."""
        edit = cls(**data)
        if edit.kind not in ("add", "ban", "veto"):
            raise InputError(f"{edit.kind!r} is not a kind of edit.")
        if edit.kind != "veto":
            from relprof.logic.grammar import parse_clause  # lark is slow to import

            clause = parse_clause(edit.text)
            if clause.head.predicate not in ("likes", "dislikes") or len(clause.head.args) != 1 or not clause.body:
                raise InputError(f"{edit.text!r} is not a rule for likes(B) or dislikes(B).")
        return edit

    def columns(self, catalog: Catalog) -> list[int]:
        """The columns that a veto rules out."""
        found = (catalog.vocabulary.column(slot, self.term) for slot in _slots(catalog, self.slot))
        return [column for column in found if column is not None]


def veto(catalog: Catalog, what: str, name: str) -> Edit:
    """A veto of one word, or of one name in a slot."""
    slot = _SLOT_OF.get(what, f"{what}s" if f"{what}s" in catalog.slots else what)
    choices = ["word", *catalog.name_slots]
    if slot not in choices:
        raise InputError(f"There is no {what!r} to veto in this catalogue. Choose from {', '.join(choices)}.")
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
    if not (columns := edit.columns(catalog)):
        known = (vocabulary.labels[c] for each in _slots(catalog, slot) for c in vocabulary.columns(each).values())
        raise NotFoundError(f"No item has the {what} {name!r}.{suggest(name, known)}")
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
