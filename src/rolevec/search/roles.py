"""Find the clauses in which someone like the agent does something like the verb."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial, reduce
from typing import Any

import numpy as np

from rolevec.arrays import Array, unit
from rolevec.assessment import warn
from rolevec.errors import InputError
from rolevec.inputs import Text
from rolevec.model import Model
from rolevec.search.database import AMONG, Connection, decoding, select_rows
from rolevec.search.metadata import Scope
from rolevec.search.vocabulary import Vocabulary
from rolevec.syntax.parse import Parse

ROLES = ("agent", "patient", "recipient")
# Below this cosine, two words are not taken for each other. Those for a model with a network come
# from `benchmarks.role_search --tune`. Static models keep those that they were released with.
LEAST_FIT = {"network": {"NOUN": 0.25, "VERB": 0.25}, "static": {"NOUN": 0.2, "VERB": 0.3}}
# Clauses are fetched in rounds, each with words that fit less well, until there are enough hits.
ROUNDS = (1.0, 0.7, 0.5, 0.0)
PLACES = 1024  # A clause's number is its row times this, plus its place. Two may share a number.
_GRAMMAR = ("ADP", "AUX", "CCONJ", "DET", "PART", "SCONJ")
StoredLink = tuple[int, str, str, str]  # The verb's place, the role, the noun's lemma, the verb's
Clause = list[tuple[str, str]]  # Each slot, which is a role or "verb", with its lemma


def links_of(parse: Parse) -> list[StoredLink]:
    lemmas = parse.tokens.lemmas
    found = (
        (head, role, lemmas[dependent], lemmas[head])
        for head, role, dependent in parse.arcs
        if role in ROLES
    )
    return list(dict.fromkeys(found))


class RoleQuery:
    """A word for each of some slots. A text's score is the mean fit of its best clause's words.

    `score_of` is the definition. `ranked` and `candidates` let SQLite find the few rows that are
    worth scoring, by the words' fits alone.
    """

    def __init__(
        self,
        db: Connection,
        model: Model,
        vocabularies: Mapping[str, Vocabulary],
        words: Mapping[str, Text],
        scope: Scope,
    ) -> None:
        self._db, self._scope = db, scope
        self._wanted = [_Wanted(db, model, vocabularies, *item) for item in words.items()]

    def score_of(self, row: int) -> float:
        """0 for a text that has no fitting clause, or is outside the scope."""
        clauses: dict[int, Clause] = defaultdict(list)
        for place, role, word, verb in self._db.execute(
            "SELECT place, role, word, verb FROM links JOIN texts USING (row) "
            f"WHERE row = ? AND {self._scope.condition}",
            [row],
        ):
            clauses[place] += (role, word), ("verb", verb)
        fits = ([each.fit_in(clause) for each in self._wanted] for clause in clauses.values())
        return max((sum(each) / len(each) for each in fits if all(each)), default=0)

    def ranked(self) -> Iterator[tuple[int, float]]:
        """The fitting rows with their scores: the best first, and of equals the newest."""
        count, given = len(self._wanted), set()
        for least in ROUNDS:
            # A clause that this round leaves out has a word below `least`, so it scores below this.
            certain = (least + count - 1) / count if least else 0
            for hoped, row in self._hopes(least):
                if hoped < certain:
                    break
                if row not in given and (score := self.score_of(row)) >= hoped:
                    given.add(row)
                    yield row, score

    def candidates(self) -> Array:
        """All the fitting rows, and some others, in order."""
        if any(each.slot == "verb" for each in self._wanted):
            groups = [self._wanted]
        else:  # To list each role's clauses is quicker than to look up those of one in the others.
            groups = [[each] for each in self._wanted]
        clauses = []
        for group in groups:
            query, values = self._selection(group, 0)
            numbered = f"SELECT row * {PLACES} + place % {PLACES} AS row FROM ({query})"
            clauses.append(_distinct(select_rows(self._db, numbered, values)))
        fitting = reduce(partial(np.intersect1d, assume_unique=True), clauses)
        return _distinct(fitting // PLACES)

    @decoding("a link")
    def _hopes(self, least: float) -> Iterator[tuple[float, int]]:
        """Each clause's score unless a word is an opposite or fits another role, best first."""
        query, values = self._selection(self._wanted, least)
        names = ["row", *(each.slot for each in self._wanted)]
        as_lists = ", ".join(f"json_group_array({name})" for name in names)
        found = self._db.execute(f"SELECT {as_lists} FROM ({query})", values).fetchone()
        rows, *columns = map(json.loads, found)
        fits = [
            np.fromiter(map(each.fits.__getitem__, words), float)
            for each, words in zip(self._wanted, columns, strict=True)
        ]
        rows, scores = np.array(rows, np.int64), reduce(np.add, fits) / len(fits)
        best_first = np.lexsort((rows, scores))[::-1]
        return zip(scores[best_first].tolist(), rows[best_first].tolist(), strict=True)

    def _selection(self, wanted: list["_Wanted"], least: float) -> tuple[str, list[Any]]:
        """SQL for the clauses whose words all fit so well: `row`, `place` and each slot's word."""
        has_verb = any(each.slot == "verb" for each in wanted)
        roles = [each.slot for each in wanted if each.slot != "verb"]
        # The first table drives the query through one index. The rest are read by row and place.
        first, *others = roles or ["clause"]
        tables = [f"links AS {first} INDEXED BY {'by_verb' if has_verb else 'by_word'}"]
        tables += [f"CROSS JOIN links AS {role} USING (row, place)" for role in others]
        conditions = [f"{role}.role = '{role}'" for role in roles]
        columns, values = [f"{first}.row AS row", f"{first}.place AS place"], []
        for each in wanted:
            column = f"{first}.verb" if each.slot == "verb" else f"{each.slot}.word"
            drives = each.slot == ("verb" if has_verb else first)
            # With a plus, SQLite tests the words that it meets, and does not seek each listed one.
            conditions.append(f"{'' if drives else '+'}{column} {AMONG}")
            columns.append(f"{column} AS {each.slot}")
            values.append(json.dumps([word for word, fit in each.fits.items() if fit >= least]))
        conditions.append(self._scope.admits(f"{first}.row"))
        selected = f"SELECT {', '.join(columns)} FROM {' '.join(tables)}"
        return f"{selected} WHERE {' AND '.join(conditions)}", values


class _Wanted:
    """One word of a query. `fits` has the stored words that are near it, opposites included."""

    def __init__(
        self,
        db: Connection,
        model: Model,
        vocabularies: Mapping[str, Vocabulary],
        slot: str,
        text: Text,
    ) -> None:
        self.slot, self._model = slot, model
        self._pos = "VERB" if slot == "verb" else "NOUN"
        self._lemma = _head_of(model.parse(text), slot)
        found = model.word_vectors([self._lemma], self._pos)
        if not found.known[0]:
            warn(f"The word {self._lemma!r:.40} is unknown, so the words near it are a guess.")
        vector = unit(found.vectors)[0]
        itself = [self._lemma, str(text).strip().lower()]
        least = LEAST_FIT["network" if model.has_network else "static"][self._pos]
        near = vocabularies[self._pos].near(db, vector, least)
        self.fits = near | dict.fromkeys(itself, 1.0)
        self._opposites = dict.fromkeys(itself, False)

    def fit_in(self, clause: Clause) -> float:
        """0 if the word fits another role better: then the clause says something else."""
        fit, in_place = max(
            (self._fit(word), slot == self.slot)
            for slot, word in clause
            if (slot == "verb") == (self.slot == "verb")
        )
        return fit if in_place else 0

    def _fit(self, word: str) -> float:
        if word not in self.fits:
            return 0
        if word not in self._opposites:
            found = self._model.differences(self._alone(self._lemma), self._alone(word))
            self._opposites[word] = any(difference.kind == "opposite" for difference in found)
        return 0 if self._opposites[word] else self.fits[word]

    def _alone(self, lemma: str) -> Parse:
        return Parse.from_rows([(lemma, lemma, self._pos, 0, "root")])


def _distinct(numbers: Array) -> Array:
    """As np.unique, which takes ten times as long on integers."""
    in_order = np.sort(numbers)
    distinct: Array = in_order[np.diff(in_order, prepend=-1) > 0]
    return distinct


def _head_of(phrase: Parse, slot: str) -> str:
    dependents = {dependent for *_, dependent in phrase.arcs}
    free = [word for word in phrase.words if word.index not in dependents and word.pos != "PUNCT"]
    # A preposition or an article is in no link either, as in "the bank of England".
    heads = [word for word in free if word.pos not in _GRAMMAR] or free
    if not heads:
        raise InputError(f"The {slot} {phrase.text!r} has no word. Give one, or leave it out.")
    return heads[-1].lemma
