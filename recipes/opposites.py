"""Draw the English opposites from WordNet 3.0.

    python -m recipes.opposites /usr/share/wordnet

The folder is that of Debian's wordnet-base, or `dict` in Princeton's own release.
"""

import argparse
import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from rolevec.differences.opposites import FOLDER

FILES = {"n": "data.noun", "v": "data.verb", "a": "data.adj", "r": "data.adv"}
ANTONYM = "!"


def antonyms(folder: Path) -> Iterator[tuple[str, str]]:
    """Pairs of words, from files with the layout of wndb(5)."""
    words, pointers = {}, []
    for pos, name in FILES.items():
        for line in (folder / name).read_text(encoding="utf-8").splitlines():
            if line.startswith(" "):
                continue
            offset, _, _, count, *rest = line.split()
            size = 2 * int(count, 16)
            words[pos, offset] = [re.sub(r"\(\w+\)$", "", word) for word in rest[:size:2]]
            for start in range(size + 1, size + 1 + 4 * int(rest[size]), 4):
                symbol, target, target_pos, ends = rest[start : start + 4]
                if symbol == ANTONYM:
                    pointers.append(((pos, offset), (target_pos.replace("s", "a"), target), ends))
    for source, target, ends in pointers:
        yield words[source][int(ends[:2], 16) - 1], words[target][int(ends[2:], 16) - 1]


def notice(folder: Path) -> list[str]:
    """The licence, which heads each file and must go with every copy."""
    lines = (folder / FILES["r"]).read_text(encoding="utf-8").splitlines()
    heading = takewhile(lambda line: line.startswith(" "), lines)
    return [" ".join(["#", *line.split()[1:]]) for line in heading]


def write(folder: Path, out: Path) -> None:
    single = (pair for pair in antonyms(folder) if all(w.isalpha() and w.islower() for w in pair))
    lines = sorted({" | ".join(sorted(pair)) for pair in single if pair[0] != pair[1]})
    heading = ["# Written by recipes/opposites.py from WordNet 3.0.", "#", *notice(folder)]
    out.write_text("\n".join([*heading, *lines, ""]), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordnet", type=Path)
    parser.add_argument("--out", type=Path, default=FOLDER / "en.wordnet.txt")
    arguments = parser.parse_args()
    write(arguments.wordnet, arguments.out)
