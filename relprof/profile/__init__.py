"""One reader: their ratings, one learner, and the verbs that people call."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any

from relprof.data.history import Rating, Time, as_time
from relprof.data.index import Flags, Floats
from relprof.data.items import Item, ItemId
from relprof.errors import InputError, NotFoundError, check_count
from relprof.explain.change import Change
from relprof.explain.explanation import Counterfactual, Explanation, WhyNot
from relprof.explain.theory import Rule, Theory
from relprof.explain.wording import counted
from relprof.learners import edits
from relprof.learners.base import Keyword
from relprof.learners.edits import Edit
from relprof.profile import counterfactual, steering
from relprof.profile.list_filter import PAGE
from relprof.profile.listing import Items, Listing
from relprof.profile.reading_lists import ReadingLists
from relprof.profile.recording import Recording
from relprof.relations.english import reading
from relprof.relations.language import Language


class Profile(Listing, ReadingLists, Recording):
    """What one reader likes, as one learner sees it. Safe to use from threads, and to pickle.

    `user` names the reader in `community`, whose own rows then never count. Without it, a community reader who rated
    nearly all the same items in the same way is taken to be them. `half_life`, in days or as a timedelta, fades old
    ratings. `strengths` says how much each kind of event counts, from -1 to 1, and declares kinds of your own.
    """

    def __repr__(self) -> str:
        events = f" and {counted(len(self.events), 'event')}" * bool(self.events)
        return f"<Profile of {counted(len(self.ratings), 'rating')}{events}, learner {self.learner.name}>"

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
        """Take a rating back, or if there is none the events. The profile becomes what it would have been without."""
        with self._writing():
            found = self._item(item)
            if found.id not in self._record.ratings:
                if any(event.item == found.id for event in self._record.events):
                    return self.forget(found)
                raise NotFoundError(f"{found.title!r} has no rating to remove.")
            rest = {key: rating for key, rating in self._record.ratings.items() if key != found.id}
            return self._change(replace(self._record, ratings=rest), f"Removed the rating of {found.title}.")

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

    def explain(self, item: ItemId | Item) -> Explanation:
        """Why an item gets its score, and where it stands in the reader's list."""
        with self._asking() as model:
            return self._placed(model, self.catalog.row(item))

    def why_not(self, item: ItemId | Item) -> WhyNot:
        """Where an item stands, what counts against it, and the nearest rule in its favour that it misses."""
        with self._asking() as model:
            found = self._placed(model, row := self.catalog.row(item))
            is_answered = (found.place or PAGE + 1) <= PAGE or self._obstacle(model, row) is not None
            return counterfactual.why_not(model, row, found, is_answered)

    def what_would_change(self, item: ItemId | Item, most: int = 3, among: int = 6) -> Counterfactual:
        """The least that flips the verdict: at `most` so many edits, ratings or rules, `among` the likeliest."""
        check_count("most", most, 1)
        check_count("among", among, 1)
        with self._asking() as model:
            row, edits = self.catalog.row(item), self._record.edits
            return counterfactual.what_would_change(model, edits, row, self._replay, most, among)

    def to_prolog(self, items: Items = ()) -> str:
        """A standalone program: the theory and these items' facts, in which `likes(Id)` gives its verdict."""
        with self._asking() as model:
            return model.to_prolog(self.catalog.rows(items))

    # The reader in charge

    @property
    def edits(self) -> tuple[Edit, ...]:
        with self._reading():
            return self._record.edits

    def add_rule(self, text: str, weight: float | None = None) -> Change:
        """Add a `likes`, `dislikes`, `picks` or `skips` clause. With no `weight` it outranks all that is learned."""
        with self._writing():
            return self._edit(steering.added(self._model(), text, weight), "Added your rule")

    def ban(self, rule: Rule | str) -> Change:
        """Ban a learned clause, and every clause that rests on the same evidence."""
        with self._writing():
            return self._edit(steering.banned(self._model(), self._record.edits, str(rule)), "Banned")

    def turn(self, rule: Rule | str, factor: float) -> Change:
        """Turn a clause up or down, as by 2 or 0.5. It keeps the new weight until the edit is undone."""
        with self._writing():
            edit = steering.turned(self._model(), str(rule), factor)
            return self._edit(edit, f"Turned {'up' if factor > 1 else 'down'} to {edit.weight:g}")

    def veto(self, /, **what: str) -> Change:
        """Rule out one `author=`, `tag=` or `word=`, or a name in any other slot."""
        if len(what) != 1:
            raise InputError("Veto one thing at a time, as in veto(author='Jane Austen').")
        with self._writing():
            return self._edit(edits.veto(self.catalog, *what.popitem(), self._model().history.positions), "Vetoed")

    def undo(self, edit: Edit | Rule | str | None = None) -> Change:
        """Take back an added rule, a ban, a turn or a veto, given as itself or as its text: by default the latest."""
        with self._writing():
            found = edits.find(self._record.edits, edit if isinstance(edit, Edit | None) else str(edit))
            rest = tuple(each for each in self._record.edits if each != found)
            return self._change(
                replace(self._record, edits=rest),
                f"Undid: {found.kind} {self._worded(found)}",
            )

    def _edit(self, edit: Edit, verb: str) -> Change:
        """A new weight replaces the old one."""
        kept = (each for each in self._record.edits if each == edit or replace(each, weight=edit.weight) != edit)
        added = tuple(dict.fromkeys([*kept, edit]))
        return self._change(replace(self._record, edits=added), f"{verb}: {self._worded(edit)}")

    def _worded(self, edit: Edit) -> str:
        language, manner = (
            Language.of(self.catalog, self._model().history.scale),
            "outright" if edit.kind == "add" else "start",
        )
        return edit.text if edit.kind == "veto" else f"“{reading(language, edit.clause(language), manner)}”"

    def _item(self, item: ItemId | Item) -> Item:
        return self.catalog.items[self.catalog.row(item)]

    def _checked(self, row: Sequence[Any]) -> Rating:
        if isinstance(row, str) or not hasattr(row, "__len__") or len(row) not in (2, 3):
            raise InputError(f"Expected (item, rating) or (item, rating, time), and got {row!r}.")
        item, value, *time = row
        return Rating(self.catalog.ids[self.catalog.row(item)], self.scale.checked(value), as_time(*time or [None]))
