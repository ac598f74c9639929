"""Which model made an index, and whether what it derived from the texts is still current."""

import json
import os
import uuid
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any, Self

from rolevec import versions
from rolevec.errors import InputError, StrPath
from rolevec.model import Model, as_model, load
from rolevec.search.database import Connection, decoding, get_about, set_about
from rolevec.search.schema import format_of

_IN_FOLDER, _OWN_PARSER = "the model in ", " with another parser"
REENCODE = "re-encode it with `rolevec index --reencode` or `Index(..., reencode=True)`."


@dataclass(frozen=True)
class Provenance:
    fingerprint: str
    vector_version: int
    derived_version: int  # Of the rules for links and signatures
    folder: str | None  # None for a bundled model
    fast: bool | None  # None in format 1, whose one bundled model may give way to either
    settings: dict[str, Any]  # Those that differ from the folder's own
    own_parser: bool

    @classmethod
    def of(cls, model: Model) -> Self:
        folder, fast, parser = model.origin
        return cls(
            model.fingerprint,
            versions.VECTORS,
            versions.DERIVED,
            None if folder is None else os.fspath(folder.absolute()),
            fast,
            _changes(_as_saved(folder, fast).settings, model.settings),
            parser is not None,
        )

    @classmethod
    def read(cls, db: Connection) -> Self:
        with decoding("its description"):
            if format_of(db) > 1:
                return cls(**get_about(db, "provenance"))
            name = get_about(db, "model")
            place = name.removesuffix(_OWN_PARSER)
            return cls(
                fingerprint=get_about(db, "fingerprint"),
                vector_version=1,
                derived_version=1,
                folder=place.removeprefix(_IN_FOLDER) if place.startswith(_IN_FOLDER) else None,
                fast=None,
                settings=get_about(db, "bundled") or {},
                own_parser=name.endswith(_OWN_PARSER),
            )

    def write(self, db: Connection) -> None:
        # Format 1's keys. A first release that still has the index open is told to open it again.
        db.execute("UPDATE about SET value = 'null' WHERE name IN ('fingerprint', 'model')")
        set_about(db, provenance=asdict(self))

    def open_model(self, index: StrPath) -> Model:
        """The model as it is now: a bundled one may have been upgraded since."""
        if self.own_parser:
            message = f"The index was made with {self}. Name the parser, or pass that model."
            raise InputError(message, index)
        try:
            model = _as_saved(self.folder, bool(self.fast))
        except InputError as error:
            if as_model(None).fingerprint == self.fingerprint:  # It was a copy of the default.
                return as_model(None)
            raise InputError(
                f"The index was made with {self}, which cannot be opened ({error.message}) "
                f"If it has moved, name its new folder. Or {REENCODE}",
                index,
            ) from error
        return model.with_settings(**self.settings) if self.settings else model

    def derives_like(self, other: "Provenance") -> bool:
        return self.has_vectors_of(other) and self.derived_version == other.derived_version

    def has_vectors_of(self, other: "Provenance") -> bool:
        return (self.fingerprint, self.vector_version) == (other.fingerprint, other.vector_version)

    def reason_to_refresh(self, new: "Provenance", index: StrPath) -> str:
        """Say why an index goes over to the new provenance unasked, or refuse to let it."""
        if self.vector_version > new.vector_version or self.derived_version > new.derived_version:
            message = f"A later release of rolevec wrote this index. Upgrade rolevec, or {REENCODE}"
            raise InputError(message, index)
        if self.has_vectors_of(new):
            return "the rules for links and wording have changed, so the texts are analysed again"
        if self.fingerprint == new.fingerprint:
            return "the rules for vectors have changed, so the texts are re-encoded"
        if self._is_upgraded_to(new):
            return "the bundled model has changed, so the texts are re-encoded"
        raise InputError(
            f"The index was made with {self} (fingerprint {self.fingerprint[:12]}), but is opened "
            f"with {new} ({new.fingerprint[:12]}). Open it with its own model, or {REENCODE}",
            index,
        )

    def _is_upgraded_to(self, new: "Provenance") -> bool:
        bundled = not (self.folder or new.folder or self.own_parser or new.own_parser)
        return bundled and self.fast in (None, new.fast) and self.settings == new.settings

    def __str__(self) -> str:
        name = "the fast bundled model" if self.fast else "the bundled model"
        if self.folder:
            name = _IN_FOLDER + self.folder
        if self.settings:
            name += f" and the settings {json.dumps(self.settings)}"
        return name + _OWN_PARSER if self.own_parser else name


def new_generation(db: Connection) -> None:
    """Tell every cache that these are not the vectors that it holds."""
    set_about(db, generation=uuid.uuid4().hex)


def _as_saved(folder: StrPath | None, fast: bool) -> Model:
    """Indexes share one copy of each bundled model."""
    return _fast_model() if fast and folder is None else as_model(folder)


@cache
def _fast_model() -> Model:
    return load(fast=True)


def _changes(old: Any, new: Any) -> Any:
    if not isinstance(old, dict):
        return new
    return {key: _changes(old.get(key), new[key]) for key in new if new[key] != old.get(key)}
