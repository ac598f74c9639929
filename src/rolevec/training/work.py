"""The work folder. A shard is named by a hash of all that made it, so none is ever stale."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Callable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from rolevec.arrays import Array
from rolevec.atomic import replacing
from rolevec.errors import InputError

Arrays = Mapping[str, Array]

# In the name of every shard after the trees, so a new release reuses only the costly parse.
# Between releases, raise the number when a change to the code changes what a stage makes.
RULES = f"{version('rolevec')} 2"

# What zipfile raises, depending on where the damage is
_DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, ValueError


class DamagedShard(InputError):
    """A shard could not be read. It has been removed, so that its stage makes it again."""


def shard_path(work: Path, stage: str, *inputs: Any) -> Path:
    """Where a stage keeps its result for these inputs. A shard among them counts by its name."""
    description = json.dumps(inputs, default=lambda path: path.name, sort_keys=True)
    return work / stage / f"{hashlib.sha256(description.encode()).hexdigest()[:24]}.npz"


def ensure(path: Path, make: Callable[..., Arrays], *arguments: Any) -> Path:
    """Make a shard, unless an earlier run did. It appears whole or not at all."""
    if not path.exists():
        arrays: Any = make(*arguments)
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            np.savez(draft, **arrays)
    return path


def read(path: Path, *names: str) -> dict[str, Array]:
    """The arrays of these names, or all. None is decoded before its checksum is compared."""
    try:
        file = path.open("rb")
    except FileNotFoundError as error:
        raise DamagedShard("This shard has gone.", path) from error
    try:
        with file, zipfile.ZipFile(file) as shard:
            members = [f"{name}.npy" for name in names] or shard.namelist()
            return {
                name.removesuffix(".npy"): np.load(io.BytesIO(shard.read(name)), allow_pickle=False)
                for name in members
            }
    except _DAMAGE as error:
        path.unlink(missing_ok=True)
        raise DamagedShard("This shard is damaged.", path) from error
