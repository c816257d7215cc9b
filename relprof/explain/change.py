"""What a rating or an edit changed in a theory, and why."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from typing import Any, TypeAlias

from relprof.explain.display import Displayed, lines
from relprof.logic.rules import revision_lines
from relprof.logic.steps import Step


@dataclass(frozen=True)
class Revision:
    """One step by which a reader's theory changed.

    Attributes:
        step: What was done, such as "generalize" or "add clause": one of `relprof.logic.Step`.
        before: The clause as it was, in Prolog. None for a new one.
        after: The clause as it is now. None if it was dropped.
        why: The reason, as a sentence. It names no item but `item`.
        item: The id of the item whose rating led to it, if one did.

    Example:
        >>> import relprof
        >>> [revision] = relprof.Profile(relprof.sample.catalog(), "inthelex").rate("84", 5).revisions
        >>> revision.step, revision.before, revision.after, revision.item
        ('add clause', None, 'likes(B).', '84')
    """

    step: str
    before: str | None
    after: str | None
    why: str
    item: str | None = None

    def __str__(self) -> str:
        return lines(*revision_lines(self.step, self.why, filter(None, [self.before]), filter(None, [self.after])))


Revisions: TypeAlias = Iterable[Revision] | Callable[[], Iterable[Revision]]  # as they are, or how to work them out


class Change(Displayed):
    """What a rating or an edit changed.

    Attributes:
        summary: What was done, as a sentence.
        revisions: Each `Revision` of the theory. They may be worked out only when first read, so that a caller who
            ignores them does not pay for them.

    Example:
        >>> import relprof
        >>> change = relprof.Profile(relprof.sample.catalog(), "inthelex").rate("1", 5)
        >>> change.summary, len(change.revisions)
        ('Rated Pride and Prejudice: 5 stars.', 1)
    """

    def __init__(self, summary: str, revisions: Revisions = ()) -> None:
        self.summary, self._revisions = summary, revisions

    @property
    def revisions(self) -> tuple[Revision, ...]:
        pending = self._revisions
        self._revisions = found = tuple(pending() if callable(pending) else pending)
        return found

    def __reduce__(self) -> tuple[Any, ...]:
        return Change, (self.summary, self.revisions)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Change) and (self.summary, self.revisions) == (other.summary, other.revisions)

    def __hash__(self) -> int:
        return hash(self.summary)

    def __str__(self) -> str:
        return "\n".join([lines(self.summary), *map(str, self.revisions)])

    def to_dict(self) -> dict[str, Any]:
        return {"summary": self.summary, "revisions": self.table()[1]}

    def table(self) -> tuple[str, list[dict[str, Any]]]:
        return self.summary, [asdict(revision) for revision in self.revisions]


def difference(old: Iterable[object] | None, new: Iterable[object] | None, why: str) -> tuple[Revision, ...]:
    """The clauses that went and came between two theories."""
    before, after = (dict.fromkeys(map(str, theory or ())) for theory in (old, new))
    return (
        *(Revision(Step.DROP_CLAUSE, clause, None, why) for clause in before if clause not in after),
        *(Revision(Step.ADD_CLAUSE, None, clause, why) for clause in after if clause not in before),
    )
