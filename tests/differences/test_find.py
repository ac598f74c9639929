import json
from pathlib import Path

import pytest

from benchmarks.datasets import roles_dev_rows
from benchmarks.differences import results
from rolevec.differences.find import STRUCTURAL, differences

DEVELOPMENT = Path(__file__).parents[2] / "benchmarks" / "data" / "differences-dev.tsv"


@pytest.mark.parametrize(
    ("a", "b", "kind"),
    [
        ("The bank paid the broker.", "The broker paid the bank.", "role-swap"),
        ("The bank paid the broker.", "The bank was paid by the broker.", "role-swap"),
        ("convert json to yaml", "convert yaml to json", "direction"),
        ("We flew from Oslo to Rome.", "We flew to Oslo from Rome.", "direction"),
        ("Floods are covered.", "Floods aren't covered.", "negation"),
        ("a room with breakfast", "a room without breakfast", "negation"),
        ("She always pays.", "She never pays.", "negation"),
        ("enable the cache", "disable the cache", "opposite"),
        ("mute the channel", "unmute the channel", "opposite"),
        ("pay within 30 days", "pay within 30 weeks", "number"),
        ("a 100 Mb link", "a 100 MB link", "number"),
        ("Email Priya today.", "Email Marta today.", "name"),
        ("install python 3.1", "install python 3.10", "literal"),
        ("call json_to_yaml", "call yaml_to_json", "literal"),
        ("run ls -l", "run ls -L", "literal"),
        ("well done 👍", "well done 👎", "literal"),
        ("what does 猫 mean", "what does 犬 mean", "literal"),
        ("delete all backups", "delete some backups", "quantifier"),
        ("Few guests stayed.", "A few guests stayed.", "quantifier"),
        ("You must sign.", "You may sign.", "modality"),
        ("You have to sign.", "You may sign.", "modality"),
        ("delete the file", "delete the files", "substitution"),
        ("He signed.", "She signed.", "pronoun"),
        ("send me invoices", "send my invoices", "pronoun"),
        ("The bank pays the broker.", "The broker was paid by the bank.", "tense"),
        ("The shop is open.", "The shop was open.", "tense"),
        ("I live in Oslo.", "I used to live in Oslo.", "tense"),
        ("Pay within 30 days.", "Pay after 30 days.", "relation"),
        ("We play if it rains.", "We play unless it rains.", "relation"),
        ("Bring tea and milk.", "Bring tea or milk.", "relation"),
        ("Pay at least $50.", "Pay $50.", "relation"),
        ("Why did it fail?", "When did it fail?", "question"),
        ("No, refunds are allowed.", "No refunds are allowed.", "punctuation"),
        ("if x:\n  a()\n  b()", "if x:\n  a()\nb()", "indentation"),
        ("DON'T restart it.", "Restart it.", "negation"),
        ("turn YAML into JSON", "convert JSON to YAML", "direction"),
        ("You paid.", "You paid?", "addition"),
        ("choose plan A", "choose plan", "name"),
        ("I only came for the food.", "Only I came for the food.", "quantifier"),
        ("I really don't like it.", "I don't really like it.", "order"),
        ("dog house", "house dog", "order"),
        ("Stop the server. Delete the logs.", "Delete the logs. Stop the server.", "order"),
        ("We need tea and milk or juice.", "We need tea or milk and juice.", "order"),
    ],
)
def test_the_kind_is_named_in_both_directions(kinds, a, b, kind):
    assert kind in kinds(a, b)
    assert kind in kinds(b, a)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("The court has fined the airline.", "The airline has been fined by the court."),
        ("The magician amazed the audience.", "The audience was amazed by the magician."),
        ("She called him.", "He was called by her."),
        ("The bank gave the broker a loan.", "The bank gave a loan to the broker."),
        ("On Monday, the board approved it.", "The board approved it on Monday."),
        ("It was the bank that paid the broker.", "The bank paid the broker."),
        ("The file that you sent is empty.", "The file which you sent is empty."),
        ("We sell apples and pears.", "We sell pears and apples."),
        ("It doesn’t work.", "it does not work"),
        ("How do I pay?", "how do i pay"),
        ("Is the fee refundable?", "is the fee refundable"),
        ("The U.S. economy slowed.", "the u.s. economy slowed"),
        ("It costs US$5.", "It costs $5."),
        ("Open a ticket.", "Open the ticket!"),
        ("", " "),
    ],
)
def test_these_have_no_differences(kinds, a, b):
    assert kinds(a, b) == kinds(b, a) == []


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Smoking is not allowed here.", "Smoking is forbidden here."),
        ("Alice bought the car from Bob.", "Bob sold the car to Alice."),
        ("Every guest must sign.", "All guests have to sign."),
        ("They failed to deliver.", "They did not deliver."),
    ],
)
def test_other_words_for_one_meaning_differ_but_not_in_structure(kinds, a, b):
    found = kinds(a, b)
    assert found
    assert STRUCTURAL.isdisjoint(found)


def test_a_difference_has_its_words_and_reads_plainly(model):
    (found,) = differences(*model.parse_all(["It costs $1,500 now.", "It costs $15 now."]))
    assert str(found) == 'another number: "$1,500" became "$15"'
    assert [word.text for word in found.words] == ["$", "1,500", "$", "15"]
    assert json.loads(json.dumps(found.to_dict()))["right"] == ["$", "15"]


def test_a_difference_has_the_offsets_of_its_words(model):
    texts = "Hello.\n\tThe cafe\u0301 opens at 9.", "Hello. The café opens at 10."
    (found,) = differences(*model.parse_all(texts))
    quoted = [text[start:end] for text, [(start, end)] in zip(texts, found.spans, strict=True)]
    assert quoted == [texts[0][found.left[0].start : found.left[0].end], "10"] == ["9", "10"]
    assert found.structural


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("I eat fish. I do not eat meat.", "I do not eat fish. I eat meat.", ["negation"] * 2),
        ("Cats fear dogs. Dogs fear cats.", "Dogs fear cats. Cats fear dogs.", ["order"]),
        ("Back up the disk. Wipe the disk.", "Wipe the disk. Back up the disk.", ["order"]),
        ("Pets are welcome. Rent is due.", "Rent is due. Parking costs extra.", ["addition"] * 2),
        ("Ana paid Bo. Bo left.", "Bo was paid by Ana. Bo left.", []),
    ],
)
def test_texts_are_compared_sentence_by_sentence(kinds, a, b, expected):
    assert kinds(a, b) == kinds(b, a) == expected


def test_a_user_can_add_opposites(kinds):
    pair = "we should cordon the node", "we should drain the node"
    assert kinds(*pair) == ["substitution"]
    assert kinds(*pair, [("Drain node", "cordon node")]) == ["opposite"]


def test_one_word_in_a_long_repetitive_prompt_is_all_that_is_reported(model):
    rules = "Answer in the language of the user. Keep the answer short. " * 100
    a, b = model.parse_all(f"{rules}{word} the cache. {rules}" for word in ("Enable", "Disable"))
    assert list(map(str, differences(a, b))) == ['opposites: "Enable" became "Disable"']


def test_the_development_sets(model):
    found = list(results(DEVELOPMENT))
    assert sum(result.right for result in found) >= 0.93 * len(found)
    assert all(result.found for result in found if result.kind not in ("same", "paraphrase"))
    rows = roles_dev_rows()
    targets, paraphrases, foils = (
        list(model.parse_all([row[name] for row in rows]))
        for name in ("target", "paraphrase", "foil")
    )
    assert all(map(differences, targets, foils))
    alarms = [
        {d.kind for d in found} & STRUCTURAL for found in map(differences, targets, paraphrases)
    ]
    assert sum(map(bool, alarms)) <= 0.05 * len(rows)
