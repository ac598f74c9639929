"""Write data/determiners-and-order.tsv: `python -m benchmarks.determiners_and_order`.

The set has the design of tfds (Pham et al. 2013), and none of its sentences.
"""

import random
from itertools import product
from pathlib import Path
from typing import NamedTuple

DATA = Path(__file__).parent / "data"
NUMBERS = ("two", "three", "four")


class Wording(NamedTuple):
    agent: str
    verb: str
    patient: str


def sentence(words: Wording, first: str, second: str) -> str:
    subject = _phrase(first, words.agent)
    verb = words.verb if first in NUMBERS else _with_s(words.verb)
    return f"{subject} {verb} {_phrase(second, words.patient)}".capitalize()


def _phrase(determiner: str, noun: str) -> str:
    if determiner == "a" and noun[0] in "aeiou":
        determiner = "an"
    return f"{determiner} {_with_s(noun) if determiner in NUMBERS else noun}"


def _with_s(word: str) -> str:
    """A regular plural, or a verb's third person. The scenes hold no irregular word."""
    if word.endswith("y") and word[-2] not in "aeiou":
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "sh", "ch", "x")) else "s")


def rows(scene: list[str], rng: random.Random) -> list[tuple[str, str, str, str]]:
    """One target's rows of (target, sentence, label, change)."""
    adjective, agent, other_agent, verb, other_verb, patient, other_patient = scene
    full = Wording(f"{adjective} {agent}", verb, patient)
    # As in PLF 3.1's example, paraphrases and foils alike may drop the adjective.
    short = Wording(agent, verb, patient)
    reworded = [
        Wording(f"{adjective} {other_agent}", verb, patient),
        Wording(full.agent, other_verb, patient),
        Wording(full.agent, verb, other_patient),
        Wording(other_agent, other_verb, other_patient),
    ]
    same = [("a", "a"), ("a", "the"), ("the", "a"), ("the", "the")]
    number = rng.choice(NUMBERS)
    changed = [("no", "a"), ("a", "no"), ("the", "no"), (number, "a"), ("a", number)]
    target, *articles = rng.sample(same, 3)
    kept = [full, short]
    swapped = [Wording(words.patient, verb, words.agent) for words in kept]
    groups = {
        ("paraphrase", "articles"): product(kept, articles),
        ("paraphrase", "words"): [(words, rng.choice(same)) for words in reworded],
        ("foil", "order"): product(swapped, [target, *articles]),
        ("foil", "determiner"): product(kept, rng.sample(changed, 3)),
        ("foil", "both"): product(swapped, rng.sample(changed, 2)),
    }
    return [
        (sentence(full, *target), sentence(words, *pair), label, change)
        for (label, change), members in groups.items()
        for words, pair in members
    ]


def table() -> str:
    rng = random.Random(0)
    scenes = (DATA / "scenes.tsv").read_text(encoding="utf-8").splitlines()[1:]
    body = [row for scene in scenes for row in rows(scene.split("\t"), rng)]
    return "".join(
        "\t".join(row) + "\n" for row in [("target", "sentence", "label", "change"), *body]
    )


if __name__ == "__main__":
    (DATA / "determiners-and-order.tsv").write_text(table(), encoding="utf-8", newline="\n")
