"""Put a trained model and the word pieces beside the bundled parser, and write the manifest.

python -m recipes.bundle [--model FOLDER] [--pieces FILE] [--credits SHARED]

With no option it only rewrites the manifest, as a new parser or new default settings need.
"""

import argparse
import json
import shutil
from pathlib import Path

from rolevec.composition.settings import Settings
from rolevec.folder import MANIFEST, PARSER, Folder, write_manifest
from rolevec.syntax.language import ENGLISH


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--pieces", type=Path)
    parser.add_argument("--credits", type=Path)
    args = parser.parse_args()

    if args.model:
        Folder(args.model).copy_components(ENGLISH)
    if args.pieces:
        shutil.copyfile(args.pieces, ENGLISH / "pieces.safetensors")
    if args.credits:
        (ENGLISH.parent / "credits").mkdir(exist_ok=True)
        for file in (args.credits / "corpus" / "credits").iterdir():
            shutil.copyfile(file, ENGLISH.parent / "credits" / file.name)
    training = json.loads(((args.model or ENGLISH) / MANIFEST).read_bytes())["training"]
    write_manifest(ENGLISH, parser=PARSER, settings=Settings().to_dict(), training=training)


if __name__ == "__main__":
    main()
