"""Open an index: create it, or choose its model and bring it up to date."""

from rolevec.assessment import warn
from rolevec.errors import InputError, StrPath
from rolevec.model import Model, as_model
from rolevec.search import writing
from rolevec.search.database import Connection, Database
from rolevec.search.provenance import Provenance, new_generation
from rolevec.search.schema import APPLICATION, FORMAT, format_of, migrate


def open_index(
    database: Database, named: Model | StrPath | None, *, create: bool, reencode: bool
) -> tuple[Model, Provenance]:
    """Return the model that the index now goes with."""
    model = None if named is None else as_model(named)
    stored, is_current_format = None, False
    if database.file.is_file():
        with database.reading() as db:
            stored, is_current_format = _provenance_in(db, database), format_of(db) == FORMAT
    if stored is None and not create:
        raise InputError("There is no index here. Make one with `rolevec index`.", database.folder)
    if model is None:
        model = as_model(None) if stored is None or reencode else stored.open_model(database.folder)
    current = Provenance.of(model)
    if stored is None:
        database.create()
    elif is_current_format and (stored == current if reencode else stored.derives_like(current)):
        return model, current
    elif not reencode:
        _announce(database, stored, current)
    on_a_copy = database.is_read_only and not reencode
    with database.writing_a_copy() if on_a_copy else database.writing() as db:
        stored = _provenance_in(db, database)  # Another process may have been first.
        if stored and not reencode and not stored.derives_like(current):
            stored.reason_to_refresh(current, database.folder)
        _bring_up_to_date(db, model, stored, current)
    return model, current


def _provenance_in(db: Connection, database: Database) -> Provenance | None:
    """None for a file whose creation was cut short."""
    if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
        return None
    if db.execute("PRAGMA application_id").fetchone() != (APPLICATION,):
        raise InputError("This database is not an index. Choose another folder.", database.file)
    if not 1 <= (found := format_of(db)) <= FORMAT:
        message = f"The index has format {found}, and this release reads 1 to {FORMAT}."
        raise InputError(f"{message} Upgrade rolevec.", database.folder)
    return Provenance.read(db)


def _announce(database: Database, stored: Provenance, current: Provenance) -> None:
    """Warn before the work starts, so that a caller who makes warnings errors can prevent it."""
    notes = []
    if not stored.derives_like(current):
        notes.append(f"{stored.reason_to_refresh(current, database.folder)}.")
    if database.is_read_only:
        notes.append(
            "The folder is read-only, so a temporary copy is brought up to date. "
            "To do that only once, run `rolevec index FOLDER` where it can be written."
        )
    if notes:
        warn(f"{database.folder}: {' '.join(notes)}")


def _bring_up_to_date(
    db: Connection, model: Model, stored: Provenance | None, current: Provenance
) -> None:
    migrate(db)
    keeps_vectors = stored is not None and stored.has_vectors_of(current)
    if stored and not stored.derives_like(current):
        writing.delete_expired(db)
        writing.refresh(db, model, None, vectors=not keeps_vectors)
    if not keeps_vectors:
        new_generation(db)
    current.write(db)
