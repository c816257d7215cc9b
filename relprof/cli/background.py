"""`relprof import background` and `relprof export background`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from relprof.cli.exporting import Force, check_target
from relprof.cli.options import Db, Json, open_store
from relprof.cli.output import Table, progress, show
from relprof.errors import InputError

_PROLOG = (".pl", ".pro", ".prolog", ".b")


def set_background(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Prolog files (.pl), and tables of one or two columns.")
    ],
    add: Annotated[bool, typer.Option("--add", help="Keep the store's background, and add to it.")] = False,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Set the facts and rules that clauses may use, in place of any that the store has. An empty file clears them.

    A table becomes a relation that is named after its file. On an error, nothing changes.

    Examples:
        relprof import background taxonomy.pl fits.csv
        relprof import background influenced.csv --add
    """
    from relprof.data.background import from_table, read

    parts = [(str(file), read(file).text if file.suffix.lower() in _PROLOG else from_table(file)) for file in files]
    with open_store(db) as store, progress("Checking"):
        catalog = store.catalog
        if add and (old := catalog.background):
            parts = [("The store's background", old), *(part for part in parts if part[1] not in old)]
        parts = [(name, text.removesuffix("\n") + "\n") for name, text in parts if text.strip()]
        try:
            catalog.set_background("".join(text for _, text in parts))
        except InputError as error:
            raise InputError(f"{_located(str(error), parts)}\nNothing was changed.") from None
        sizes = {f"{name}/{arity}": len(rows) for (name, arity), rows in catalog.derived.rows.items()}
    show({"relations": sizes}, as_json, [Table(("relation", "facts"), list(sizes.items()), "There is no background.")])


def write_background(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The Prolog file to write.")],
    force: Force = False,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Write the store's background knowledge as it was given, with tables as facts.

    Examples:
        relprof export background knowledge.pl
    """
    from relprof.formats import replacing

    check_target(file, db, force)
    with open_store(db) as store, replacing(file) as draft:
        draft.write_text(store.catalog.background, encoding="utf-8")
    show({"file": file}, as_json, [f"Wrote the background to {file}."])


def _located(message: str, parts: list[tuple[str, str]]) -> str:
    """A line of the joined text, as a line of the file that it came from."""
    if found := re.match(r"The background, line (\d+)", message):
        line = int(found[1])
        for name, text in parts:
            if line <= text.count("\n"):
                return f"{name}, line {line}{message[found.end() :]}"
            line -= text.count("\n")
    return message
