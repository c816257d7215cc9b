"""The community as it may be shown to a reader under test: with none of that reader's own ratings in it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

from relprof.data.catalog import Catalog
from relprof.data.community import Community
from relprof.data.index import Floats, Rows
from relprof.store import SavedProfile

# Two names are one person if this share of the shorter history is the same, stars and all. A short history can agree
# with a stranger's by chance, so it must agree in full, and a very short one proves nothing.
_SAME_SHARE, _SHORT, _VERY_SHORT = 0.8, 20, 8


class OtherUsers(NamedTuple):
    community: Community | None
    user: str  # whom a profile is to leave out of it
    popularity: Floats | None  # for each catalogue row, how many other readers rated it


class LeaveOneUserOut:
    def __init__(self, community: Community | None, catalog: Catalog) -> None:
        self._community, self._catalog = community or Community(), catalog

    def without(self, saved: SavedProfile) -> OtherUsers:
        """Leaves out the reader's own name, and any other under which the same ratings were entered."""
        community = self._community
        aliases = self._aliases(saved) if community else []
        own = community.ratings[np.array(aliases, np.intp)]
        if own.nnz == len(community):
            return OtherUsers(None, saved.reader, None)
        known = self._rows >= 0
        popularity = np.zeros(len(self._catalog))
        counts = np.diff(self._by_item.indptr) - np.bincount(own.indices, minlength=len(known))
        popularity[self._rows[known]] = counts[known]
        if len(aliases) > 1:  # a profile leaves out only one
            rows = community.ratings.tocoo()
            kept = ~np.isin(rows.row, aliases)
            community = Community.from_arrays(
                self._names, community.items, rows.row[kept], rows.col[kept], rows.data[kept]
            )
        return OtherUsers(community, self._names[aliases[0]] if aliases else saved.reader, popularity)

    def _aliases(self, saved: SavedProfile) -> list[int]:
        readers, count = self._community.readers, len(feedback := saved.feedback)
        aliases = {readers[saved.reader]} if saved.reader in readers else set()
        if count >= _VERY_SHORT:
            if aliases:  # a store may have put the community on another scale than the reader's
                own = self._community.ratings[[readers[saved.reader]]]
                aliases |= self._agreeing(own.indices, own.data)
            columns = np.array([self._columns.get(each.item, -1) for each in feedback])
            aliases |= self._agreeing(columns, np.array([rating.value for rating in feedback], np.float32))
        return sorted(aliases)

    def _agreeing(self, columns: Rows, values: Floats) -> set[int]:
        theirs = self._by_item[:, columns[columns >= 0]].tocoo()
        agreed = np.bincount(theirs.row[theirs.data == values[columns >= 0][theirs.col]], minlength=len(self._names))
        shorter = np.minimum(np.diff(self._community.ratings.indptr), len(columns))
        needed = np.maximum(_SAME_SHARE * shorter, max(min(_SHORT, len(columns)), _VERY_SHORT))
        return set(np.flatnonzero(agreed >= needed).tolist())

    @cached_property
    def _names(self) -> list[str]:
        return list(self._community.readers)

    @cached_property
    def _by_item(self) -> csc_array:
        return self._community.ratings.tocsc()

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {item: column for column, item in enumerate(self._community.items)}

    @cached_property
    def _rows(self) -> Rows:
        return np.array([self._catalog.row(item) if item in self._catalog else -1 for item in self._columns], np.intp)
