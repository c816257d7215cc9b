"""A reader's two doubts about a verdict: "why not this one?" and "what would change that?"."""

from collections.abc import Callable, Sequence
from itertools import combinations
from math import comb

import numpy as np

from relprof.data.history import Rating
from relprof.data.index import Weighting
from relprof.errors import InputError
from relprof.explain.explanation import Counterfactual, WhyNot
from relprof.explain.wording import cite, counted, sentence, titles
from relprof.learners.base import Model

MOST_REPLAYS = 2_000


def why_not(model: Model, row: int, obstacle: str | None) -> WhyNot:
    explanation = model.explain(row)
    against = sorted((part for part in explanation.parts if part.value < 0), key=lambda part: part.value)
    telling = [part for part in against if part.kind not in ("base", "rest")]
    if explanation.liked:
        reason = "You would probably like it: if it is not on your list, others rank higher."
    else:
        reason = sentence(telling[0].text) if telling else "Too little in your ratings speaks for it."
    return WhyNot(explanation.item, obstacle or reason, tuple(against), model.nearest_miss(row))


def what_would_change(
    model: Model, row: int, replay: Callable[[Sequence[Rating]], Model], most: int, among: int
) -> Counterfactual:
    """Try ever larger sets of the suspects, each by really learning without it."""
    history, rows = model.history, np.array([row])
    liked = bool(model.predict(rows)[0])
    suspects = _suspects(model, row, liked)[:among]
    sizes = range(1, min(most, len(suspects)) + 1)
    if sum(comb(len(suspects), size) for size in sizes) > MOST_REPLAYS:
        raise InputError(f"{most} among {among} would take over {MOST_REPLAYS:,} replays. Lower either.")
    item, flipped = model.catalog.items[row], "no longer be a like" if liked else "be a like"
    for gone in (gone for size in sizes for gone in combinations(suspects, size)):
        if replay([rating for n, rating in enumerate(history.ratings) if n not in gone]).predict(rows)[0] != liked:
            books = cite(history, gone)
            reason = f"Without your rating{'s' * (len(gone) > 1)} of {titles(books, most)}, it would {flipped}."
            return Counterfactual(item, liked, reason, books)
    reason = (
        f"The verdict stands without any {len(sizes)} of the {counted(len(suspects), 'rating')} that bear most on it."
    )
    return Counterfactual(item, liked, reason if suspects else "None of your ratings holds this verdict up.")


def _suspects(model: Model, row: int, liked: bool) -> list[int]:
    """Positions in the history: first the ratings that the explanation cites for the verdict, then the most similar."""
    history = model.history
    position = {rating.item: n for n, rating in enumerate(history.ratings)}
    parts = sorted(model.explain(row).parts, key=lambda part: -abs(part.value))
    cited = {position[book.item.id] for part in parts if (part.value > 0) == liked for book in part.books}
    vectors = model.catalog.index.vectors(Weighting())
    similarity = vectors[history.rows] @ vectors[[row]].toarray()[0]
    on_its_side = cited.union(np.flatnonzero(history.liked == liked).tolist())
    return sorted(on_its_side, key=lambda n: (n not in cited, -similarity[n], n))
