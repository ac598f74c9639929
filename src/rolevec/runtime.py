"""Running a stored ONNX network, safely under threads, worker processes and fork."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from rolevec.errors import InputError


class Session:
    """A network that is read on its first use, and runs on the thread that calls it.

    It has no pool of threads, which a forked child would wait on for ever, and which would compete
    with worker processes. `run` releases the interpreter's lock, so callers' threads share one
    session in parallel. A pickled session holds only its path.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._opened: Any = None
        self._opening = threading.Lock()

    def __reduce__(self) -> tuple[type["Session"], tuple[Path]]:
        return Session, (self.path,)

    def run(self, inputs: Mapping[str, NDArray[Any]]) -> list[NDArray[Any]]:
        """The network's outputs, in their stored order, for its inputs by name."""
        if self._opened is None:
            with self._opening:
                self._opened = self._opened or _open(self.path)
        return list(self._opened.run(None, dict(inputs)))


def unpadded_batches(lengths: Sequence[int], pieces: int) -> Iterator[list[int]]:
    """Positions of rows of one length. Padding would let a batch change a row's rounding.

    >>> list(unpadded_batches([2, 3, 2, 2], pieces=4))
    [[0, 2], [3], [1]]
    """
    by_length = defaultdict(list)
    for position, length in enumerate(lengths):
        by_length[length].append(position)
    for length, positions in by_length.items():
        size = max(1, pieces // length)
        for start in range(0, len(positions), size):
            yield positions[start : start + size]


def _open(path: Path) -> Any:
    import onnxruntime

    if not path.is_file():
        raise InputError(f"The network {path} is missing. Install the package or model again.")
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    # Inputs come in many shapes, and a plan would be kept for each.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
