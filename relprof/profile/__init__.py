"""One reader: their ratings, one learner, and the verbs that people call."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from types import MappingProxyType
from typing import Any

import numpy as np

from relprof.data.history import History, Rating, Time, as_time
from relprof.data.index import Flags, Floats
from relprof.data.items import Item, ItemId
from relprof.errors import InputError, NotFoundError, check_count
from relprof.explain.change import Change
from relprof.explain.explanation import Counterfactual, Explanation, WhyNot
from relprof.explain.recommendation import Recommendation, Recommendations
from relprof.explain.theory import Rule, Theory
from relprof.explain.wording import counted
from relprof.learners import edits
from relprof.learners.base import Keyword, Model
from relprof.learners.edits import Edit
from relprof.profile import doubts
from relprof.profile.core import Core
from relprof.profile.shelf import Pick, Shelf, explain_pick

Items = Iterable[ItemId | Item]


class Profile(Core):
    """What one reader likes, as one learner sees it. Safe to use from threads, and to pickle.

    `user` names the reader in `community`, whose own rows then never count. Without it, a community reader who gave
    nearly all the same ratings is taken to be them. `half_life`, in days or as a timedelta, fades old ratings.
    """

    def __repr__(self) -> str:
        return f"<Profile of {counted(len(self.ratings), 'rating')}, learner {self.learner.name}>"

    # Ratings

    @property
    def ratings(self) -> Mapping[str, float]:
        with self._reading():
            return MappingProxyType({item: rating.value for item, rating in self._record.ratings.items()})

    def rate(self, item: ItemId | Item, rating: float, time: Time | None = None) -> Change:
        """Rate an item, or rate it anew, which moves it to the end of the history."""
        return self.rate_many([(item, rating, time)])

    def rate_many(self, ratings: Iterable[Sequence[Any]] | Mapping[Any, float]) -> Change:
        """Take (item, rating) or (item, rating, time) rows in order: all of them, or on an error none."""
        with self._writing():
            given = [self._checked(row) for row in (ratings.items() if hasattr(ratings, "items") else ratings)]
            known = dict(self._record.ratings)
            for rating in given:
                old = known.get(rating.item)
                if old is None or old.value != rating.value or rating.time not in (None, old.time):
                    known.pop(rating.item, None)
                    known[rating.item] = rating
            summary = f"Rated {counted(len(given), 'item')}."
            if len(given) == 1:
                summary = f"Rated {self.catalog[given[0].item].title}: {self.scale.describe(given[0].value)}."
            return self._change(replace(self._record, ratings=known), summary)

    def unrate(self, item: ItemId | Item) -> Change:
        """Take a rating back. The profile becomes what it would have been without it."""
        with self._writing():
            found = self._item(item)
            if found.id not in self._record.ratings:
                raise NotFoundError(f"{found.title!r} has no rating to remove.")
            rest = {key: rating for key, rating in self._record.ratings.items() if key != found.id}
            return self._change(replace(self._record, ratings=rest), f"Removed the rating of {found.title}.")

    def mark_read(self, items: Items, read: bool = True) -> Change:
        """Keep items out of recommendations without rating them, or with `read=False` let them back."""
        with self._writing():
            ids = {self.catalog.ids[row] for row in self.catalog.rows(items)}
            record = replace(self._record, read=self._record.read | ids if read else self._record.read - ids)
            return self._change(record, f"Marked {counted(len(ids), 'item')} as {'read' if read else 'unread'}.")

    # Questions

    @property
    def theory(self) -> Theory | None:
        with self._asking() as model:
            return model.theory()

    def keywords(self, count: int = 20) -> list[Keyword]:
        """A numeric learner's profile as its heaviest words, for and against."""
        with self._asking() as model:
            return model.keywords(count)

    def score(self, items: Items) -> Floats:
        with self._asking() as model:
            return model.score(self.catalog.rows(items))

    def predict(self, items: Items) -> Flags:
        with self._asking() as model:
            return model.predict(self.catalog.rows(items))

    def recommend(
        self,
        n: int = 10,
        *,
        candidates: Items | None = None,
        exclude: Items = (),
        where: Callable[[Item], bool] | None = None,
        per_author: int | None = None,
    ) -> Recommendations:
        """The best items that the reader has not had, in any edition, with each series in reading order."""
        check_count("n", n, 0)
        if per_author is not None:
            check_count("per_author", per_author, 1)
        with self._asking() as model:
            allowed = self._allowed(model.history, candidates, exclude)
            picks = self._had(model.history).picks(model.ranking(allowed), allowed, where, per_author)
            found = Recommendations(
                Recommendation(self.catalog.items[pick.row], pick.score, partial(self._explain_pick, model, pick))
                for pick in islice(picks, n)
            )
            self._unworded.update(found)
            return found

    def explain(self, item: ItemId | Item) -> Explanation:
        with self._asking() as model:
            return model.explain(self.catalog.row(item))

    def why_not(self, item: ItemId | Item) -> WhyNot:
        """What keeps an item out or counts against it, and the nearest rule in its favour that it misses."""
        with self._asking() as model:
            return doubts.why_not(model, self.catalog.row(item), self._obstacle(model.history, self._item(item)))

    def what_would_change(self, item: ItemId | Item, most: int = 3, among: int = 6) -> Counterfactual:
        """The fewest ratings whose removal flips the verdict: at `most` so many, `among` those that bear most on it."""
        check_count("most", most, 1)
        check_count("among", among, 1)
        with self._asking() as model:
            return doubts.what_would_change(model, self.catalog.row(item), self._replay, most, among)

    def to_prolog(self, items: Items = ()) -> str:
        """A standalone program: the theory and these items' facts, in which `likes(Id)` gives its verdict."""
        with self._asking() as model:
            return model.to_prolog(self.catalog.rows(items))

    # The reader in charge

    @property
    def edits(self) -> tuple[Edit, ...]:
        with self._reading():
            return self._record.edits

    def add_rule(self, text: str) -> Change:
        """Add a `likes` or `dislikes` clause, which outranks all that is learned."""
        with self._writing():
            return self._edit(self._model().edit("add", text), "Added your rule")

    def ban(self, rule: Rule | str) -> Change:
        """Ban a learned clause, and every narrower form of it."""
        with self._writing():
            return self._edit(self._model().edit("ban", str(rule)), "Banned")

    def veto(self, /, **what: str) -> Change:
        """Rule out one `author=`, `tag=` or `word=`, or a name in any other slot."""
        if len(what) != 1:
            raise InputError("Veto one thing at a time, as in veto(author='Jane Austen').")
        with self._writing():
            return self._edit(edits.veto(self.catalog, *what.popitem()), "Vetoed")

    def undo(self, edit: Edit | Rule | str | None = None) -> Change:
        """Take back an added rule, a ban or a veto, given as itself or as its text: by default the latest."""
        with self._writing():
            found = edits.find(self._record.edits, edit if isinstance(edit, Edit | None) else str(edit))
            rest = tuple(each for each in self._record.edits if each != found)
            return self._change(
                replace(self._record, edits=rest),
                f"Undid: {found.kind} {self._worded(found)}",
            )

    def _edit(self, edit: Edit, verb: str) -> Change:
        added = tuple(dict.fromkeys([*self._record.edits, edit]))
        return self._change(replace(self._record, edits=added), f"{verb}: {self._worded(edit)}")

    def _worded(self, edit: Edit) -> str:
        return edit.text if edit.kind == "veto" else f"“{self._model().reading(edit)}”"

    # Recommending

    def _allowed(self, history: History, candidates: Items | None, exclude: Items) -> Flags:
        allowed = self.catalog.offered.copy()
        if candidates is not None:
            chosen = np.zeros_like(allowed)
            chosen[self.catalog.rows(candidates)] = True
            allowed &= chosen
        allowed[history.rows] = False
        allowed[self.catalog.rows(exclude)] = False
        allowed[self.catalog.rows([*self._record.read, *self._set_aside()])] = False
        for edit in self._record.edits:
            for column in edit.columns(self.catalog):
                allowed[self.catalog.index.holders(column)] = False
        return allowed

    def _had(self, history: History) -> Shelf:
        if self._shelf is None:
            self._shelf = Shelf(self.catalog, self.catalog.rows(self._record.read))
        self._shelf.add(history.rows[self._shelf.size - len(self._record.read) :])
        return self._shelf

    def _obstacle(self, history: History, item: Item) -> str | None:
        """What keeps an item out of every list, whatever its score."""
        row = self.catalog.row(item)
        if rating := self._record.ratings.get(item.id):
            return f"You have rated it already: {self.scale.describe(rating.value)}."
        if item.id in self._record.read:
            return "You have read it already."
        if why := self._set_aside().get(item.id):
            return why
        if not self.catalog.offered[row]:
            return "It is not on offer."
        for edit in self._record.edits:
            if np.isin(edit.columns(self.catalog), self.catalog.index.row(row)[0]).any():
                return f"You vetoed “{edit.text}”."
        return "You have had it in another edition or set." if self._had(history).holds(row) else None

    def _explain_pick(self, model: Model, pick: Pick) -> Explanation:
        with self._standing_still():
            return explain_pick(model, pick)

    def _item(self, item: ItemId | Item) -> Item:
        return self.catalog.items[self.catalog.row(item)]

    def _checked(self, row: Sequence[Any]) -> Rating:
        if isinstance(row, str) or not hasattr(row, "__len__") or len(row) not in (2, 3):
            raise InputError(f"Expected (item, rating) or (item, rating, time), and got {row!r}.")
        item, value, *time = row
        return Rating(self.catalog.ids[self.catalog.row(item)], self.scale.checked(value), as_time(*time or [None]))
