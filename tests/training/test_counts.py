"""The array operations of the stages, against obvious loops."""

from collections import Counter

import numpy as np
import pytest

import rolevec
from rolevec.composition.regression import ridge
from rolevec.syntax.language import english
from rolevec.training import contexts, phrase_counts, stages
from rolevec.training.cluster import Runner
from rolevec.training.fitting import factors
from rolevec.training.phrases import KINDS
from rolevec.training.settings import PAPER, TrainingSettings
from rolevec.training.vocabulary import read_vocabulary
from rolevec.training.work import read
from tests.corpora import SMALL, sentences

CONTENT = ("NOUN", "VERB", "ADJ")
# Two content words are left out, so that the window must step over them.
SETTINGS = TrainingSettings(**SMALL, vocabulary=21, window=2, min_phrase_count=2)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return Runner(tmp_path_factory.mktemp("work"))


@pytest.fixture(scope="module")
def counted(run, corpus):
    trees = stages.parse_corpus(run, [corpus], None, None, SETTINGS.shard_words)
    assert len(trees) > stages.GROUP
    return stages.count(run, trees, english(), SETTINGS)


@pytest.fixture(scope="module")
def vocabulary(counted):
    return read_vocabulary(counted.vocabulary)


def nearest(rows, place, reach, vocabulary, tags=CONTENT):
    among = [i for i, row in enumerate(rows) if row[1] in tags and row[0] in vocabulary.words]
    return [i for i in among if i < place][-reach:] + [i for i in among if i > place][:reach]


def phrases(rows):
    """Each phrase's kind, and the places of its functor and its arguments."""
    for word, (_, pos, head, label) in enumerate(rows):
        head -= 1
        below = {row[3]: i for i, row in enumerate(rows) if row[2] == word + 1}
        if label in ("det", "amod", "case"):
            yield {"det": "d", "amod": "n", "case": "p"}[label], (word, head)
        elif label in ("nsubj", "obj", "iobj"):
            yield {"nsubj": "s", "obj": "o", "iobj": "io"}[label], (head, word)
        elif pos == "VERB":
            places = word, *(below[name] for name in ("nsubj", "obj") if name in below)
            yield "svo" if "obj" in below else "i", places
        elif pos == "ADV" and rows[head][1] == "ADJ":
            yield from [("a", (word, head)), ("an", (word, rows[head][2] - 1))]
        elif pos == "ADV":
            yield from [("v", (word, head)), ("vs", (word, [r[3] for r in rows].index("nsubj")))]


def cells(matrix, rows, columns):
    found = matrix.tocoo()
    return {(rows[r], columns[c]): n for r, c, n in zip(*found.coords, found.data, strict=True)}


def test_the_vocabulary_is_the_most_frequent_lemmas(vocabulary):
    rows = [row for words in sentences() for row in words if row[1] != "PUNCT"]
    counts = Counter(lemma for lemma, pos, *_ in rows if pos in CONTENT)
    assert vocabulary.words[:21] == sorted(counts, key=lambda word: (-counts[word], word))[:21]
    assert set(vocabulary.words[21:]) == {"the", "a", "in", "near", "very", "often"}
    assert vocabulary.frequencies[0] == counts[vocabulary.words[0]] / len(rows)


@pytest.mark.parametrize(
    ("name", "reach", "tags"), [("window", 2, CONTENT), ("domain", 1, ["NOUN"])]
)
def test_contexts_of_words(counted, vocabulary, name, reach, tags):
    expected = Counter(
        (rows[place][0], rows[other][0])
        for rows in sentences()
        for place in range(len(rows))
        if rows[place][0] in vocabulary.words
        for other in nearest(rows, place, reach, vocabulary, tags)
    )
    matrix = contexts.summed([counted.counts], name)
    assert cells(matrix, vocabulary.words, vocabulary.words) == expected


def test_patterns_of_verbs(counted, vocabulary):
    expected, row_of = Counter(), vocabulary.words.index
    for rows in sentences():
        for place in (i for i, row in enumerate(rows) if row[0] in vocabulary.words):
            for verb in nearest(rows, place, 1, vocabulary, ["VERB"]):
                if abs(verb - place) > contexts.PATTERN_REACH:
                    continue
                between = range(place, verb, 1 if verb > place else -1)[1:]
                found = [row_of(rows[i][0]) for i in between if rows[i][1] == "ADP"]
                preposition = vocabulary.preposition_ranks[found[0]] if found else 0
                pattern = 2 * vocabulary.verb_ranks[row_of(rows[verb][0])] + (verb > place)
                expected[rows[place][0], 10 * pattern + preposition] += 1
    matrix = contexts.summed([counted.counts], "function")
    assert cells(matrix, vocabulary.words, range(matrix.shape[1])) == expected


def named(keys, words):
    return [
        (KINDS[kind], words[functor], words[argument], *[words[third]] * (KINDS[kind] == "svo"))
        for functor, kind, argument, third in zip(*phrase_counts.fields(keys), strict=True)
    ]


def test_phrases_and_their_contexts(run, counted, vocabulary):
    occurrences, around = Counter(), Counter()
    for rows in sentences():
        for kind, places in phrases(rows):
            phrase = kind, *(rows[place][0] for place in places)
            if set(phrase[1:]) <= set(vocabulary.words):
                occurrences[phrase] += 1
                near = {i for place in places for i in nearest(rows, place, 2, vocabulary)}
                around.update((phrase, rows[i][0]) for i in near - set(places))
    frequent = [phrase for phrase, n in occurrences.items() if n >= 2 or phrase[0] == "svo"]
    functors = Counter(phrase[:2] for phrase in frequent)
    wanted = {phrase for phrase in frequent if functors[phrase[:2]] >= 3}
    assert {phrase[0] for phrase in wanted} == set(KINDS)

    stages.fit(run, counted, stages.build_spaces(run, counted, SETTINGS)["space"], None, SETTINGS)
    [listed] = (run.work / "functors").iterdir()
    found = {}
    for bucket, keys in read(listed).items():
        matrix = contexts.summed(list((run.work / "phrase-contexts").iterdir()), bucket)
        found |= cells(matrix, named(keys, vocabulary.words), vocabulary.words)
    assert found == {cell: n for cell, n in around.items() if cell[0] in wanted}


def test_only_the_most_frequent_phrases_of_a_functor_are_kept(run, counted, vocabulary):
    found = run.shard("all", phrase_counts.count_phrases, counted.resolved, counted.vocabulary, 1)
    keys, counts = read(found)["0"]
    kept = np.isin(keys, phrase_counts.select_phrases([found], 0, 1, 1, 3)["keys"])
    for functor in np.unique(phrase_counts.functor_of(keys)):
        own = phrase_counts.functor_of(keys) == functor
        assert sorted(counts[own & kept]) == sorted(counts[own])[-3:]


def test_the_papers_space_and_matrix_follow_from_the_counts(corpus, tmp_path):
    """PLF 3.2 from start to end, for one adjective."""
    options = {**SMALL, "rank": 0, "precision": "float32", "min_phrase_count": 1}
    model = rolevec.train(corpus, tmp_path / "model", preset="paper", **options)
    [vocabulary] = map(read_vocabulary, (tmp_path / "model.work/vocabulary").iterdir())
    columns = vocabulary.words[: vocabulary.content]
    counts = {word: np.zeros(len(columns)) for word in columns}
    phrase = {}
    for rows in sentences():
        for place, (lemma, pos, head, _) in enumerate(rows):
            near = nearest(rows, place, 3, vocabulary)
            for other in near if pos in CONTENT else []:
                counts[lemma][columns.index(rows[other][0])] += 1
            if lemma == "red":
                row = phrase.setdefault(rows[head - 1][0], np.zeros(len(columns)))
                for other in {*near, *nearest(rows, head - 1, 3, vocabulary)} - {place, head - 1}:
                    row[columns.index(rows[other][0])] += 1
    words = np.array(list(counts.values()))

    def ppmi(rows):
        ratios = rows / rows.sum(axis=1, keepdims=True) / (words.sum(axis=0) / words.sum())
        return np.log(np.maximum(ratios, 1))

    def reduced(rows):
        vectors = ppmi(np.array(rows)) @ np.linalg.svd(ppmi(words))[2][:16].T
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    # Singular vectors have no fixed sign, so compare dot products.
    ours, theirs = model.space.rows(columns), reduced(words)
    np.testing.assert_allclose(ours @ ours.T, theirs @ theirs.T, atol=1e-4)
    nouns = reduced([counts[noun] for noun in phrase])
    red = ridge(nouns, reduced(list(phrase.values())), PAPER.penalties).matrix
    stored = model.functor("red").matrix("n")
    np.testing.assert_allclose(ours @ stored @ ours.T, theirs @ red @ theirs.T, atol=1e-3)


def test_factors_are_the_best_of_their_rank():
    matrix = np.random.default_rng(0).standard_normal((8, 8))
    left, right = factors(matrix, 3)
    u, s, vt = np.linalg.svd(matrix)
    np.testing.assert_allclose(left.T @ right, (u * s)[:, :3] @ vt[:3], atol=1e-5)
