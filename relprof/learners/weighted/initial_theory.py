"""The clauses that every reader starts with, the most useful first, and their weights before any rating.

Where there is a community, `pooling` fits the weights to it. These are for where there is none, and for a small one.
benchmarks/tuning.py chose them.
"""

from collections.abc import Iterator
from typing import NamedTuple

from relprof.data.history import History
from relprof.data.stats import WORDS
from relprof.explain.theory import Curve
from relprof.logic.terms import AtLeast, Clause, Goal, Interval, Literal, Not, Var, literals_in
from relprof.relations.facts import Facts
from relprof.relations.kernels import NEIGHBOURS
from relprof.relations.language import ITEM, SIGNS, Language
from relprof.relations.program import Weighted
from relprof.relations.refinements import Form, forms

RATED, OTHER = Var("R"), Var("R2")

# A weight for each setting: text alone, tags too, other readers too, and other readers with only a few ratings.
PICKS = {
    "read_together": (0.0, 0.0, 3.4, 0.3),
    "shares_readers": (0.0, 0.0, 0.0, 2.7),
    "followed_creator": (1.4, 0.9, 0.45, 0.15),
    "typical_tag": (0.0, 2.7, 0.9, 1.3),
    "read_together_lately": (0.0, 0.0, 0.0, 0.0),
    "widely_read": (0.0, 0.0, 0.0, 2.0),
    "best_known": (0.0, 0.0, 0.6, 0.0),
    "earlier_in_series": (2.3, 2.4, 1.05, 0.0),
    "next_in_series": (0.8, 0.75, 0.3, 0.3),
    "out_of_order": (0.9, 0.75, 0.5, 0.2),
    "typical_word": (0.7, 0.0, 0.0, 0.0),
    "boxed_set": (1.1, 1.0, 0.3, 0.0),
}
# The support from which a `picks` clause begins to saturate, in units of its mean over the catalogue.
SATURATION = {"followed_creator": 1.0, "typical_tag": 2.0, "typical_word": 1.0, "shares_readers": 1.0}
SATURATION |= {"read_together": 3.0, "read_together_lately": 3.0, "widely_read": 1.0, "best_known": 0.1}
LIKES = {"same_creator": 0.3, "similar_to": 1.0, "same_series": 0.8, "shares_readers": 0.85, "rating_bias": 0.5}
CRISP_LIKES = {"creator": 0.2, "creator_extreme": 0.15, "series": 0.27, "community": 0.16, "resembles": 0.1}


class InitialClause(NamedTuple):
    clause: Clause
    weight: float  # without its sign
    key: str  # under which a pooled weight is kept

    @property
    def sign(self) -> int:
        return SIGNS[self.clause.head.predicate]

    @property
    def saturation(self) -> float:
        """0 for a clause that simply holds or not."""
        return SATURATION.get(self.key.split()[0], 0)

    def weighted(self, curve: Curve, unit: float = 1.0) -> Weighted:
        return Weighted(self.clause, self.sign * self.weight, "starter", curve, unit)


class Similarity(NamedTuple):
    """A relation between items, which gives a `likes` clause over the liked ones and its mirror image."""

    link: Literal
    weight: float
    clauses: dict[bool, Clause]  # by whether it is the `likes` one

    @classmethod
    def of(cls, link: Literal, weight: float) -> "Similarity":
        likes, dislikes = (_clause(f"{not_}likes", link, Literal(f"{not_}liked", (RATED,))) for not_ in ("", "dis"))
        return cls(link, weight, {True: likes, False: dislikes})

    def weighted(self, is_like: bool, factor: float) -> Weighted:
        return Weighted(self.clauses[is_like], (factor if is_like else -factor) * self.weight, "starter", "sum")


class InitialTheory:
    def __init__(self, language: Language, has_community: bool, is_graded: bool) -> None:
        self.language, self.has_community, self.is_graded = language, has_community, is_graded
        catalog = language.stats.catalog
        held = [slot for slot in catalog.name_slots if language.stats.frequency(slot).any()]
        self._tags = [slot for slot in held if catalog.slots[slot] == "tags"]
        self._series = [slot for slot in held if slot == "series" and slot not in self._tags]
        self._people = [slot for slot in held if slot not in self._tags + self._series]
        self._has_text = language.find("has", WORDS) is not None
        self.similarities = list(self._similarities()) if is_graded else []
        sides = (("likes", "well_rated"), ("dislikes", "poorly_rated")) * has_community
        self._rating_biases = [
            InitialClause(_clause(head, language.literal(role, ITEM)), LIKES["rating_bias"], role)
            for head, role in sides
        ]
        self.picks = self._picks(2 if has_community else bool(self._tags))
        self.first_picks = self._picks(3) if has_community else self.picks
        self._forms: dict[bool, list[Form]] = {}

    def likes(self, history: History) -> list[InitialClause]:
        """The `likes` and `dislikes` clauses other than the similarities."""
        return self._rating_biases if self.is_graded else list(self._crisp_likes(history))

    def wanted(self, history: History) -> list[InitialClause]:
        """A to-read list counts as the reader's liked items do, by its share of them all."""
        share = len(history.wanted) / max(len(history.wanted) + int(history.liked.sum()), 1)
        slots = {"followed_creator": self._people, "typical_tag": self._tags}
        slots["typical_word"] = [WORDS] * (self._has_text and not self._tags)
        return [
            InitialClause(self._of_name("picks", "wanted", slot), PICKS[key][bool(self._tags)] * share, key)
            for key, named in slots.items()
            for slot in named[: bool(share)]
        ]

    def forms(self, history: History, for_lists: bool) -> list[Form]:
        """Those of a reader's own conditions. What the starting clauses look at already is left to them."""
        if for_lists not in self._forms:
            self._forms[for_lists] = self._unused_forms(history, for_lists)
        return self._forms[for_lists]

    def _unused_forms(self, history: History, for_lists: bool) -> list[Form]:
        used, relations = [each.link for each in self.similarities], self.language.relations
        for initial_clause in (*self.likes(history), *self.picks * for_lists):
            used += literals_in(*initial_clause.clause.body)
        of_items = [each for each in map(self.language.__getitem__, used) if set(each.kinds) <= {"item", "rated"}]
        taken = {each.evidence or each.name for each in of_items if "item" in each.kinds} | {
            "crowd_average",
            "similar_to",
        }
        taken |= {"next_in_series", "earlier_in_series"}  # `same_series` has their evidence
        return forms(Facts(history), [name for name, each in relations.items() if (each.evidence or name) in taken])

    def contrasts(self) -> list[Clause]:
        """With likes alone there is nothing to tell apart, so the rest of the catalogue stands in for dislikes."""
        return [self._of_name("likes", "typical", slot) for slot in [WORDS] * self._has_text + self._tags]

    def _of_name(self, head: str, role: str, slot: str) -> Clause:
        literal, initial = self.language.literal, (slot or "word")[0].upper()
        name = Var(initial if initial in "ACDEFGHIJKLMNOPSTW" else "X")
        return _clause(head, literal("has", ITEM, name, slot=slot), literal(role, name, slot=slot))

    def _similarities(self) -> Iterator[Similarity]:
        links: list[tuple[str, str, str | None]] = [("same_creator", "same", slot) for slot in self._people[:1]]
        links += [("similar_to", "similar_to", None)] * (self._has_text or bool(self._tags))
        links += [("same_series", "same", slot) for slot in self._series]
        links += [("shares_readers", "shares_readers", None)] * self.has_community
        links += [("same_creator", "same", slot) for slot in self._people[1:]]
        for key, role, slot in links:
            yield Similarity.of(self.language.literal(role, ITEM, RATED, slot=slot), LIKES[key])

    def _crisp_likes(self, history: History) -> Iterator[InitialClause]:
        literal, scale = self.language.literal, self.language.scale

        def initial_clause(grade: str, kind: str, *body: Goal) -> InitialClause:
            return InitialClause(
                _clause("likes" if grade in ("liked", "loved") else "dislikes", *body), CRISP_LIKES[kind], kind
            )

        def same(slot: str, grade: str, rated: Var = RATED) -> tuple[Literal, Literal]:
            return literal("same", ITEM, rated, slot=slot), literal(grade, rated)

        def resembles(grade: str, excess: float) -> InitialClause:
            """So many more of an item's neighbours have the grade than chance would give."""
            usual = NEIGHBOURS * (history.grades[grade].sum() + 1) / (len(history) + 2)
            pair = literal("resembles", ITEM, RATED), literal(grade, RATED)
            return initial_clause(
                grade, "resembles", AtLeast(min(max(round(usual + excess), 2), NEIGHBOURS), RATED, pair)
            )

        def rated_by_others(share: float) -> Iterator[InitialClause]:
            gap = round(share * (scale.high - scale.low), 6)
            for grade, ends in (("liked", Interval(low=gap)), ("disliked", Interval(high=-gap))) * self.has_community:
                yield initial_clause(grade, "community", literal("crowd_average", ITEM, ends))

        sides = (("liked", "disliked"), ("disliked", "liked"))
        for slot in self._people[:1]:
            yield from (
                initial_clause(one, "creator", *same(slot, one), Not(same(slot, other, OTHER))) for one, other in sides
            )
        yield from rated_by_others(0.05)
        yield from (resembles("liked", 1), resembles("disliked", 1.5))
        for slot in self._series:
            yield from (initial_clause(one, "series", *same(slot, one)) for one, _ in sides)
        yield from (resembles("loved", 2), resembles("hated", 2))
        yield from rated_by_others(0.1)
        for slot in self._people[:1]:
            yield from (initial_clause(grade, "creator_extreme", *same(slot, grade)) for grade in ("loved", "hated"))
        yield from (resembles("liked", -1.5), resembles("disliked", -1))
        for slot in self._people[1:]:
            yield from (initial_clause(one, "creator_extreme", *same(slot, one)) for one, _ in sides)

    def _picks(self, setting: int) -> list[InitialClause]:
        literal, clauses = self.language.literal, dict[str, Clause]()
        read, together = literal("read", RATED), literal("read_together", ITEM, RATED)
        if self.has_community:
            clauses["read_together"] = _clause("picks", together, read)
            clauses["read_together_lately"] = _clause("picks", together, literal("recently_read", RATED))
            clauses["widely_read"] = _clause("picks", literal("widely_read", ITEM))
            clauses["shares_readers"] = _clause("picks", literal("shares_readers", ITEM, RATED), read)
        if self.has_community and self._people:
            clauses["best_known"] = _clause("picks", literal("best_known", ITEM))
        for key, role, slots in (
            ("followed_creator", "followed", self._people),
            ("typical_tag", "typical", self._tags),
        ):
            clauses |= {
                f"{key} {slot}" if n else key: self._of_name("picks", role, slot) for n, slot in enumerate(slots)
            }
        if self._has_text:
            clauses["typical_word"] = self._of_name("picks", "typical", WORDS)
        if self._series:
            follows, liked = literal("next_in_series", RATED, ITEM), literal("liked", RATED)
            clauses["next_in_series"] = _clause("picks", follows, liked)
            clauses["earlier_in_series"] = _clause("picks", literal("earlier_in_series", ITEM, RATED), liked)
            clauses["out_of_order"] = _clause(
                "skips", literal("later_volume", ITEM), Not((follows, literal("rated", RATED)))
            )
            clauses["boxed_set"] = _clause("skips", literal("boxed_set", ITEM))
        keys = sorted(clauses, key=lambda key: (" " in key, list(PICKS).index(key.split()[0])))
        return [InitialClause(clauses[key], PICKS[key.split()[0]][setting], key) for key in keys]


def _clause(head: str, *body: Goal) -> Clause:
    return Clause(Literal(head, (ITEM,)), body)
