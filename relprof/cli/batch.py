"""`relprof batch`."""

from pathlib import Path
from typing import Annotated

import typer

from relprof.cli import job_options as job
from relprof.cli.exit_codes import Exit
from relprof.cli.options import Db, Json
from relprof.cli.output import note, show
from relprof.errors import InputError
from relprof.extras import why_missing


def batch(
    out: Annotated[
        Path | None,
        typer.Option(
            "--out",
            "-o",
            metavar="FILE",
            help="A .parquet, .csv, .tsv or .jsonl file. Default: recommendations.parquet, or .csv without pyarrow.",
        ),
    ] = None,
    n: Annotated[int, typer.Option("-n", min=1, metavar="N", help="Recommendations for each user.")] = 10,
    learner: Annotated[
        str | None, typer.Option(metavar="NAME", help="Or NAME:SETTING=VALUE,... Default: each user's own.")
    ] = None,
    per_author: Annotated[int | None, typer.Option(min=1, metavar="N", help="At most so many by one author.")] = None,
    restart: Annotated[bool, typer.Option("--restart", help="Start over, not where an interrupted run was.")] = False,
    user: Annotated[str | None, typer.Option(metavar="NAME", help="Whose --ratings are, if they name nobody.")] = None,
    community: job.UseCommunity = True,
    community_size: job.CommunitySize = None,
    workers: job.Workers = None,
    scheduler: job.Scheduler = None,
    db: Db = None,
    sample: job.Sample = False,
    items: job.Items = None,
    ratings: job.RatingsFile = None,
    slots: job.Slots = None,
    language: job.Language = "english",
    item_columns: job.ItemColumns = None,
    columns: job.Columns = None,
    scale: job.Scale = None,
    like_from: job.LikeFrom = None,
    likes: job.Likes = False,
    dates: job.Dates = None,
    encoding: job.Encoding = None,
    sheet: job.Sheet = None,
    skip_bad: job.SkipBad = False,
    quiet: job.Quiet = False,
    as_json: Json = False,
) -> None:
    """Learn every user's profile, and write everyone's recommendations with their explanations.

    After an interruption, run the same command again and it goes on from where it was.

    Examples:
        relprof batch
        relprof batch --sample --out picks.csv -n 3
        relprof batch --items books.csv --ratings ratings.csv --scheduler tcp://127.0.0.1:8786
    """
    from relprof.batch import recommend_all
    from relprof.formats.writers import FORMATS
    from relprof.runner.output import check_output

    out = out or Path("recommendations.csv" if why_missing("parquet") else "recommendations.parquet")
    check_output(out, FORMATS, items, ratings)
    chosen = None if learner is None else job.parse_learner(learner)
    files = job.Files(
        items, ratings, slots, language, item_columns, columns, scale, likes, dates, encoding, sheet, skip_bad
    )
    with job.opened(db, sample, files, user) as (source, table):
        if user and (table is None or "user" in table.columns):
            raise InputError("--user is for ratings that name no reader. For one reader's list, use relprof recommend.")
        try:
            summary = recommend_all(
                source,
                table,
                out=out,
                n=n,
                learner=chosen,
                per_author=per_author,
                like_from=like_from,
                community=community and (community_size or True),
                resume=not restart,
                workers=workers,
                scheduler=scheduler,
                progress=not quiet,
            )
        except KeyboardInterrupt:
            note("The finished readers are kept. Run the same command again to go on.")
            raise
    show(summary, as_json)
    if summary.failed:
        raise typer.Exit(Exit.FAILED)
