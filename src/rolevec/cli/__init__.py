"""The `rolevec` command: arguments in, one library call, output.

Command modules import the library inside their functions, so that `--help` is quick.
"""

import io
import os
import sys
import traceback
import warnings
from collections.abc import Callable
from importlib.metadata import version as installed_version
from itertools import chain
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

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

JOBS: dict[str, list[Callable[..., None]]] = {
    "Compare texts": [compare, judge, diff, parse],
    "Work on tables": [score, encode, dedupe, calibrate],
    "Search and cache": [index, search],
    "Train and measure models": [train, evaluate],
    "Experiment with word spaces": [space, fit, compose, neighbours],
}


class _CommandsByJob(TyperGroup):
    """Typer groups commands only in Rich's panels, which are slow to load."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for job, commands in JOBS.items():
            names = [command.__name__ for command in commands]
            with formatter.section(job):
                formatter.write_dl([(name.ljust(width), self._summary(name)) for name in names])

    def _summary(self, name: str) -> str:
        """The first sentence of a command's help."""
        return self.commands[name].get_short_help_str(limit=200)


app = typer.Typer(
    cls=_CommandsByJob,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in chain.from_iterable(JOBS.values()):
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
