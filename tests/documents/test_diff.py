from pathlib import Path

import pytest

import rolevec
from rolevec.documents.document import MAX_CHARACTERS
from rolevec.syntax.tokeniser import Tokeniser
from rolevec.testing import assert_same_meaning

RENT, KEYS = "The tenant pays the rent each month.", "The landlord keeps two keys."
PETS, LAW = "Small pets are welcome.", "Dutch law governs this lease and all of its annexes."


@pytest.fixture
def diff(model):
    return lambda old, new: rolevec.diff(old, new, model=model)


def outline(report):
    return [(c.kind, c.old and c.old.line, c.new and c.new.line) for c in report.changes]


def lines(*texts):
    return "\n".join(texts)


def numbered(*texts):
    return lines(*(f"{number}. {text}" for number, text in enumerate(texts, 1)))


def test_each_kind_is_reported_at_its_lines_with_changes_of_meaning_first(diff):
    old = numbered(PETS, RENT, LAW, "Smoking is forbidden.", KEYS, "Give notice in 30 days.")
    passive = "The rent is paid by the tenant each month."
    new = numbered(passive, LAW, KEYS, "Give notice in 60 days.", "We have a garden.", PETS)
    report = diff(old, new)
    assert outline(report) == [
        ("changed", 6, 4),
        ("added", None, 5),
        ("removed", 4, None),
        ("reworded", 2, 1),
        ("moved", 1, 6),
    ]
    assert (report.same, bool(report)) == (False, False)


def test_the_deciding_words_are_found_through_wraps_and_emphasis(diff):
    new = "# Rent\n\nThe **broker**\n  pays the _bank_."
    [change] = diff("# Rent\n\nThe bank pays the broker.", new).changes
    assert [new[start:end] for start, end in change.new.marks] == ["broker", "bank"]
    assert (change.new.line, change.new.last_line, change.new.section) == (3, 4, "Rent")
    assert [difference.kind for difference in change.differences] == ["role-swap"]


def test_a_sentence_that_moved_and_changed_is_changed(diff):
    report = diff(lines(KEYS, RENT, LAW), lines(RENT, LAW, KEYS.replace("two", "three")))
    assert outline(report) == [("changed", 1, 3)]
    assert report.changes[0].moved


def test_a_sentence_that_gave_way_to_another_on_its_topic_is_removed(diff):
    new = "The tenant waters every plant during summer."
    report = diff(lines(LAW, RENT, KEYS), lines(LAW, new, KEYS))
    assert outline(report) == [("added", None, 2), ("removed", 2, None)]


def test_a_sentence_after_an_abbreviation_stays_untouched(diff):
    sold = "It was sold in the U.S."
    assert outline(diff(LAW, f"{sold} {LAW}")) == [("added", None, 1)]
    assert outline(diff(f"{sold} {LAW}", sold)) == [("removed", 1, None)]


def test_a_split_or_a_join_is_one_pair(diff):
    whole, halves = f"{RENT[:-1]}, and t{KEYS[1:]}", f"{RENT} {KEYS}"
    for old, new in (whole, halves), (halves, whole):
        [change] = diff(f"{PETS} {old} {LAW}", f"{PETS} {new} {LAW}").changes
        assert (change.kind, change.old.text, change.new.text) == ("reworded", old, new)
    assert outline(diff(whole, halves.replace("two", "six"))) == [("changed", 1, 1)]


@pytest.mark.parametrize(
    ("layout", "first", "second"),
    [
        (numbered, "Drain the tank.", "Remove the valve."),
        (numbered, "If it is hot, drain the tank", "Do not touch the valve"),
        (lambda *texts: " ".join(texts), "Drain the tank.", "Remove the valve."),
        (lambda *texts: "Procedure:\n" + numbered(*texts), "Ana signs.", "The clerk files it."),
        (lambda *texts: "# Workflow\n" + numbered(*texts), "Ana signs.", "The clerk files it."),
        (lambda a, b: f"## Step 1: {a}\n## Step 2: {b}", "The tank", "The valve"),
        (lines, "```\nmake clean\n```", "```\nmake install\n```"),
    ],
)
def test_steps_that_trade_places_are_changed(diff, layout, first, second):
    [change] = diff(layout(first, second), layout(second, first)).changes
    assert change.kind == "changed"
    assert change.reason.startswith("steps in another order")


def test_clauses_and_whole_procedures_may_trade_places(diff):
    assert diff(numbered(RENT, KEYS), numbered(KEYS, RENT)).counts["moved"] == 1
    start = "# Start\n" + numbered("Open the valve.", "Press the green button.")
    stop = "# Stop\n" + numbered("Close the lid.", "Pull the plug.")
    assert diff(lines(start, stop), lines(stop, start)).same


@pytest.mark.parametrize(("may", "may_not"), [("You may:", "You may not:"), ("# Do", "# Never")])
def test_an_item_that_goes_to_another_list_is_changed(diff, may, may_not):
    old = lines(may, "- cook", "- smoke", "", may_not, "- sublet")
    report = diff(old, lines(may, "- cook", "", may_not, "- smoke", "- sublet"))
    assert outline(report) == [("changed", 3, 5)]
    assert may_not.lstrip("# ") in report.changes[0].reason


@pytest.mark.parametrize(
    "form",
    [
        "Seller:\n\n{}\n\nBuyer:\n\n{}",
        "# Seller\n{}\n# Buyer\n{}",
        "- Admins\n  - {}\n- Guests\n  - {}",
        "Who sells? {}. Who buys? {}.",
        "Why? {} wants to sell the old house. When? {} will leave town next week.",
    ],
)
def test_a_fragment_takes_its_sense_from_its_place(diff, form):
    assert not diff(form.format("Ana", "Bob"), form.format("Bob", "Ana")).same


def test_a_sentence_that_goes_to_another_section_is_shown(diff):
    report = diff(
        lines("# Home", PETS, LAW, "# Shop", RENT), lines("# Home", LAW, "# Shop", RENT, PETS)
    )
    assert report.same
    assert f"moved  line 2 → 5  Home → Shop\n    {PETS}" in str(report)


def test_a_lists_and_may_go_to_another_item_but_not_become_or(diff):
    old = lines("You must:", "(a) cook;", "(b) clean; and", "(c) shop.")
    shorter = lines("You must:", "(a) cook; and", "(b) clean.")
    assert [change.kind for change in diff(old, shorter).changes] == ["removed", *["reworded"] * 2]
    for new in old, shorter:
        change = diff(old, new.replace("and", "or")).changes[0]
        assert change.reason == 'the list was joined by "and", and is now joined by "or"'


def test_a_reference_may_follow_its_clause_but_not_go_to_another(diff):
    def lease(*clauses, cited):
        return numbered(*clauses, f"Sections 1 and {cited} survive.")

    old = lease(LAW, RENT, KEYS, cited=2)
    assert [c.kind for c in diff(old, lease(LAW, PETS, RENT, KEYS, cited=3)).changes] == [
        "added",
        "reworded",
    ]
    assert diff(old, lease(LAW, PETS, RENT, KEYS, cited=4)).counts["changed"] == 1
    assert diff(old, lease(LAW, RENT, KEYS, cited=3)).counts["changed"] == 1


@pytest.mark.parametrize(
    "edit", [("    b()", "b()"), ("b()", "B()"), ("'x'", '"x"'), ("- y", "-y")]
)
def test_code_is_compared_exactly(diff, edit):
    old = "Run this.\n\n```python\nif a:\n    b()\nc('x' - y)\n```\n"
    [change] = diff(old, old.replace(*edit)).changes
    assert (change.kind, change.old.line, change.probability) == ("changed", 4, None)
    assert change.old.marks


def test_a_table_is_compared_cell_by_cell(diff):
    table = "| Plan | Read | Write |\n| - | - | - |\n| Basic | yes | |\n| Full | $5 | $9 |"
    assert outline(diff(table, table.replace("yes | |", "| yes |"))) == [("changed", 3, 3)]
    assert outline(diff(table, table.replace("$5 | $9", "$9 | $5"))) == [("changed", 4, 4)]


def test_empty_documents(diff):
    assert diff("", " \n").changes == ()
    assert outline(diff("", RENT)) == [("added", None, 1)]
    assert outline(diff(RENT, "")) == [("removed", 1, None)]


def test_unchanged_sentences_are_never_parsed_or_judged(diff, monkeypatch):
    seen, cut = set(), Tokeniser.cut

    def spy(self, texts):
        seen.update(texts)
        return cut(self, texts)

    monkeypatch.setattr(Tokeniser, "cut", spy)
    edited = KEYS.replace("two", "six")
    diff(lines(RENT, KEYS, LAW, RENT), lines(f"{RENT} {edited}", "", LAW[:17], LAW[18:], RENT))
    assert seen == {KEYS, edited}


@pytest.mark.parametrize(
    ("text", "message"),
    [("a" * (MAX_CHARACTERS + 1), "chapter by chapter"), (Path("a"), "Read the file first")],
    ids=["long", "path"],
)
def test_what_is_no_document_is_refused(diff, text, message):
    with pytest.raises(rolevec.InputError, match=f"^new: .*{message}"):
        diff(RENT, text)


def test_the_assertion_fails_with_the_marked_changes(model):
    assert_same_meaning(f"{KEYS}\n{RENT}", f"{RENT} {KEYS}", model=model)
    with pytest.raises(AssertionError) as failure:
        assert_same_meaning(KEYS.replace("two", "six"), KEYS, model=model)
    assert "- The landlord keeps [-two-] keys.\n  + The landlord keeps {+six+} keys." in str(
        failure.value
    )
