"""What to show a reader of whom nothing is known: items that many have read, and that differ from each other."""

import numpy as np

from relprof.data.catalog import Catalog
from relprof.data.community import Community
from relprof.data.index import Weighting
from relprof.data.items import Item

_POOL = 400  # the best-known items, among which the choice is made
_POPULARITY = 0.01  # what being twice as far up that list is worth, in cosine


def diverse_popular(catalog: Catalog, community: Community, count: int) -> list[Item]:
    """Each is the one least like all before it. Without ratings, the catalogue's order stands in for popularity."""
    rows = _most_rated(catalog, community)
    vectors = catalog.index.vectors(Weighting(unit="item"))[rows]
    cosines = (vectors @ vectors.T).toarray()
    obscurity, similarity = _POPULARITY * np.log2(np.arange(len(rows)) + 8), np.zeros(len(rows))
    chosen: list[Item] = []
    for _ in range(min(count, len(rows))):
        best = int(np.argmin(similarity + obscurity))
        chosen.append(catalog.items[rows[best]])
        similarity = np.maximum(similarity, cosines[best])
        similarity[best] = np.inf
    return chosen


def _most_rated(catalog: Catalog, community: Community) -> list[int]:
    """Offered rows, most rated first: one for each author, and none from the middle of a series."""
    raters = np.zeros(len(catalog))
    raters[catalog.rows(community.items)] = np.bincount(community.ratings.indices, minlength=len(community.items))
    offered = np.flatnonzero(catalog.offered)
    by_author: dict[object, int] = {}
    for row in offered[np.argsort(-raters[offered], kind="stable")][:_POOL].tolist():
        item = catalog.items[row]
        if not item.places or item.places[0].last <= 1:
            by_author.setdefault(item.authors[:1] or row, row)
    return list(by_author.values())
