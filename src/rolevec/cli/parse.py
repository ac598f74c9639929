"""`rolevec parse`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rolevec.cli.models import open_model
from rolevec.cli.options import Columns, Encoding, Json, ModelFolder, Out, ParserName
from rolevec.cli.output import destination, to_json
from rolevec.errors import InputError


def parse(
    text: Annotated[str | None, Argument(help="A text, or - for lines of standard input.")] = None,
    file: Annotated[
        Path | None, Option("--file", metavar="FILE", help="Lines, a table or parsed sentences.")
    ] = None,
    model: ModelFolder = None,
    parser: ParserName = None,
    columns: Columns = None,
    encoding: Encoding = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Show who does what to whom in a text."""
    from rolevec.formats.sentences import read_texts

    if (text is None) == (file is None):
        raise InputError("Give either a text or --file.")
    source = "-" if text == "-" else file
    texts = read_texts(source, columns, encoding) if source else [text or ""]
    with destination(out) as stream:
        for parsed in open_model(model, parser).parse_all(texts):
            lines = [parsed.text, *(f"  {link}" for link in parsed.links)]
            print(to_json(parsed.to_dict()) if as_json else "\n".join(lines), file=stream)
