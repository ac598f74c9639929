"""The work folder. A shard is named by a hash of all that made it, so none is ever stale."""

import hashlib
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from rolevec.arrays import Array
from rolevec.atomic import replacing

Arrays = Mapping[str, Array]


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
    with np.load(path, allow_pickle=False) as shard:
        return {name: shard[name] for name in names or shard.files}
