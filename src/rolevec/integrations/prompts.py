"""Split one of LangChain's prompts into the question, which is judged, and all the rest."""

import hashlib
import json
from typing import Any, NamedTuple, Self

LONGEST_QUESTION = 50_000  # Characters. A longer one is only ever matched exactly.
NO_QUESTION = "no question"


class Request(NamedTuple):
    question: str
    context: str  # A digest of all that must be exactly equal

    @classmethod
    def of(cls, prompt: str, llm_string: str, tenant: str) -> Self:
        """`prompt` is a chat model's messages as JSON, or the plain text of a completion model."""
        messages = _as_messages(prompt)
        question = prompt if messages is None else _take_question(messages)
        if _can_be_judged(question):
            return cls(question, _digest(tenant, llm_string, messages))
        return cls(NO_QUESTION, _digest(tenant, llm_string, prompt))

    @property
    def id(self) -> str:
        return _digest(self.context, self.question)


def _as_messages(prompt: str) -> list[dict[str, Any]] | None:
    try:
        messages = json.loads(prompt)
    except (ValueError, RecursionError):
        return None
    is_chat = isinstance(messages, list) and all(
        isinstance(message, dict) and "lc" in message for message in messages
    )
    return messages if is_chat else None


def _take_question(messages: list[dict[str, Any]]) -> str:
    """Return the text of the last user message, and leave a gap in its place."""
    for message in reversed(messages):
        match message.get("kwargs"):
            case {"type": "human"} | {"type": "HumanMessageChunk"} | {"role": "user"} as fields:
                return _take_text(fields)
    return ""


def _take_text(fields: dict[str, Any]) -> str:
    """Of several blocks, such as a picture and two texts, only the last text is the question."""
    content = fields.get("content")
    if isinstance(content, str):
        fields["content"] = None
        return content
    for place, block in reversed(list(enumerate(content or []))):
        match block:
            case str(text):
                fields["content"][place] = None
                return text
            case {"type": "text", "text": str(text)}:
                block["text"] = None
                return text
    return ""


def _can_be_judged(question: str) -> bool:
    is_text = question == question.encode(errors="replace").decode()  # No half surrogate pair
    return is_text and bool(question.strip()) and len(question) <= LONGEST_QUESTION


def _digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
