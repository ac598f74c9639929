"""Put trained files into the package, and write the manifests of its two English models.

python -m recipes.bundle [--model FOLDER] [--pieces FILE] [--network FOLDER] [--credits SHARED]

With no option it only rewrites the manifests, as a new parser or new settings need.
"""

import argparse
import json
import shutil
from pathlib import Path

from recipes.network.settings import TUNED
from rolevec.composition.settings import PRESETS
from rolevec.folder import DEFAULT_MANIFEST, MANIFEST, PARSER, Folder, write_manifest
from rolevec.syntax.language import ENGLISH
from rolevec.syntax.parser import NETWORK


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ("--model", "--pieces", "--network", "--credits"):
        parser.add_argument(option, type=Path)
    args = parser.parse_args()

    if args.model:
        Folder(args.model).copy_components(ENGLISH)
    if args.pieces:
        shutil.copyfile(args.pieces, ENGLISH / "pieces.safetensors")
    if args.network:
        _copy_files(args.network, ENGLISH / NETWORK)
    if args.credits:
        _copy_files(args.credits / "corpus" / "credits", ENGLISH.parent / "credits")

    training = json.loads(((args.model or ENGLISH) / MANIFEST).read_bytes())["training"]
    fast = PRESETS["default"]
    default = fast.changed({"roles": TUNED})
    write_manifest(
        ENGLISH, without=NETWORK, parser=PARSER, settings=fast.to_dict(), training=training
    )
    write_manifest(
        ENGLISH,
        DEFAULT_MANIFEST,
        without=PARSER,
        parser=None,
        settings=default.to_dict(),
        training=training,
    )


def _copy_files(source: Path, target: Path) -> None:
    target.mkdir(exist_ok=True)
    for file in source.iterdir():
        shutil.copyfile(file, target / file.name)


if __name__ == "__main__":
    main()
