"""`rolevec compare`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rolevec.cli.models import Changes, open_model
from rolevec.cli.options import CompositionName, Json, ModelFolder, Out, ParserName, Structure
from rolevec.cli.output import destination, to_json


def compare(
    a: Annotated[str, Argument(metavar="A", help="A word, a sentence or a longer text.")],
    b: Annotated[str, Argument(metavar="B", help="The text to compare it with.")],
    composition: CompositionName = None,
    structure: Structure = None,
    model: ModelFolder = None,
    parser: ParserName = None,
    changes: Changes = None,
    top: Annotated[
        int | None, Option("--top", metavar="N", min=0, help="List only the N largest terms.")
    ] = None,
    html: Annotated[
        Path | None, Option("--html", metavar="FILE", help="Also write a page with a heat map.")
    ] = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Score two texts, and show why."""
    from rolevec.explanation.explanation import TOP

    why = open_model(model, parser, changes=changes).explain(
        a, b, composition=composition, structure=structure, top=TOP if top is None else top
    )
    if html:
        with destination(html) as file:
            print(why.to_html(), file=file)
    if out or str(html) != "-":  # Standard output holds the page, or the rest, but not both.
        with destination(out) as file:
            print(to_json(why.to_dict()) if as_json else why, file=file)
