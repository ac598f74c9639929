"""Compose listed phrases from their parts."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from rolevec.arrays import Array
from rolevec.composition.regression import Penalties
from rolevec.errors import InputError, RolevecWarning, StrPath, check_choice
from rolevec.experiments import fitting
from rolevec.experiments.fitting import OBJECT, PENALTIES, SUBJECT, Examples, Fit, Regression
from rolevec.experiments.measures import phrase_measures
from rolevec.experiments.phrases import Lexicon, Phrase, Phrases, as_phrases
from rolevec.formats.dissect import read_parameters
from rolevec.spaces.matrices import as_float
from rolevec.spaces.space import Space, check_comparable
from rolevec.spaces.storage import loading, save_arrays

# The compositions that need no fitting, with their default parameters.
DEFAULTS: dict[str, dict[str, float]] = {
    "additive": {},
    "multiplicative": {},
    "weighted-additive": {"alpha": 0.5, "beta": 0.5},
    "dilation": {"lambda": 2.0},
}
BY_FUNCTOR = ("lexical-function", "plf")
REGRESSED = ("full-additive", *BY_FUNCTOR)
COMPOSITIONS = (*DEFAULTS, *REGRESSED)


class PhraseModel:
    """A way to compose two words u and v, or a verb with its subject and object.

    | `composition`     | Vector                   | `parameters`                    |
    | --- | --- | --- |
    | additive          | u + v                    |                                 |
    | multiplicative    | u ⊙ v                    |                                 |
    | weighted-additive | αu + βv                  | alpha, beta                     |
    | dilation          | (u·u) v + (λ - 1)(u·v) u | lambda                          |
    | full-additive     | A u + B v + c            | weights, which is [A B c]       |
    | lexical-function  | U v + c                  | [U c] or a tensor, by functor   |
    | plf               | u + U v + c              | [U c] by functor; verb_s, verb_o |

    Of three parts, plf gives verb + S·subject + O·object + c, and lexical-function uses a tensor.

    >>> space = Space(["red", "car"], [[1.0, 0.0], [0.0, 2.0]])
    >>> model = PhraseModel("weighted-additive", {"alpha": 3, "beta": 1})
    >>> model.compose([("red", "car", "red_car")], space)["red_car"].tolist()
    [3.0, 2.0]
    """

    def __init__(
        self,
        composition: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        intercept: bool = False,
    ) -> None:
        check_choice("composition", composition, COMPOSITIONS)
        given = {**DEFAULTS.get(composition, {}), **(parameters or {})}
        self.composition = composition
        self.parameters: dict[str, Array] = {k: np.asarray(v) for k, v in given.items()}
        self.intercept = intercept  # Whether the last place of each input axis multiplies a 1.
        self.penalties: dict[str, float] = {}  # For each matrix, the one that `fit` chose.
        self._check_parameters()

    def __repr__(self) -> str:
        size = sum(parameter.size for parameter in self.parameters.values())
        return f"<PhraseModel {self.composition}, with {size:,} parameters>"

    @classmethod
    def fit(
        cls,
        composition: str,
        phrases: Phrases,
        space: Space,
        observed: Space,
        *,
        second_space: Space | None = None,
        penalties: Penalties = PENALTIES,
        intercept: bool = True,
        min_examples: int = 1,
        objects: Phrases | None = None,
    ) -> "PhraseModel":
        """Fit to the `observed` vectors of `phrases`, which is a file or rows of words.

        Matrices come from ridge regression, with the best of `penalties` by generalised
        cross-validation; 0 alone is least squares. A functor needs `min_examples` to get one.
        For plf as published, `phrases` are `verb subject phrase` and `objects` are
        `verb object phrase`.

        >>> space = Space(["red", "car"], [[1.0, 0.0], [0.0, 2.0]])
        >>> observed = Space(["red_car"], [[4.0, 6.0]])
        >>> model = PhraseModel.fit(
        ...     "plf", [("red", "car")], space, observed, penalties=0, intercept=False
        ... )
        >>> model.parameters["red"].tolist()
        [[0.0, 2.0], [0.0, 3.0]]
        """
        check_choice("composition", composition, COMPOSITIONS)
        if objects is not None and composition != "plf":
            raise InputError(f"Only plf takes a list of objects, not {composition}. Leave it out.")
        regression = Regression(_checked(penalties), intercept)
        examples = _examples(composition, as_phrases(phrases), space, second_space, observed)
        if composition == "lexical-function":
            fit = fitting.lexical_function(_frequent(examples, min_examples), regression)
        elif composition == "plf":
            lists = {"": examples}
            if objects is not None:
                more = _examples(composition, as_phrases(objects), space, second_space, observed)
                lists = {SUBJECT: examples, OBJECT: more}
            fit = _plf(lists, regression, min_examples)
        elif composition == "full-additive":
            fit = fitting.full_additive(examples, regression)
        else:
            for parts in examples.lexicon:
                check_comparable(parts, observed)
            fitters = {"weighted-additive": fitting.weighted_additive, "dilation": fitting.dilation}
            if composition not in fitters:
                return cls(composition)
            fit = fitters[composition](examples)
        model = cls(composition, fit.parameters, intercept=intercept and composition in REGRESSED)
        model.penalties = fit.penalties
        return model

    def compose(
        self, phrases: Phrases, space: Space, *, second_space: Space | None = None
    ) -> Space:
        """A space of the phrases' vectors, by label. It warns of those that it cannot compose.

        The last part of each phrase is looked up in `second_space`, if there is one.

        >>> space = Space(["red", "car"], [[1.0, 2.0], [3.0, 4.0]])
        >>> PhraseModel("multiplicative").compose([("red", "car")], space)["red_car"].tolist()
        [3.0, 8.0]
        """
        listed = as_phrases(phrases)
        lexicon = lexicon_of(space, second_space)
        reasons = [self._obstacle(phrase, lexicon) for phrase in listed]
        known: dict[str, Phrase] = {}
        for phrase in _usable(listed, reasons, "composed"):
            if known.setdefault(phrase.label, phrase) != phrase:
                raise InputError(f"Two phrases have the label {phrase.label!r}. Rename one.")
        vectors = np.stack([self._vector(phrase, lexicon) for phrase in known.values()])
        return Space(known, vectors, None if self.composition in REGRESSED else space.columns)

    def measure(
        self,
        phrases: Phrases,
        space: Space,
        observed: Space | None = None,
        *,
        second_space: Space | None = None,
        neighbours: int = 10,
    ) -> list[dict[str, Any]]:
        """A row of measures for each phrase, in order, with NaN and a `reason` for any gap.

        They are its vector's `length`, its `density` (the mean cosine with its nearest `neighbours`
        in `space`), its cosine with each part and with its `observed` vector, and `observed_rank`:
        1 if no other observed vector is nearer.

        >>> space = Space(["red", "car"], [[3.0, 0.0], [0.0, 4.0]])
        >>> [row] = PhraseModel("additive").measure([("red", "car")], space)
        >>> row["length"], row["part2_similarity"]
        (5.0, 0.8)
        """
        listed = as_phrases(phrases)
        lexicon = lexicon_of(space, second_space)
        composed = [self._obstacle(p, lexicon) or self._vector(p, lexicon) for p in listed]
        return phrase_measures(listed, composed, lexicon, observed, neighbours)

    def save(self, path: StrPath) -> None:
        """Write a safetensors file, with one array for each parameter, under its name.

        model.save("plf.safetensors")
        """
        about = {k: getattr(self, k) for k in ("composition", "intercept", "penalties")}
        arrays = {f"parameters.{name}": value for name, value in self.parameters.items()}
        save_arrays(path, "phrase model", about, arrays)

    @classmethod
    def load(cls, path: StrPath) -> "PhraseModel":
        """Read what `save` wrote, or a `.params` file that DISSECT exported.

        model = PhraseModel.load("plf.safetensors")
        """
        if Path(path).suffix.lower() == ".params":
            return cls._from_dissect(path)
        with loading(path, "phrase model") as (about, arrays):
            parameters = {name.removeprefix("parameters."): v for name, v in arrays.items()}
            model = cls(about["composition"], parameters, intercept=bool(about["intercept"]))
            model.penalties = dict(about["penalties"])
            return model

    @classmethod
    def _from_dissect(cls, path: StrPath) -> "PhraseModel":
        found = read_parameters(path)
        for composition, defaults in DEFAULTS.items():
            if (
                found
                and found.keys() == defaults.keys()
                and {v.size for v in found.values()} == {1}
            ):
                return cls(composition, {name: value.item() for name, value in found.items()})
        if list(found)[:2] == ["A", "B"] and len({len(v) for v in found.values()}) == 1:
            weights = np.hstack(list(found.values()))
            return cls("full-additive", {"weights": weights}, intercept=len(found) > 2)
        message = "It holds neither alpha and beta, nor lambda, nor A and B. Fit the model again."
        raise InputError(message, path)

    def _check_parameters(self) -> None:
        if self.composition in REGRESSED and not self.parameters:
            raise InputError(f"{self.composition} has no default parameters. Fit it first.")
        axes = {"full-additive": (2,), "plf": (2,), "lexical-function": (2, 3)}.get(
            self.composition, (0,)
        )
        for name, value in self.parameters.items():
            if self.composition not in BY_FUNCTOR:
                names = DEFAULTS.get(self.composition, ["weights"])
                check_choice(f"{self.composition} parameter", name, names)
            if (
                value.ndim not in axes
                or value.dtype.kind not in "iuf"
                or not np.isfinite(value).all()
            ):
                raise InputError(f"The parameter {name!r} needs finite numbers, on {axes[0]} axes.")

    def _obstacle(self, phrase: Phrase, lexicon: Lexicon) -> str | None:
        """Why the phrase cannot be composed, if it cannot."""
        reason = _unknown(self.composition, phrase, lexicon)
        lacking = [name for name in self._functions(phrase) if name not in self.parameters]
        return reason or (f"no function for: {', '.join(lacking)}" if lacking else None)

    def _functions(self, phrase: Phrase) -> list[str]:
        """The names of the parameters that act on a phrase's arguments, in their order."""
        functor = phrase.functor
        if self.composition != "plf":
            return [functor] if self.composition in BY_FUNCTOR else []
        if len(phrase.parts) == 3:
            return [functor + SUBJECT, functor + OBJECT]
        # A verb without its object keeps its subject matrix (PLF Table 4).
        return [functor + SUBJECT if functor + SUBJECT in self.parameters else functor]

    def _vector(self, phrase: Phrase, lexicon: Lexicon) -> Array:
        if self.composition in BY_FUNCTOR:
            return self._called(phrase, lexicon)
        places = zip(phrase.parts, lexicon.spaces(phrase), strict=True)
        parts = [as_float(space[word]) for word, space in places]
        if self.composition == "full-additive":
            return self._applied(self.parameters["weights"], np.concatenate(parts))
        check_comparable(*lexicon)
        numbers = {name: float(value) for name, value in self.parameters.items()}
        if self.composition == "dilation":
            return fitting.dilate(parts[0], parts[1], numbers["lambda"])
        if self.composition == "weighted-additive":
            parts = [numbers["alpha"] * parts[0], numbers["beta"] * parts[1]]
        vector: Array = (np.prod if self.composition == "multiplicative" else np.sum)(parts, 0)
        return vector

    def _called(self, phrase: Phrase, lexicon: Lexicon) -> Array:
        *subjects, last = phrase.arguments
        arguments = [as_float(lexicon.first[word]) for word in subjects]
        arguments.append(as_float(lexicon.second[last]))
        functions = [self.parameters[name] for name in self._functions(phrase)]
        if self.composition == "plf":
            products = np.sum(list(map(self._applied, functions, arguments)), axis=0)
            if len(products) != lexicon.first.dim:
                raise InputError(
                    f"plf adds the functor's vector, of {lexicon.first.dim} dimensions, to a "
                    f"phrase's, of {len(products)}. Put the words and the phrases in one space."
                )
            vector: Array = as_float(lexicon.first[phrase.functor]) + products
            return vector
        [result] = functions
        for argument in reversed(arguments):  # The object, and then any subject.
            result = self._applied(result, argument)
        return result.ravel()

    def _applied(self, function: Array, argument: Array) -> Array:
        if function.ndim < 2:
            raise InputError(
                "The model was fitted on two words. Fit it on triples to compose them."
            )
        if function.shape[-1] != len(argument) + self.intercept:
            raise InputError(
                f"The model takes {function.shape[-1] - self.intercept} dimensions, but this space "
                f"gives {len(argument)}. "
                "Use the space and the number of parts that it was fitted on."
            )
        result: Array = function[..., : len(argument)] @ argument
        return result + function[..., -1] if self.intercept else result


def lexicon_of(space: Space, second_space: Space | None) -> Lexicon:
    return Lexicon(space, space if second_space is None else second_space)


def _unknown(composition: str, phrase: Phrase, lexicon: Lexicon) -> str | None:
    if len(phrase.parts) > 2 and composition not in ("additive", "multiplicative", *REGRESSED):
        message = f"{composition} composes two words, but {phrase.label!r} has three."
        raise InputError(f"{message} Compose in two rounds, or choose columns with --columns.")
    words = lexicon.unknown(phrase, functor=composition != "lexical-function")
    return f"unknown: {', '.join(words)}" if words else None


def _examples(
    composition: str, phrases: list[Phrase], space: Space, second: Space | None, observed: Space
) -> Examples:
    lexicon = lexicon_of(space, second)
    reasons = [
        _unknown(composition, phrase, lexicon)
        or (None if phrase.label in observed else f"not observed: {phrase.label}")
        for phrase in phrases
    ]
    return Examples(_usable(phrases, reasons, "used for fitting"), lexicon, observed)


def _usable(phrases: list[Phrase], reasons: list[str | None], purpose: str) -> list[Phrase]:
    usable = [phrase for phrase, reason in zip(phrases, reasons, strict=True) if reason is None]
    some = "; ".join(list(dict.fromkeys(filter(None, reasons)))[:3])
    if not usable:
        remedy = "Words are looked up exactly, so check their case and any tag."
        raise InputError(f"No phrase could be {purpose} ({some}). {remedy}")
    if len(usable) < len(phrases):
        message = f"Only {len(usable):,} of {len(phrases):,} phrases could be {purpose} ({some})."
        warnings.warn(message, RolevecWarning, stacklevel=3)
    return usable


def _frequent(examples: Examples, least: int) -> dict[str, Examples]:
    groups = {k: group for k, group in examples.by_functor().items() if len(group.phrases) >= least}
    if not groups:
        raise InputError(f"No functor has {least} examples. Ask for fewer.")
    return groups


def _plf(lists: dict[str, Examples], regression: Regression, least: int) -> Fit:
    """`lists` holds the examples for each suffix of the matrices' names."""
    fit = Fit({}, {})
    for suffix, examples in lists.items():
        if suffix and len(examples.phrases[0].parts) == 3:
            raise InputError("Triples already hold their objects. Leave out the list of objects.")
        part = fitting.plf(_frequent(examples, least), regression, suffix)
        fit.parameters.update(part.parameters)
        fit.penalties.update(part.penalties)
    return fit


def _checked(penalties: Penalties) -> tuple[float, ...]:
    grid = tuple(np.atleast_1d(np.asarray(penalties, float)).tolist())
    if not grid or not all(0 <= penalty < np.inf for penalty in grid):
        raise InputError(f"The penalties are {list(grid)}. Give numbers from 0 upwards.")
    return grid
