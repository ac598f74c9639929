import json
import multiprocessing
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import rolevec
from rolevec.folder import writing_folder
from rolevec.judging import judge

SAME = [
    ("The board approved the merger.", "The merger was approved by the board."),
    ("How do I buy a cheap ticket?", "What is the best way to purchase an inexpensive ticket?"),
    ("Please shut the window.", "Close the window, please."),
    ("The nurse, who was tired, went home.", "The tired nurse went home."),
    ("kubernetes", "Kubernetes"),
]
DIFFERENT = [
    ("The bank paid the broker.", "The broker paid the bank."),
    ("Pay within 30 days.", "Pay within 60 days."),
    ("How do I bake salmon?", "How do I freeze salmon?"),
    ("The parcel arrived.", "The parcel arrived empty."),
    ("The parcel arrived.", "Penguins live in Antarctica."),
    ("Restart florbnix.", "Restart glarbnux."),
    ("Send 🙂", "Send 😡"),
    ("Refund me.", ""),
]
PROMPT = " ".join(f"Rule {n} is to answer questions about topic {n} politely." for n in range(60))


@pytest.fixture
def asked(monkeypatch):
    """The passages that the network is given."""
    passages, ask = [], judge.NETWORK.ask
    monkeypatch.setattr(judge.NETWORK, "ask", lambda pairs: passages.extend(pairs) or ask(pairs))
    return passages


@pytest.mark.parametrize(("a", "b"), SAME + DIFFERENT)
def test_verdicts(model, a, b):
    verdict = model.judge(a, b)
    assert bool(verdict) is verdict.same is ((a, b) in SAME)
    assert set(verdict.decisive) <= set(verdict.differences)
    assert bool(verdict.decisive) is not verdict.same
    assert json.loads(json.dumps(verdict.to_dict()))["reason"] == verdict.reason


def test_a_verdict_depends_neither_on_its_order_nor_on_its_batch(model):
    texts = [text for pair in SAME + DIFFERENT for text in pair]
    rng = random.Random(0)
    pairs = SAME + DIFFERENT + [tuple(rng.sample(texts, 2)) for _ in range(25)]
    together = list(model.judge_all(pairs))
    assert together == [model.judge(a, b) for a, b in pairs]
    backward = model.judge_all((b, a) for a, b in pairs)
    assert [v.probability for v in backward] == [v.probability for v in together]


def test_the_reason_reads_from_the_first_text_to_the_second(model):
    a, b = "Pay within 30 days.", "Pay within 60 days."
    assert model.judge(a, b).reason == 'another number: "30 days" became "60 days"'
    assert model.judge(b, a).reason == 'another number: "60 days" became "30 days"'
    assert model.judge(b, a).differences == model.differences(b, a)


def test_the_reason_names_the_word_that_decided_and_not_the_synonyms(model):
    verdict = model.judge(
        "The doctor quickly bought a large house near the river.",
        "The physician rapidly bought a big house near the airport.",
    )
    assert len(verdict.differences) > 1
    assert verdict.reason == 'other words: "river" became "airport"'


def test_the_network_is_not_asked_what_rules_have_settled(model, asked):
    verdicts = model.judge_all([("Pay 5.", "Pay 6."), ("Pay 5.", "Pay 5."), ("Pay 5.", "pay five")])
    assert [verdict.probability for verdict in verdicts] == [0, 1, 1]
    assert asked == []


def test_a_long_shared_prompt_hides_nothing(model, asked):
    assert not model.judge(f"{PROMPT} How do I bake salmon?", f"{PROMPT} How do I freeze salmon?")
    assert [sorted(pair) for pair in asked] == [
        ["How do I bake salmon?", "How do I freeze salmon?"]
    ]
    assert model.judge(f"{PROMPT} Shut the door.", f"{PROMPT} Close the door.")
    assert not model.judge(PROMPT, f"{PROMPT} Tell a joke.")


def test_one_changed_sentence_among_reworded_ones_decides(model):
    verdict = model.judge(
        "Shut the door. Bake the salmon. Buy a large box.",
        "Close the door. Freeze the salmon. Purchase a big box.",
    )
    assert verdict.reason == 'other words: "Bake" became "Freeze"'


def test_the_end_of_a_long_sentence_is_read(model):
    start = ", ".join(f"room {n} needs paint" for n in range(130))
    assert not model.judge(f"{start}, so bake the salmon.", f"{start}, so freeze the salmon.")
    assert model.judge(f"{start}, so shut the door.", f"{start}, so close the door.")


def test_the_threshold_moves_only_the_networks_verdicts(model):
    pairs = [("Shut it.", "Close it."), ("Shut it.", "Paint it."), DIFFERENT[1], ("Go.", "go")]
    assert [v.same for v in model.judge_all(pairs, threshold=1)] == [False, False, False, True]
    assert [v.same for v in model.judge_all(pairs, threshold=0)] == [True, True, False, True]
    for wrong in (1.5, -1, float("nan"), "high"):
        with pytest.raises(rolevec.InputError, match="from 0 to 1"):
            model.judge_all(pairs, threshold=wrong)


def test_match_prefers_the_surest_candidate(model):
    candidates = ["Open the door.", "Close the door.", "shut the door", "Shut the door."]
    assert model.match("Shut the door.", candidates) == 2
    assert model.match("Shut the door.", iter(candidates[:2])) == 1
    assert model.match("Shut the door.", candidates[:1]) is None
    assert model.match("Shut the door.", []) is None


def test_parses_are_judged_as_their_texts_are(model):
    parsed = [tuple(model.parse_all(pair)) for pair in SAME + DIFFERENT]
    assert list(model.judge_all(parsed)) == list(model.judge_all(SAME + DIFFERENT))


def test_threads_give_the_same_verdicts_and_verdicts_can_be_sent(model):
    expected = list(model.judge_all(SAME))
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda pair: model.judge(*pair), SAME)) == expected
    assert pickle.loads(pickle.dumps(expected)) == expected


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="No fork here")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_can_use_the_open_network(model):
    expected = model.judge(*SAME[1]).probability
    context = multiprocessing.get_context("fork")
    found = context.Value("d", -1.0)

    def ask():
        found.value = model.judge(*SAME[1]).probability

    child = context.Process(target=ask, daemon=True)
    child.start()
    child.join(120)
    assert found.value == expected


def test_an_english_folder_of_the_first_release_uses_the_bundled_judge(model):
    stored = rolevec.load(Path(__file__).parents[1] / "stored" / "model-1")
    assert stored.judge(*model.parse_all(["Shut the door.", "Close the door."]))
    assert not stored.judge(*model.parse_all(["Shut the door.", "Paint the door."]))


def test_another_language_says_that_it_has_no_judge(tmp_path):
    with writing_folder(tmp_path / "german", 'code = "de"\n', None, settings={}):
        pass
    german = rolevec.load(tmp_path / "german")
    for call in (
        lambda: german.judge("Ja", "Ja"),
        lambda: german.judge_all([]),
        lambda: german.match("Ja", []),
    ):
        with pytest.raises(rolevec.InputError, match="'de', and has no judge"):
            call()


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("Summarise the text.", "Translate the text.", False),
        ("Explain the text.", "Critique the text.", False),
        ("Summarise the text.", "Summarize the text.", True),
        ("She reserved a table.", "She booked a table.", True),
    ],
)
def test_a_lone_unrelated_word_needs_a_surer_network(model, a, b, same):
    assert model.judge(a, b).same is same
