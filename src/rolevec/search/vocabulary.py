"""The words of an index's links, with their vectors in memory."""

import numpy as np

from rolevec.arrays import Array, unit
from rolevec.model import Model
from rolevec.search.database import Connection, decoding
from rolevec.search.nearest import Exact

_COLUMNS = {"NOUN": "word", "VERB": "verb"}
_EVERY_WORD = {  # In the order of an index, so that SQLite skips from one word to the next
    "NOUN": "SELECT DISTINCT word, role FROM links",
    "VERB": "SELECT DISTINCT verb FROM links",
}
STEP = 2_000  # Words looked up at once


class Vocabulary:
    """The nouns or the verbs. It may still hold words of removed texts. For one thread at once."""

    def __init__(self, model: Model, pos: str) -> None:
        self._model, self._pos = model, pos
        self._words: list[str] = []
        self._known: set[str] = set()
        self._vectors: Exact | None = None
        self._last_row = 0

    def near(self, db: Connection, vector: Array, least: float) -> dict[str, float]:
        """The words whose cosine with the vector is at least `least`, with that cosine."""
        if self._vectors is None:
            self._vectors = Exact(len(vector))
        new, last_row = self._new_words(db)
        for start in range(0, len(new), STEP):
            batch = new[start : start + STEP]
            self._vectors.add(unit(self._model.word_vectors(batch, self._pos).vectors))
            self._words += batch
            self._known.update(batch)
        self._last_row = last_row
        cosines = self._vectors.products(vector[None])[0].clip(max=1)
        places = np.flatnonzero(cosines >= least)
        words = [self._words[place] for place in places.tolist()]
        return dict(zip(words, cosines[places].tolist(), strict=True))

    @decoding("a link")
    def _new_words(self, db: Connection) -> tuple[list[str], int]:
        """Those of the rows that were added since the last call, and the last of those rows."""
        (last_row,) = db.execute("SELECT coalesce(max(row), 0) FROM links").fetchone()
        if self._last_row:
            newer = f"SELECT {_COLUMNS[self._pos]} FROM links WHERE row > ?"
            records = db.execute(newer, [self._last_row])
        else:
            records = db.execute(_EVERY_WORD[self._pos])
        words = {word for word, *_ in records if isinstance(word, str)}
        return sorted(words - self._known), max(last_row, self._last_row)
