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
from relprof.profile import counterfactual, editing
from relprof.profile.list_filter import PAGE
from relprof.profile.listing import Items, Listing
from relprof.profile.reading_lists import ReadingLists
from relprof.profile.recording import Recording
from relprof.relations.english import reading
from relprof.relations.language import Language


class Profile(Listing, ReadingLists, Recording):
    """What one reader likes, as one learner sees it. Safe to use from threads, and to pickle.

    Each call that changes it returns a `Change`, and does all of its work or, on an error, none.

    Args:
        catalog: The items to rate and recommend.
        learner: A learner's name, or a configured one such as `relprof.learners.Rules(max_clauses=10)`.
        scale: The lowest and the highest rating.
        community: Other readers' ratings, which `default` and `rules` draw on.
        like_from: The lowest rating that is a like. By default a like is above the midpoint of the scale.
        half_life: The age, in days or as a timedelta, at which a rating counts half. By default none fades.
        user: The reader's name in `community`, so that their own rows there never count. Without it, a community
            reader who rated nearly all the same items in the same way is taken to be them.
        strengths: How much each kind of event counts, from -1 to 1. A new key declares a kind of your own.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog())
        >>> change = profile.rate_many(relprof.sample.ratings()["sea-stories"])
        >>> profile
        <Profile of 36 ratings, learner default>
        >>> len(profile.recommend(3))
        3
    """

    def __repr__(self) -> str:
        events = f" and {counted(len(self.events), 'event')}" * bool(self.events)
        return f"<Profile of {counted(len(self.ratings), 'rating')}{events}, learner {self.learner.name}>"

    # Ratings

    @property
    def ratings(self) -> Mapping[str, float]:
        """Each rating by its item's id, in the order given. Read-only."""
        with self._reading():
            return MappingProxyType({item: rating.value for item, rating in self._record.ratings.items()})

    def rate(self, item: ItemId | Item, rating: float, time: Time | None = None) -> Change:
        """Rate an item, or rate it anew, which moves it to the end of the history.

        Args:
            item: An id or an `Item` of the catalogue.
            rating: A number on the profile's scale.
            time: When it was: a datetime, a date, ISO text or seconds since 1970.

        Example:
            >>> import relprof
            >>> profile = relprof.Profile(relprof.sample.catalog())
            >>> profile.rate("62", 5, time="2024-03-31").summary
            'Rated Treasure Island: 5 stars.'
        """
        return self.rate_many([(item, rating, time)])

    def rate_many(self, ratings: Iterable[Sequence[Any]] | Mapping[Any, float]) -> Change:
        """Rate several items, in order. It gives the same profile as rating them one by one, and is quicker.

        Args:
            ratings: (item, rating) or (item, rating, time) rows, or a mapping from items to ratings.

        Example:
            >>> import relprof
            >>> profile = relprof.Profile(relprof.sample.catalog())
            >>> profile.rate_many([("62", 5), ("3", 2)]).summary
            'Rated 2 items.'
            >>> dict(profile.ratings)
            {'62': 5.0, '3': 2.0}
        """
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
        """Take a rating back. The profile becomes what it would have been without it.

        Args:
            item: A rated item. If it has events and no rating, those are forgotten.

        Example:
            >>> import relprof
            >>> profile = relprof.Profile(relprof.sample.catalog())
            >>> change = profile.rate("62", 5)
            >>> profile.unrate("62").summary
            'Removed the rating of Treasure Island.'
        """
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
        """The reader's clauses as a `Theory`, or None under a numeric learner."""
        with self._asking() as model:
            return model.theory()

    def keywords(self, count: int = 20) -> list[Keyword]:
        """A numeric learner's profile as its heaviest words, for and against. Other learners give none.

        Args:
            count: How many at most.

        Example:
            >>> import relprof
            >>> profile = relprof.Profile(relprof.sample.catalog(), "rocchio")
            >>> change = profile.rate_many(relprof.sample.ratings()["sea-stories"])
            >>> "sea" in [keyword.word for keyword in profile.keywords(10)]
            True
        """
        with self._asking() as model:
            return model.keywords(count)

    def score(self, items: Items) -> Floats:
        """How much the reader would like each item, as a NumPy array. The scale depends on the learner.

        Args:
            items: Ids or `Item`s of the catalogue.

        Example:
            >>> import relprof
            >>> profile = relprof.Profile(relprof.sample.catalog())
            >>> change = profile.rate_many(relprof.sample.ratings()["sea-stories"])
            >>> treasure_island, emma = profile.score(["62", "3"])
            >>> bool(treasure_island > emma)
            True
        """
        with self._asking() as model:
            return model.score(self.catalog.rows(items))

    def predict(self, items: Items) -> Flags:
        """Whether the reader would like each item, as a NumPy array of booleans.

        Args:
            items: Ids or `Item`s of the catalogue.

        Example:
            >>> import relprof
            >>> profile = relprof.Profile(relprof.sample.catalog())
            >>> change = profile.rate_many(relprof.sample.ratings()["sea-stories"])
            >>> profile.predict(["62", "3"]).tolist()  # Treasure Island and Emma
            [True, False]
        """
        with self._asking() as model:
            return model.predict(self.catalog.rows(items))

    def explain(self, item: ItemId | Item) -> Explanation:
        """Why an item gets its score, and where it stands in the reader's list, as an `Explanation`.

        Args:
            item: An id or an `Item` of the catalogue.

        Example:
            >>> import relprof
            >>> profile = relprof.Profile(relprof.sample.catalog())
            >>> change = profile.rate_many(relprof.sample.ratings()["sea-stories"])
            >>> explanation = profile.explain("62")
            >>> abs(sum(part.value for part in explanation.parts) - explanation.score) < 1e-4
            True
        """
        with self._asking() as model:
            return self._placed(model, self.catalog.row(item))

    def why_not(self, item: ItemId | Item) -> WhyNot:
        """Where an item stands, what counts against it and the nearest rule that it misses, as a `WhyNot`.

        Args:
            item: An id or an `Item` of the catalogue.

        Example:
            >>> import relprof
            >>> profile = relprof.Profile(relprof.sample.catalog())
            >>> change = profile.veto(author="Jane Austen")
            >>> print(profile.why_not("3").reason)
            You vetoed “Jane Austen”...
        """
        with self._asking() as model:
            found = self._placed(model, row := self.catalog.row(item))
            is_answered = (found.place or PAGE + 1) <= PAGE or self._obstacle(model, row) is not None
            return counterfactual.why_not(model, row, found, is_answered)

    def what_would_change(self, item: ItemId | Item, most: int = 3, among: int = 6) -> Counterfactual:
        """The smallest change that turns a like into a dislike or the reverse, as a `Counterfactual`.

        It tries undoing edits, removing ratings, banning rules and adding a rule, in that order, on a copy.

        Args:
            item: An id or an `Item` of the catalogue.
            most: The most edits, ratings or rules to change at once.
            among: How many of them to try: those that bear most on the verdict.

        Example:
            >>> import relprof
            >>> profile = relprof.Profile(relprof.sample.catalog())
            >>> change = profile.rate_many(relprof.sample.ratings()["sea-stories"])
            >>> change = profile.add_rule("dislikes(B) :- tag(B, pirates).")
            >>> profile.what_would_change("62").undo
            ('dislikes(B) :- tag(B, pirates).',)
        """
        check_count("most", most, 1)
        check_count("among", among, 1)
        with self._asking() as model:
            row, edits = self.catalog.row(item), self._record.edits
            return counterfactual.what_would_change(model, edits, row, self._replay, most, among)

    def to_prolog(self, items: Items = ()) -> str:
        """The theory as the text of a standalone Prolog program, in which `likes(Id)` gives the verdict.

        Args:
            items: The ids or `Item`s whose facts the program is to hold.

        Example:
            >>> import relprof
            >>> profile = relprof.Profile(relprof.sample.catalog())
            >>> change = profile.rate_many(relprof.sample.ratings()["sea-stories"])
            >>> program = profile.to_prolog(["62", "3"])  # save it as me.pl, and run `swipl me.pl`
            >>> "likes(" in program
            True
        """
        with self._asking() as model:
            return model.to_prolog(self.catalog.rows(items))

    # The reader in charge

    @property
    def edits(self) -> tuple[Edit, ...]:
        """The reader's own rules, bans, turns and vetoes, oldest first."""
        with self._reading():
            return self._record.edits

    def add_rule(self, text: str, weight: float | None = None) -> Change:
        """Add a rule of the reader's own.

        Args:
            text: A Prolog clause for `likes(B)`, `dislikes(B)`, `picks(B)` or `skips(B)`.
            weight: Above 0 and at most 50, to count beside the learned clauses. Without it the rule outranks them all.

        Example:
            >>> import relprof
            >>> profile = relprof.Profile(relprof.sample.catalog())
            >>> change = profile.rate_many(relprof.sample.ratings()["sea-stories"])
            >>> change = profile.add_rule("likes(B) :- author(B, 'Jane Austen').")
            >>> profile.recommend(1)[0].item.authors
            ('Jane Austen',)
        """
        with self._writing():
            return self._edit(editing.added(self._model(), text, weight), "Added your rule")

    def ban(self, rule: Rule | str) -> Change:
        """Ban a learned clause, and every clause that rests on the same evidence.

        Args:
            rule: A rule of the theory, or its text. A clause on a single word, name or tag need not be in the theory.

        Example:
            >>> import relprof
            >>> profile = relprof.Profile(relprof.sample.catalog())
            >>> change = profile.rate_many(relprof.sample.ratings()["sea-stories"])
            >>> rule = profile.theory[0]
            >>> change = profile.ban(rule)
            >>> str(rule) in map(str, profile.theory)
            False
        """
        with self._writing():
            return self._edit(editing.banned(self._model(), self._record.edits, str(rule)), "Banned")

    def turn(self, rule: Rule | str, factor: float) -> Change:
        """Turn a clause up or down. It keeps the new weight until the edit is undone.

        Args:
            rule: A rule of the theory, or its text.
            factor: What its weight is multiplied by, such as 2 or 0.5.

        Example:
            >>> import relprof
            >>> profile = relprof.Profile(relprof.sample.catalog())
            >>> change = profile.add_rule("picks(B) :- tag(B, sea).", weight=3)
            >>> change = profile.turn("picks(B) :- tag(B, sea).", 0.5)
            >>> profile.theory[0].weight
            1.5
        """
        with self._writing():
            edit = editing.turned(self._model(), str(rule), factor)
            return self._edit(edit, f"Turned {'up' if factor > 1 else 'down'} to {edit.weight:g}")

    def veto(self, /, **what: str) -> Change:
        """Keep everything with one name, tag or word out of the reader's lists.

        Args:
            **what: One of `author=`, `tag=` and `word=`, or another slot of names or tags, such as `brand=`.

        Example:
            >>> import relprof
            >>> profile = relprof.Profile(relprof.sample.catalog())
            >>> profile.veto(author="jane austen").summary
            'Vetoed: Jane Austen'
        """
        if len(what) != 1:
            raise InputError("Veto one thing at a time, as in veto(author='Jane Austen').")
        with self._writing():
            return self._edit(edits.veto(self.catalog, *what.popitem(), self._model().history.positions), "Vetoed")

    def undo(self, edit: Edit | Rule | str | None = None) -> Change:
        """Take back an added rule, a ban, a turn or a veto.

        Args:
            edit: One of `edits`, or its rule, or its text. By default the latest.

        Example:
            >>> import relprof
            >>> profile = relprof.Profile(relprof.sample.catalog())
            >>> change = profile.veto(tag="horror")
            >>> profile.undo().summary
            'Undid: veto horror'
        """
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
        rating = Rating(self.catalog.ids[self.catalog.row(item)], self.scale.checked(value), as_time(*time or [None]))
        return self._storage.accept_rating(rating)
