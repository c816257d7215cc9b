"""The tables of a store, and the steps that bring an older file up to date. docs/store.md describes them."""

from collections.abc import Callable
from sqlite3 import Connection

APPLICATION_ID = int.from_bytes(b"RlPf")

_FIRST_TABLES = """
CREATE TABLE state (
    slots TEXT NOT NULL DEFAULT '{}',
    language TEXT DEFAULT 'english',
    defaults TEXT NOT NULL DEFAULT '{}',
    additions INTEGER NOT NULL DEFAULT 0,
    corrections INTEGER NOT NULL DEFAULT 0,
    offers INTEGER NOT NULL DEFAULT 0,
    snapshot INTEGER NOT NULL DEFAULT 0,
    snapshot_size INTEGER NOT NULL DEFAULT 0,
    snapshot_lag INTEGER NOT NULL DEFAULT 0
);
INSERT INTO state DEFAULT VALUES;

CREATE TABLE items (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    status TEXT NOT NULL CHECK (status IN ('offered', 'withdrawn', 'private')),
    title_key TEXT NOT NULL,
    search_key TEXT NOT NULL
);
CREATE INDEX items_not_offered ON items (id) WHERE status != 'offered';
CREATE TABLE fields (item INTEGER PRIMARY KEY REFERENCES items, json TEXT NOT NULL);
CREATE TABLE vocabulary (
    number INTEGER PRIMARY KEY,
    slots BLOB NOT NULL,
    terms TEXT NOT NULL,
    labels TEXT NOT NULL,
    words TEXT NOT NULL,
    stems TEXT NOT NULL
);
CREATE TABLE blocks (
    first_row INTEGER PRIMARY KEY,
    lengths BLOB NOT NULL,
    columns BLOB NOT NULL,
    counts BLOB NOT NULL
);

CREATE TABLE profiles (
    number INTEGER PRIMARY KEY,
    reader TEXT NOT NULL,
    category TEXT NOT NULL,
    version INTEGER NOT NULL,
    next_position INTEGER NOT NULL DEFAULT 0,
    in_snapshot INTEGER NOT NULL DEFAULT 1,
    settings TEXT NOT NULL,
    UNIQUE (reader, category)
);
CREATE TABLE ratings (
    profile INTEGER NOT NULL REFERENCES profiles,
    item TEXT NOT NULL REFERENCES items (id),
    value REAL NOT NULL,
    time REAL,
    position INTEGER NOT NULL,
    PRIMARY KEY (profile, item)
) WITHOUT ROWID;
CREATE TABLE read_items (
    profile INTEGER NOT NULL REFERENCES profiles,
    item TEXT NOT NULL REFERENCES items (id),
    PRIMARY KEY (profile, item)
) WITHOUT ROWID;
CREATE TABLE edits (profile INTEGER PRIMARY KEY REFERENCES profiles, json TEXT NOT NULL);
CREATE TABLE models (profile INTEGER PRIMARY KEY REFERENCES profiles, json TEXT NOT NULL);
CREATE TABLE history (
    number INTEGER PRIMARY KEY,
    profile INTEGER NOT NULL REFERENCES profiles,
    time REAL NOT NULL,
    item TEXT REFERENCES items (id),
    summary TEXT NOT NULL,
    revisions TEXT NOT NULL
);
CREATE INDEX history_of_profile ON history (profile);
CREATE TABLE snapshot (reader TEXT NOT NULL UNIQUE, items BLOB NOT NULL, stars BLOB NOT NULL)
"""


_TO_FORMAT_2 = """
ALTER TABLE state ADD is_upgrading INTEGER NOT NULL DEFAULT 0;
UPDATE state SET is_upgrading = EXISTS (SELECT 1 FROM items);
ALTER TABLE vocabulary ADD published TEXT NOT NULL DEFAULT '[]';
ALTER TABLE blocks ADD numbers BLOB NOT NULL DEFAULT x'';
DELETE FROM models;
DELETE FROM snapshot;
UPDATE state SET snapshot_size = 0;

ALTER TABLE items ADD raters INTEGER NOT NULL DEFAULT 0;
CREATE INDEX items_by_title ON items (title_key);
CREATE VIRTUAL TABLE search USING fts5 (words, tokenize = ascii, detail = none, columnsize = 0, prefix = '1 2 3');
CREATE TABLE spellings (
    length INTEGER NOT NULL,
    word TEXT NOT NULL,
    backwards TEXT NOT NULL,
    PRIMARY KEY (length, word)
) WITHOUT ROWID;
CREATE INDEX spellings_backwards ON spellings (length, backwards);

CREATE TABLE owners (
    reader TEXT NOT NULL,
    item TEXT NOT NULL REFERENCES items (id),
    PRIMARY KEY (reader, item)
) WITHOUT ROWID;
INSERT OR IGNORE INTO owners
    SELECT reader, item FROM (SELECT profile, item FROM ratings UNION ALL SELECT profile, item FROM read_items)
    JOIN profiles ON number = profile WHERE item IN (SELECT id FROM items WHERE status = 'private');
CREATE TABLE doubtful (
    reader TEXT NOT NULL,
    item TEXT NOT NULL,
    candidate TEXT NOT NULL REFERENCES items (id),
    is_same INTEGER,
    UNIQUE (reader, item, candidate)
);
CREATE TABLE wanted (
    profile INTEGER NOT NULL REFERENCES profiles,
    item TEXT NOT NULL REFERENCES items (id),
    time REAL,
    UNIQUE (profile, item)
);
CREATE TABLE dismissed (
    profile INTEGER NOT NULL REFERENCES profiles,
    item TEXT NOT NULL REFERENCES items (id),
    UNIQUE (profile, item)
);
ALTER TABLE state ADD outsiders INTEGER NOT NULL DEFAULT 0;
ALTER TABLE state ADD outsiders_size INTEGER NOT NULL DEFAULT 0;
CREATE TABLE events (
    profile INTEGER NOT NULL REFERENCES profiles,
    item TEXT NOT NULL REFERENCES items (id),
    kind TEXT NOT NULL,
    time REAL,
    UNIQUE (profile, item, kind)
);
CREATE TABLE background (prolog TEXT NOT NULL);
CREATE TABLE outsiders (
    source TEXT NOT NULL,
    person TEXT NOT NULL,
    items BLOB NOT NULL,
    stars BLOB NOT NULL,
    UNIQUE (source, person)
);
CREATE TABLE imports (
    profile INTEGER NOT NULL REFERENCES profiles,
    digest TEXT NOT NULL,
    PRIMARY KEY (profile, digest)
) WITHOUT ROWID;
CREATE TABLE by_hand (
    profile INTEGER NOT NULL REFERENCES profiles,
    digest TEXT NOT NULL,
    time REAL NOT NULL,
    PRIMARY KEY (profile, digest)
) WITHOUT ROWID
"""


def _script(statements: str) -> Callable[[Connection], None]:
    def step(connection: Connection) -> None:
        for statement in statements.split(";"):  # executescript would commit
            connection.execute(statement)

    return step


# Step n takes a file from format n to n + 1, and an empty file is format 0. To change the format, append a step.
# The steps that a file needs run in one transaction.
MIGRATIONS = [_script(f"{_FIRST_TABLES}; PRAGMA application_id = {APPLICATION_ID}"), _script(_TO_FORMAT_2)]
