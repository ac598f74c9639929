"""Readers for the public sets in the shared folder, and for our own labelled ones.

    data = Datasets(shared)
    tuning = data.stsb_tuning("dev")
    spearman(tuning.gold, model.score(tuning.pairs))

A Rated has `.pairs` and `.gold`; a Foiled has `.pairs` and `.is_paraphrase`; `rolevec.evaluate`
takes both. A Ranking has `.pairs` and `.figure(scores)`. Tune on the methods named `*_tuning`, and
on no others. Sets with a fixed structure come as Parses.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from rolevec.arrays import Array
from rolevec.evaluation.published import anvan_in, read_sts
from rolevec.evaluation.sets import Foiled, Pair, Rated, fixed
from rolevec.formats.tables import read_table
from rolevec.syntax.parse import Parse

DATA = Path(__file__).parent / "data"

SVO = [("NOUN", 2, "nsubj"), ("VERB", 0, "root"), ("NOUN", 2, "obj")]
SV = SVO[:2]
TWO_WORDS = {
    "adjectivenouns": [("ADJ", 2, "amod"), ("NOUN", 0, "root")],
    "compoundnouns": [("NOUN", 2, "compound"), ("NOUN", 0, "root")],
    "verbobjects": [("VERB", 0, "root"), ("NOUN", 1, "obj")],
}
RELATIVES = {
    "SBJ": [
        ("NOUN", 0, "root"),
        ("PRON", 3, "nsubj"),
        ("VERB", 1, "acl:relcl"),
        ("NOUN", 3, "obj"),
    ],
    "OBJ": [
        ("NOUN", 0, "root"),
        ("PRON", 4, "obj"),
        ("NOUN", 4, "nsubj"),
        ("VERB", 1, "acl:relcl"),
    ],
}
TAGS = {"n": "NOUN", "v": "VERB", "j": "ADJ", "a": "ADJ"}


@dataclass(frozen=True)
class Ranking:
    """Questions with equally many candidates each. `pairs` holds them question by question."""

    name: str
    pairs: Sequence[Pair]
    correct: Array  # (n_questions, n_candidates)
    measure = "mean average precision"

    def figure(self, scores: Array) -> float:
        """Mean average precision. Ties and missing scores count against the right answers."""
        hits = self._hits(scores)
        precision = hits.cumsum(axis=1) / np.arange(1, hits.shape[1] + 1)
        return float(((precision * hits).sum(axis=1) / hits.sum(axis=1)).mean())

    def _hits(self, scores: Array) -> Array:
        table = np.nan_to_num(np.round(scores, 6), nan=-np.inf).reshape(self.correct.shape)
        return np.take_along_axis(self.correct, np.lexsort((self.correct, -table)), axis=1)


class MultipleChoice(Ranking):
    measure = "accuracy"

    def figure(self, scores: Array) -> float:
        """Accuracy. A tie or a missing score is a miss."""
        return float(self._hits(scores)[:, 0].mean())


class Datasets:
    def __init__(self, shared: Path | str) -> None:
        self.folder = Path(shared) / "benchmarks"

    # For tuning

    def stsb_tuning(self, split: str) -> Rated:
        """One of "train" or "dev", less the rows from MSRvid and the pairs of any test set."""
        rows = self._rows(f"stsbenchmark/sts-{split}.csv", "\t")
        kept = [i for i, row in enumerate(rows) if row[1] != "MSRvid"]
        return self._less_tests(self.stsb(split).only(kept))

    def sick_tuning(self, split: str) -> Rated:
        """One of "train" or "trial", less the pairs of any test set."""
        return self._less_tests(self.sick(split))

    def msrvid_tuning(self) -> Rated:
        """The training set, less the pairs of any test set."""
        return self._less_tests(self._msrvid("train"))

    def sts3k_tuning(self, part: str = "all") -> Rated:
        """The lines outside the test split: "all", "adversarial" or "non-adversarial"."""
        return self._sts3k(part, test=False)

    def ks2014_tuning(self) -> Rated:
        rows = self._rows("ks2014/svo_diff_emnlp2013_turk.txt")[1:]
        return _by_annotator("KS2014", [(row[1:4], row[4:7], row[7]) for row in rows], SVO)

    def ml2008_tuning(self) -> Rated:
        rows = self._rows("ml2008/ML2008.txt")[1:]
        rated = [([noun, verb], [noun, other], score) for _, verb, noun, other, score, _ in rows]
        return _by_annotator("ML2008", rated, SV)

    def ml2010_tuning(self, kind: str) -> Rated:
        """One of "adjectivenouns", "compoundnouns" or "verbobjects"."""
        rows = [row for row in self._rows("ml2010/mitchell_data.txt") if row[1] == kind]
        step = -1 if kind == "verbobjects" else 1  # The file has the object before the verb.
        rated = [(row[3:5][::step], row[5:7][::step], row[7]) for row in rows]
        return _by_annotator(f"ML2010 {kind}", rated, TWO_WORDS[kind])

    def relpron_tuning(self) -> Ranking:
        return self.relpron("dev")

    # Table 5

    def anvan1(self) -> Rated:
        return replace(anvan_in(read_table(self.folder / "anvan1/KS2013-CoNLL.txt")), name="anvan1")

    def anvan2(self) -> Rated:
        return replace(anvan_in(read_table(self.folder / "anvan2/GS2012data.txt")), name="anvan2")

    def msrvid(self) -> Rated:
        """The test set, with the whole training set for its regression, as in the paper."""
        return replace(self._msrvid("test-gold"), name="msrvid", training=self._msrvid("train"))

    def onwn(self) -> Rated:
        return replace(read_sts(self.folder / "sts2013-onwn/STS.input.OnWN.txt"), name="onwn")

    # Other sentences

    def stsb(self, split: str) -> Rated:
        """The whole of "train", "dev" or "test"."""
        return _rated(f"STS-B {split}", self._rows(f"stsbenchmark/sts-{split}.csv", "\t"), 5, 6, 4)

    def sick(self, split: str) -> Rated:
        """The whole of "train", "trial" or "test"."""
        file = "test_annotated" if split == "test" else split
        return _rated(f"SICK {split}", self._rows(f"sick/SICK_{file}.txt", "\t")[1:], 1, 2, 3)

    def sts3k_test(self, part: str = "all") -> Rated:
        return self._sts3k(part, test=True)

    def sts3k_stored(self, system: str, part: str = "all") -> Array:
        """The authors' scores for `sts3k_test(part)`, of a system such as "defsent_cls_norml"."""
        path = self.folder / f"sts3k/model-similarities/STS3k_all_{system}_similarities.txt"
        return np.loadtxt(path)[self._sts3k_lines(part, test=True)]

    def paws_dev(self) -> Rated:
        rows = self._rows("paws-wiki/dev.tsv", "\t")[1:]
        return replace(_rated("PAWS-Wiki dev", rows, 1, 2, 3), metrics=["auc"])

    def eventsadapt_items(self) -> list[tuple[str, str, str]]:
        """For each item: the plausible active sentence, its passive, and its active reversal."""
        items: dict[str, dict[tuple[str, str], str]] = defaultdict(dict)
        for row in _records(self.folder / "eventsadapt/clean_EventsAdapt_SentenceSet.csv"):
            items[row["ItemNum"]][row["Plausibility"], row["Voice"]] = row["Sentence"]
        wanted = ("Plausible", "active"), ("Plausible", "passive"), ("Implausible", "active")
        return [tuple(item[key] for key in wanted) for item in items.values()]

    def eventsadapt(self) -> Foiled:
        return Foiled.from_triples("EventsAdapt", self.eventsadapt_items())

    # Other phrases

    def gs(self, year: int) -> Rated:
        """2011 or 2013. They hold anvan2's pairs."""
        rows = self._rows(f"gs{year}/GS{year}data.txt")[1:]
        rated = [([s, verb, o], [s, other, o], score) for _, verb, s, o, other, score, _ in rows]
        return _by_annotator(f"GS{year}", rated, SVO)

    def relpron(self, split: str) -> Ranking:
        """For each term of "dev" or "test", rank all the properties."""
        rows = [
            [field.rsplit("_", 1)[0] for field in row]
            for row in self._rows(f"relpron/relpron.{split}")
        ]
        properties = [fixed(row[2:], RELATIVES[row[0]]) for row in rows]
        owners = np.array([row[1] for row in rows])
        terms = np.unique(owners)
        pairs = [(term, each) for term in map(_word, terms.tolist()) for each in properties]
        return Ranking(f"RELPRON {split}", pairs, terms[:, None] == owners)

    def turney(self) -> MultipleChoice:
        """All 2,180 questions with seven choices: this copy does not mark the test split."""
        rows = self._rows("turney2012/turney.txt", " | ")
        stems = [fixed(row[0].split(), TWO_WORDS["compoundnouns"]) for row in rows]
        pairs = [(stem, _word(w)) for stem, row in zip(stems, rows, strict=True) for w in row[1:]]
        return MultipleChoice("Turney 2012", pairs, np.tile(np.arange(7) == 0, (len(rows), 1)))

    def bird(self) -> Rated:
        """As text: the file gives the structure of the first term only."""
        rows = self._rows("bird/BiRD.txt", "\t")[1:]
        return replace(_rated("BiRD", rows, 1, 2, 6), metrics=["pearson"])

    # Words

    def men(self, split: str) -> Rated:
        """One of "dev" or "test"."""
        rows = self._rows(f"men/MEN_dataset_lemma_form.{split}")
        pairs = [(_word(*a.rsplit("-", 1)), _word(*b.rsplit("-", 1))) for a, b, _ in rows]
        return Rated.from_gold(f"MEN {split}", pairs, (float(row[2]) for row in rows))

    def simlex(self) -> Rated:
        return _word_pairs("SimLex-999", self._rows("simlex999/SimLex-999.txt", "\t")[1:])

    def simverb(self, split: str) -> Rated:
        """One of "dev" or "test"."""
        file = {"dev": "SimVerb-500-dev.txt", "test": "SimVerb-3000-test.txt"}[split]
        return _word_pairs(f"SimVerb {split}", self._rows(f"simverb3500/{file}", "\t"))

    def wordsim(self) -> Rated:
        return _rated("WordSim-353", self._rows("wordsim353/combined.tab", "\t")[1:], 0, 1, 2)

    def _rows(self, file: str, separator: str | None = None) -> list[list[str]]:
        """Split with no quoting: STS Benchmark's quotes are unbalanced."""
        lines = (self.folder / file).read_text(encoding="utf-8").split("\n")
        return [line.split(separator) for line in lines if line.strip()]

    def _msrvid(self, split: str) -> Rated:
        data = read_sts(self.folder / "sts2012-msrvid" / split / "STS.input.MSRvid.txt")
        return replace(data, name=f"MSRvid {split}")

    def _sts3k(self, part: str, *, test: bool) -> Rated:
        name = "STS3k" + (" test" if test else " tuning") + ("" if part == "all" else f" {part}")
        whole = _rated(name, self._rows("sts3k/STS3k_all.txt", ";"), 0, 1, 2)
        return whole.only(self._sts3k_lines(part, test=test))

    def _sts3k_lines(self, part: str, *, test: bool) -> list[int]:
        def listed(name: str) -> set[int]:
            return {int(row[0]) for row in self._rows(f"sts3k/{name}_indices.txt")}

        lines = {
            "all": set(range(len(self._rows("sts3k/STS3k_all.txt")))),
            "adversarial": listed("STS3k_adv_noneg"),
            "non-adversarial": listed("STS3k_non_adv"),
        }[part]
        return sorted(lines & listed("test") if test else lines - listed("test"))

    @cached_property
    def _test_pairs(self) -> set[frozenset[str]]:
        tests = self.stsb("test"), self.sick("test"), self.msrvid(), self.onwn(), self.sts3k_test()
        return {_key(pair) for test in tests for pair in test.pairs}

    def _less_tests(self, data: Rated) -> Rated:
        kept = [i for i, pair in enumerate(data.pairs) if _key(pair) not in self._test_pairs]
        return replace(data.only(kept), name=f"{data.name} tuning")


def roles_dev_rows() -> list[dict[str, str]]:
    """Each has construction, domain, target, paraphrase and foil."""
    return _records(DATA / "roles-dev.tsv")


def roles_dev_tuning() -> Foiled:
    triples = [(row["target"], row["paraphrase"], row["foil"]) for row in roles_dev_rows()]
    return Foiled.from_triples("roles-dev", triples)


def determiners_and_order(paraphrases: str = "articles") -> Foiled:
    """Every foil, and one kind of paraphrase.

    "articles" keep the target's content words, as those of tfds do, and "words" use others.
    """
    rows = _records(DATA / "determiners-and-order.tsv")
    kept = [row for row in rows if row["label"] == "foil" or row["change"] == paraphrases]
    pairs = [(row["target"], row["sentence"]) for row in kept]
    is_paraphrase = np.array([row["label"] == "paraphrase" for row in kept])
    return Foiled(f"determiners-and-order {paraphrases}", pairs, is_paraphrase)


def _records(path: Path) -> list[dict[str, str]]:
    table = read_table(path)
    return [dict(zip(table.names, row.cells, strict=True)) for row in table.rows]


def _key(pair: Pair) -> frozenset[str]:
    """The same for pairs that differ only in case, punctuation or order."""
    return frozenset(re.sub(r"\W+", "", text.lower()) for text in pair)


def _rated(name: str, rows: list[list[str]], a: int, b: int, gold: int) -> Rated:
    pairs = [(row[a], row[b]) for row in rows]
    return Rated.from_gold(name, pairs, (float(row[gold]) for row in rows))


def _by_annotator(name: str, rows: list[tuple[list[str], list[str], str]], shape: list) -> Rated:
    return Rated.from_ratings(
        name,
        [(tuple(a), tuple(b)) for a, b, _ in rows],
        [float(score) for _, _, score in rows],
        lambda pair: (fixed(pair[0], shape), fixed(pair[1], shape)),
    )


def _word(lemma: str, tag: str = "n") -> Parse:
    return fixed([lemma], [(TAGS[tag.lower()], 0, "root")])


def _word_pairs(name: str, rows: list[list[str]]) -> Rated:
    pairs = [(_word(a, tag), _word(b, tag)) for a, b, tag, *_ in rows]
    return Rated.from_gold(name, pairs, (float(row[3]) for row in rows))
