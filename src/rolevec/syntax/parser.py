"""Text to trees, with the bundled parser or any spaCy pipeline whose labels we know."""

import os
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, Union

from rolevec.errors import InputError, StrPath
from rolevec.syntax.labels import check_labels
from rolevec.syntax.language import ENGLISH
from rolevec.syntax.morphology import part_of_speech
from rolevec.syntax.transformer import GRAPH, Transformer
from rolevec.syntax.tree import Tokens, Tree, form_of, normal_form, sentence_starts

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

BUNDLED = ENGLISH / "parser"
NETWORK = "network"  # As a parser's name, it stands for that of the bundled default model.
ParserSource = Union[str, Path, "Language"]  # A spaCy pipeline's name, its folder, or itself


class Parser(Protocol):
    @property
    def nlp(self) -> "Language": ...

    def trees(self, texts: Sequence[str]) -> list[Tree]: ...


def located(pipeline: StrPath) -> str | Path:
    """A pipeline's folder as a Path, or else its package name as a str."""
    if pipeline == NETWORK:
        return ENGLISH / NETWORK
    return Path(pipeline).resolve() if Path(pipeline).is_dir() else os.fspath(pipeline)


def load_parser(pipeline: ParserSource) -> Parser:
    """From a spaCy pipeline, its package name or its folder."""
    if not isinstance(pipeline, str | Path):
        return Pipeline(pipeline, ours=False)
    if (Path(pipeline) / GRAPH).is_file():
        return Transformer(Path(pipeline))
    import spacy

    from rolevec.syntax.network import Network

    try:
        if (Path(pipeline) / "lemmas.json").is_file():
            return Network(Path(pipeline))
        return Pipeline(spacy.load(pipeline, exclude=["ner"]), ours=True)
    except InputError:
        raise
    except (OSError, ValueError, ImportError) as error:
        cause = str(error).strip().splitlines()[0]
        message = f"spaCy cannot load the parser {str(pipeline)!r}. Install it, or give its folder."
        raise InputError(f"{message} ({cause})") from error


class Pipeline:
    def __init__(self, nlp: "Language", *, ours: bool) -> None:
        self.nlp, self._ours, self._lock = nlp, ours, threading.Lock()
        check_labels(nlp.pipe_labels.get("parser", []))

    def trees(self, texts: Sequence[str]) -> list[Tree]:
        clean = [" ".join(text.encode(errors="replace").decode().split()) for text in texts]
        with self._lock:
            if not self._ours:
                return [tree_of(doc) for doc in self.nlp.pipe(clean)]
            # Frees new strings, which would spoil Docs that the owner of a pipeline still holds.
            with self.nlp.memory_zone():
                return [tree_of(doc) for doc in self.nlp.pipe(clean)]


def tree_of(doc: "Doc | Any") -> Tree:
    """From a parsed Doc or Span."""
    if hasattr(doc, "as_doc"):
        doc = doc.as_doc()
    if len(doc) and not doc.has_annotation("DEP"):
        raise InputError("This spaCy pipeline gives no dependencies. Use one that has a parser.")
    labels = ["punct" if token.is_space else token.dep_ for token in doc]
    check_labels(labels)
    texts = [token.text for token in doc]
    tokens = Tokens(
        texts,
        [bool(token.whitespace_) for token in doc],
        [normal_form(token.lemma_ or token.text) for token in doc],
        ["PUNCT" if t.is_space else t.pos_ or part_of_speech(t.text, t.tag_, t.dep_) for t in doc],
    )
    forms = [form_of(token.tag_, str(token.morph), token.pos_) for token in doc]
    heads = [token.head.i for token in doc]
    return Tree(tokens, forms, heads, labels, sentence_starts(heads))
