"""Whether two texts say the same. Rules judge closed words, and a network judges open ones."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rolevec.differences.find import Compared, compare_sentences
from rolevec.differences.kinds import DECISIVE, HARMLESS, KINDS, OPEN, Difference
from rolevec.errors import InputError
from rolevec.judging.network import Answer, Network
from rolevec.judging.relatedness import penalty
from rolevec.judging.verdict import Verdict, named
from rolevec.syntax.parse import Parse

NETWORK = Network()
SUREST = 0.999  # 0 and 1 are kept for what a rule has settled.
SHARE_OF_BLAME = 0.6  # A difference is named if it has this much of the greatest blame.
MOST_BLAMED = 2
SHORT_TEXT = 300  # Characters


def check_language(code: str) -> None:
    """Refuse a model of a language that the network cannot read."""
    if code != "en":
        raise InputError(
            f"This model is for the language {code!r}, and has no judge: only English has one. "
            "Compare the texts by their differences, or by their similarity."
        )


def judge_pairs(
    pairs: Sequence[tuple[Parse, Parse]], opposites: Iterable[tuple[str, str]], threshold: float
) -> list[Verdict]:
    """A verdict for each pair, which depends neither on the other pairs nor on its own order."""
    cases = [_Case(a, b, opposites) for a, b in pairs]
    answers = iter(NETWORK.ask([(q.left, q.right) for case in cases for q in case.questions]))
    return [case.verdict([next(answers) for _ in case.questions], threshold) for case in cases]


class _Question(NamedTuple):
    """Passages for the network, and the differences between them that no rule has settled."""

    left: str
    right: str
    unsettled: list[Difference]


class _Case:
    """One pair: what the rules make of it, and what they leave to the network."""

    def __init__(self, a: Parse, b: Parse, opposites: Iterable[tuple[str, str]]) -> None:
        self.identical = a.text == b.text
        groups = [] if self.identical else _compared(a, b, opposites)
        found = (each for group in groups for each in group.differences)
        self.differences = tuple(sorted(found, key=lambda each: KINDS.index(each.kind)))
        self.vetoes = tuple(each for each in self.differences if each.bearing == DECISIVE)
        self.questions = [] if self.vetoes else _questions(groups)
        if any(not (question.left and question.right) for question in self.questions):
            self._weigh_extra_sentences(a.text, b.text)

    def _weigh_extra_sentences(self, a: str, b: str) -> None:
        """Only whole sentences were added. In a long text, the network could overlook them."""
        [question] = self.questions
        if a.strip() and b.strip() and max(len(a), len(b)) <= SHORT_TEXT:
            self.questions = [_Question(a, b, question.unsettled)]
        else:
            self.questions, self.vetoes = [], tuple(question.unsettled)

    def verdict(self, answers: list[Answer], threshold: float) -> Verdict:
        if self.vetoes:
            return Verdict(False, 0.0, named(self.vetoes), self.differences, self.vetoes)
        if not answers:
            return Verdict(True, 1.0, self._why_settled(), self.differences)

        answers = [
            answer._replace(logit=answer.logit - penalty(question.unsettled))
            for answer, question in zip(answers, self.questions, strict=True)
        ]
        ranked = sorted(zip(answers, self.questions, strict=True), key=lambda x: x[0].logit)
        probability = _probability(ranked[0][0])
        if probability >= threshold:
            closest_call = _blamed(*ranked[0])[0]
            reason = _forgiven("only reworded", closest_call, len(self.differences))
            return Verdict(True, probability, reason, self.differences)
        failed = [each for each in ranked if _probability(each[0]) < threshold]
        decisive = tuple(blamed for each in failed for blamed in _blamed(*each))
        return Verdict(False, probability, named(decisive), self.differences, decisive)

    def _why_settled(self) -> str:
        if self.differences:
            return _forgiven("a harmless change", self.differences[0], len(self.differences))
        return "the texts are identical" if self.identical else "only the form differs"


def _compared(a: Parse, b: Parse, opposites: Iterable[tuple[str, str]]) -> list[Compared]:
    """Alignments break ties by order, so a pair is always compared in one order."""
    if a.text <= b.text:
        return compare_sentences(a, b, opposites)
    return [
        Compared(group.right, group.left, tuple(each.mirrored() for each in group.differences))
        for group in compare_sentences(b, a, opposites)
    ]


def _questions(groups: list[Compared]) -> list[_Question]:
    """One for each group that is still open.

    A sentence without a counterpart joins its neighbour, which may have taken over its content.
    """
    questions: list[_Question] = []
    for left, right, differences in groups:
        if all(each.bearing == HARMLESS for each in differences):
            continue
        unsettled = [each for each in differences if each.bearing == OPEN]
        if questions and not (left and right and questions[-1].left and questions[-1].right):
            last = questions.pop()
            left, right = f"{last.left} {left}".strip(), f"{last.right} {right}".strip()
            unsettled = last.unsettled + unsettled
        questions.append(_Question(left, right, unsettled))
    return questions


def _probability(answer: Answer) -> float:
    exact = (1 + math.tanh(answer.logit / 2)) / 2
    return min(max(round(exact, 4), round(1 - SUREST, 4)), SUREST)


def _blamed(answer: Answer, question: _Question) -> list[Difference]:
    """The differences whose words the network most suspects of changing the meaning."""
    if len(question.unsettled) == 1:
        return question.unsettled
    blames = []
    for difference in question.unsettled:
        pieces = NETWORK.pieces(" ".join(word.text for word in difference.words))
        blames.append(max((answer.blame.get(piece, 0.0) for piece in pieces), default=0.0))
    ranked = sorted(zip(blames, question.unsettled, strict=True), key=lambda x: -x[0])
    least = SHARE_OF_BLAME * max(blames)
    return [difference for blame, difference in ranked[:MOST_BLAMED] if blame >= least]


def _forgiven(label: str, example: Difference, count: int) -> str:
    change = str(example).partition(": ")[2]  # Without the name of its kind
    return f"{label}: {change}" + (f", and {count - 1:,} more" if count > 1 else "")
