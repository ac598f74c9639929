"""`train`: a corpus, or a user's vectors, to a model folder."""

import hashlib
import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from rolevec.arrays import Array, unpack
from rolevec.composition import settings as composing
from rolevec.composition.catalogue import NEEDS
from rolevec.composition.functors import PHRASE_COUNTS
from rolevec.composition.lexicon import find_word
from rolevec.errors import InputError, RolevecWarning, StrPath, check_choice
from rolevec.folder import check_target, writing_folder
from rolevec.formats.text import read_lines
from rolevec.model import Model, load
from rolevec.parallel import check_workers
from rolevec.progress import say
from rolevec.spaces.matrices import dense
from rolevec.spaces.space import Space
from rolevec.training import assemble, sources, spaces, stages
from rolevec.training.cluster import Runner, runner
from rolevec.training.settings import PRESETS, TrainingSettings
from rolevec.training.vocabulary import Vocabulary, read_vocabulary
from rolevec.training.work import Arrays, DamagedShard, ensure, shard_path

Components = dict[str, Arrays]
FEW_MATRICES = 100  # Fewer cover hardly any text.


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

    `options` shape the training and `settings` the compositions; see `TrainingSettings`.
    The result is the model, as `load(out)` gives it.

    With `vectors`, a word takes the first of these spellings that they have, in NFC or NFD: as
    written (`Dogs`), in lower case, its lemma (`dog`), its lemma with a capital, its lemma with
    `-n`, `-v`, `-j` or `-r`, and its lemma with its part of speech (`dog_NOUN`). The setting
    `words.lookup="lemma"` tries the lemma first, as a model without `vectors` does.

    Progress goes to standard error, under the names of these stages:

    - `cut` makes shards of text, and `parse` their trees. Faulty sentences are skipped and counted.
    - `resolve` finds each word's lemma and class, and the phrases of a functor and its argument.
    - `lemmas` and `vocabulary` choose the rows and columns.
    - `counts` counts each word's contexts within its sentence: a window of content words, and for
      `dual-space` the nearest nouns and the nearest verbs with their prepositions.
    - `spaces` weights and reduces the counts, and projects the function words.
    - `adopt` fits a linear map from the corpus's space to `vectors`.
    - `phrases`, `select` and `functors` list the phrases to learn from, and `phrase-contexts` and
      `phrase-vectors` give each one a vector.
    - `sample` and `shared` fit each slot's basis, or else one matrix for the words that have none.
    - `fit` and `full-additive` fit the matrices and tensors, and `observed` stores the phrases.

    For example:

        model = train(["books/", "news.txt.gz"], "my-model", preset="paper", dim=100)
    """
    check_choice("preset", preset, PRESETS)
    check_workers(workers)
    chosen = PRESETS[preset].changed(options)
    composition = composing.PRESETS[preset]
    if vectors is not None:
        composition = composition.changed({"words": {"lookup": "form", "guess": False}})
    composition = composition.changed(settings or {})
    check_choice("composition", composition.default, NEEDS)
    tongue, pipeline = sources.language_and_parser(language, parser)
    target, folder = _folders(out, work)
    files = sources.corpus_files(corpus, folder, target)
    given = None if vectors is None else sources.given_vectors(vectors)

    def from_corpus(run: Runner) -> Components:
        trees = stages.parse_corpus(run, files, pipeline, encoding, chosen.shard_words)
        counted = stages.count(run, trees, tongue, chosen)
        if language is None and parser is None:
            sources.check_english(read_vocabulary(counted.vocabulary))
        return assemble.components(_fit(run, counted, given, chosen), given, chosen.precision)

    if files:
        if not any(line.strip() for file in files for _, line in read_lines(file, encoding)):
            raise InputError("The corpus is empty. Give text or CoNLL-U.", files[0])
        with runner(folder, workers, scheduler, sum(f.stat().st_size for f in files)) as run:
            parts = _mending(from_corpus, run)
        _warn_if_small(parts, chosen)
    elif given is not None:
        say(f"The vectors have {len(given):,} words. With no corpus, no matrices are fitted.")
        parts = assemble.components(None, given, chosen.precision)
    else:
        raise InputError("There is nothing to train on. Give a corpus, or --vectors, or both.")
    if not parts.keys() >= set(NEEDS[composition.default]):
        composition = composition.changed({"default": "additive"})
    about = {"settings": composition.to_dict(), "training": vars(chosen) if files else None}
    with writing_folder(out, tongue.source, pipeline, **about) as draft:
        assemble.write_components(draft, parts)
    return load(out)


def _folders(out: StrPath, work: StrPath | None) -> tuple[Path, Path]:
    check_target(out)
    target = Path(out).resolve()
    folder = Path(work or f"{target}.work").resolve()
    if folder.is_relative_to(target):
        raise InputError("The work folder cannot be inside the model folder.", folder)
    return target, folder


def _mending(build: Callable[[Runner], Components], run: Runner) -> Components:
    """Start again after a damaged shard. Every other is finished, so only that one is made."""
    mended = set()
    while True:
        try:
            return build(run)
        except DamagedShard as error:
            if error.path in mended:
                message = "This shard is unreadable, although it was made again. Check the disk."
                raise InputError(message, error.path) from error
            mended.add(error.path)
            say(f"{error} Making it again.")


def _warn_if_small(parts: Components, chosen: TrainingSettings) -> None:
    counts = parts.get("plf", {}).get(PHRASE_COUNTS)
    fitted = 0 if counts is None else len(unpack(counts))
    if fitted >= min(FEW_MATRICES, chosen.matrices):
        return
    needed = f"{chosen.min_phrases} distinct phrases"
    remedy = "Give more text, or lower --min-phrases"
    if chosen.min_phrase_count > 1:
        needed += f" that occur {chosen.min_phrase_count} times"
        remedy += " and --min-phrase-count"
    found = f"No word has {needed}, so there are no matrices"
    if fitted:
        found = f"Only {fitted} matrices had {needed} to learn from, so plf will mostly back off"
    warnings.warn(f"{found}. {remedy}.", RolevecWarning, stacklevel=3)


def _fit(
    run: Runner, counted: stages.Counted, given: Space | None, chosen: TrainingSettings
) -> assemble.Trained:
    built = stages.build_spaces(run, counted, chosen)
    vocabulary, space, adopted = read_vocabulary(counted.vocabulary), built["space"], None
    if given is None and vocabulary.content < chosen.dim:
        say(f"The corpus has only {vocabulary.content} content words, and so as many dimensions.")
    if given is not None:
        theirs = _rows_for(vocabulary, given)
        path = shard_path(run.work, "given", hashlib.sha256(theirs.tobytes()).hexdigest())
        ensure(path, lambda: {"vectors": theirs})
        adopted = run.shard("adopt", spaces.adopt_vectors, space, path, chosen.penalties)
    return assemble.Trained(vocabulary, built, stages.fit(run, counted, space, adopted, chosen))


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
