"""An index's vectors in memory, kept in step with its database. Nothing here is the truth."""

import json
import threading
import zlib
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from rolevec.arrays import Array, pack, unpack
from rolevec.atomic import replacing
from rolevec.search.database import AMONG, Connection, as_arrays, get_about, scores_of
from rolevec.search.nearest import SAMPLE, Exact, Quantised, worth_faiss

FILE = "neighbours.cache"
STEP = 5_000  # Vectors read at once, and those by which the file may lag behind


class Cache:
    def __init__(self, folder: Path, dim: int) -> None:
        self._file, self._dim, self._lock = folder / FILE, dim, threading.Lock()
        self._generation = ""
        self._finder: Exact | Quantised = Exact(dim)
        self._rows = np.empty(0, np.int64)  # Some may have been removed since.
        self._saved = 0

    def nearest(self, db: Connection, query: Array, k: int) -> dict[int, float]:
        """The exact scores of the k nearest rows, best first."""
        with self._lock:
            self._catch_up(db)
            wanted = k if isinstance(self._finder, Exact) else 10 * max(k, 10)
            asked = 2 * wanted
            while True:
                places = self._finder.shortlists(query[None], asked)[0]
                scores = scores_of(db, self._rows[places[places >= 0]].tolist(), query)
                if len(scores) >= wanted or asked >= len(self._rows):
                    return dict(islice(scores.items(), k))
                asked *= 4  # Removed rows have taken the places.

    def prepare(self, db: Connection) -> None:
        """Write the file of a large index now, so that no search has to."""
        if worth_faiss(get_about(db)["vectors"]):
            with self._lock:
                self._catch_up(db)

    def _catch_up(self, db: Connection) -> None:
        about = get_about(db)
        generation, size = about["generation"], about["vectors"]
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
        rows = [row for (row,) in db.execute("SELECT row FROM vectors")]
        chosen = json.dumps(rows[:: max(len(rows) // SAMPLE, 1)])
        records = db.execute(f"SELECT * FROM vectors WHERE row {AMONG}", [chosen])
        return Quantised.trained(as_arrays(records, self._dim)[1])

    def _load(self, db: Connection, generation: str, size: int) -> tuple[Quantised, Array] | None:
        with suppress(OSError, SafetensorError, KeyError, ValueError, RuntimeError):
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
