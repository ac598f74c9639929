"""An index's vectors in memory, kept in step with its database. Nothing here is the truth."""

import json
import zlib
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from rolevec.arrays import Array, pack, unpack
from rolevec.atomic import replacing
from rolevec.search.database import AMONG, Connection, as_arrays, get_about, select_rows
from rolevec.search.metadata import Scope
from rolevec.search.nearest import SAMPLE, Exact, Quantised, worth_faiss

FILE = "neighbours.cache"
STEP = 5_000  # Vectors read at once, and those by which the file may lag behind
FEW = 1_000  # So many are scored from the database as quickly as all are scanned in memory.


def scores_of(db: Connection, rows: Array, query: Array, scope: Scope) -> dict[int, float]:
    """Exact cosines, best first. Rows outside the scope, or without a vector, are left out."""
    records = db.execute(
        "SELECT row, vector FROM vectors JOIN texts USING (row) "
        f"WHERE row {AMONG} AND {scope.condition}",
        [json.dumps(rows.tolist())],
    )
    scores: dict[int, float] = {}
    while batch := records.fetchmany(STEP):
        found, vectors = as_arrays(batch, len(query))
        cosines = np.einsum("ij,j->i", vectors, query, dtype=np.float64).clip(-1, 1)
        scores.update(zip(found.tolist(), cosines.tolist(), strict=True))
    # Among equals, the newest row comes first.
    return {row: scores[row] for row in sorted(scores, key=lambda row: (-scores[row], -row))}


class Cache:
    """Not for several threads at once."""

    def __init__(self, folder: Path, dim: int) -> None:
        self._file, self._dim = folder / FILE, dim
        self._generation = ""
        self._finder: Exact | Quantised = Exact(dim)
        self._rows = np.empty(0, np.int64)  # Some may have been removed since.
        self._saved = 0

    def nearest(
        self, db: Connection, query: Array, k: int, scope: Scope, among: Array | None
    ) -> dict[int, float]:
        """The exact scores of the k nearest rows in the scope, best first.

        `among` are the only rows to consider, or None for all.
        """
        if among is not None and len(among) <= FEW:
            scores = scores_of(db, among, query, scope)
        else:
            self._catch_up(db)
            scores = self._shortlisted(db, query, k, scope, among)
        return dict(islice(scores.items(), k))

    def prepare(self, db: Connection) -> None:
        """Write the file of a large index now, so that no search has to."""
        if worth_faiss(get_about(db, "vectors")):
            self._catch_up(db)

    def _shortlisted(
        self, db: Connection, query: Array, k: int, scope: Scope, among: Array | None
    ) -> dict[int, float]:
        wanted = k if isinstance(self._finder, Exact) else 10 * max(k, 10)
        eligible = self._rows if among is None else among
        asked = 2 * wanted * max(len(self._rows) // max(len(eligible), 1), 1)
        scored = 2 * wanted  # The eligible rows may crowd the shortlist, and each costs a read.
        while asked < len(self._rows):
            places = self._finder.shortlists(query[None], asked)[0]
            rows = self._rows[places[places >= 0]]
            if among is not None:
                rows = rows[np.isin(rows, among, assume_unique=True)]
            if len(rows) >= wanted:
                if len(scores := scores_of(db, rows[:scored], query, scope)) >= wanted:
                    return scores
                scored *= 4
            asked *= 4  # Rows that are removed, expired or not eligible have taken the places.
        return scores_of(db, eligible, query, scope)

    def _catch_up(self, db: Connection) -> None:
        generation, size = get_about(db, "generation"), get_about(db, "vectors")
        outgrown = isinstance(self._finder, Exact) and worth_faiss(size)
        if generation != self._generation or outgrown or _mostly_removed(self._rows, size):
            self._start(db, generation, size)
        last = int(self._rows[-1]) if len(self._rows) else 0
        newer = db.execute("SELECT * FROM vectors WHERE row > ? ORDER BY row", [last])
        while records := newer.fetchmany(STEP):
            rows, vectors = as_arrays(records, self._dim)
            self._finder.add(vectors)
            self._rows = np.append(self._rows, rows)
        if isinstance(self._finder, Quantised) and len(self._rows) - self._saved >= STEP:
            self._save(self._finder)

    def _start(self, db: Connection, generation: str, size: int) -> None:
        finder: Exact | Quantised = Exact(self._dim)
        rows = np.empty(0, np.int64)
        if worth_faiss(size):
            finder, rows = self._load(db, generation, size) or (self._train(db), rows)
        self._finder, self._rows, self._generation = finder, rows, generation
        self._saved = len(rows)

    def _train(self, db: Connection) -> Quantised:
        rows = select_rows(db, "SELECT row FROM vectors")
        chosen = json.dumps(rows[:: max(len(rows) // SAMPLE, 1)].tolist())
        records = db.execute(f"SELECT * FROM vectors WHERE row {AMONG}", [chosen])
        return Quantised.trained(as_arrays(records, self._dim)[1])

    def _load(self, db: Connection, generation: str, size: int) -> tuple[Quantised, Array] | None:
        with suppress(OSError, SafetensorError, KeyError, TypeError, ValueError, RuntimeError):
            stored = load(self._file.read_bytes())
            codes, rows = stored["codes"], stored["rows"]
            # A database that was restored from a backup is behind its cache.
            (last,) = db.execute("SELECT seq FROM sqlite_sequence").fetchone()
            sound = unpack(stored["seal"]) == _seal(generation, codes, rows)
            if sound and rows[-1] <= last and not _mostly_removed(rows, size):
                return Quantised.from_bytes(codes), rows
        return None

    def _save(self, finder: Quantised) -> None:
        codes, rows, self._saved = finder.to_bytes(), self._rows, len(self._rows)
        seal = pack(_seal(self._generation, codes, rows))
        with suppress(OSError), replacing(self._file) as draft:  # A cache can be done without.
            draft.write_bytes(save({"codes": codes, "rows": rows, "seal": seal}))


def _mostly_removed(rows: Array, size: int) -> bool:
    return len(rows) > 2 * size + STEP


def _seal(generation: str, codes: Array, rows: Array) -> list[str | int]:
    return [generation, zlib.crc32(codes.data), zlib.crc32(rows.data)]
