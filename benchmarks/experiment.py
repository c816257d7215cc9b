"""What accuracy.py and updates.py share: the data in each condition, and learners and peers by name."""

import json
from functools import cached_property
from typing import NamedTuple

from peers import PEERS, Features, Peer
from readers import read_histories, split_readers

import relprof

NAMES_HELP = f"a learner with any settings, such as default,max_learned=0, or a peer: {', '.join(PEERS)}"


class Condition(NamedTuple):
    """What a learner is given beside titles, authors and annotations."""

    tags: bool  # and, for relprof, the year; the peers do worse with it
    community: bool


THREE_SLOTS, TAGS, ALL = Condition(False, False), Condition(True, False), Condition(True, True)


class Experiment:
    """The measured readers, with everyone else as their community. What a condition needs is made once, when asked."""

    def __init__(self, catalog, ratings, count, tune=False):
        self.readers, self._others = split_readers(read_histories(ratings), count, tune)
        self._path, self._catalogs, self._features = catalog, {}, {}

    def catalog(self, condition):
        if condition.tags not in self._catalogs:
            slots = ["title", "authors", "annotation", *["tags", "year"] * condition.tags]
            self._catalogs[condition.tags] = relprof.Catalog.read(self._path, slots=slots)
        return self._catalogs[condition.tags]

    def features(self, condition):
        if condition not in self._features:
            others = self._others if condition.community else None
            self._features[condition] = Features(self._path, condition.tags, others)
        return self._features[condition]

    @cached_property
    def community(self):
        return relprof.Community((name, *rating) for name, history in self._others.items() for rating in history)

    def start(self, name, condition):
        """A profile or a peer that has no ratings yet."""
        if name in PEERS:
            return PEERS[name](self.features(condition))
        method, *settings = name.split(",")
        pairs = (setting.split("=") for setting in settings)
        learner = relprof.learner(method, **{key: json.loads(value) for key, value in pairs})
        community = self.community if condition.community else None
        return relprof.Profile(self.catalog(condition), learner, community=community)

    def learn(self, name, condition, history):
        model = self.start(name, condition)
        model.rate_many(history)
        return model

    def by_new_authors(self, rated):
        """The ids of the items that are not among these, and share no author with them."""
        known = set().union(*(self._authors[item] for item in rated))
        return {item for item, authors in self._authors.items() if known.isdisjoint(authors)}.difference(rated)

    @cached_property
    def _authors(self):
        return {item.id: {name.lower() for name in item.authors} for item in self.catalog(TAGS)}


def top_ten(model, candidates=None):
    """Ids by score alone: held-out ratings in no order of time reward listing every volume of a series."""
    if isinstance(model, Peer):
        return model.recommend(10, candidates)
    return [found.item.id for found in model.recommend(10, candidates=candidates, variety=False)]


def label(name):
    return PEERS[name].label if name in PEERS else f"`{name}`"
