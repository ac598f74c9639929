"""Which words can stand for each other and which cannot: from our own lists, and from WordNet."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from spacy.tokens import Token

HERE = Path(__file__).parent
PARTS = {"NN": "noun", "VB": "verb", "JJ": "adjective", "RB": "adverb"}
WORDNET_FILES = {"noun": "noun", "verb": "verb", "adjective": "adj", "adverb": "adv"}
NEGATIVE_PREFIXES = ("un", "in", "im", "il", "ir", "non", "dis")
ENDINGS = {"NNS": "s", "VBZ": "s", "VBD": "ed", "VBN": "ed", "VBG": "ing"}

Entry = tuple[str, str]  # A part of speech and a lemma


def fields(name: str, joiner: str) -> list[tuple[str, list[list[str]]]]:
    """Each line of one of our lists: its heading, and its groups of equivalent members."""
    found, heading = [], ""
    for line in (HERE / name).read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            heading = line.strip("[]")
        elif line and not line.startswith("#"):
            found.append((heading, [group.split(joiner) for group in line.split(" | ")]))
    return found


class Relations:
    """For each entry, the words that say the same and the related words that do not."""

    def __init__(self) -> None:
        self.same: dict[Entry, list[str]] = defaultdict(list)
        self.other: dict[Entry, list[str]] = defaultdict(list)

    @classmethod
    def listed(cls, name: str) -> "Relations":
        relations = cls()
        for part, groups in fields(name, ", "):
            for group in groups:
                for word in group:
                    relations.same[part, word] += [w for w in group if w != word]
                    relations.other[part, word] += [w for g in groups if g is not group for w in g]
        for entry, others in relations.other.items():
            others[:] = [word for word in others if word not in relations.same[entry]]
        return relations


def regular(lemma: str, ending: str) -> str:
    if lemma.endswith("y") and lemma[-2:-1] not in "aeiou" and ending != "ing":
        return lemma[:-1] + {"s": "ies", "ed": "ied"}[ending]
    if ending == "s":
        return lemma + ("es" if lemma.endswith(("s", "x", "z", "ch", "sh", "o")) else "s")
    drops_e = lemma.endswith("e") and not (ending == "ing" and lemma.endswith(("ee", "be")))
    return (lemma[:-1] if drops_e else lemma) + ending


class Lexicon:
    def __init__(self, wordnet: Path, tagged: Iterable[Token]) -> None:
        """`tagged` is a corpus, which tells the common words and their irregular forms."""
        self.words, self.phrases = Relations.listed("words.txt"), Relations.listed("phrases.txt")
        self.wordnet = Relations()
        self.affirmed: dict[str, str] = {}  # From "unknown" to "known"
        self.seen = Counter((token.lower_, token.tag_) for token in tagged)
        self.counts = Counter(word for word, _ in self.seen.elements())
        self.irregular: dict[Entry, list[str]] = defaultdict(list)
        self.senses: dict[str, dict[str, list[str]]] = {}
        self.lemmas: dict[Entry, str] = {}
        for part, suffix in WORDNET_FILES.items():
            self._read(part, wordnet, suffix)

    def _read(self, part: str, folder: Path, suffix: str) -> None:
        """Relations between words' first senses, from files with the layout of wndb(5)."""

        def lines(name: str) -> list[list[str]]:
            text = (folder / name).read_text(encoding="utf-8")
            return [line.split() for line in text.splitlines() if not line.startswith(" ")]

        senses = {x[0]: x[-int(x[2]) :] for x in lines(f"index.{suffix}") if x[0].isalpha()}
        self.senses[part] = senses
        if part in ("adjective", "adverb"):
            self.affirmed |= {w: w[2:] for w in senses if w.startswith("un") and w[2:] in senses}
        if part in ("noun", "verb"):
            for lemma in senses:
                for ending in ("s",) if part == "noun" else ("s", "ed", "ing"):
                    self.lemmas[part, regular(lemma, ending)] = lemma
            for form, lemma, *_ in lines(f"{suffix}.exc"):
                self.lemmas[part, form] = lemma
                self.irregular[part, lemma].append(form)

        members, pointers = defaultdict(list), defaultdict(list)
        for lemma, offsets in senses.items():
            if self.counts[lemma] >= 3 and len(lemma) > 2:
                members[offsets[0]].append(lemma)
        for offset, _, _, count, *rest in lines(f"data.{suffix}"):
            size = 2 * int(count, 16)
            for start in range(size + 1, size + 1 + 4 * int(rest[size]), 4):
                pointers[offset, rest[start]].append(rest[start + 1])

        for offset, words in list(members.items()):
            sisters = [s for above in pointers[offset, "@"] for s in pointers[above, "~"]]
            opposites = [word for other in pointers[offset, "!"] for word in members[other]]
            # A head adjective's opposites are also those of the adjectives that are similar to it.
            indirect = [s for head in pointers[offset, "&"] for s in pointers[head, "!"]]
            related = [word for other in sisters + indirect for word in members[other]]
            for word in words:
                self.wordnet.same[part, word] = [w for w in words if w != word]
                others = [w for w in related if not set(senses[w]) & set(senses[word])]
                self.wordnet.other[part, word] = opposites * (1 + len(others) // 2) + others
                for opposite in opposites:
                    if part != "verb" and word.removesuffix(opposite) in NEGATIVE_PREFIXES:
                        self.affirmed[word] = opposite

    def has_sense_of(self, entry: Entry, other: str) -> bool:
        """Whether a word is likely to be used in the sense that it shares with a synonym."""
        senses = self.senses[entry[0]]
        own = senses.get(entry[1], [])
        return len(own) <= 3 or own[0] in senses.get(other, [])

    def entry(self, token: Token) -> Entry:
        part = "" if token.tag_.startswith("NNP") else PARTS.get(token.tag_[:2], "")
        word = token.lower_
        return part, self.lemmas.get((part, word), word) if token.tag_ in ENDINGS else word

    def inflected(self, lemma: str, tag: str) -> str | None:
        """A lemma, or a verb with its particle, in a tag's form. None if the corpus lacks that."""
        if tag not in ENDINGS:
            return lemma
        words, ending = lemma.split(), ENDINGS[tag]
        head = -1 if tag == "NNS" else 0
        forms = [regular(words[head], ending), *self.irregular[PARTS[tag[:2]], words[head]]]
        if ending == "ed":
            forms.append(words[head])  # As in "cut"
        words[head] = best = max(forms, key=lambda form: self.seen[form, tag])
        either_past = ending == "ed" and best.endswith("ed") and self.counts[best]
        return " ".join(words) if self.seen[best, tag] or either_past else None
