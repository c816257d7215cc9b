"""What a reader says of items without rating them: that they want them, have read them, or will not."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from relprof.explain.change import Change
from relprof.explain.wording import counted
from relprof.profile.core import Core
from relprof.profile.listing import Items


class ReadingLists(Core):
    @property
    def wanted(self) -> tuple[str, ...]:
        """The ids on the to-read list, oldest first. An item leaves it while it is rated or read."""
        with self._reading():
            return self._record.still_wanted

    @property
    def read(self) -> tuple[str, ...]:
        """The ids of the items that are marked as read, sorted."""
        with self._reading():
            return tuple(sorted(self._record.read))

    @property
    def dismissed(self) -> tuple[str, ...]:
        """The ids of the dismissed items, oldest first."""
        with self._reading():
            return self._record.dismissed

    def want(self, items: Items, wanted: bool = True) -> Change:
        """Put items on the to-read list, even if they were dismissed.

        Args:
            items: Ids or `Item`s of the catalogue.
            wanted: False takes them off it.

        Example:
            >>> import relprof
            >>> profile = relprof.Profile(relprof.sample.catalog())
            >>> change = profile.want(["62", "9"])
            >>> profile.wanted
            ('62', '9')
        """
        with self._writing():
            ids, old = self._ids(items), self._record
            new = replace(old, wanted=_without(old.wanted, ids))
            if wanted:
                new = replace(old, wanted=_with(old.wanted, ids), dismissed=_without(old.dismissed, ids))
            summary = f"Marked {self._named(ids)} as {'wanted' if wanted else 'no longer wanted'}."
            if had := wanted and _without(ids, new.still_wanted):
                summary += f" The list leaves out {self._named(had)}, which you have had."
            return self._change(new, summary)

    def dismiss(self, items: Items, dismissed: bool = True) -> Change:
        """Keep items out of recommendations and off the to-read list.

        Args:
            items: Ids or `Item`s of the catalogue.
            dismissed: False lets them back.

        Example:
            >>> import relprof
            >>> profile = relprof.Profile(relprof.sample.catalog())
            >>> profile.dismiss(["3"]).summary
            'Dismissed Emma.'
        """
        with self._writing():
            ids, old = self._ids(items), self._record
            new = replace(old, dismissed=_without(old.dismissed, ids))
            if dismissed:
                new = replace(old, dismissed=_with(old.dismissed, ids), wanted=_without(old.wanted, ids))
            return self._change(new, f"{'Dismissed' if dismissed else 'Brought back'} {self._named(ids)}.")

    def mark_read(self, items: Items, read: bool = True) -> Change:
        """Keep items, in any edition, out of recommendations without rating them.

        Args:
            items: Ids or `Item`s of the catalogue.
            read: False lets them back.

        Example:
            >>> import relprof
            >>> profile = relprof.Profile(relprof.sample.catalog())
            >>> profile.mark_read(["3"]).summary
            'Marked Emma as read.'
        """
        with self._writing():
            ids, old = self._ids(items), self._record
            new = replace(old, read=old.read.union(ids) if read else old.read.difference(ids))
            return self._change(new, f"Marked {self._named(ids)} as {'read' if read else 'unread'}.")

    def _ids(self, items: Items) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.catalog.ids[row] for row in self.catalog.rows(items)))

    def _named(self, ids: Sequence[str]) -> str:
        return self.catalog[ids[0]].short_title if len(ids) == 1 else counted(len(ids), "item")


def _with(listed: Sequence[str], ids: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*listed, *ids]))


def _without(listed: Sequence[str], ids: Collection[str]) -> tuple[str, ...]:
    gone = set(ids)
    return tuple(item for item in listed if item not in gone)
