"""`Model`, the one object that users hold, and `load`."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from rolevec import versions
from rolevec.analysis import Analysis, FrontEnd, analysed, stacked
from rolevec.arrays import Array
from rolevec.assessment import Assessment, Tally, warn
from rolevec.composition.base import Compared, Composed, Composition
from rolevec.composition.catalogue import Catalogue
from rolevec.composition.choice import Choice, users_composition
from rolevec.composition.functor import Functor
from rolevec.composition.lexicon import Entries
from rolevec.composition.settings import Settings
from rolevec.differences.find import differences
from rolevec.differences.kinds import Difference
from rolevec.errors import InputError, StrPath
from rolevec.explanation.explanation import TOP, Explanation
from rolevec.explanation.rerank import Ranked, reranked
from rolevec.fingerprint import fingerprint
from rolevec.folder import Folder, bundled_folder, parser_fingerprint, writing_folder
from rolevec.inputs import Text, as_pairs, as_text, as_texts
from rolevec.judging.judge import check_language, judge_pairs
from rolevec.judging.verdict import Verdict, checked_threshold
from rolevec.parallel import WORTH_WORKERS, batched, mapped
from rolevec.spaces.space import Space
from rolevec.syntax.language import ENGLISH, Language
from rolevec.syntax.parse import Parse
from rolevec.syntax.parser import ParserSource, located
from rolevec.syntax.tree import normal_form

if TYPE_CHECKING:
    from spacy.language import Language as Pipeline

BATCH = 500
# From this many items, the work outweighs the seconds that workers take to start.
WORTH_WORKERS_IF_COSTLY, WORTH_WORKERS_WITH_NETWORK = 2_000, 8_000
# The bundled model of the first release. `roles` still has its parser and its word pieces.
FIRST_BUNDLED = "091a08dd4031d5a3c5015dc21ca8d383"

T = TypeVar("T")
R = TypeVar("R")
Pairs = Iterable[tuple[Text, Text]]
Opposites = tuple[tuple[str, str], ...]


def load(
    folder: StrPath | None = None,
    *,
    fast: bool = False,
    parser: "StrPath | Pipeline | None" = None,
    structure: float | None = None,
    opposites: Iterable[tuple[str, str]] = (),
) -> "Model":
    """Open the bundled English model, or a folder that `train` or `Model.save` wrote.

    Args:
        folder: The model's folder. Leave it out for the bundled model.
        fast: Take the bundled model that has static word vectors, in place of the network.
        parser: A spaCy pipeline, its name or its folder, in place of the model's own parser.
        structure: The dial of `roles`, from 0 (only words count) to 1 (links dominate).
        opposites: Pairs of words that `differences` should know besides its own.

    Returns:
        A Model. Its files are read when they are first needed.

    >>> load(fast=True, structure=0.8).settings["roles"]["structure"]
    0.8
    """
    if fast and folder is not None:
        raise InputError("`fast` chooses a bundled model. Leave it out when you name a folder.")
    opened = bundled_folder(fast=fast) if folder is None else Folder(folder)
    try:
        settings = Settings().changed(opened.manifest["settings"])
    except InputError as error:
        raise InputError(error.message, opened.path) from error
    if structure is not None:
        settings = settings.changed({"roles": {"structure": structure}})
    pipeline = located(parser) if isinstance(parser, str | os.PathLike) else parser
    pairs = tuple((normal_form(str(a)), normal_form(str(b))) for a, b in as_pairs(opposites))
    return Model(opened, settings, pipeline, pairs)


class Origin(NamedTuple):
    """The arguments with which `load` opens a model's files again."""

    folder: Path | None  # None for a bundled model
    fast: bool
    parser: ParserSource | None  # None for the folder's own


class Model:
    """Turns texts into vectors, scores and explanations. Make one with `load` or `train`.

    One model can serve several threads. Its methods share these arguments:

    Args:
        text: A string, a Parse, or a parsed spaCy Doc or Span. None and NaN are empty texts.
        composition: One of the names in `compositions`, `"module:object"`, or your own object.
        structure: The dial of `roles`, for this call only.
        workers: The number of processes. By default, a large input uses every core.

    >>> model = load(fast=True)
    >>> text = "The bank paid the broker."
    >>> model.similarity(text, "The broker was paid by the bank.") > 0.95
    True
    >>> model.score([(text, text), (text, "The broker paid the bank.")]) > 0.95
    array([ True, False])
    >>> model.encode([text, "Dogs bark."]).shape
    (2, 512)
    >>> [each.kind for each in model.differences(text, "The bank never paid the broker.")]
    ['negation']
    """

    def __init__(
        self,
        folder: Folder,
        settings: Settings,
        parser: ParserSource | None,
        opposites: Opposites,
    ) -> None:
        is_bundled = folder.path == ENGLISH
        fast = is_bundled and not folder.has_network
        self.origin = Origin(None if is_bundled else folder.path, fast, parser)
        self.opposites = opposites
        self._folder, self._settings = folder, settings
        self._catalogue = Catalogue(folder, settings)
        self._front_end = FrontEnd(folder, parser)

    def similarity(
        self, a: Text, b: Text, *, composition: Choice = None, structure: float | None = None
    ) -> float:
        """How close two texts are, from -1 to 1. NaN if one has no vector; `explain` says why."""
        return float(self.score([(a, b)], composition=composition, structure=structure)[0])

    def explain(
        self,
        a: Text,
        b: Text,
        *,
        composition: Choice = None,
        structure: float | None = None,
        top: int = TOP,
    ) -> Explanation:
        """The similarity of two texts, with the terms that add up to it and their differences.

        Print the result for a table of its `top` largest terms.
        """
        composer = self.composer(composition, structure)
        return Explanation(composer, *self._parse_pair(a, b), top, self.opposites)

    def differences(self, a: Text, b: Text) -> tuple[Difference, ...]:
        """What changed from `a` to `b`: `explain(a, b).differences`, without the terms' cost."""
        return differences(*self._parse_pair(a, b), self.opposites)

    def judge(self, a: Text, b: Text, *, threshold: float | None = None) -> Verdict:
        """Whether two texts say the same: a Verdict, which is truthy if they do.

        `threshold` is the least probability that counts as the same. Raise it to accept less.

        >>> verdict = load().judge("The bank paid the broker.", "The broker paid the bank.")
        >>> verdict.same, [difference.kind for difference in verdict.decisive]
        (False, ['role-swap'])
        """
        return next(self.judge_all([(a, b)], threshold=threshold, workers=1))

    def judge_all(
        self,
        pairs: Pairs,
        *,
        threshold: float | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
    ) -> Iterator[Verdict]:
        """Like `judge`, but a stream of verdicts for many pairs, which is several times as fast.

        >>> pairs = [("Shut the door.", "Close the door."), ("Shut the door.", "Paint the door.")]
        >>> [verdict.same for verdict in load().judge_all(pairs)]
        [True, False]
        """
        check_language(self.language)
        job = partial(_judged, checked_threshold(threshold))
        batches = self.map_batches(
            job, as_pairs(pairs), workers=workers, scheduler=scheduler, costly=True
        )
        return chain.from_iterable(batches)

    def match(
        self, text: Text, candidates: Iterable[Text], *, threshold: float | None = None
    ) -> int | None:
        """The position of the candidate that most probably says the same as `text`, or None.

        It judges every candidate. For more than a few hundred, use an `Index`.

        >>> load().match("Shut the door.", ["Open the door.", "Close the door."])
        1
        """
        check_language(self.language)
        parse = self.parse(text)
        pairs = ((parse, candidate) for candidate in as_texts(candidates))
        verdicts = enumerate(self.judge_all(pairs, threshold=threshold, workers=1))
        accepted = {position: verdict.probability for position, verdict in verdicts if verdict}
        return max(accepted, key=accepted.__getitem__, default=None)

    def derive(self, text: Text, *, composition: Choice = None) -> str:
        """The formula of a text's vector. Under plf: `chase + CHASE_s·dog + CHASE_o·cat`."""
        return self.composer(composition).as_formula(self.parse(text))

    def score(
        self,
        pairs: Pairs,
        *,
        composition: Choice = None,
        structure: float | None = None,
        workers: int | None = None,
    ) -> Array:
        """An array with the similarity of each pair. `pairs` may be a table of two columns."""
        tally, scores = Tally(), [np.empty(0)]
        for batch in self._compare_all(pairs, composition, structure, workers):
            scores.append(batch.scores)
            tally.add([guess for pair in batch.guesses for guess in pair])
        tally.warn()
        return np.concatenate(scores)

    def assess(
        self,
        pairs: Pairs,
        *,
        composition: Choice = None,
        structure: float | None = None,
        workers: int | None = None,
    ) -> Iterator[Assessment]:
        """Like `score`, but as a stream, and each score comes with what it had to guess.

        Each result has `score`, `reason`, `unknown_words` and `backed_off`. Nothing is warned of.
        """
        for scores, guesses in self._compare_all(pairs, composition, structure, workers):
            for score, pair in zip(scores.tolist(), guesses, strict=True):
                yield Assessment.of(score, *pair)

    def encode(
        self,
        texts: Iterable[Text],
        *,
        composition: Choice = None,
        structure: float | None = None,
        workers: int | None = None,
    ) -> Array:
        """The vectors of `texts`, as (n, dim) float32. The product of two rows is their score.

        A row has length 1, or is all zeros for a text without a vector.
        """
        batches = self.encode_batches(
            texts, composition=composition, structure=structure, workers=workers
        )
        return stacked(list(batches))

    def encode_batches(
        self,
        texts: Iterable[Text],
        *,
        composition: Choice = None,
        structure: float | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
    ) -> Iterator[Array]:
        """Like `encode`, but as a stream of arrays. `scheduler` is a Dask cluster's address."""
        tally, job = Tally(), partial(_encoded, composition, structure)
        empty = job(self, []).vectors  # A wrong choice fails here, and not in a worker.
        workers = _workers_for(composition, workers)
        for batch in self.map_batches(job, as_texts(texts), workers=workers, scheduler=scheduler):
            tally.add(batch.guesses)
            yield batch.vectors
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
        """A text's sentences, words and links. Pass it on as a text, and it is not parsed again."""
        return self._front_end.parse([as_text(text)])[0]

    def parse_all(self, texts: Iterable[Text]) -> Iterator[Parse]:
        """Like `parse`, but in batches, which is many times as fast."""
        for batch in batched(as_texts(texts), BATCH, _characters):
            yield from self._front_end.parse(batch)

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
        """The code of its language, such as "en"."""
        return self._folder.language.code

    @property
    def settings(self) -> dict[str, Any]:
        """The weights and switches of the compositions, in groups."""
        return self._settings.to_dict()

    def with_settings(self, **changes: Any) -> "Model":
        """A copy with other settings, as in `with_settings(plf={"rescale": True})`."""
        settings = self._settings.changed(changes)
        copy = Model(self._folder, settings, self.origin.parser, self.opposites)
        copy._front_end = self._front_end
        return copy

    def functor(self, lemma: str) -> Functor:
        """A word's vector, its PLF matrices and its tensor, and the phrases behind them.

        >>> chase = load().functor("chase")
        >>> chase.vector.shape, chase.matrix("o").shape
        ((300,), (300, 300))
        """
        return self._catalogue.functor(lemma)

    def space_of(self, composition: Choice = None) -> str:
        """A few words on the vectors that a composition uses."""
        return self.composer(composition).space_name

    @cached_property
    def fingerprint(self) -> str:
        """A hash of its files, settings and parser. Store it beside vectors that you keep."""
        return fingerprint(self._folder, self._settings, self.origin.parser)

    @property
    def vector_version(self) -> int:
        """It rises when a release corrects a rule, and so moves some vectors of the same model."""
        return versions.VECTORS

    def save(self, folder: StrPath) -> None:
        """Write a copy to `folder`, which later releases open with the same fingerprint.

        `model.json` holds the format, language, parser and settings, and each file's size and
        SHA-256. `language.toml` holds the word lists. These are `.safetensors` files:

        - `space`, `domain`, `function` and `multiplicative` hold words, frequencies and vectors.
        - `plf`, `lexical-function` and `full-additive` hold matrices and tensors by slot and lemma.
        - `pieces` holds the word pieces of `roles`, which otherwise uses `space`.

        `parser/` is a spaCy pipeline, unless `model.json` names an installed one. `network/` parses
        and gives `roles` its word vectors, and raises the format from 1 to 2.
        """
        source, parser = self._folder, self.origin.parser
        with writing_folder(
            folder,
            source.language.source,
            parser or source.parser,
            settings=self.settings,
            training=source.manifest.get("training"),
            parser_fingerprint=parser_fingerprint(parser) if parser else source.parser_fingerprint,
        ) as draft:
            source.copy_components(draft)

    # What follows serves rolevec's own jobs, and may change.

    def analyse(
        self, texts: Sequence[Text], composition: Choice = None, structure: float | None = None
    ) -> Analysis:
        """The parses, vectors and guesses of one batch, made in this process."""
        composer = self.composer(composition, structure)
        return analysed(self._front_end.parse(texts), composer)

    def map_batches(
        self,
        job: Callable[["Model", list[T]], R],
        items: Iterable[T],
        *,
        workers: int | None = None,
        scheduler: str | None = None,
        size: int = BATCH,
        costly: bool = False,
    ) -> Iterator[R]:
        """The result of `job(model, batch)` for each batch in turn, here, in workers or on Dask.

        An item is a text, or a tuple that holds texts. `job` is pickled. `costly` says that it
        takes a millisecond or more for an item, so that workers pay sooner, and also for parses.
        """
        batches = batched(items, size, _characters)
        first = list(islice(batches, 1))
        # Parses take longer to send than to compose, and a live pipeline may not travel at all.
        parsed = bool(first) and _is_parsed(first[0][0])
        is_live = not isinstance(self.origin.parser, str | Path | None)
        if workers is None and (is_live or (parsed and not costly)):
            workers = 1
        if costly:
            worth = WORTH_WORKERS_IF_COSTLY
        else:
            worth = WORTH_WORKERS_WITH_NETWORK if self.has_network else WORTH_WORKERS
        return mapped(partial(job, self), chain(first, batches), workers, scheduler, worth)

    def composer(self, choice: Choice = None, structure: float | None = None) -> Composition:
        """The Composition that a `composition=` argument stands for."""
        if choice is None or (isinstance(choice, str) and ":" not in choice):
            return self._catalogue.get(choice or self._settings.default, structure)
        if structure is not None:
            raise InputError("Only roles has a structure dial. Leave out one of the two.")
        return users_composition(choice, self)

    def word_vectors(self, lemmas: Iterable[str], pos: str) -> Entries:
        """The `vectors` of words out of context, and which are `known`."""
        return self._catalogue.static_lexicon.look_up([(lemma, lemma, pos) for lemma in lemmas])

    @property
    def has_network(self) -> bool:
        """Whether `roles` reads words in context. Such scores want thresholds of their own."""
        return self._folder.has_network

    @property
    def dim(self) -> int:
        """The width of the default composition's vectors. It loads no parser."""
        return int(self.analyse([]).vectors.shape[1])

    @property
    def word_lists(self) -> Language:
        """What the model knows of its language, as `Parse.from_bytes` needs it."""
        return self._folder.language

    def _parse_pair(self, a: Text, b: Text) -> tuple[Parse, Parse]:
        parses = self._front_end.parse(list(dict.fromkeys(as_texts([a, b]))))
        return parses[0], parses[-1]

    def _compare_all(
        self, pairs: Pairs, composition: Choice, structure: float | None, workers: int | None
    ) -> Iterator[Compared]:
        size = max(min(2 * self.composer(composition, structure).batch_size, BATCH), 1)
        job, workers = (
            partial(_compared, composition, structure),
            _workers_for(composition, workers),
        )
        return self.map_batches(job, as_pairs(pairs), workers=workers, size=size)

    def __repr__(self) -> str:
        return f"<Model of {self.language!r} with {', '.join(self.compositions)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle names the files and does not hold them. Workers open them, once each."""
        (folder, fast, parser), settings = self.origin, json.dumps(self.settings)
        identity = self.fingerprint, versions.VECTORS
        return _reopened, (folder, settings, parser, self.opposites, *identity, fast)


def _judged(threshold: float, model: Model, pairs: list[tuple[Text, Text]]) -> list[Verdict]:
    texts = list(dict.fromkeys(text for pair in pairs for text in pair))
    parses = dict(zip(texts, model.parse_all(texts), strict=True))
    return judge_pairs([(parses[a], parses[b]) for a, b in pairs], model.opposites, threshold)


def as_model(model: Model | StrPath | None) -> Model:
    """For a `model=` argument. Those who leave it out share one copy of the bundled model."""
    if model is None:
        return _bundled()
    return model if isinstance(model, Model) else load(model)


@lru_cache(maxsize=1)
def _bundled() -> Model:
    return load()


def _encoded(choice: Choice, structure: float | None, model: Model, texts: list[Text]) -> Composed:
    """The parses stay behind, as they would be slow to send back from a worker."""
    analysis = model.analyse(texts, choice, structure)
    return Composed(analysis.vectors, analysis.guesses)


def _compared(choice: Choice, structure: float | None, model: Model, pairs: Pairs) -> Compared:
    texts = [text for pair in pairs for text in pair]
    places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
    left, right = np.array([places[text] for text in texts]).reshape(-1, 2).T
    return model.composer(choice, structure).compare(
        list(model.parse_all(places.keys())), left, right
    )


def _workers_for(composition: Choice, workers: int | None) -> int | None:
    """A user's object may not travel, so it stays in this process unless they ask for workers."""
    return 1 if workers is None and not isinstance(composition, str | None) else workers


def _characters(item: object) -> int:
    if isinstance(item, str):
        return len(item)
    if isinstance(item, Parse):
        return 6 * len(item.tokens.texts)
    return sum(map(_characters, item)) if isinstance(item, tuple) else 0


def _is_parsed(item: object) -> bool:
    return any(map(_is_parsed, item)) if isinstance(item, tuple) else isinstance(item, Parse)


def _reopened(
    folder: Path | None,
    settings: str,
    parser: ParserSource | None,
    opposites: Opposites,
    saved_fingerprint: str,
    saved_version: int = 1,
    fast: bool = True,
) -> Model:
    """Users' pickles call this by name, and those of the first release give five arguments."""
    origin = Origin(folder, fast and folder is None, parser)
    model = _opened(origin, settings, opposites, saved_fingerprint)
    if saved_version != versions.VECTORS:
        warn(
            f"This model was pickled under vector version {saved_version}, and rolevec now has "
            f"{versions.VECTORS}. Corrected rules give some texts other vectors, so fit the steps "
            "that use them again, and save the result."
        )
    return model


@lru_cache(maxsize=2)
def _opened(origin: Origin, settings: str, opposites: Opposites, saved_fingerprint: str) -> Model:
    # A setting that the pickle lacks has its default, whatever the folder says of it today.
    saved = Settings().changed(json.loads(settings))
    folder = Folder(origin.folder) if origin.folder else bundled_folder(fast=origin.fast)
    model = Model(folder, saved, origin.parser, opposites)
    lives_on = origin.folder is None and saved_fingerprint == FIRST_BUNDLED
    if saved_fingerprint != model.fingerprint and not lives_on:
        raise InputError("The model has changed since it was loaded. Load it again.", origin.folder)
    return model
