"""`rolevec diff`"""

import os
import shutil
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from rolevec.cli.models import open_model
from rolevec.cli.options import Encoding, Fast, Json, ModelFolder, Out
from rolevec.cli.output import destination, to_json, wants_json
from rolevec.errors import InputError

WIDEST = 120  # Longer lines are hard to read.


def diff(
    old: Annotated[Path, Argument(metavar="OLD", help="Plain text, Markdown or .docx, or -.")],
    new: Annotated[Path, Argument(metavar="NEW", help="Its later version.")],
    everything: Annotated[bool, Option("--all", help="Also show the sure rewordings.")] = False,
    html: Annotated[
        Path | None, Option("--html", metavar="FILE", help="Also write both versions as a page.")
    ] = None,
    threshold: Annotated[
        float | None,
        Option("--threshold", min=0, max=1, help="How sure the judge must be of a rewording."),
    ] = None,
    model: ModelFolder = None,
    fast: Fast = False,
    encoding: Encoding = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Show what changed in meaning between two documents.

    It aids a review, and can miss a change. The exit status is 0 if they say the same, 1 if they
    do not, and 2 for trouble.
    """
    from rich.console import Console

    from rolevec.documents import compare
    from rolevec.documents.files import read_document

    if str(old) == str(new) == "-":
        raise InputError("Only one document can come from standard input. Name the other's file.")
    as_json = wants_json(out, as_json)
    texts = read_document(old, encoding), read_document(new, encoding)
    names = os.fspath(old), os.fspath(new)
    opened = open_model(model, None, fast=fast)
    with Console(stderr=True).status("Comparing") if sys.stderr.isatty() else nullcontext():
        report = compare.diff(*texts, model=opened, threshold=threshold, names=names)
    if html:
        with destination(html) as file:
            print(report.to_html(), file=file)
    if out or str(html) != "-":  # Standard output holds the page, or the rest, but not both.
        with destination(out) as file:
            if as_json:
                print(to_json(report.to_dict()), file=file)
            else:
                console = Console(file=file)
                colour = console.color_system is not None and not console.no_color
                width = min(shutil.get_terminal_size((100, 24)).columns, WIDEST)
                print(report.to_text(everything=everything, colour=colour, width=width), file=file)
    raise Exit(0 if report.same else 1)
