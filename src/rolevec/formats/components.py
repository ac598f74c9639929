"""One part of a model, stored as named arrays in a safetensors file."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from rolevec.arrays import Array, inverse, unpack

_SCALE = "\tscale"  # No word holds a tab.


def stored(name: str, array: Array, precision: str, levels: int = 127) -> dict[str, Array]:
    """An array as it goes into a file. In int8 each row has a scale; fewer levels zip better."""
    if precision != "int8":
        return {name: array.astype(precision)}
    scale = (np.abs(array).max(axis=-1, keepdims=True, initial=0) / levels).astype(np.float32)
    return {name: np.rint(array * inverse(scale)).astype(np.int8), name + _SCALE: scale}


def write_component(path: Path, arrays: Iterable[tuple[str, Array]]) -> None:
    """Save named arrays, as `stored` gives them."""
    save_file({name: np.ascontiguousarray(array) for name, array in arrays}, path)
    path.chmod(path.parent.stat().st_mode & 0o666)  # safetensors makes it private to its owner.


class Component:
    """The file is mapped into memory, and an array is read when it is asked for."""

    def __init__(self, path: Path) -> None:
        self._file = safe_open(path, "numpy")
        self.names = frozenset(self._file.keys())  # type: ignore[no-untyped-call]

    def raw(self, name: str) -> Array:
        """An array as it is stored."""
        array: Array = self._file.get_tensor(name)  # type: ignore[no-untyped-call]
        return array

    def floats(self, name: str) -> Array:
        """An array as float32, with the scales of its rows applied."""
        array = self.raw(name).astype(np.float32, copy=False)
        if name + _SCALE in self.names:
            array *= self.raw(name + _SCALE)
        return array

    def value(self, name: str) -> Any:
        """A value that was stored as JSON."""
        return unpack(self.raw(name))
