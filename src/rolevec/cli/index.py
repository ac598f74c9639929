"""`rolevec index`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rolevec.cli.models import open_model
from rolevec.cli.options import Encoding, Json, ModelFolder, ParserName, Workers
from rolevec.cli.output import to_json
from rolevec.errors import InputError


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
    remove: Annotated[
        list[str] | None, Option(metavar="ID", help="Remove this text. May be repeated.")
    ] = None,
    reencode: Annotated[
        bool, Option("--reencode", help="Move an index that another model made to this one.")
    ] = False,
    model: ModelFolder = None,
    parser: ParserName = None,
    encoding: Encoding = None,
    workers: Workers = None,
    as_json: Json = False,
) -> None:
    """Add texts to an index, update them or remove them. `rolevec search` finds them."""
    from rolevec.search.files import TextFile
    from rolevec.search.index import Index

    if folder.is_file():
        raise InputError(
            "This is a file. The folder comes first: rolevec index FOLDER FILE.", folder
        )
    texts, ids, metadata = [], None, None
    if file and (source := TextFile(file, columns, encoding)).columns:
        if len(source.columns) > 1:
            raise InputError("An index holds one text for each row. Name one in --columns.", file)
        texts, metadata = source.columns[0], source.metadata()
        ids = source.ids(id_column) if id_column else None
    opened = Index(folder, model=open_model(model, parser), create=bool(file), reencode=reencode)
    removed = opened.remove(remove) if remove else 0
    added = opened.add(texts, ids=ids, metadata=metadata, workers=workers) if texts else []
    if as_json:
        print(to_json({"added": len(added), "removed": removed, "size": len(opened)}))
    else:
        print(f"Added {len(added):,} and removed {removed:,}. The index holds {len(opened):,}.")
