"""The order of the stages. Each reads shards, and writes shards for the next."""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from rolevec.arrays import unpack
from rolevec.errors import InputError, RolevecWarning
from rolevec.folder import parser_fingerprint
from rolevec.syntax.language import Language
from rolevec.training import (
    contexts,
    corpus,
    examples,
    fitting,
    phrase_counts,
    phrases,
    shared,
    spaces,
    vocabulary,
)
from rolevec.training.cluster import Runner
from rolevec.training.settings import TrainingSettings
from rolevec.training.work import Arrays, read, shard_path

GROUP = 12  # Shards that one task reads


class Counted(NamedTuple):
    resolved: list[Path]
    vocabulary: Path
    counts: Path


class Fitted(NamedTuple):
    functors: list[Path]  # Each bucket's matrices and tensors
    shared: Path
    full_additive: Path
    observed: list[Path]  # Each bucket's phrase vectors, if they are to be kept


def parse_corpus(
    run: Runner, files: list[Path], parser: str | Path | None, encoding: str | None, size: int
) -> list[Path]:
    by_file = run.map("cut", corpus.cut, [(file, run.work, encoding, size) for file in files])
    cuts = [cut for cuts in by_file for cut in cuts]
    plain = next((cut.source for cut in cuts if not cut.conllu), None)
    if plain and parser is None:
        message = "This is plain text, and its language has no parser. Give --parser, or CoNLL-U."
        raise InputError(message, plain)
    fingerprint = parser_fingerprint(parser) if plain and parser else ""
    paths = [
        shard_path(run.work, "trees", c.shard, None if c.conllu else fingerprint) for c in cuts
    ]
    tasks = {path: (cut, parser, fingerprint) for path, cut in zip(paths, cuts, strict=True)}
    run.fill("parse", corpus.parse, tasks)
    skipped = [
        InputError(message, cut.source, cut.first_line + line)
        for path, cut in zip(paths, cuts, strict=True)
        for message, line in unpack(read(path, "skipped")["skipped"])
    ]
    if skipped:
        message = f"Skipped {len(skipped):,} faulty sentences. The first: {skipped[0]}"
        warnings.warn(message, RolevecWarning, stacklevel=3)
    return paths


def count(
    run: Runner, trees: list[Path], language: Language, settings: TrainingSettings
) -> Counted:
    resolved = run.shards("resolve", phrases.resolve, [(path, language.source) for path in trees])
    groups = [(group,) for group in _groups(resolved) or [[]]]
    lemmas = run.shards("lemmas", vocabulary.count_lemmas, groups)
    total = _merged(run, "lemmas", vocabulary.count_lemmas, lemmas)
    words = run.shard(
        "vocabulary", vocabulary.choose, total, settings.vocabulary, settings.function_words
    )
    if vocabulary.read_vocabulary(words).content < 2:
        raise InputError("The corpus is empty, or has no nouns, verbs or adjectives to count.")
    counts = run.shards(
        "counts", contexts.count_contexts, [(*g, words, settings.window) for g in groups]
    )
    return Counted(resolved, words, _merged(run, "counts", contexts.add_counts, counts))


def build_spaces(run: Runner, counted: Counted, settings: TrainingSettings) -> dict[str, Path]:
    """The spaces, by the names of their components."""
    wanted = {
        "space": ("window", "svd", settings.dim),
        "domain": ("domain", "svd", settings.dual_dim),
        "function": ("function", "svd", settings.dual_dim),
    }
    if settings.multiplicative_space != "svd":
        wanted["multiplicative"] = "window", settings.multiplicative_space, settings.dim
    tasks = {
        name: (
            *(counted.counts, counted.vocabulary, kind, settings.weighting, settings.smoothing),
            *(reduction, dim, settings.power, settings.unit_length, settings.seed),
        )
        for name, (kind, reduction, dim) in wanted.items()
    }
    paths = run.shards("spaces", spaces.build_space, list(tasks.values()))
    return dict(zip(tasks, paths, strict=True))


def fit(
    run: Runner, counted: Counted, space: Path, adopted: Path | None, settings: TrainingSettings
) -> Fitted:
    """Every matrix and tensor, in the `adopted` space if the user gave vectors."""
    selected, buckets = observe(run, counted, space, adopted, settings)
    words, penalties, basis = adopted or space, settings.penalties, settings.shared_basis

    samples = run.shards("sample", examples.sample, [(b, basis, settings.seed) for b in buckets])
    slots = run.shard("shared", shared.fit_shared, samples, words, penalties, basis)
    method = fitting.Method(penalties, settings.rank, settings.tensor_rank, settings.precision)
    functors = run.shards("fit", fitting.fit_functors, [(b, slots, method) for b in buckets])
    additive = run.shard("full-additive", shared.fit_full_additive, samples, words, penalties)

    observed = []
    if settings.keep_phrases:
        tasks = [(bucket, selected[bucket.number], settings.precision) for bucket in buckets]
        observed = run.shards("observed", examples.observed, tasks)
    return Fitted(functors, slots, additive, observed)


def observe(
    run: Runner, counted: Counted, space: Path, adopted: Path | None, settings: TrainingSettings
) -> tuple[list[Path], list[examples.Bucket]]:
    """Choose the phrases, and give each a vector. For each bucket: their counts, and the rest."""
    words, groups = counted.vocabulary, _groups(counted.resolved)
    buckets = range(min(2 * len(groups), 256))
    found = run.shards(
        "phrases", phrase_counts.count_phrases, [(g, words, len(buckets)) for g in groups]
    )
    limits = settings.min_phrase_count, settings.min_phrases, settings.max_phrases
    selected = run.shards(
        "select", phrase_counts.select_phrases, [(found, b, *limits) for b in buckets]
    )
    listed = run.shard(
        "functors", phrase_counts.choose_functors, selected, settings.matrices, settings.tensors
    )
    counts = run.shards(
        "phrase-contexts",
        phrase_counts.count_phrase_contexts,
        [(group, words, listed, settings.window) for group in groups],
    )
    projection = space, settings.weighting, settings.unit_length, adopted
    vectors = run.shards(
        "phrase-vectors", spaces.phrase_vectors, [(counts, b, *projection) for b in buckets]
    )
    return selected, [
        examples.Bucket(listed, b, vectors[b], adopted or space, words) for b in buckets
    ]


def _groups(paths: list[Path]) -> list[list[Path]]:
    return [paths[start : start + GROUP] for start in range(0, len(paths), GROUP)]


def _merged(run: Runner, stage: str, add: Callable[..., Arrays], paths: list[Path]) -> Path:
    while len(paths) > 1:
        paths = run.shards(stage, add, [(group,) for group in _groups(paths)])
    return paths[0]
