"""Find the clauses in which someone like the agent does something like the verb."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping

from rolevec.arrays import unit
from rolevec.composition.base import Composed
from rolevec.differences.find import differences
from rolevec.errors import InputError
from rolevec.inputs import Text
from rolevec.model import Model
from rolevec.search.analysis import warn_of
from rolevec.search.database import AMONG, Connection
from rolevec.syntax.parse import Parse

ROLES = ("agent", "patient", "recipient")
# Below this cosine, two words are not taken for each other. Unrelated verbs lie nearer than nouns.
LEAST_FIT = {"NOUN": 0.2, "VERB": 0.3}
StoredLink = tuple[int, str, str, str]  # The verb's place, the role, the noun's lemma, the verb's
Clause = list[tuple[str, str]]  # Each slot, which is a role or "verb", with its lemma


def links_of(parse: Parse) -> list[StoredLink]:
    lemmas = parse.tokens.lemmas
    found = ((h, role, lemmas[d], lemmas[h]) for h, role, d in parse.arcs if role in ROLES)
    return list(dict.fromkeys(found))


def rows_with(db: Connection, model: Model, query: Mapping[str, Text]) -> dict[int, float]:
    """The rows that have a fitting clause, best first, each with the mean fit of its words."""
    wanted = {slot: _Wanted(model, slot, text) for slot, text in query.items()}
    clauses = _clauses(db, wanted.get("verb") or next(iter(wanted.values())))
    for each in wanted.values():
        each.measure({w for c in clauses.values() for slot, w in c if each.could_fill(slot)})
        clauses = {key: c for key, c in clauses.items() if each.fit_in(c)}
    scores: dict[int, float] = {}
    for (row, _), clause in clauses.items():
        score = sum(each.fit_in(clause) for each in wanted.values()) / len(wanted)
        scores[row] = max(score, scores.get(row, 0))
    return dict(sorted(scores.items(), key=lambda item: (-item[1], -item[0])))


class _Wanted:
    """One word of a query, and how well each stored word fits it: 0 if not at all."""

    def __init__(self, model: Model, slot: str, text: Text) -> None:
        self.model, self.slot = model, slot
        self._pos = "VERB" if slot == "verb" else "NOUN"
        parse = model.parse(text)
        dependents = {dependent for *_, dependent in parse.arcs}
        heads = [w.lemma for w in parse.words if w.index not in dependents and w.pos != "PUNCT"]
        if not heads:
            raise InputError(f"The {slot} {str(text)!r} has no word. Give one, or leave it out.")
        self._word = self._alone(heads[-1])
        (self._vector,), (guess,) = self._composed([self._word])
        warn_of([guess._replace(reason=None)])
        self.fits = dict.fromkeys([heads[-1], str(text).strip().lower()], 1.0)

    def could_fill(self, slot: str) -> bool:
        return (slot == "verb") == (self.slot == "verb")

    def measure(self, words: Collection[str]) -> None:
        new = [self._alone(word) for word in words if word not in self.fits]
        for start in range(0, len(new), 1_000):
            batch = new[start : start + 1_000]
            fits = self._composed(batch).vectors @ self._vector
            for word, fit in zip(batch, fits.tolist(), strict=True):
                is_near = fit >= LEAST_FIT[self._pos] and not self._is_opposite(word)
                self.fits[word.tokens.lemmas[0]] = fit if is_near else 0

    def fit_in(self, clause: Clause) -> float:
        """0 if the word fits another role better: then the clause says something else."""
        fits = [(self.fits[w], slot == self.slot) for slot, w in clause if self.could_fill(slot)]
        fit, in_place = max(fits)
        return fit if in_place else 0

    def _composed(self, words: list[Parse]) -> Composed:
        """Unlike `encode`, this keeps the guess at a rare word, as at "lender" from "lend"."""
        vectors, guesses = self.model._composition(None).compose_all(words)
        return Composed(unit(vectors), guesses)

    def _is_opposite(self, word: Parse) -> bool:
        found = differences(self._word, word, opposites=self.model.opposites)
        return any(difference.kind == "opposite" for difference in found)

    def _alone(self, lemma: str) -> Parse:
        return Parse.from_rows([(lemma, lemma, self._pos, 0, "root")])


def _clauses(db: Connection, first: _Wanted) -> dict[tuple[int, int], Clause]:
    """Those in which one of the query's words has a fit, by row and place."""
    column, where, values = "word", "role = ?", [first.slot]
    if first.slot == "verb":
        column, where, values = "verb", "TRUE", []
    words = [w for (w,) in db.execute(f"SELECT DISTINCT {column} FROM links WHERE {where}", values)]
    first.measure(words)
    fitting = json.dumps([word for word in words if first.fits[word]])
    places = f"SELECT row, place FROM links WHERE {where} AND {column} {AMONG}"
    clauses: dict[tuple[int, int], Clause] = defaultdict(list)
    for row, place, role, word, verb in db.execute(
        f"SELECT * FROM links WHERE (row, place) IN ({places})", [*values, fitting]
    ):
        clauses[row, place] += (role, word), ("verb", verb)
    return clauses
