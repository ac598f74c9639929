"""`rolevec search`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rolevec.cli.dedupe import Allow, Threshold
from rolevec.cli.models import open_model
from rolevec.cli.options import Json, ModelFolder, Out, ParserName
from rolevec.cli.output import destination, note, to_json
from rolevec.errors import InputError


def search(
    folder: Annotated[Path, Argument(help="An index, from `rolevec index`.")],
    text: Annotated[str | None, Argument(help="What to look for. Roles alone will do.")] = None,
    k: Annotated[int, Option("-k", "--top", min=1, help="The most hits to list.")] = 10,
    agent: Annotated[str | None, Option(metavar="WORD", help="Who does it.")] = None,
    verb: Annotated[str | None, Option(metavar="WORD", help="What is done.")] = None,
    patient: Annotated[str | None, Option(metavar="WORD", help="To whom it is done.")] = None,
    recipient: Annotated[str | None, Option(metavar="WORD", help="Who receives.")] = None,
    match: Annotated[
        bool, Option("--match", help="List only a text that is the same, if there is one.")
    ] = False,
    allow: Allow = None,
    threshold: Threshold = None,
    explain: Annotated[
        bool, Option("--explain", help="Add each hit's differences; in JSON, its explanation.")
    ] = False,
    model: ModelFolder = None,
    parser: ParserName = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """List the nearest texts of an index, best first. --out writes them as a table."""
    from rolevec.formats.tidy import separator_for, write_table
    from rolevec.search.index import Hit, Index
    from rolevec.syntax.printing import clipped

    roles = {"agent": agent, "verb": verb, "patient": patient, "recipient": recipient}
    has_roles = any(word is not None for word in roles.values())
    if text is None and (explain or not has_roles):
        raise InputError("Give a text to look for. Without --explain, roles alone will do too.")
    if (match and has_roles) or (not match and (allow or threshold is not None)):
        raise InputError("--allow and --threshold go with --match, and roles go without it.")
    if out and out.resolve().parent == folder.resolve() and out.name.startswith("index.sqlite"):
        raise InputError("--out would replace the index. Choose another name.", out)
    opened = Index(folder, model=open_model(model, parser), create=False)
    if match:
        hits = list(filter(None, [opened.match(text or "", allow=allow, threshold=threshold)]))
    else:
        hits = opened.search(text, k, **roles)

    def reasons(hit: Hit) -> list[str]:
        return list(map(str, hit.explain().differences)) if explain else []

    with destination(out) as stream:
        if as_json:
            for hit in hits:
                why = {"explanation": hit.explain().to_dict()} if explain else {}
                print(to_json(hit.to_dict() | why), file=stream)
        elif out:
            rows = ([round(h.score, 6), h.id, h.text, "; ".join(reasons(h))] for h in hits)
            header = ["score", "id", "text", "differences"][: 3 + explain]
            table = (row[: len(header)] for row in rows)
            write_table(stream, header, table, separator=separator_for(out))
        else:
            for hit in hits:
                lines = f"{hit.score:.3f}  {hit.id}  {hit.text}", *reasons(hit)
                print("\n       ".join(clipped(line, 500) for line in lines), file=stream)
    if not hits:
        note("Nothing was found.")
