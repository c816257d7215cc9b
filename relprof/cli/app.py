"""Parsing and help, and the one place where an error becomes a message and an exit code."""

import io
import os
import re
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperArgument, TyperCommand, TyperGroup

from relprof.cli.commands import SECTIONS, Entry
from relprof.cli.exits import Exit, exit_code
from relprof.cli.options import Db
from relprof.cli.output import complain
from relprof.errors import RelprofError

_EXAMPLES = "\n\nExamples:\n"
_RANGE = re.compile(r"; [\d.<=]*x[\d.<>=]+(?=])|  \[[\d.<=]*x[\d.<>=]+]")  # as in [default: 10; x>=0]
_CONTEXT = {"help_option_names": ["-h", "--help"], "max_content_width": 100}


class _Help(TyperCommand):
    """What a docstring has below `Examples:` is shown last, line for line."""

    def format_help_text(self, ctx: Any, formatter: Any) -> None:
        formatter.write_paragraph()
        with formatter.indentation():
            formatter.write_text((self.help or "").partition(_EXAMPLES)[0])

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [*map(_argument_name, _arguments(self)), "[OPTIONS]"]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """As typer does, less the types and ranges, which are noise here."""
        options = (each.get_help_record(ctx) for each in self.get_params(ctx) if each.param_type_name == "option")
        sections = {
            "Arguments": [(_argument_name(each), each.help or "") for each in _arguments(self)],
            "Options": [(names, _RANGE.sub("", text)) for names, text in filter(None, options)],
        }
        for heading, rows in sections.items():
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        if examples := (self.help or "").partition(_EXAMPLES)[2]:
            with formatter.section("Examples"):
                formatter.write("".join(f"  {line.strip()}".rstrip() + "\n" for line in examples.splitlines()))


def _arguments(command: TyperCommand) -> list[TyperArgument]:
    return [each for each in command.params if isinstance(each, TyperArgument)]


def _argument_name(argument: TyperArgument) -> str:
    return argument.metavar or str(argument.name).upper()


class _Group(TyperGroup):
    """It lists stand-ins, and loads the one command that is asked for."""

    format_help_text, format_epilog = _Help.format_help_text, _Help.format_epilog

    def hold(self, sections: dict[str, dict[str, Entry]]) -> "_Group":
        self.sections = sections
        self.entries = {name: entry for section in sections.values() for name, entry in section.items()}
        self.commands = {name: TyperCommand(name, help=entry.summary) for name, entry in self.entries.items()}
        return self

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, _, rest = super().resolve_command(ctx, args)
        return name, name and _load(name, self.entries[name]), rest

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.entries))
        for heading, section in self.sections.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), entry.summary) for name, entry in section.items()])


def _load(name: str, entry: Entry) -> Any:
    if isinstance(entry.home, dict):
        group = _Group(name=name, help=entry.summary, no_args_is_help=True, rich_markup_mode=None)
        return group.hold({"Commands": entry.home})
    module, function = entry.home.split(".")
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command(name, cls=_Help)(getattr(import_module(f"relprof.cli.{module}"), function))
    return typer.main.get_command(app)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"relprof {version('relprof')}")
        raise typer.Exit


def _root(
    db: Db = None,
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    """Learn what a reader likes as a few Prolog clauses that they can read.

    Items, ratings and rules are kept in one file, the store.

    Examples:
        relprof demo
        relprof import items books.csv
        relprof import ratings goodreads_library_export.csv --user me
        relprof recommend me
        relprof recommend --help
    """


def application() -> Callable[..., Any]:
    app = typer.Typer(cls=_Group, no_args_is_help=True, rich_markup_mode=None, context_settings=_CONTEXT)
    app.callback()(_root)
    root = typer.main.get_command(app)
    assert isinstance(root, _Group)
    return root.hold(SECTIONS).main


def run(args: Sequence[str] | None = None) -> int:
    """Run one command line, and give its exit code."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a terminal without Unicode still gets an answer
    try:
        code = application()(args, "relprof", standalone_mode=False)
        sys.stdout.flush()
    except typer.TyperException as error:
        error.show()  # type: ignore[attr-defined]
        return error.exit_code
    except (KeyboardInterrupt, typer.Abort):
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
    return code if isinstance(code, int) else Exit.OK
