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
from relprof.profile.list_filter import PAGE, ConsumedItems, ListFilter
from relprof.profile.list_queries import About, ListQuery, QueryBlend, SimilarTo
from relprof.profile.user_rules import EditedModel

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

        Args:
            n: How many.
            candidates: The items to choose from. By default, all that are on offer.
            exclude: Items to leave out.
            where: A condition on any field, such as "price < 100", or a function of an item, or a list of those.
            per_author: The most items by one author in the whole list.
            variety: Keep each series in reading order, and in each ten places have at most one volume of a series, at
                most two items by one author, and at least three by authors new to the reader. False goes by score.
            discover: List only items by authors that are new to the reader.
            familiar: List only items by authors that they know.
            wanted: List only items on the to-read list, whether on offer or not.
            like: An item, to ask for more like it.
            about: Some words that the items should fit.

        Example:
            >>> import relprof
            >>> profile = relprof.Profile(relprof.sample.catalog())
            >>> change = profile.rate("1", 5)
            >>> [found.item.authors for found in profile.recommend(2, familiar=True)]
            [('Jane Austen',), ('Jane Austen',)]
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
                allowed &= self._consumed(model).by_new_authors() == discover
            choice, queries = ListFilter(self._consumed(model), test, per_author), list[ListQuery]()
            if about is not None:
                queries.append(About(model.history, about))
            if like is not None:
                queries.append(SimilarTo(model.history, row := self.catalog.row(like)))
                choice.leave_out(row)
                allowed[row] = False
            blend = QueryBlend(queries, allowed, (lambda row: test(self.catalog.items[row])) if test else None)
            scores, listed = self._ranked(model, blend, choice, variety, wanted)
            rows, found = list(islice(listed, n)), Recommendations()
            for start in range(0, len(rows), PAGE):
                page = _Page(partial(self._explain_ranks, model, blend), rows[start : start + PAGE])
                found += [
                    Recommendation(self.catalog.items[row], float(scores[row]), page.explainer(row))
                    for row in page.rows
                ]
            to_read = set(self._record.wanted)
            for each in found:
                each.wanted = each.item.id in to_read
            self._unworded.update(found)
            return found

    def _allowed(self, model: EditedModel, wanted: bool = False) -> Flags:
        allowed = ~model.outright(-1)
        if wanted:
            allowed &= np.bincount(self.catalog.rows(self._record.wanted), minlength=len(allowed)) > 0
        else:
            allowed &= self.catalog.offered
        allowed[self._consumed_rows(model)] = False
        allowed[self.catalog.rows([*self._record.read, *self._record.dismissed, *self._set_aside()])] = False
        return allowed

    def _ranked(
        self,
        model: EditedModel,
        blend: QueryBlend,
        choice: ListFilter,
        variety: bool = True,
        even_dislikes: bool = False,
    ) -> tuple[Floats, Iterator[int]]:
        rows, scores = np.flatnonzero(blend.allowed), np.full(len(blend.allowed), -np.inf)
        scores[rows] = own = model.rank_scores(rows)
        allowed, asked_for = scores > (-np.inf if even_dislikes else model.model.lowest_listed), model.outright(1)
        scores[rows] = blend.added(own)
        order = scores.round(9)
        if isinstance(model.model, BreaksTies):
            order[rows] += 1e-6 * model.model.tie_breaks(rows)
        tiers = allowed & asked_for, allowed & ~asked_for
        return scores, choice.varied(order, tiers) if variety else choice.plain(order, allowed)

    def _consumed_rows(self, model: EditedModel) -> list[int]:
        """Those that are rated, bought or turned down. What was only looked at may still be recommended."""
        events = self._record.standing_events(self.strengths).values()
        closed = self.catalog.rows(event.item for event in events if not is_open(event, self.strengths))
        return [*closed.tolist(), *model.history.rows[model.history.is_rated].tolist()]

    def _consumed(self, model: EditedModel) -> ConsumedItems:
        rows = [*self.catalog.rows(sorted(self._record.read)).tolist(), *self._consumed_rows(model)]
        if self._known_consumed is None or self._known_consumed.rows != rows[: len(self._known_consumed.rows)]:
            self._known_consumed = ConsumedItems(self.catalog)
        self._known_consumed.add(rows[len(self._known_consumed.rows) :])
        return self._known_consumed

    def _explain_ranks(self, model: EditedModel, blend: QueryBlend, rows: list[int]) -> list[Explanation]:
        with self._standing_still():
            found = list(map(blend.explained, rows, model.explain_ranks(np.array(rows))))
            for parts in (each.parts for each in found if isinstance(each.parts, LazyParts)):
                parts.lock, self._unworded_parts[id(parts)] = self._standing_still, parts
            return found

    def _placed(self, model: EditedModel, row: int) -> Explanation:
        """An item's explanation, with where it stands in the list. On the first page it has the list's reason."""
        found = model.explain(row)
        if obstacle := self._obstacle(model, row):
            return replace(found, standing=obstacle)
        moment = model, model.history, self._record, self._allowed(model).tobytes()
        if self._known_list is None or self._known_list[0] != moment:
            scores, listed = self._ranked(
                model, QueryBlend([], self._allowed(model)), ListFilter(self._consumed(model))
            )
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

    def _obstacle(self, model: EditedModel, row: int) -> str | None:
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
        return "You have had it in another edition or set." if self._consumed(model).holds(row) else None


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
