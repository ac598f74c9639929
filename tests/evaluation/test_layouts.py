import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rolevec import InputError
from rolevec.evaluation.layouts import LAYOUTS, read_numbers, read_set
from rolevec.evaluation.sets import Foiled, Rated, Scored

ANVAN = """\
sentence_id annotator_id adj_subj subj landmark verb adj_obj obj annotator_score
1 1 young pilot land park small plane 6
1 2 young pilot land park small plane 3
2 1 Welsh choir charm win-over large crowd 7
"""
TARGET, NEAR, FAR = "dogs chase cats", "cats are chased by dogs", "cats chase dogs"


def links(parse):
    return {(link.head.lemma, link.role, link.dependent.lemma) for link in parse.links}


@pytest.mark.parametrize("headless", [False, True])
def test_anvan_gets_its_structure_and_keeps_each_rating(write, headless):
    text = ANVAN.split("\n", headless)[-1]
    data = read_set(write("set.txt", text), layout="anvan" if headless else None)
    assert data.gold.tolist() == [4.5, 7]
    assert data.ratings.tolist() == [6, 3, 7]
    landmark, verb = data.pairs[0]
    assert {("land", "agent", "pilot"), ("land", "patient", "plane")} <= links(landmark)
    assert {("park", "agent", "pilot"), ("park", "patient", "plane")} <= links(verb)
    assert [word.text for word in data.pairs[1][1].words][2:4] == ["win", "over"]
    assert [[parse.words[0].text for parse in pair] for pair in data.verbs] == [
        ["land", "park"],
        ["charm", "win"],
    ]


def test_sts_takes_the_gold_file_line_by_line(write):
    write("STS.gs.x.txt", "4.5\n\n0\n\n")
    data = read_set(write("STS.input.x.txt", 'a "b\tc\nd\te\tcredit\nf\tg\n'))
    assert data.pairs == [('a "b', "c"), ("d", "e"), ("f", "g")]
    np.testing.assert_array_equal(data.gold, [4.5, np.nan, 0])
    assert read_set(write("STS.input.x.txt", "\na\tb\n\nc\td\n")).gold.tolist() == [4.5, 0]


@pytest.mark.parametrize(
    ("gold", "message"),
    [
        (None, "ratings were not found"),
        ("1\n", "line 2: Only one"),
        ("1\n2\n3\n", "line 3: Only one"),
        ("1\nhigh\n", r"gs\.x\.txt, line 2: 'high'"),
    ],
)
def test_sts_refuses_gold_that_does_not_match(write, gold, message):
    if gold:
        write("STS.gs.x.txt", gold)
    with pytest.raises(InputError, match=message):
        read_set(write("STS.input.x.txt", "a\tb\nc\td\n"))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (f"target,paraphrase,foil\n{TARGET},{NEAR},{FAR}\n", {}),
        (f"id;Foil;Paraphrase;Target\n7;{FAR};{NEAR};{TARGET}\n", {}),
        (f"target,paraphrase1,paraphrase2,foil 1,foil 2\n{TARGET},,{NEAR},{FAR},\n", {}),
        (f"{TARGET}\t{NEAR}\t{FAR}\n", {"layout": "foils"}),
        (f"x,y,z\n{FAR},{NEAR},{TARGET}\n", {"columns": "z,y,x", "layout": "foils"}),
        (f"target,sentence,label\n{TARGET},{NEAR},Paraphrase\n{TARGET},{FAR},FOIL\n", {}),
        (f"kind,sentence,target\nP,{NEAR},{TARGET}\nSD,{FAR},{TARGET}\n", {}),
        (f"x,y,z\nP,{NEAR},{TARGET}\nS,{FAR},{TARGET}\n", {"columns": "z,y,x"}),
    ],
)
def test_wide_and_long_foils_read_alike(write, text, options):
    data = read_set(write("foils.csv", text), **options)
    assert data.pairs == [(TARGET, NEAR), (TARGET, FAR)]
    assert data.is_paraphrase.tolist() == [True, False]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"target,paraphrase,foil\n{TARGET},{NEAR},\n", "no foil"),
        (f"target,paraphrase,foil\n{TARGET},{NEAR},{FAR}\n,a b,c d\n", "line 3: The target"),
        ("target,sentence,label\na b,c d,foil\na b,e f,foil\na b,g h,fiol\n", "line 4: .*'fiol'"),
        (f"text1,text2\n{TARGET},{NEAR}\n", "no column of ratings"),
        ("text1,text2,rating\n", "no rows"),
        ("text1,text2,gold,score\na,b,1,2\nc,d,3,4\nTotal,,4,6\n", "line 4: This row sums"),
        ("text1,text2,rating\na,b,1\nc,d,3\nTotal,,4\n", "line 4: This row sums"),
        ("people,system\n1,0.5\n2,0.7\n", "Name the gold column"),
    ],
)
def test_faults_are_named(write, text, message):
    with pytest.raises(InputError, match=message):
        read_set(write("set.csv", text))


def test_rows_are_annotators_only_if_most_pairs_repeat(write):
    rows = ["text1,text2,rating", "a,b,1", "a,b,2", "c,d,3", "e,f,4"]
    assert read_set(write("once.csv", "\n".join(rows))).gold.tolist() == [1, 2, 3, 4]
    assert read_set(write("twice.csv", "\n".join([*rows, "c,d,NA"]))).gold.tolist() == [1.5, 3, 4]


@pytest.mark.parametrize(
    "text", ["0.5\nNA\n-1\n", "cosine\n0.5\nNA\n-1\n", "a,score,score_2\nx,9,0.5\ny,9,\nz,9,-1\n"]
)
def test_files_of_scores(write, text):
    np.testing.assert_array_equal(
        read_numbers(write("s.txt", text), "score", None), [0.5, np.nan, -1]
    )


def test_two_unnamed_columns_of_scores_are_ambiguous(write):
    with pytest.raises(InputError, match="no single column"):
        read_numbers(write("s.txt", "1\t0.5\n2\t0.7\n"), "score", None)


CELLS = st.sampled_from(
    ["target", "foil", "paraphrase", "gold", "score", "P", "1", "0", "2.5", "", "-", "a b", "é"]
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(
    st.integers(1, 9).flatmap(lambda n: st.lists(st.lists(CELLS, min_size=n, max_size=n))),
    st.sampled_from([None, *LAYOUTS]),
    st.sampled_from([None, "1", "1,2", "3,1,2"]),
)
@pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")
def test_any_table_gives_a_set_or_an_input_error(write, rows, layout, columns):
    path = write("any.tsv", "\n".join(map("\t".join, rows)))
    try:
        result = read_set(path, layout=layout, columns=columns)
    except InputError as error:
        result = error
    assert isinstance(result, Rated | Foiled | Scored | InputError)
