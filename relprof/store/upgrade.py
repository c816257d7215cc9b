"""The part of an upgrade from format 1 that takes more than SQL."""

from relprof.data.items import Item
from relprof.store import doubtful, owners
from relprof.store.catalog import StoredCatalog
from relprof.store.database import Database
from relprof.store.provenance import Provenance
from relprof.store.snapshot import Snapshot


def finish_upgrade(db: Database) -> None:
    """Until this commits, the file stays marked as upgrading, so the next process to open it starts over."""
    with db.reading():
        if not db.state["is_upgrading"]:
            return
    with db.writing():
        if not db.state["is_upgrading"]:  # another process was quicker
            return
        catalog = StoredCatalog(db)
        for profile in db.column("SELECT number FROM profiles"):
            Provenance(db, profile).infer()
        _part_shared_items(db, catalog)
        if catalog.drop_unowned():
            db.after_commit(db.rewrite)
        catalog.analyse_again()
        doubtful.match_again(db, catalog, owners.described(db), adopt=False)
        db.run("UPDATE profiles SET in_snapshot = 0")
        Snapshot(db).refresh()
        db.set_state(is_upgrading=0)
        db.on_begin.clear()  # this catalogue need follow the file no further


def _part_shared_items(db: Database, catalog: StoredCatalog) -> None:
    """The file does not say who brought a shared item, so the first reader by name keeps it and the rest get copies."""
    shared = db.run("SELECT item, min(reader) FROM owners GROUP BY item HAVING count(*) > 1").fetchall()
    keepers = {item: reader for item, reader in shared if not owners.is_bare(catalog[item])}
    others = [(reader, item) for reader, item in owners.claims(db, keepers) if reader != keepers[item]]
    moves = {claim: owners.private_id(*claim) for claim in others}
    catalog.add_private((reader, Item(new, **catalog[old].fields)) for (reader, old), new in moves.items())
    owners.move(db, moves)
