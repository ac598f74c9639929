"""The order of the stages. Each reads shards, and writes shards for the next."""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from rolevec.arrays import unpack
from rolevec.errors import InputError, RolevecWarning
from rolevec.folder import parser_fingerprint
from rolevec.syntax.language import Language
from rolevec.training import contexts, corpus, fitting, phrase_counts, phrases, spaces, vocabulary
from rolevec.training.cluster import Runner
from rolevec.training.settings import TrainingSettings
from rolevec.training.work import Arrays, read, shard_path

GROUP = 12  # Shards that one task reads


class Counted(NamedTuple):
    resolved: list[Path]
    vocabulary: Path
    counts: Path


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


def count(run: Runner, trees: list[Path], language: Language, s: TrainingSettings) -> Counted:
    resolved = run.shards("resolve", phrases.resolve, [(path, language.source) for path in trees])
    groups = [(group,) for group in _groups(resolved) or [[]]]
    lemmas = run.shards("lemmas", vocabulary.count_lemmas, groups)
    total = _merged(run, "lemmas", vocabulary.count_lemmas, lemmas)
    words = run.shard("vocabulary", vocabulary.choose, total, s.vocabulary, s.function_words)
    if vocabulary.read_vocabulary(words).content < 2:
        raise InputError("The corpus is empty, or has no nouns, verbs or adjectives to count.")
    counts = run.shards("counts", contexts.count_contexts, [(*g, words, s.window) for g in groups])
    return Counted(resolved, words, _merged(run, "counts", contexts.add_counts, counts))


def build_spaces(run: Runner, counted: Counted, s: TrainingSettings) -> dict[str, Path]:
    """The spaces, by the names of their components."""
    wanted = {
        "space": ("window", "svd", s.dim),
        "domain": ("domain", "svd", s.dual_dim),
        "function": ("function", "svd", s.dual_dim),
    }
    if s.multiplicative_space != "svd":
        wanted["multiplicative"] = "window", s.multiplicative_space, s.dim
    tasks = {
        name: (
            *(counted.counts, counted.vocabulary, kind, s.weighting, s.smoothing),
            *(reduction, dim, s.power, s.unit_length, s.seed),
        )
        for name, (kind, reduction, dim) in wanted.items()
    }
    paths = run.shards("spaces", spaces.build_space, list(tasks.values()))
    return dict(zip(tasks, paths, strict=True))


def fit(
    run: Runner, counted: Counted, space: Path, adopted: Path | None, s: TrainingSettings
) -> tuple[list[Path], Path]:
    """Each bucket's matrices and tensors, and the shared matrices."""
    words, groups = counted.vocabulary, _groups(counted.resolved)
    buckets = range(min(2 * len(groups), 256))
    found = run.shards(
        "phrases", phrase_counts.count_phrases, [(g, words, len(buckets)) for g in groups]
    )
    limits = s.min_phrase_count, s.min_phrases, s.max_phrases
    selected = run.shards(
        "select", phrase_counts.select_phrases, [(found, b, *limits) for b in buckets]
    )
    listed = run.shard("functors", phrase_counts.choose_functors, selected, s.matrices, s.tensors)
    counts = run.shards(
        "phrase-contexts",
        phrase_counts.count_phrase_contexts,
        [(group, words, listed, s.window) for group in groups],
    )
    projection = space, s.weighting, s.unit_length, adopted
    vectors = run.shards(
        "phrase-vectors", spaces.phrase_vectors, [(counts, b, *projection) for b in buckets]
    )
    space = adopted or space
    how = s.penalties, s.rank, s.tensor_rank, s.precision, s.seed
    tasks = [(listed, b, vectors[b], space, words, *how) for b in buckets]
    fitted = run.shards("fit", fitting.fit_functors, tasks)
    return fitted, run.shard("shared", fitting.fit_shared, fitted, space, s.penalties)


def _groups(paths: list[Path]) -> list[list[Path]]:
    return [paths[start : start + GROUP] for start in range(0, len(paths), GROUP)]


def _merged(run: Runner, stage: str, add: Callable[..., Arrays], paths: list[Path]) -> Path:
    while len(paths) > 1:
        paths = run.shards(stage, add, [(group,) for group in _groups(paths)])
    return paths[0]
