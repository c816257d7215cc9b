"""What a worker does for a batch. It reads and writes no file."""

import json
import zlib
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from importlib.metadata import version
from typing import Any, NamedTuple

from relprof.data.catalog import Catalog
from relprof.data.community import Community
from relprof.errors import InputError
from relprof.formats.fields import NUMERIC
from relprof.learners.base import Learner
from relprof.profile.core import ProfileState
from relprof.runner.dataset import name_of, restricted_to
from relprof.store import SavedProfile, StoredCatalog
from relprof.store.records import worth_saving

COLUMNS = {
    "user": str,
    "category": str,
    "rank": int,
    "item_id": str,
    "title": str,
    "score": float,
    "reason": str,
    "explanation": str,  # JSON
    "wanted": bool,
}


class Task(NamedTuple):
    number: int
    profiles: Sequence[SavedProfile]


class Done(NamedTuple):
    number: int
    rows: list[bytes | None]  # packed, for each profile; None where it failed
    models: list[tuple[str, str, int | None, Any]]  # as Store.keep_models takes them
    failed: dict[str, str]


@dataclass(frozen=True)
class Job:
    catalog: Catalog
    community: Community | None
    learner: Learner | None  # None for each reader's own
    n: int
    per_author: int | None
    returns_models: bool

    def __call__(self, task: Task) -> Done:
        done = Done(task.number, [], [], {})
        for given in task.profiles:
            saved = restricted_to(given, self.catalog)
            try:
                rows, model = self._recommend(saved)
            except InputError as error:  # one reader's trouble must not cost everyone else their list
                done.rows.append(None)
                done.failed[name_of(saved)] = str(error)
                continue
            done.rows.append(zlib.compress(json.dumps(rows).encode(), 1))
            if worth_saving(model) and model["basis"] != (saved.model or {}).get("basis"):
                done.models.append((saved.reader, saved.category, saved.version, model))
        return done

    def _recommend(self, saved: SavedProfile) -> tuple[list[Sequence[Any]], Any]:
        self.catalog.vocabulary.respell(self.catalog.spellings(self.catalog.rows(each.item for each in saved.feedback)))
        profile = saved.load(self.catalog, self.community, self.learner)
        rows: list[Sequence[Any]] = []
        for rank, found in enumerate(profile.recommend(self.n, per_author=self.per_author), 1):
            why = found.explanation.reason, found.explanation.to_json(), bool(found.wanted)
            rows.append((saved.reader, saved.category, rank, found.item.id, found.item.title, float(found.score), *why))
        return rows, ProfileState(profile).dump_model() if self.returns_models else None

    def key(self, saved: SavedProfile) -> bytes:
        """A digest of all that a profile's rows depend on. Rows from an earlier run are used only under the same."""
        record, ratings = saved.record, saved.ratings
        digest = self._common.copy()
        said = (
            [rating.item for rating in ratings],
            record.events,
            record.edits,
            sorted(record.listed),
            sorted(saved.in_doubt),
        )
        digest.update(ascii((saved.reader, saved.category, sorted(saved.settings.items()), said)).encode())
        digest.update(array("d", [rating.value for rating in ratings]))
        digest.update(array("d", [rating.time.timestamp() for rating in ratings if rating.time]))
        digest.update(bytes(rating.time is None for rating in ratings))
        return digest.digest()[:16]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_common"}

    @cached_property
    def _common(self) -> Any:
        catalog, community = self.catalog, self.community or Community()
        settings = version("relprof"), COLUMNS, self.learner, self.n, self.per_author, catalog.slots, catalog.edition
        # A store counts its corrections in its edition, which spares reading every item.
        titles = [] if isinstance(catalog, StoredCatalog) else [(item.title, item.authors) for item in catalog]
        labels = [
            label for column, label in enumerate(catalog.vocabulary.labels) if column not in catalog.vocabulary.private
        ]
        shown = catalog.ids, titles, labels, catalog.background
        digest = sha256(json.dumps([ascii(settings), shown, list(community.readers), list(community.items)]).encode())
        for matrix in (catalog.index.counts, community.ratings):
            for part in (matrix.indptr, matrix.indices, matrix.data):
                digest.update(part)
        for slot in (slot for slot, kind in catalog.slots.items() if kind in NUMERIC):
            digest.update(catalog.numbers(slot).tobytes())
        digest.update(catalog.offered.tobytes())
        return digest


def unpacked(rows: bytes) -> list[dict[str, Any]]:
    return [dict(zip(COLUMNS, row, strict=True)) for row in json.loads(zlib.decompress(rows))]
