"""`relprof doubtful`: the imported books that may be in the catalogue, and the reader's answers."""

from typing import Annotated

import typer

from relprof.cli import views
from relprof.cli.options import Db, Json, User, open_store
from relprof.cli.output import Line, Table, note, show

Ids = list[str] | None


def doubtful(
    user: User,
    confirm: Annotated[Ids, typer.Option(metavar="ID", help="This candidate is it: the rating passes on.")] = None,
    reject: Annotated[Ids, typer.Option(metavar="ID", help="This candidate is another work.")] = None,
    imported: Annotated[
        str | None, typer.Option("--for", metavar="ITEM", help="Which imported item, if the candidate has several.")
    ] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """List the imported items that may be in the catalogue. Confirm or reject each match by its candidate's id.

    Until it is answered, the candidate is neither rated nor recommended.

    Examples:
        relprof doubtful me
    """
    with open_store(db) as store, store.transaction() if confirm or reject else store.reading():
        matches, item = store.doubtful(user), None if imported is None else store.resolve(imported, user)
        said = [Line("Rejected ", *views.named(*matches.reject(item, each))) for each in reject or ()]
        said += [Line("Confirmed ", *views.named(matches.confirm(item, each))) for each in confirm or ()]
        left = list(matches)
    records = [{"item": own.to_dict(), "candidates": [each.to_dict() for each in others]} for own, others in left]
    rows = [
        (own.title, views.authors(own), each.id, each.title, views.authors(each))
        for own, others in left
        for each in others
    ]
    table = Table(("imported", "by", "id", "may be", "by"), rows, "No match is in doubt.")
    show({"matches": records}, as_json, [*said, table])
    if left and not as_json:
        note("Answer with --confirm ID or --reject ID.")
