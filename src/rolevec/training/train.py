"""`train`: a corpus, or a user's vectors, to a model folder."""

import dataclasses
import hashlib
import os
import shutil
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from rolevec.arrays import Array
from rolevec.composition import settings as composing
from rolevec.composition.lexicon import find_word
from rolevec.errors import InputError, StrPath, check_choice
from rolevec.folder import check_target, writing_folder
from rolevec.formats.text import open_bytes
from rolevec.formats.vectors import read_vectors
from rolevec.model import Model, load
from rolevec.spaces.matrices import dense
from rolevec.spaces.space import Space
from rolevec.syntax.language import Language, english, parse_language, read_language
from rolevec.syntax.parser import BUNDLED, load_parser, located
from rolevec.training import assemble, spaces, stages
from rolevec.training.cluster import Runner, runner
from rolevec.training.progress import say
from rolevec.training.settings import PRESETS, TrainingSettings
from rolevec.training.vocabulary import Vocabulary, read_vocabulary
from rolevec.training.work import ensure, shard_path


def train(
    corpus: StrPath | Iterable[StrPath],
    out: StrPath,
    *,
    preset: str = "default",
    vectors: StrPath | Space | None = None,
    language: StrPath | None = None,
    parser: StrPath | None = None,
    encoding: str | None = None,
    settings: Mapping[str, Mapping[str, Any]] | None = None,
    work: StrPath | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> Model:
    """Train on files or folders of plain text or CoNLL-U, and write a model folder (PLF 3.2).

    `options` shape the training and `settings` the compositions; docs/training.md lists both.
    """
    check_choice("preset", preset, PRESETS)
    for option in options:
        check_choice("option", option, vars(PRESETS[preset]))
    chosen = dataclasses.replace(PRESETS[preset], **options)
    composition = composing.PRESETS[preset]
    if vectors is not None:
        composition = composition.changed({"words": {"lookup": "form", "guess": False}})
    composition = composition.changed(settings or {})
    tongue, pipeline = _language_and_parser(language, parser)
    check_target(out)
    folder = Path(work or f"{Path(out).resolve()}.work").resolve()
    if folder.is_relative_to(Path(out).resolve()):
        raise InputError("The work folder cannot be inside the model folder.", folder)
    files = _files([corpus] if isinstance(corpus, str | os.PathLike) else corpus, folder)
    given = vectors if vectors is None or isinstance(vectors, Space) else read_vectors(vectors)
    if not files and given is None:
        raise InputError("There is nothing to train on. Give a corpus, or --vectors, or both.")

    trained = None
    if files:
        with runner(folder, workers, scheduler, sum(f.stat().st_size for f in files)) as run:
            trees = stages.parse_corpus(run, files, pipeline, encoding, chosen.shard_words)
            trained = _train(run, stages.count(run, trees, tongue, chosen), given, chosen)
    about = {"settings": composition.to_dict(), "training": vars(chosen) if files else None}
    with writing_folder(out, tongue.source, pipeline, **about) as draft:
        assemble.write_model(draft, trained, given, chosen.precision)
    return load(out)


def _train(
    run: Runner, counted: stages.Counted, given: Space | None, chosen: TrainingSettings
) -> assemble.Trained:
    built = stages.build_spaces(run, counted, chosen)
    vocabulary, space, adopted = read_vocabulary(counted.vocabulary), built["space"], None
    if given is not None:
        theirs = _rows_for(vocabulary, given)
        path = shard_path(run.work, "given", hashlib.sha256(theirs).hexdigest())
        ensure(path, lambda: {"vectors": theirs})
        adopted = run.shard("adopt", spaces.adopt_vectors, space, path, chosen.penalties)
    return assemble.Trained(vocabulary, built, *stages.fit(run, counted, space, adopted, chosen))


def _rows_for(vocabulary: Vocabulary, given: Space) -> Array:
    """The given vector of each word of the corpus, or zeros."""
    rows = np.array([find_word(given.index, word) for word in vocabulary.words])
    found = rows >= 0
    share, uses = found.mean(), np.average(found, weights=vocabulary.frequencies)
    say(
        f"The vectors cover {share:.0%} of the corpus's {len(rows):,} commonest lemmas, "
        f"and {uses:.0%} of their uses."
    )
    return dense(given.vectors[np.maximum(rows, 0)]).astype(np.float32) * found[:, None]


def _language_and_parser(
    language: StrPath | None, parser: StrPath | None
) -> tuple[Language, str | Path | None]:
    """English and its parser are the default only when nothing names another language."""
    pipeline = None if parser is None else located(parser)
    spoken = None if pipeline is None else load_parser(pipeline).nlp.lang
    name = os.fspath(language or spoken or "en")
    if name.isalpha() and len(name) <= 3:
        code = name.lower()
        tongue = english() if code == "en" else parse_language(f'code = "{code}"\n')
    else:
        tongue = read_language(name)
    if spoken not in (None, "xx", tongue.code):
        raise InputError(f"The parser is for {spoken!r}, but the language is {tongue.code!r}.")
    return tongue, pipeline or (BUNDLED if tongue.code == "en" else None)


def _files(corpus: Iterable[StrPath], work: Path) -> list[Path]:
    files = []
    for name in corpus:
        path = Path(name).resolve()
        if os.fspath(name) == "-":
            # Workers cannot read this process's standard input.
            work.mkdir(parents=True, exist_ok=True)
            with (work / "standard-input").open("wb") as copy:
                shutil.copyfileobj(sys.stdin.buffer, copy)
            files.append(work / "standard-input")
        elif path.is_dir():
            inside = [f for f in sorted(path.rglob("*")) if f.is_file() and work not in f.parents]
            files += [
                f for f in inside if not any(p.startswith(".") for p in f.relative_to(path).parts)
            ]
            if not inside:
                raise InputError("This folder holds no files.", name)
        else:
            with open_bytes(name):
                files.append(path)
    return files
