"""What a rating or an edit changed in a theory, and why."""

from dataclasses import asdict, dataclass
from typing import Any

from relprof.explain.display import Displayed, lines
from relprof.explain.theory import Theory


@dataclass(frozen=True)
class Revision:
    """One step of learning. `before` and `after` are Prolog text; a new clause has no `before`."""

    step: str  # such as "generalize" or "add clause"
    before: str | None
    after: str | None
    why: str  # a sentence; it names no item but `item`
    item: str | None = None  # the id of the item whose rating led to it

    def __str__(self) -> str:
        clauses = (f"  {sign} {clause}" for sign, clause in (("-", self.before), ("+", self.after)) if clause)
        return lines(f"{self.step}: {self.why}", *clauses)


@dataclass(frozen=True, repr=False)
class Change(Displayed):
    summary: str
    revisions: tuple[Revision, ...] = ()

    def __str__(self) -> str:
        return "\n".join([lines(self.summary), *map(str, self.revisions)])

    def to_dict(self) -> dict[str, Any]:
        return {"summary": self.summary, "revisions": self.table()[1]}

    def table(self) -> tuple[str, list[dict[str, Any]]]:
        return self.summary, [asdict(revision) for revision in self.revisions]


def difference(old: Theory | None, new: Theory | None, why: str) -> tuple[Revision, ...]:
    """The clauses that went and came between two theories."""
    before, after = (dict.fromkeys(map(str, theory or ())) for theory in (old, new))
    return (
        *(Revision("drop clause", clause, None, why) for clause in before if clause not in after),
        *(Revision("add clause", None, clause, why) for clause in after if clause not in before),
    )
