"""`rolevec parse`"""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rolevec.cli.models import open_model
from rolevec.cli.options import Columns, Encoding, Fast, Json, ModelFolder, Out, ParserName
from rolevec.cli.output import destination, wants_json
from rolevec.errors import InputError
from rolevec.formats.text import suffix_of


def parse(
    text: Annotated[str | None, Argument(help="A text, or - for lines of standard input.")] = None,
    file: Annotated[
        Path | None, Option("--file", metavar="FILE", help="Lines, a table or parsed sentences.")
    ] = None,
    model: ModelFolder = None,
    fast: Fast = False,
    parser: ParserName = None,
    columns: Columns = None,
    encoding: Encoding = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Show who does what to whom in a text."""
    from rolevec.formats.texts import Text, TextFile
    from rolevec.formats.tidy import write_json

    if (text is None) == (file is None):
        raise InputError("Give either a text or --file.")
    is_array = suffix_of(out) == ".json" and not as_json
    as_json = wants_json(out, as_json)
    texts: Iterable[Text] = [text or ""]
    if file or text == "-":
        source = TextFile(file or "-", columns, encoding, streamed=True)
        source.keep_blank_lines()
        texts = source.texts()
    parses = open_model(model, parser, fast=fast).parse_all(texts)
    with destination(out) as stream:
        if as_json:
            write_json(stream, (parsed.to_dict() for parsed in parses), array=is_array)
            return
        for parsed in parses:
            print(parsed.text, *parsed.links, sep="\n  ", file=stream)
