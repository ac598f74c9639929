"""`rolevec index`"""

import json
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from rolevec.cli.models import open_model
from rolevec.cli.options import Encoding, Fast, Json, ModelFolder, ParserName, Workers
from rolevec.cli.output import to_json
from rolevec.errors import InputError

if TYPE_CHECKING:
    from rolevec.model import Model

Where = Annotated[
    list[str] | None,
    Option(metavar="NAME=VALUE", help="Only texts with this metadata. May be repeated."),
]


def index(
    folder: Annotated[Path, Argument(help="The index. Adding to it creates it.")],
    file: Annotated[
        Path | None, Argument(help="Texts to add: one on each line, or a table.")
    ] = None,
    columns: Annotated[
        str | None, Option(metavar="NAME", help="The column of texts. Others become metadata.")
    ] = None,
    id_column: Annotated[
        str | None, Option("--id", metavar="NAME", help="The column of ids. Known ids are updated.")
    ] = None,
    ttl: Annotated[
        float | None, Option(metavar="SECONDS", min=0, help="The added texts expire after this.")
    ] = None,
    remove: Annotated[
        list[str] | None, Option(metavar="ID", help="Remove this text. May be repeated.")
    ] = None,
    clear: Annotated[
        bool, Option("--clear", help="Remove every text, or those that --where admits.")
    ] = False,
    where: Where = None,
    reencode: Annotated[
        bool, Option("--reencode", help="Move the index to the named model, or to the default.")
    ] = False,
    model: ModelFolder = None,
    fast: Fast = False,
    parser: ParserName = None,
    encoding: Encoding = None,
    workers: Workers = None,
    as_json: Json = False,
) -> None:
    """Add texts to an index, update them or remove them. `rolevec search` finds them.

    An index remembers its model, so --model or --fast is needed only to create it.
    """
    from rolevec.search.index import Index

    if folder.is_file():
        raise InputError(
            "This is a file. The folder comes first: rolevec index FOLDER FILE.", folder
        )
    if (clear and (file or remove)) or (where and not clear):
        raise InputError("--clear goes without a file or --remove, and --where goes with --clear.")
    if ttl is not None and not file:
        raise InputError("--ttl is for texts that are being added. Give a file too.")
    new = _read(file, columns, id_column, encoding) if file else {}
    chosen, filters = named_model(model, parser, fast), as_filter(where)
    opened = Index(folder, model=chosen, create=bool(file), reencode=reencode)
    added = removed = 0
    if clear:
        removed = opened.clear(where=filters)
    elif new or remove:
        changed = opened.change(**new, remove=remove or (), ttl=ttl, workers=workers)
        added, removed = len(changed.added), changed.removed
    if as_json:
        print(to_json({"added": added, "removed": removed, "size": len(opened)}))
    else:
        print(f"Added {added:,} and removed {removed:,}. The index holds {len(opened):,}.")


def named_model(folder: Path | None, parser: str | None, fast: bool) -> "Model | None":
    """None leaves the choice to the index."""
    return open_model(folder, parser, fast=fast) if folder or parser or fast else None


def as_filter(conditions: list[str] | None) -> dict[str, list[Any]]:
    """A value stands for its text and for the number that it spells. A repeated name takes any.

    >>> as_filter(["year=2024", "team=a", "team=b"])
    {'year': ['2024', 2024], 'team': ['a', 'b']}
    """
    fields: dict[str, list[Any]] = {}
    for condition in conditions or []:
        name, equals, text = condition.partition("=")
        if not equals:
            raise InputError(f"--where cannot read {condition!r}. Write it as in tenant=acme.")
        fields.setdefault(name, []).append(text)
        with suppress(ValueError, RecursionError):
            if isinstance(value := json.loads(text), int | float | None):
                fields[name].append(value)
    return fields


def _read(
    file: Path, columns: str | None, id_column: str | None, encoding: str | None
) -> dict[str, Any]:
    """The texts, ids and metadata, as arguments of `Index.change`."""
    from rolevec.formats.texts import TextFile

    source = TextFile(file, columns, encoding)
    if not source.columns:
        return {}
    if len(source.columns) > 1:
        raise InputError("An index holds one text for each row. Name one in --columns.", file)
    ids = source.ids(id_column) if id_column else None
    return {"texts": source.columns[0], "ids": ids, "metadata": source.metadata()}
