"""What rolevec raises and warns with."""

import importlib
import os
from collections.abc import Iterable
from types import ModuleType

StrPath = str | os.PathLike[str]


class InputError(ValueError):
    """Input that cannot be used. The message gives the place, the cause and the remedy.

    >>> str(InputError("Found 1 column, but a pair needs 2.", "pairs.csv", 3))
    'pairs.csv, line 3: Found 1 column, but a pair needs 2.'
    """

    def __init__(self, message: str, path: StrPath | None = None, line: int | None = None) -> None:
        super().__init__(message, path, line)
        self.message = message
        self.path = None if path is None else os.fspath(path)
        self.line = line

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.path, f"line {self.line}" if self.line else None]))
        return f"{place}: {self.message}" if place else self.message


class RolevecWarning(UserWarning):
    """A result rests on a guess, or some input was skipped."""


def check_choice(what: str, value: object, choices: Iterable[str]) -> None:
    valid = list(choices)
    if value not in valid:
        raise InputError(f"There is no {what} {value!r}. Choose from: {', '.join(valid)}.")


def check_range(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise InputError(f"{name} is {value}. Give a number from {low} to {high}.")


def require(module: str, extra: str) -> ModuleType:
    """Import a module that only an extra installs."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise InputError(f"This needs {module}. Run: pip install 'rolevec[{extra}]'") from error
