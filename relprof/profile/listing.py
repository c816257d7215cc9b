"""A reader's list: what may be on it, in what order, and where any one item stands."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from relprof.data.events import deed, is_open
from relprof.data.index import Flags, Floats
from relprof.data.items import Item, ItemId
from relprof.errors import InputError, check_count
from relprof.explain.explanation import Explanation, LazyParts
from relprof.explain.recommendation import Recommendation, Recommendations
from relprof.explain.wording import noun, variety_phrase
from relprof.learners.base import BreaksTies
from relprof.learners.settings import check_choice
from relprof.profile.core import Core
from relprof.profile.filters import Where, narrowed
from relprof.profile.list_filter import PAGE, Had, ListFilter
from relprof.profile.user_rules import Steered
from relprof.profile.wishes import About, Like, Wish, Wished

Items = Iterable[ItemId | Item]
_PLACES = 100  # of the list, among which an item's place is looked for


class Listing(Core):
    def recommend(
        self,
        n: int = 10,
        *,
        candidates: Items | None = None,
        exclude: Items = (),
        where: Where = None,
        per_author: int | None = None,
        variety: bool = True,
        discover: bool = False,
        familiar: bool = False,
        wanted: bool = False,
        like: ItemId | Item | None = None,
        about: str | None = None,
    ) -> Recommendations:
        """The best items that the reader has not had, in any edition.

        `where` is a condition on any field, such as "price < 100", or a function of an item, or a list of those.

        With `variety`, each series comes in reading order, and each ten places hold one volume of a series, two items
        by one author, and three by authors new to the reader. With `discover`, all are by such authors, and
        with `familiar` none is. With `wanted`, all are on the to-read list, whether on offer or not.
        `like` asks for more like one item, and `about` for those that fit some words.
        """
        check_count("n", n, 0)
        if per_author is not None:
            check_count("per_author", per_author, 1)
        check_choice("variety", variety, (True, False))
        for name, value in (("discover", discover), ("familiar", familiar), ("wanted", wanted)):
            check_choice(name, value, (True, False))
        if discover and familiar:
            raise InputError("discover asks for what is new and familiar for what is known. Give one of them.")
        with self._asking() as model:
            passing, test = narrowed(self.catalog, where)
            allowed = self._allowed(model, wanted) & passing
            allowed[self.catalog.rows(exclude)] = False
            if candidates is not None:
                allowed &= np.bincount(self.catalog.rows(candidates), minlength=len(allowed)) > 0
            if discover or familiar:
                allowed &= self._had(model).by_new_authors() == discover
            choice, wishes = ListFilter(self._had(model), test, per_author), list[Wish]()
            if about is not None:
                wishes.append(About(model.history, about))
            if like is not None:
                wishes.append(Like(model.history, row := self.catalog.row(like)))
                choice.leave_out(row)
                allowed[row] = False
            wished = Wished(wishes, allowed, (lambda row: test(self.catalog.items[row])) if test else None)
            scores, listed = self._ranked(model, wished, choice, variety, wanted)
            rows, found = list(islice(listed, n)), Recommendations()
            for start in range(0, len(rows), PAGE):
                page = _Page(partial(self._explain_ranks, model, wished), rows[start : start + PAGE])
                found += [
                    Recommendation(self.catalog.items[row], float(scores[row]), page.explainer(row))
                    for row in page.rows
                ]
            to_read = set(self._record.wanted)
            for each in found:
                each.wanted = each.item.id in to_read
            self._unworded.update(found)
            return found

    def _allowed(self, model: Steered, wanted: bool = False) -> Flags:
        allowed = ~model.outright(-1)
        if wanted:
            allowed &= np.bincount(self.catalog.rows(self._record.wanted), minlength=len(allowed)) > 0
        else:
            allowed &= self.catalog.offered
        allowed[self._rows_had(model)] = False
        allowed[self.catalog.rows([*self._record.read, *self._record.dismissed, *self._set_aside()])] = False
        return allowed

    def _ranked(
        self, model: Steered, wished: Wished, choice: ListFilter, variety: bool = True, even_dislikes: bool = False
    ) -> tuple[Floats, Iterator[int]]:
        rows, scores = np.flatnonzero(wished.allowed), np.full(len(wished.allowed), -np.inf)
        scores[rows] = own = model.rank_scores(rows)
        allowed, asked_for = scores > (-np.inf if even_dislikes else model.model.lowest_listed), model.outright(1)
        scores[rows] = wished.added(own)
        order = scores.round(9)
        if isinstance(model.model, BreaksTies):
            order[rows] += 1e-6 * model.model.tie_breaks(rows)
        tiers = allowed & asked_for, allowed & ~asked_for
        return scores, choice.varied(order, tiers) if variety else choice.plain(order, allowed)

    def _rows_had(self, model: Steered) -> list[int]:
        """Those that are rated, bought or turned down. What was only looked at may still be recommended."""
        events = self._record.standing_events(self.strengths).values()
        closed = self.catalog.rows(event.item for event in events if not is_open(event, self.strengths))
        return [*closed.tolist(), *model.history.rows[model.history.is_rated].tolist()]

    def _had(self, model: Steered) -> Had:
        rows = [*self.catalog.rows(sorted(self._record.read)).tolist(), *self._rows_had(model)]
        if self._known_had is None or self._known_had.rows != rows[: len(self._known_had.rows)]:
            self._known_had = Had(self.catalog)
        self._known_had.add(rows[len(self._known_had.rows) :])
        return self._known_had

    def _explain_ranks(self, model: Steered, wished: Wished, rows: list[int]) -> list[Explanation]:
        with self._standing_still():
            found = list(map(wished.explained, rows, model.explain_ranks(np.array(rows))))
            for parts in (each.parts for each in found if isinstance(each.parts, LazyParts)):
                parts.lock, self._unworded_parts[id(parts)] = self._standing_still, parts
            return found

    def _placed(self, model: Steered, row: int) -> Explanation:
        """An item's explanation, with where it stands in the list. On the first page it has the list's reason."""
        found = model.explain(row)
        if obstacle := self._obstacle(model, row):
            return replace(found, standing=obstacle)
        moment = model, model.history, self._record, self._allowed(model).tobytes()
        if self._known_list is None or self._known_list[0] != moment:
            scores, listed = self._ranked(model, Wished([], self._allowed(model)), ListFilter(self._had(model)))
            self._known_list = moment, scores, list(islice(listed, _PLACES))
        _, scores, rows = self._known_list
        rank = 1 + int((scores > scores[row] + 1e-9).sum())
        place = rows.index(row) + 1 if row in rows else None
        standing = f"It is number {place} on your list" if place else f"It is not in your first {_PLACES}"
        if scores[row] <= model.model.lowest_listed:
            standing = "This learner lists only what it takes for a like"
        elif rank <= PAGE < (place or np.inf):
            standing += f". By score it is number {rank}, but lists {variety_phrase(self.catalog)}"
        elif not place:
            standing += f", and by score it is number {rank:,}"
        if place and place <= PAGE:
            found = replace(found, reason=model.explain_ranks(np.array(rows[:place]))[-1].reason)
        return replace(found, place=place, standing=f"{standing}.")

    def _obstacle(self, model: Steered, row: int) -> str | None:
        """What keeps an item out of every list, whatever its score."""
        item = self.catalog.items[row]
        if rating := self._record.ratings.get(item.id):
            return f"You have rated it already: {self.scale.describe(rating.value)}."
        if (event := self._record.standing_events(self.strengths).get(item.id)) and not is_open(event, self.strengths):
            return f"You {deed(event.kind, 'it')}."
        if item.id in self._record.read:
            return f"You have {'read' if noun(self.catalog) == 'book' else 'had'} it already."
        if item.id in self._record.dismissed:
            return "You said that it is not for you."
        if why := self._set_aside().get(item.id):
            return why
        if not self.catalog.offered[row]:
            return "It is not on offer."
        for edit in self._record.edits:
            if edit.kind == "veto" and np.isin(edit.columns(self.catalog), self.catalog.index.row(row)[0]).any():
                return f"You vetoed “{edit.text}”."
        if model.outright(-1)[row]:
            return "A rule of your own keeps it off your list."
        return "You have had it in another edition or set." if self._had(model).holds(row) else None


class _Page:
    """Items that are explained together, when the first of them is asked for."""

    def __init__(self, explain: Callable[[list[int]], list[Explanation]], rows: list[int]) -> None:
        self._explain, self.rows = explain, rows
        self._found: dict[int, Explanation] = {}

    def explainer(self, row: int) -> Callable[[], Explanation]:
        def explanation() -> Explanation:
            if not self._found:
                self._found = dict(zip(self.rows, self._explain(self.rows), strict=True))
            return self._found[row]

        return explanation
