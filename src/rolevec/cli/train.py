"""`rolevec train`"""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from rolevec.cli.models import Changes, nested
from rolevec.cli.options import Encoding, ParserName, Scheduler, Workers
from rolevec.cli.output import note
from rolevec.cli.sweeps import values


def _option(text: str, *names: str) -> Any:
    return Option(*names, help=text, show_default=False)


def train(
    out: Annotated[Path, Option(metavar="FOLDER", help="The model folder to write.")],
    corpus: Annotated[
        list[Path] | None, Argument(help="Files or folders of plain text or CoNLL-U.")
    ] = None,
    preset: Annotated[str, Option(help="default, or paper for PLF as published.")] = "default",
    vectors: Annotated[Path | None, _option("Build the model on these word vectors.")] = None,
    language: Annotated[str | None, _option("A code such as it, or a language file.")] = None,
    parser: ParserName = None,
    encoding: Encoding = None,
    work: Annotated[Path | None, _option("Where finished shards stay. Default: OUT.work")] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    changes: Changes = None,
    vocabulary: Annotated[int | None, _option("Content words, as rows and columns.")] = None,
    function_words: Annotated[int | None, _option("Other words that get a row.")] = None,
    window: Annotated[int | None, _option("Content words on each side.")] = None,
    weighting: Annotated[str | None, _option("ppmi, epmi, plmi or plog.")] = None,
    smoothing: Annotated[float | None, _option("The power of the contexts' counts.")] = None,
    dim: Annotated[int | None, _option("Dimensions after SVD.")] = None,
    power: Annotated[float | None, _option("The power of the singular values.")] = None,
    unit_length: Annotated[
        bool | None, _option("Scale vectors to length 1.", "--unit-length/--no-unit-length")
    ] = None,
    multiplicative_space: Annotated[str | None, _option("svd, nmf or ppmi.")] = None,
    dual_dim: Annotated[int | None, _option("Dimensions of the two dual spaces.")] = None,
    min_phrase_count: Annotated[int | None, _option("How often a phrase must occur.")] = None,
    min_phrases: Annotated[int | None, _option("Phrases that a matrix needs.")] = None,
    max_phrases: Annotated[int | None, _option("Phrases that a matrix uses at most.")] = None,
    matrices: Annotated[int | None, _option("How many functors get a matrix.")] = None,
    shared_basis: Annotated[
        bool | None,
        _option("Predict matrices from word vectors.", "--shared-basis/--no-shared-basis"),
    ] = None,
    rank: Annotated[int | None, _option("The highest rank of a matrix. 0 is dense.")] = None,
    tensors: Annotated[int | None, _option("How many verbs get a tensor.")] = None,
    tensor_rank: Annotated[int | None, _option("The rank of each tensor.")] = None,
    penalties: Annotated[list[str] | None, _option("Ridge's grid, as in 0.1,1,10.")] = None,
    precision: Annotated[str | None, _option("int8, float16 or float32.")] = None,
    keep_phrases: Annotated[
        bool | None, _option("Store the observed phrase vectors too.", "--keep-phrases")
    ] = None,
    shard_words: Annotated[int | None, _option("Words in one shard.")] = None,
    seed: Annotated[int | None, _option("For SVD and sampling.")] = None,
) -> None:
    """Train a model on a corpus, on your own vectors, or on both. A second run carries on."""
    given = {name: value for name, value in locals().items() if value is not None}
    from rolevec.training.train import train as run

    given.pop("changes", None)
    given |= {"corpus": corpus or [], "settings": nested(changes)}
    if penalties:
        given["penalties"] = tuple(values(penalties, float))
    note(f"Wrote {out}, with {', '.join(run(**given).compositions)}.")
