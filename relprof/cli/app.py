"""Run a command line. This is the one place where an error becomes a message and an exit code."""

import io
import os
import sys
from collections.abc import Sequence

from relprof.cli.commands import app
from relprof.cli.exit_codes import Exit, exit_code
from relprof.cli.output import complain
from relprof.errors import RelprofError


def run(args: Sequence[str] | None = None) -> int:
    """Run one command line, and give its exit code."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a terminal without Unicode still gets an answer
    try:
        code = _dispatch(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        code = Exit.INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
        return Exit.FAILED
    except RelprofError as error:
        complain(str(error))
        return exit_code(error)
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.")
        return Exit.BAD_INPUT if isinstance(error, FileNotFoundError | IsADirectoryError) else Exit.FAILED
    except MemoryError:
        complain("There is not enough memory. Nothing was left half done.")
        return Exit.FAILED
    if code == Exit.INTERRUPTED:
        complain("Interrupted. What was not confirmed was not saved.", label="")
    return code


def _dispatch(args: Sequence[str] | None) -> int:
    try:
        app(args, prog_name="relprof")
    except SystemExit as ended:  # as typer ends every run
        return int(ended.code or Exit.OK)
    return Exit.OK
