"""Spaces and their operations on disk: arrays in a safetensors file, described by JSON."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from rolevec.arrays import Array
from rolevec.atomic import replacing
from rolevec.errors import InputError, StrPath
from rolevec.spaces import operations as steps
from rolevec.spaces.matrices import is_sparse
from rolevec.spaces.operations import Operation
from rolevec.spaces.space import Space

FORMAT = 1
_OPERATIONS: dict[str, type[Operation]] = {
    "weighting": steps.Weighting,
    "row-normalisation": steps.RowNormalisation,
    "scaling": steps.Scaling,
    "selection": steps.Selection,
    "projection": steps.Projection,
    "non-negative-projection": steps.NonNegativeProjection,
}
_NAMES = {kind: name for name, kind in _OPERATIONS.items()}
_CSR = ("data", "indices", "indptr")


def save_arrays(path: StrPath, kind: str, about: dict[str, Any], arrays: dict[str, Array]) -> None:
    """Write one file, whose JSON is an array too, since the header's size is limited."""
    text = json.dumps({"format": FORMAT, "kind": kind, **about}).encode()
    tensors = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    with replacing(path) as draft:
        draft.write_bytes(save({**tensors, "json": np.frombuffer(text, np.uint8)}))


@contextmanager
def loading(path: StrPath, kind: str) -> Iterator[tuple[dict[str, Any], dict[str, Array]]]:
    """Yield what `save_arrays` wrote. A fault in rebuilding from it is reported as damage."""
    if not Path(path).is_file():
        raise InputError("There is no such file. Check the path.", path)
    try:
        with safe_open(path, "numpy") as file:
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        about = json.loads(arrays.pop("json").tobytes())
        if about["format"] != FORMAT:
            raise InputError(f"It has format {about['format']}. Upgrade rolevec to read it.", path)
        if about["kind"] != kind:
            raise InputError(f"It holds a {about['kind']}, but a {kind} is needed here.", path)
        yield about, arrays
    except (SafetensorError, LookupError, TypeError, ValueError, RecursionError) as error:
        if isinstance(error, InputError) and error.path:
            raise
        message = f"It is damaged, or is no {kind} that rolevec wrote ({error}). Build it again."
        raise InputError(message, path) from error


def save_operations(path: StrPath, operations: Iterable[Operation]) -> None:
    described, arrays = _pack(operations)
    save_arrays(path, "list of operations", {"operations": described}, arrays)


def load_operations(path: StrPath) -> tuple[Operation, ...]:
    with loading(path, "list of operations") as (about, arrays):
        return _unpack(about["operations"], arrays)


def save_space(path: StrPath, space: Space) -> None:
    described, arrays = _pack(space.operations)
    if is_sparse(space.vectors):
        arrays |= {name: getattr(space.vectors, name) for name in _CSR}
    else:
        arrays["vectors"] = space.vectors
    about = {
        "words": space.words,
        "columns": space.columns,
        "dim": space.dim,
        "contexts": space._contexts,
        "context_count": space._context_count,
        "operations": described,
    }
    save_arrays(path, "space", about, arrays)


def load_space(path: StrPath) -> Space:
    with loading(path, "space") as (about, arrays):
        vectors = arrays.get("vectors")
        if vectors is None:
            from scipy.sparse import csr_array

            shape = len(about["words"]), about["dim"]
            vectors = csr_array(tuple(arrays[name] for name in _CSR), shape)
            vectors.check_format()  # SciPy's routines trust the indices.
        space = Space(about["words"], vectors, about["columns"])
        space.operations = _unpack(about["operations"], arrays)
        space._contexts, space._context_count = about["contexts"], about["context_count"]
        return space


def _pack(operations: Iterable[Operation]) -> tuple[list[dict[str, Any]], dict[str, Array]]:
    described, arrays = [], {}
    for step, operation in enumerate(operations):
        settings = {"operation": _NAMES[type(operation)]}
        for name, value in vars(operation).items():
            if isinstance(value, np.ndarray):
                arrays[f"{step}.{name}"] = value
            else:
                settings[name] = value
        described.append(settings)
    return described, arrays


def _unpack(described: list[dict[str, Any]], arrays: dict[str, Array]) -> tuple[Operation, ...]:
    operations = []
    for step, settings in enumerate(described):
        fields, prefix = dict(settings), f"{step}."
        fields |= {k.removeprefix(prefix): v for k, v in arrays.items() if k.startswith(prefix)}
        operations.append(_OPERATIONS[fields.pop("operation")](**fields))
    return tuple(operations)
