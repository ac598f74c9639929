"""What a user names for training: the files of the corpus, the vectors and the language."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from rolevec.errors import InputError, StrPath
from rolevec.formats.text import open_bytes, plain_name
from rolevec.formats.vectors import read_vectors
from rolevec.spaces.matrices import cells
from rolevec.spaces.space import Space
from rolevec.syntax.language import Language, english, parse_language, read_language
from rolevec.syntax.parser import BUNDLED, load_parser, located
from rolevec.training.vocabulary import Vocabulary


def corpus_files(corpus: StrPath | Iterable[StrPath], work: Path, out: Path) -> list[Path]:
    """As absolute paths, which workers can open."""
    files: list[Path] = []
    for name in [corpus] if isinstance(corpus, str | os.PathLike) else corpus:
        path = Path(name).resolve()
        if path.is_dir():
            files += _files_in(path, work, out)
            continue
        with open_bytes(name) as stream:
            if not path.is_file() or os.fspath(name) == "-":
                # Workers cannot read this process's standard input, or its pipes.
                work.mkdir(parents=True, exist_ok=True)
                with (path := work / f"input-{len(files) + 1}").open("wb") as copy:
                    shutil.copyfileobj(stream, copy)
        files.append(path)
    for file in files:
        if plain_name(file).suffix.lower() in (".auto", ".xml"):
            raise InputError("Training reads no CCG or XML. Give plain text or CoNLL-U.", file)
    return files


def _files_in(folder: Path, *ours: Path) -> list[Path]:
    """All but hidden ones, and those that training itself wrote."""
    files = [
        file
        for file in sorted(folder.rglob("*"))
        if file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
        and not any(file.is_relative_to(other) for other in ours if other != folder)
    ]
    if not files:
        raise InputError("This folder holds no files. Give plain text or CoNLL-U.", folder)
    return files


def given_vectors(vectors: StrPath | Space) -> Space:
    space = vectors if isinstance(vectors, Space) else read_vectors(vectors)
    if not len(space) or not space.dim:
        raise InputError("The vectors are empty. Give some, or train without them.")
    if not np.isfinite(cells(space.vectors)).all():
        raise InputError("The vectors hold NaN or infinity. Replace those values first.")
    return space


def language_and_parser(
    language: StrPath | None, parser: StrPath | None
) -> tuple[Language, str | Path | None]:
    """English and its parser are the default only when nothing names another language."""
    pipeline = None if parser is None else located(parser)
    spoken = None if pipeline is None else load_parser(pipeline).nlp.lang
    name = os.fspath(language or spoken or "en")
    if name.isalpha() and len(name) <= 3:
        code = name.lower()
        chosen = english() if code == "en" else parse_language(f'code = "{code}"\n')
    elif Path(name).exists():
        chosen = read_language(name)
    else:
        raise InputError(f"The language {name!r} is neither a code, such as it, nor a file.")
    if spoken not in (None, "xx", chosen.code):
        raise InputError(f"The parser is for {spoken!r}, but the language is {chosen.code!r}.")
    return chosen, pipeline or (BUNDLED if chosen.code == "en" else None)


def check_english(vocabulary: Vocabulary) -> None:
    """Refuse to take a corpus for English, by default, if its function words plainly are not."""
    language = english()
    listed = {*language.articles, *language.genitives, *language.goals, *language.sources}
    listed |= {*language.relative_pronouns, *language.same_words.values()}
    words = vocabulary.words[vocabulary.content :]
    uses = vocabulary.frequencies[vocabulary.content :]
    # In English these few are over half of all uses. Elsewhere a stray "a" may match.
    if len(words) >= 20 and np.average([word in listed for word in words], weights=uses) < 0.2:
        raise InputError(
            "The corpus does not look English. Name its language, as in --language it, "
            "or give --language en if it is English."
        )
