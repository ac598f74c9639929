"""Copy the corpus, less every sentence that a benchmark holds.

python -m recipes.corpus SHARED OUT
"""

import argparse
import gzip
from pathlib import Path

from recipes.sentences import held_out, key, paragraphs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()

    banned, dropped = held_out(args.shared) - {""}, 0
    args.out.mkdir(parents=True, exist_ok=True)
    for path in sorted((args.shared / "corpus" / "text").glob("*.txt.xz")):
        with gzip.open(args.out / f"{path.stem}.gz", "wt", 1, encoding="utf-8") as out:
            for sentences in paragraphs(path):
                kept = [sentence for sentence in sentences if key(sentence) not in banned]
                dropped += len(sentences) - len(kept)
                out.write(" ".join(kept) + "\n")
    print(f"Dropped {dropped:,} sentences.")


if __name__ == "__main__":
    main()
