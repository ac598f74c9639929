"""`rolevec compare`"""

import os
import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rolevec.cli.models import Changes, open_model
from rolevec.cli.options import CompositionName, Fast, Json, ModelFolder, Out, ParserName, Structure
from rolevec.cli.output import destination, note, to_json, wants_json


def compare(
    a: Annotated[str, Argument(metavar="A", help="A word, a sentence or a longer text.")],
    b: Annotated[str, Argument(metavar="B", help="The text to compare it with.")],
    composition: CompositionName = None,
    structure: Structure = None,
    model: ModelFolder = None,
    fast: Fast = False,
    parser: ParserName = None,
    changes: Changes = None,
    top: Annotated[
        int | None, Option("--top", metavar="N", min=0, help="List only the N largest terms.")
    ] = None,
    all_differences: Annotated[bool, Option("--all", help="List every difference.")] = False,
    html: Annotated[
        Path | None, Option("--html", metavar="FILE", help="Also write a page with a heat map.")
    ] = None,
    out: Out = None,
    as_json: Json = False,
    compact: Annotated[
        bool, Option("--compact", help="Write JSON with only the largest terms, and no parses.")
    ] = False,
) -> None:
    """Score two texts, and show why. For two files, see diff."""
    from rolevec.explanation.explanation import TOP
    from rolevec.explanation.terminal import screen

    as_json = wants_json(out, as_json or compact)
    # Path.is_file would raise for a text that is too long to be a name.
    if os.path.isfile(a) and os.path.isfile(b):  # noqa: PTH113
        command = shlex.join(["rolevec", "diff", a, b])
        note(f"This compares the two names as texts. To compare the files, run: {command}")
    why = open_model(model, parser, changes=changes, fast=fast).explain(
        a, b, composition=composition, structure=structure, top=TOP if top is None else top
    )
    if html:
        with destination(html) as file:
            print(why.to_html(), file=file)
    if out or str(html) != "-":  # Standard output holds the page, or the rest, but not both.
        with destination(out) as file:
            if as_json:
                print(to_json(why.to_dict(compact=compact)), file=file)
            else:
                print(screen(why, all_differences=all_differences), file=file)
