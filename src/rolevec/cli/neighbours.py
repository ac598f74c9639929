"""`rolevec neighbours`"""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from rolevec.cli.options import Columns, Encoding, Json, ModelFolder, Out
from rolevec.cli.sweeps import Measures, Spaces, matched, read_spaces, values, write_records
from rolevec.errors import InputError


def neighbours(
    words: Annotated[list[str] | None, Argument(metavar="WORD...", show_default=False)] = None,
    word_file: Annotated[
        Path | None, Option("--words", metavar="FILE", help="Read the words from a file.")
    ] = None,
    k: Annotated[int, Option("-k", "--k", min=1, help="How many neighbours.")] = 10,
    space: Spaces = None,
    among: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Look for the neighbours in this space.")
    ] = None,
    measure: Measures = None,
    model: ModelFolder = None,
    columns: Columns = None,
    encoding: Encoding = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """List the words nearest to each word, in a model's space or in a file of vectors."""
    import rolevec
    from rolevec.experiments.scoring import list_neighbours
    from rolevec.formats.columns import text_columns
    from rolevec.formats.tables import read_table

    queries = list(words or [])
    if word_file:
        table = read_table(word_file, columns=columns, encoding=encoding, plain=True)
        queries += table.texts(*text_columns(table, 1))
    if not queries:
        raise InputError("Give a word, or a file of them with --words.")
    if space and model:
        raise InputError("Give --space or --model, not both.")
    groups = matched(space, among) if space or among else [(None, None)]
    measures = values(measure, str, ["cosine"])

    rows: list[dict[str, Any]] = []
    for group in groups:
        source, candidates = read_spaces(group, encoding)
        if source is None:
            source, queries = rolevec.load(model).space, [word.lower() for word in queries]
        for name in measures:
            about = {"space": group[0] and str(group[0]), "measure": name}
            found = list_neighbours(queries, source, k, among=candidates, measure=name)
            rows += [about | row if len(groups) * len(measures) > 1 else row for row in found]
    if all(row["reason"] for row in rows):
        remedy = "Check its case and any tag" if space else "Give the dictionary form, as in 'dog'"
        raise InputError(f"Found no neighbours ({rows[0]['reason']}). {remedy}.")
    write_records(rows, out, as_json)
