"""A model folder: a manifest, a language file, one file for each component, a parser or network."""

import hashlib
import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from rolevec.atomic import replacing_folder
from rolevec.errors import InputError, StrPath
from rolevec.formats.components import Component
from rolevec.syntax.language import ENGLISH, read_language
from rolevec.syntax.parser import NETWORK, ParserSource
from rolevec.syntax.transformer import GRAPH, Transformer

FORMAT = 2  # It added the network. A folder without one is still written in format 1.
MANIFEST = "model.json"
LANGUAGE = "language.toml"
PARSER = "parser"
# The two bundled models share one folder and most of its files. The fast one has MANIFEST.
DEFAULT_MANIFEST = "default.json"
# What file managers and Python leave in folders
_STRAY = re.compile(
    r"(^|/)(\.DS_Store|\._[^/]*|Thumbs\.db|desktop\.ini|\.directory|__pycache__/.*)$", re.IGNORECASE
)


class Folder:
    """Sizes are checked on opening, and each file's hash when it is first used."""

    def __init__(self, path: StrPath, manifest: str = MANIFEST) -> None:
        self.path = Path(path).absolute()
        self.manifest = _read_manifest(Path(path), manifest)
        listed: dict[str, dict[str, Any]] = self.manifest["files"]
        self.files = {name: entry for name, entry in listed.items() if not _STRAY.search(name)}
        for name, entry in self.files.items():
            file = self.path / name
            if not file.is_file():
                raise self.damaged(f"{name} is missing")
            if file.stat().st_size != entry["bytes"]:
                raise self.damaged(f"{name} has the wrong size")
        self.language = read_language(self.path / LANGUAGE)  # Not hashed: users may edit it.
        self._components: dict[str, Component] = {}

    def __contains__(self, component: str) -> bool:
        return f"{component}.safetensors" in self.files

    def __getitem__(self, component: str) -> Component:
        if component not in self._components:
            if component not in self:
                raise self.damaged(f"it has no {component}")
            self._components[component] = Component(self.checked(f"{component}.safetensors"))
        return self._components[component]

    @property
    def components(self) -> dict[str, dict[str, Any]]:
        return {name: entry for name, entry in self.files.items() if _is_component(name)}

    @property
    def has_network(self) -> bool:
        return f"{NETWORK}/{GRAPH}" in self.files

    @cached_property
    def network(self) -> Transformer | None:
        """It gives `roles` its word vectors, and parses unless something else is to."""
        return Transformer(self._checked_folder(NETWORK)) if self.has_network else None

    @cached_property
    def parser(self) -> str | Path | None:
        """The folder's own copy of a pipeline, the name of an installed one, or nothing."""
        if self.manifest["parser"] != PARSER:
            return self.manifest["parser"]  # type: ignore[no-any-return]
        return self._checked_folder(PARSER)

    @property
    def parser_fingerprint(self) -> str | None:
        """That of the pipeline which was saved here. Files that were added since do not count."""
        if not isinstance(self.parser, Path):
            return self.parser and parser_fingerprint(self.parser)
        files = [
            (name.removeprefix(f"{PARSER}/"), entry["sha256"])
            for name, entry in self.manifest["files"].items()
            if name.startswith(f"{PARSER}/")
        ]
        return self.manifest.get("parser_fingerprint") or digest_of(sorted(files))

    def checked(self, name: str) -> Path:
        if _digest(self.path / name) != self.files[name]["sha256"]:
            raise self.damaged(f"{name} has changed")
        return self.path / name

    def _checked_folder(self, folder: str) -> Path:
        for name in self.files:
            if name.startswith(f"{folder}/"):
                self.checked(name)
        return self.path / folder

    def copy_components(self, target: Path) -> None:
        for name in self.components:
            (target / name).parent.mkdir(exist_ok=True)
            shutil.copyfile(self.checked(name), target / name)

    def damaged(self, cause: str) -> InputError:
        return _damaged(cause, self.path)


def bundled_folder(*, fast: bool) -> Folder:
    return Folder(ENGLISH, MANIFEST if fast else DEFAULT_MANIFEST)


@contextmanager
def writing_folder(
    path: StrPath, language: str, parser: ParserSource | None, **manifest: Any
) -> Iterator[Path]:
    """Yield a folder for the components. The model appears at `path` only when it is whole."""
    check_target(path)
    with replacing_folder(path) as draft:
        yield draft
        (draft / LANGUAGE).write_bytes(language.encode())
        if isinstance(parser, Path):
            for name, file in _files(parser):
                (draft / PARSER / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, draft / PARSER / name)
        elif not isinstance(parser, str | None):
            parser.to_disk(draft / PARSER)
        write_manifest(
            draft, parser=parser if isinstance(parser, str | None) else PARSER, **manifest
        )


def write_manifest(
    folder: Path, file_name: str = MANIFEST, *, without: str | None = None, **manifest: Any
) -> None:
    """List the model's files in `folder`, less those of the subfolder `without`."""
    files = {
        name: {"bytes": file.stat().st_size, "sha256": _digest(file)}
        for name, file in _files(folder)
        if (_is_component(name) or name.startswith(f"{PARSER}/")) and name.split("/")[0] != without
    }
    version = FORMAT if f"{NETWORK}/{GRAPH}" in files else 1
    language = read_language(folder / LANGUAGE).code
    content = {"format": version, "language": language, **manifest, "files": files}
    (folder / file_name).write_bytes(json.dumps(content, indent=2).encode() + b"\n")


def check_target(path: StrPath) -> None:
    """Writing a model replaces the folder, so it may hold an earlier model and nothing else."""
    target = Path(path)
    if target.is_file():
        raise InputError("This is a file. Give the name of a folder.", path)
    if target.exists() and (found := {name for name, _ in _files(target)}):
        with suppress(InputError):
            found -= {MANIFEST, LANGUAGE, *_read_manifest(target)["files"]}
        if found:
            message = f"It holds {min(found)}, which is no part of a model. Choose a new folder."
            raise InputError(message, path)


def parser_fingerprint(parser: ParserSource) -> str:
    """Of a pipeline's folder, its package name, or the pipeline itself."""
    if isinstance(parser, Path):
        return digest_of([(name, _digest(file)) for name, file in _files(parser)])
    if isinstance(parser, str):
        from spacy.util import get_package_version

        return f"{parser} {get_package_version(parser)}"
    return hashlib.sha256(parser.to_bytes(exclude=["vocab"])).hexdigest()


def digest_of(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def _is_component(name: str) -> bool:
    return name.endswith(".safetensors") or name.startswith(f"{NETWORK}/")


def _files(folder: Path) -> list[tuple[str, Path]]:
    files = filter(Path.is_file, folder.rglob("*"))
    named = ((file.relative_to(folder).as_posix(), file) for file in files)
    return sorted((name, file) for name, file in named if not _STRAY.search(name))


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _read_manifest(folder: Path, name: str = MANIFEST) -> dict[str, Any]:
    if not (folder / name).is_file():
        cause = f"It has no {name}" if folder.is_dir() else "There is no such folder"
        raise InputError(f"{cause}. Give a folder that `rolevec train` or `save` wrote.", folder)
    try:
        manifest: dict[str, Any] = json.loads((folder / name).read_bytes())
        newer = manifest["format"] > FORMAT
        sound = newer or (
            isinstance(manifest["settings"], dict)
            and isinstance(manifest["parser"], str | None)
            and all(_is_entry(file, entry) for file, entry in manifest["files"].items())
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        newer = sound = False
    if newer:
        message = f"It has format {manifest['format']}, which needs a newer rolevec. Upgrade it."
        raise InputError(message, folder)
    if not sound:
        raise _damaged(f"{name} cannot be read", folder)
    return manifest


def _is_entry(name: str, entry: dict[str, Any]) -> bool:
    inside = not Path(name).is_absolute() and ".." not in Path(name).parts
    return inside and entry.keys() >= {"bytes", "sha256"}


def _damaged(cause: str, folder: Path) -> InputError:
    return InputError(f"The model is damaged: {cause}. Copy, install or train it again.", folder)
