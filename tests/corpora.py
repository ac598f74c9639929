"""A tiny random corpus of CoNLL-U, and settings small enough for it."""

import random

NOUNS = ["dog", "cat", "boy", "girl", "car", "house", "meat", "rice", "book", "café", "park", "bus"]
ADJECTIVES = ["big", "red", "old", "small"]
VERBS = ["chase", "eat", "see", "buy", "give"]
SMALL = {"dim": 16, "dual_dim": 8, "min_phrases": 3, "rank": 4, "tensor_rank": 3}
SMALL |= {"shard_words": 200, "matrices": 25}  # That is all there are, so no warning says "few".
FLAGS = [part for name, n in SMALL.items() for part in (f"--{name.replace('_', '-')}", str(n))]


def sentence(rng):
    """Rows of lemma, part of speech, head from 1, and label."""
    words = []  # Each is [lemma, pos, the head's own list, label].

    def noun(head, label, *before):
        word = [rng.choice(NOUNS), "NOUN", head, label]
        words.extend([lemma, "ADP", word, "case"] for lemma in before)
        words.append([rng.choice(["the", "a"]), "DET", word, "det"])
        if rng.random() < 0.5:
            adjective = [rng.choice(ADJECTIVES), "ADJ", word, "amod"]
            words.extend([["very", "ADV", adjective, "advmod"]] * (rng.random() < 0.3))
            words.append(adjective)
        words.append(word)

    verb = [rng.choice([*VERBS, "give", "run", "sleep"]), "VERB", None, "root"]
    noun(verb, "nsubj")
    words.extend([["often", "ADV", verb, "advmod"]] * (rng.random() < 0.3))
    words.append(verb)
    for label in ["iobj"] * (verb[0] == "give") + ["obj"] * (verb[0] in VERBS):
        noun(verb, label)
    if rng.random() < 0.4:
        noun(verb, "obl", rng.choice(["in", "near"]))
    words.append([".", "PUNCT", verb, "punct"])
    places = {id(word): place for place, word in enumerate(words, 1)}
    return [(lemma, pos, places.get(id(head), 0), label) for lemma, pos, head, label in words]


def sentences(count=300, seed=0):
    rng = random.Random(seed)
    return [sentence(rng) for _ in range(count)]


def write_conllu(path, rows):
    line = "{0}\t{1}\t{1}\t{2}\t_\t_\t{3}\t{4}\t_\t_\n".format
    blocks = ("".join(line(i, *row) for i, row in enumerate(words, 1)) for words in rows)
    path.write_text("\n".join(blocks) + "\n", encoding="utf-8")
    return path


def write_text(path, rows):
    lines = (" ".join(row[0] for row in words) + "\n" for words in rows)
    path.write_text("".join(lines), encoding="utf-8")
    return path


def contents(folder):
    """Equal for two models exactly when their arrays are."""
    return {file.name: file.read_bytes() for file in folder.glob("*.safetensors")}
