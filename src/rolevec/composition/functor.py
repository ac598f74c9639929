"""`Functor`: all that the papers' models hold of one word."""

from rolevec.arrays import Array
from rolevec.composition.functors import Functors, matrix_name
from rolevec.composition.lexicon import Lexicon
from rolevec.errors import InputError, check_choice
from rolevec.formats.components import Component
from rolevec.spaces.space import Space
from rolevec.syntax.derivation import INTRANSITIVE, TRAINED, TRIPLE

OCCURRENCES = "\toccurrences"  # With a functor's name, it names the labels of its phrases.
_KINDS = (*TRAINED, INTRANSITIVE, TRIPLE)


class Functor:
    """A word's vector, matrices and tensor, and the phrases behind them. See `Model.functor`.

    A slot is "s", "o" or "io" for a verb, "n" for an adjective, "d" for a determiner, "p" for a
    preposition, and "v", "vs", "a" or "an" for an adverb. The lexical function adds "i" for an
    intransitive verb's matrix, and "svo" for a transitive verb's tensor.
    """

    def __init__(
        self,
        lemma: str,
        lexicon: Lexicon,
        functors: Functors,
        phrases: Component | None,
    ) -> None:
        vectors, _, known = lexicon.look_up([(lemma, lemma, "")])
        if not known[0]:
            raise InputError(f"The model lacks {lemma!r}. Give a lemma, in lower case.")
        self.lemma = lemma
        self.vector: Array = vectors[0]
        self._functors, self._phrases = functors, phrases

    @property
    def phrase_counts(self) -> dict[str, int | None]:
        """For each slot that was fitted to the word's own phrases, the number of distinct ones.

        It is None in a model that did not record it.
        """
        functors = self._functors
        own = [kind for kind in _KINDS if functors.has_own(self.lemma, kind)]
        return {kind: functors.phrase_counts.get(matrix_name(self.lemma, kind)) for kind in own}

    def matrix(self, slot: str) -> Array:
        """The (dim, dim) matrix that `plf` applies in a slot: `matrix("o") @ space["cat"]`.

        In a slot that `phrase_counts` lacks, it is predicted from the word's vector.
        """
        check_choice("slot", slot, _KINDS[:-1])
        return self._dense(slot)

    def tensor(self) -> Array:
        """The verb under `lexical-function`, as (sentence, subject, object): `tensor() @ o @ s`."""
        return self._dense(TRIPLE)

    def observed(self, slot: str) -> Space:
        """The corpus's vectors of the phrases behind a slot: `observed("o")["chase cat"]`."""
        phrases, name = self._kept(slot)
        return Space(list(self.occurrences(slot)), phrases.floats(name))

    def occurrences(self, slot: str) -> dict[str, int]:
        """How often each of those phrases is in the corpus: `occurrences("o")["chase cat"]`."""
        phrases, name = self._kept(slot)
        return dict(phrases.value(name + OCCURRENCES))

    def __repr__(self) -> str:
        return f"<Functor {self.lemma!r}, fitted for {', '.join(self.phrase_counts) or 'no slot'}>"

    def _dense(self, kind: str) -> Array:
        function = self._functors.get(self.lemma, kind)
        if function is None:
            raise self._lacking(kind)
        return function.dense().copy()  # The model keeps using the original.

    def _kept(self, kind: str) -> tuple[Component, str]:
        check_choice("slot", kind, _KINDS)
        if self._phrases is None:
            raise InputError("This model has not kept its phrases. Train with --keep-phrases.")
        if matrix_name(self.lemma, kind) not in self._phrases.names:
            raise self._lacking(kind)
        return self._phrases, matrix_name(self.lemma, kind)

    def _lacking(self, kind: str) -> InputError:
        own = ", ".join(self.phrase_counts) or "none"
        return InputError(f"{self.lemma!r} was not fitted for {kind!r}. Its slots are: {own}.")
