"""Fit the matrices and tensors of `plf` and `lexical-function` in a finished model's space.

python -m recipes.matrices CORPUS MODEL WORK

CORPUS is the output of recipes.corpus, and MODEL is the folder whose two files are replaced. The
phrases come from about half of the corpus. More would probably help, and costs only time.
"""

import argparse
import json
import shutil
from pathlib import Path

import rolevec
from rolevec.folder import MANIFEST, write_manifest

SOURCES = (
    *("childrens-stories-*", "coco-captions-*", "enwiki-00[0-7].*", "oanc-*"),
    *("onestop-news-*", "tatoeba-*", "wikibooks-cookbook-*"),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("corpus", "model", "work"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()

    files = [file for pattern in SOURCES for file in sorted(args.corpus.glob(pattern))]
    fitted, space = args.work / "model", rolevec.load(args.model).space
    rolevec.train(files, fitted, vectors=space, work=args.work / "shards")
    for name in ("plf.safetensors", "lexical-function.safetensors"):
        shutil.copyfile(fitted / name, args.model / name)
    old, new = (json.loads((folder / MANIFEST).read_bytes()) for folder in (args.model, fitted))
    write_manifest(
        args.model, parser=old["parser"], settings=old["settings"], training=new["training"]
    )


if __name__ == "__main__":
    main()
