"""`Model`, the one object that users hold, and `load`."""

import importlib
import json
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from rolevec.arrays import Array
from rolevec.assessment import Assessment, Tally
from rolevec.composition.base import Adapted, Compared, Composed, Composition
from rolevec.composition.catalogue import Catalogue
from rolevec.composition.settings import Settings
from rolevec.errors import InputError, StrPath
from rolevec.explanation.explanation import TOP, Explanation
from rolevec.explanation.formula import formula
from rolevec.explanation.rerank import Ranked, reranked
from rolevec.folder import Folder, digest_of, parser_fingerprint, writing_folder
from rolevec.inputs import Text, as_pairs, as_text, as_texts
from rolevec.parallel import batched, mapped
from rolevec.spaces.space import Space
from rolevec.syntax.language import ENGLISH
from rolevec.syntax.parse import Parse
from rolevec.syntax.parser import Parser, load_parser, located
from rolevec.syntax.tree import joined, normal_form

if TYPE_CHECKING:
    from spacy.language import Language as Pipeline

# Part of every fingerprint. Raise it when a change to the code changes any vector, or any link or
# signature, which indexes store.
RULES = 1
BATCH = 500
R = TypeVar("R")


def load(
    folder: StrPath | None = None,
    *,
    fast: bool = False,
    parser: "StrPath | Pipeline | None" = None,
    structure: float | None = None,
    opposites: Iterable[tuple[str, str]] = (),
) -> "Model":
    """The bundled English model, or one that `train` or `save` wrote.

    `parser` is a spaCy pipeline, its name or its folder. `structure` sets the dial of `roles`.
    `opposites` are pairs of words that `differences` should know besides its own.
    """
    opened = Folder(ENGLISH if folder is None else folder)
    try:
        settings = Settings().changed(opened.manifest["settings"])
    except InputError as error:
        raise InputError(error.message, opened.path) from error
    if structure is not None:
        settings = settings.changed({"roles": {"structure": structure}})
    pipeline = located(parser) if isinstance(parser, str | os.PathLike) else parser
    pairs = tuple((normal_form(str(a)), normal_form(str(b))) for a, b in as_pairs(opposites))
    return Model(opened, settings, pipeline, pairs)


class Model:
    """Make one with `load` or `train`. It can serve several threads.

    `composition` is a name, `"module:object"`, or a user's object. `workers` is the number of
    processes; by default large inputs use every core.
    """

    def __init__(
        self,
        folder: Folder,
        settings: Settings,
        parser: Any,
        opposites: tuple[tuple[str, str], ...],
    ) -> None:
        self.opposites = opposites
        self._folder, self._settings, self._pipeline = folder, settings, parser
        self._catalogue = Catalogue(folder, settings)
        self._parsers: list[Parser] = []  # One at most, shared with copies that differ in settings
        self._lock = threading.Lock()

    def similarity(
        self, a: Text, b: Text, *, composition: Any = None, structure: float | None = None
    ) -> float:
        """From -1 to 1. NaN if a text has no vector; `explain` says why."""
        scores, guesses = self._compare(composition, structure, [(a, b)])
        tally = Tally()
        tally.add(list(guesses[0]))
        tally.warn()
        return float(scores[0])

    def explain(
        self,
        a: Text,
        b: Text,
        *,
        composition: Any = None,
        structure: float | None = None,
        top: int = TOP,
    ) -> Explanation:
        """The similarity, with the terms that add up to it. It lists the `top` largest."""
        composer = self._composition(composition, structure)
        parses = self._parse(list(dict.fromkeys(as_texts([a, b]))))
        return Explanation(composer, parses[0], parses[-1], top, self.opposites)

    def derive(self, text: Text, *, composition: Any = None) -> str:
        """The formula of a text's vector. Under plf: `chase + CHASE_s·dog + CHASE_o·cat`."""
        return formula(self._composition(composition), self.parse(text))

    def score(
        self,
        pairs: Iterable[tuple[Text, Text]],
        *,
        composition: Any = None,
        structure: float | None = None,
        workers: int | None = None,
    ) -> Array:
        """The similarity of each pair."""
        tally, scores = Tally(), [np.empty(0)]
        for batch in self._compare_all(pairs, composition, structure, workers):
            scores.append(batch.scores)
            tally.add([guess for pair in batch.guesses for guess in pair])
        tally.warn()
        return np.concatenate(scores)

    def assess(
        self,
        pairs: Iterable[tuple[Text, Text]],
        *,
        composition: Any = None,
        structure: float | None = None,
        workers: int | None = None,
    ) -> Iterator[Assessment]:
        """Like `score`, but as a stream, and each score comes with what it had to guess."""
        for scores, guesses in self._compare_all(pairs, composition, structure, workers):
            for score, pair in zip(scores.tolist(), guesses, strict=True):
                yield Assessment.of(score, *pair)

    def encode(
        self,
        texts: Iterable[Text],
        *,
        composition: Any = None,
        structure: float | None = None,
        workers: int | None = None,
    ) -> Array:
        """(n, dim) float32, with rows of length 1, or of zeros for a text without a vector."""
        options: Any = {"composition": composition, "structure": structure, "workers": workers}
        return _stacked(list(self.encode_batches(texts, **options)))

    def encode_batches(
        self,
        texts: Iterable[Text],
        *,
        composition: Any = None,
        structure: float | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
    ) -> Iterator[Array]:
        """Like `encode`, but as a stream of arrays. `scheduler` is a Dask cluster's address."""
        tally, job = Tally(), partial(self._encode, composition, structure)
        empty = job([]).vectors  # A wrong choice fails here, and not in a worker.
        batches = batched(as_texts(texts), BATCH, _size)
        for vectors, guesses in self._spread(job, batches, composition, workers, scheduler):
            tally.add(guesses)
            yield vectors
        if not tally.texts:
            yield empty
        tally.warn()

    def rerank(
        self, query: Text, candidates: Iterable[Text], scores: Iterable[float] | None = None
    ) -> list[Ranked]:
        """The candidates, best first, after those with structural differences are demoted.

        `scores` are another model's, higher for nearer. It is for texts of one kind, such as two
        questions: a right answer often negates its question.
        """
        first, *others = self.parse_all([query, *as_texts(candidates)])
        if scores is None:
            scores = self.score([(first, other) for other in others], workers=1)
        return reranked(first, others, scores, self.opposites)

    def parse(self, text: Text) -> Parse:
        return self._parse([as_text(text)])[0]

    def parse_all(self, texts: Iterable[Text]) -> Iterator[Parse]:
        """Like `parse`, but in batches, which is many times as fast."""
        for batch in batched(as_texts(texts), BATCH, _size):
            yield from self._parse(batch)

    @property
    def compositions(self) -> tuple[str, ...]:
        """The names of those that this model was trained for."""
        return self._catalogue.names

    @property
    def space(self) -> Space:
        """The word vectors of the papers' compositions."""
        return self._catalogue.lexicon.space

    @property
    def language(self) -> str:
        return self._folder.language.code

    @property
    def settings(self) -> dict[str, Any]:
        return self._settings.to_dict()

    def with_settings(self, **changes: Any) -> "Model":
        """A copy with other settings, as in `with_settings(plf={"rescale": True})`."""
        copy = Model(self._folder, self._settings.changed(changes), self._pipeline, self.opposites)
        copy._parsers, copy._lock = self._parsers, self._lock
        return copy

    def space_of(self, composition: Any = None) -> str:
        """A few words on the vectors that a composition uses."""
        return self._composition(composition).space_name

    @cached_property
    def fingerprint(self) -> str:
        """Covers all that changes a vector: the files, the settings, the parser and the rules."""
        folder = self._folder
        parser = self._pipeline or folder.parser
        return digest_of(
            [
                RULES,
                {name: entry["sha256"] for name, entry in folder.components.items()},
                folder.language.source,
                self.settings,
                parser and parser_fingerprint(parser),
            ]
        )

    def save(self, folder: StrPath) -> None:
        """Write a copy with these settings and this parser, which later releases will open."""
        source, pipeline = self._folder, self._pipeline or self._folder.parser
        about = {"settings": self.settings, "training": source.manifest.get("training")}
        with writing_folder(folder, source.language.source, pipeline, **about) as draft:
            source.copy_components(draft)

    def __repr__(self) -> str:
        return f"<Model of {self.language!r} with {', '.join(self.compositions)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Workers open the folder themselves, once each."""
        path = None if self._folder.path == ENGLISH else self._folder.path
        return _reopened, (
            path,
            json.dumps(self.settings),
            self._pipeline,
            self.opposites,
            self.fingerprint,
        )

    def _parse(self, texts: Sequence[Text]) -> list[Parse]:
        language = self._folder.language
        distinct = list(dict.fromkeys(t for t in texts if isinstance(t, str) and t.strip()))
        trees = dict(zip(distinct, self._parser().trees(distinct) if distinct else [], strict=True))
        return [
            Parse(trees.get(text) or joined([]), language, text)
            if isinstance(text, str)
            else text.in_language(language)
            for text in texts
        ]

    def _parser(self) -> Parser:
        with self._lock:
            if not self._parsers:
                pipeline = self._pipeline or self._folder.parser
                if pipeline is None:
                    raise InputError(
                        f"This model is for the language {self.language!r} and has no parser. "
                        "Give it parsed text as CoNLL-U, or name a spaCy pipeline with --parser."
                    )
                parser = load_parser(pipeline)
                if parser.nlp.lang not in (self.language, "xx"):
                    spoken = parser.nlp.lang
                    raise InputError(
                        f"The parser is for {spoken!r}, but the model is for {self.language!r}."
                    )
                self._parsers.append(parser)
            return self._parsers[0]

    def _composition(self, chosen: Any, structure: float | None = None) -> Composition:
        if chosen is None or (isinstance(chosen, str) and ":" not in chosen):
            return self._catalogue.get(chosen or self._settings.default, structure)
        if structure is not None:
            raise InputError("Only roles has a structure dial. Leave out one of the two.")
        chosen = _imported(chosen) if isinstance(chosen, str) else chosen
        if isinstance(chosen, type):
            chosen = chosen(self)
        if isinstance(chosen, Composition):
            return chosen
        if hasattr(chosen, "compose") or hasattr(chosen, "parts"):
            return Adapted(chosen)
        raise InputError(
            f"{chosen!r:.60} is no composition: it needs a method `compose` or `parts`."
        )

    def _encode(self, composition: Any, structure: float | None, texts: list[Text]) -> Composed:
        composer, parses = self._composition(composition, structure), self._parse(texts)
        size = composer.batch_size
        done = [composer.encode(parses[i : i + size]) for i in range(0, len(parses) or 1, size)]
        return Composed(_stacked([d.vectors for d in done]), [g for d in done for g in d.guesses])

    def _compare_all(
        self, pairs: Any, composition: Any, structure: float | None, workers: int | None
    ) -> Iterator[Compared]:
        size = max(min(2 * self._composition(composition, structure).batch_size, BATCH), 1)
        batches = batched(as_pairs(pairs), size, lambda pair: sum(map(_size, pair)))
        job = partial(self._compare, composition, structure)
        return self._spread(job, batches, composition, workers)

    def _compare(self, composition: Any, structure: float | None, pairs: Any) -> Compared:
        texts = [text for pair in as_pairs(pairs) for text in pair]
        places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        sides = np.array([places[text] for text in texts]).reshape(-1, 2).T
        return self._composition(composition, structure).compare(self._parse(list(places)), *sides)

    def _spread(
        self,
        job: Callable[[list[Any]], R],
        batches: Iterator[list[Any]],
        composition: Any,
        workers: int | None,
        scheduler: str | None = None,
    ) -> Iterator[R]:
        """Parses take longer to send than to compose, and users' objects may not travel at all."""
        first = list(islice(batches, 1))
        item = first[0][0] if first else ""
        raw = isinstance(item[0] if isinstance(item, tuple) else item, str)
        ours = isinstance(composition, str | None) and isinstance(self._pipeline, str | Path | None)
        if workers is None and not (raw and ours):
            workers = 1
        return mapped(job, chain(first, batches), workers, scheduler)


def as_model(model: Model | StrPath | None) -> Model:
    """For a `model=` argument. Those who leave it out share one copy of the bundled model."""
    if model is None:
        return _bundled()
    return model if isinstance(model, Model) else load(model)


@lru_cache(maxsize=1)
def _bundled() -> Model:
    return load()


def _size(text: Text) -> int:
    return len(text) if isinstance(text, str) else 6 * len(text.tokens.texts)


def _stacked(batches: list[Array]) -> Array:
    """A user's composition shows no size in a batch where no text has a vector."""
    if len(batches) == 1:
        return batches[0]
    dim = max(batch.shape[1] for batch in batches)
    return np.vstack([b if b.shape[1] else np.zeros((len(b), dim), np.float32) for b in batches])


def _imported(name: str) -> Any:
    module, _, attribute = name.partition(":")
    sys.path.append("")  # As `python -m` would, look in the current folder too.
    try:
        return getattr(importlib.import_module(module), attribute)
    except (ImportError, AttributeError, ValueError, TypeError) as error:
        raise InputError(f"Cannot import the composition {name!r}: {error}.") from error
    finally:
        sys.path.pop()


@lru_cache(maxsize=2)
def _reopened(
    folder: Path | None, settings: str, parser: Any, opposites: Any, fingerprint: str
) -> Model:
    model = load(folder, parser=parser, opposites=opposites).with_settings(**json.loads(settings))
    if model.fingerprint != fingerprint:
        raise InputError("The model has changed since it was loaded. Load it again.", folder)
    return model
