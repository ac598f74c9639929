"""Write an .npy file from a stream of rows."""

from collections.abc import Iterable

from numpy.lib import format as npy

from rolevec.arrays import Array
from rolevec.atomic import replacing
from rolevec.errors import StrPath


def write_rows(path: StrPath, batches: Iterable[Array]) -> None:
    # NumPy pads the header so that the number of rows can be rewritten in place.
    header = {"descr": "<f4", "fortran_order": False, "shape": (0, 0)}
    with replacing(path) as draft, draft.open("wb") as file:
        rows, dim = 0, 0
        for batch in batches:
            if not dim and batch.shape[1]:
                dim = batch.shape[1]
                npy.write_array_header_1_0(file, header | {"shape": (0, dim)})
                file.write(bytes(4 * rows * dim))  # Earlier batches had no vector to show the size.
            file.write(
                batch.astype("<f4").tobytes() if batch.shape[1] else bytes(4 * len(batch) * dim)
            )
            rows += len(batch)
        file.seek(0)
        npy.write_array_header_1_0(file, header | {"shape": (rows, dim)})
