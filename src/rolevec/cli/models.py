"""Open the model that a command's options describe."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from rolevec.errors import InputError

if TYPE_CHECKING:
    from rolevec.model import Model

Changes = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="Change a setting, as in plf.rescale=true."),
]


def open_model(
    folder: Path | None,
    parser: str | None = None,
    structure: float | None = None,
    changes: list[str] | None = None,
    *,
    fast: bool = False,
) -> "Model":
    from rolevec.model import load

    model = load(folder, parser=parser, structure=structure, fast=fast)
    return model.with_settings(**nested(changes))


def nested(changes: list[str] | None) -> dict[str, Any]:
    """
    >>> nested(["plf.rescale=true", "plf.back_off=identity"])
    {'plf': {'rescale': True, 'back_off': 'identity'}}
    """
    settings: dict[str, Any] = {}
    for change in changes or []:
        name, equals, text = change.partition("=")
        *groups, key = name.strip().replace("-", "_").split(".")
        place = settings
        for group in groups:
            place = place.setdefault(group, {}) if isinstance(place, dict) else place
        if not equals or not isinstance(place, dict):
            raise InputError(f"--set cannot read {change!r}. Write it as in plf.rescale=true.")
        try:
            place[key] = json.loads(text.lower())
        except ValueError:
            place[key] = text.strip()
    return settings
