"""The `rolevec` command: arguments in, one library call, output.

Command modules import the library inside their functions, so that `--help` is quick.
"""

import io
import os
import sys
import traceback
import warnings
from importlib.metadata import version as installed_version
from typing import Annotated, Any

import typer

from rolevec.cli.calibrate import calibrate
from rolevec.cli.compare import compare
from rolevec.cli.compose import compose
from rolevec.cli.dedupe import dedupe
from rolevec.cli.diff import diff
from rolevec.cli.encode import encode
from rolevec.cli.evaluate import evaluate
from rolevec.cli.fit import fit
from rolevec.cli.guards import guarded, whole_output
from rolevec.cli.index import index
from rolevec.cli.judge import judge
from rolevec.cli.neighbours import neighbours
from rolevec.cli.output import note
from rolevec.cli.parse import parse
from rolevec.cli.score import score
from rolevec.cli.search import search
from rolevec.cli.space import space
from rolevec.cli.train import train
from rolevec.errors import InputError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
COMMANDS: list[Any] = [compare, judge, diff, score, encode, parse, dedupe, calibrate, index, search]
COMMANDS += [train, evaluate, space, fit, compose, neighbours]
for command in COMMANDS:
    app.command()(guarded(command))


def _show_version(wanted: bool) -> None:
    if wanted:
        print("rolevec", installed_version("rolevec"))
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Sentence similarity that knows who did what to whom, and shows its arithmetic."""


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    note(f"Warning: {message}")


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    with warnings.catch_warnings():
        warnings.showwarning = _show_warning
        try:
            with whole_output():
                app(arguments, prog_name="rolevec")
        except InputError as error:
            note(f"Error: {error}")
            sys.exit(2)
        except OSError as error:
            place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
            note(f"Error: {place}{error.strerror or error}.")
            sys.exit(2)
        except Exception:  # Python's own status, 1, would mean "different" for judge and diff.
            traceback.print_exc()
            sys.exit(2)
