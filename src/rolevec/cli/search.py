"""`rolevec search`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from rolevec.cli.dedupe import Allow, Same, Threshold
from rolevec.cli.index import Where, as_filter, named_model
from rolevec.cli.options import Fast, Json, ModelFolder, Out, ParserName
from rolevec.cli.output import destination, note, to_json
from rolevec.errors import InputError

if TYPE_CHECKING:
    from rolevec.search.entries import Hit


def search(
    folder: Annotated[Path, Argument(help="An index, from `rolevec index`.")],
    text: Annotated[str | None, Argument(help="What to look for. Roles alone will do.")] = None,
    k: Annotated[int, Option("-k", "--top", min=1, help="The most hits to list.")] = 10,
    agent: Annotated[str | None, Option(metavar="WORD", help="Who does it.")] = None,
    verb: Annotated[str | None, Option(metavar="WORD", help="What is done.")] = None,
    patient: Annotated[str | None, Option(metavar="WORD", help="To whom it is done.")] = None,
    recipient: Annotated[str | None, Option(metavar="WORD", help="Who receives.")] = None,
    where: Where = None,
    match: Annotated[
        bool, Option("--match", help="List only a text that is the same, if there is one.")
    ] = False,
    same: Same = "wording",
    allow: Allow = None,
    threshold: Threshold = None,
    explain: Annotated[
        bool, Option("--explain", help="Add each hit's differences; in JSON, its explanation.")
    ] = False,
    model: ModelFolder = None,
    fast: Fast = False,
    parser: ParserName = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """List the nearest texts of an index, best first. --out writes them as a table."""
    from rolevec.search.index import Index

    roles = {"agent": agent, "verb": verb, "patient": patient, "recipient": recipient}
    has_roles = any(word is not None for word in roles.values())
    if text is None and (explain or not has_roles):
        raise InputError("Give a text to look for. Without --explain, roles alone will do too.")
    has_rule = same != "wording" or allow or threshold is not None
    if (match and has_roles) or (has_rule and not match):
        raise InputError(
            "--same, --allow and --threshold go with --match, and roles go without it."
        )
    filters = as_filter(where)
    opened = Index(folder, model=named_model(model, parser, fast), create=False)
    if match:
        found = opened.match(text or "", same=same, allow=allow, threshold=threshold, where=filters)
        hits = [found] if found else []
    else:
        hits = opened.search(text, k, where=filters, **roles)

    if as_json:
        _write_json(hits, explain, out)
    elif out:
        _write_table(hits, explain, out)
    else:
        _print(hits, explain)
    if not hits:
        note("Nothing was found.")


def _write_json(hits: "list[Hit]", explain: bool, out: Path | None) -> None:
    from rolevec.formats.targets import table_format

    table_format(out, as_json=True)  # It refuses a suffix that names another format.
    with destination(out) as stream:
        for hit in hits:
            why = {"explanation": hit.explain().to_dict()} if explain else {}
            print(to_json(hit.to_dict() | why), file=stream)


def _write_table(hits: "list[Hit]", explain: bool, out: Path) -> None:
    from rolevec.formats.results import write_rows

    header, rows = ["score", "id", "text"], [[round(h.score, 6), h.id, h.text] for h in hits]
    if explain:
        header.append("differences")
        for row, hit in zip(rows, hits, strict=True):
            row.append("; ".join(_differences(hit)))
    write_rows(out, header, rows)


def _print(hits: "list[Hit]", explain: bool) -> None:
    from rolevec.syntax.printing import clipped

    with destination(None) as stream:
        for hit in hits:
            lines = [f"{hit.score:.3f}  {hit.id}  {hit.text}"]
            lines += _differences(hit) if explain else []
            print("\n       ".join(clipped(line, 500) for line in lines), file=stream)


def _differences(hit: "Hit") -> list[str]:
    return [str(difference) for difference in hit.explain().differences]
