import json

import pytest

import rolevec
from rolevec import InputError

CLAUSES = [
    ("dog chase cat", "dog chase cat"),
    ("dog chase cat", "dog follow cat"),
    ("dog chase cat", "bank raise rate"),
]
RATINGS = [5, 4, 0]


def conllu(clause, comment=""):
    shape = [("NOUN", 2, "nsubj"), ("VERB", 0, "root"), ("NOUN", 2, "obj")]
    rows = enumerate(zip(clause.split(), shape, strict=True), 1)
    line = "{0}\t{1}\t{1}\t{2}\t_\t_\t{3}\t{4}\t_\t_\n".format
    return comment + "".join(line(i, word, *rest) for i, (word, rest) in rows) + "\n"


def auto(clause):
    subject, verb, obj = clause.split()
    noun, kind = "(<L NP NN NN {} NP>)".format, r"(S[dcl]\NP)/NP"
    phrase = rf"(<T S[dcl]\NP 0 2> (<L {kind} VBP VBP {verb} {kind}>) {noun(obj)} )"
    return f"ID=1\n(<T S[dcl] 1 2> {noun(subject)} {phrase} )\n"


def commented(first, second):
    return "".join(
        conllu(a, first.format(rating)) + conllu(b, second.format(rating))
        for (a, b), rating in zip(CLAUSES, RATINGS, strict=True)
    )


def pearson(path, model, **options):
    how = {"compositions": "plf", "metrics": "pearson", "resamples": 0}
    return rolevec.evaluate(path, model=model, **how, **options)[0].value


def test_every_way_to_give_trees_and_ratings_agrees(write, model, run):
    bare = write("bare.conllu", commented("", ""))
    expected = pearson(bare, model, ratings=RATINGS)
    assert expected > 0.9
    for first, second in [("# rating = {}\n", ""), ("", "#Gold: {}\n"), ("# score={}\n",) * 2]:
        assert pearson(write("pairs.conllu", commented(first, second)), model) == expected
    ccg = write("pairs.auto", "".join(auto(clause) for pair in CLAUSES for clause in pair))
    ratings = write("ratings.csv", "id,rating\n1,5\n2,4\n3,0\n")
    how = "--composition", "plf", "--metric", "pearson", "--resamples", 0, "--json"
    rows = json.loads(run("evaluate", ccg, "--ratings", ratings, *how).out)
    assert rows[0]["value"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "ratings", "cause"),
    [
        (commented("", ""), None, "Found no ratings"),
        (commented("", ""), [1, 2], "3 pairs, but there are 2 ratings"),
        (commented("# rating = {}\n", "# rating = 1\n"), None, "line 6: .*another rating"),
        (commented("# rating = high\n", ""), None, "line 1: .*not a number"),
    ],
    ids=range(4),
)
def test_faulty_ratings_are_named(write, model, text, ratings, cause):
    with pytest.raises(InputError, match=cause):
        pearson(write("pairs.conllu", text), model, ratings=ratings)
