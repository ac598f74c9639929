"""`rolevec compare`"""

from typing import Annotated

from typer import Argument

from rolevec.cli.models import Changes, open_model
from rolevec.cli.options import CompositionName, Json, ModelFolder, Out, ParserName, Structure
from rolevec.cli.output import destination, to_json


def compare(
    a: Annotated[str, Argument(metavar="A")],
    b: Annotated[str, Argument(metavar="B")],
    composition: CompositionName = None,
    structure: Structure = None,
    model: ModelFolder = None,
    parser: ParserName = None,
    changes: Changes = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Score two texts."""
    opened = open_model(model, parser, changes=changes)
    [result] = opened.assess([(a, b)], composition=composition, structure=structure)
    with destination(out) as file:
        print(
            to_json(vars(result)) if as_json else result.reason or f"{result.score:.3f}", file=file
        )
