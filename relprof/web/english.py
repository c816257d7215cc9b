"""English for the clauses that a store keeps only as Prolog text: those of edits and of the history."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from relprof.errors import RelprofError
from relprof.learners.edits import Edit
from relprof.logic.grammar import parse_clause
from relprof.relations.english import reading
from relprof.relations.language import SIGNS, Language
from relprof.store import Entry, StoredProfile
from relprof.web.routing import Json, ProfileRef


@contextmanager
def english_view(ref: ProfileRef, profile: StoredProfile) -> Iterator["EnglishView"]:
    with ref.store.reading(), profile.catalog.seen_by(ref.user):
        yield EnglishView(profile)


class EnglishView:
    def __init__(self, profile: StoredProfile) -> None:
        self._profile = profile

    def edit(self, edit: Edit) -> Json:
        manner = "outright" if edit.kind == "add" and edit.weight is None else "start"
        return edit.to_dict() | {"english": edit.text if edit.kind == "veto" else self._clause(edit.text, manner)}

    def entry(self, entry: Entry) -> Json:
        found = entry.to_dict()
        for step in found["revisions"]:
            step |= {f"{side}_english": step[side] and self._clause(step[side]) for side in ("before", "after")}
        return found

    def _clause(self, text: str, manner: str = "start") -> str | None:
        """None for a fact of an older theory, an item that has gone, or where there is no Prolog."""
        catalog = self._profile.catalog
        try:
            clause = parse_clause(text)
            if clause.head.predicate not in SIGNS:
                return None
            if not clause.variables:
                side = "like" if SIGNS[clause.head.predicate] > 0 else "dislike"
                return f"{catalog[str(clause.head.args[0])].title} counts as a {side}, whatever the rules say."
            scale = replace(self._profile.scale, has_events=bool(self._profile.events))
            return reading(Language.of(catalog, scale), clause, manner)
        except RelprofError:
            return None
