"""A spaCy component that composes vectors along the pipeline's own parse."""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.tokens import Doc, Token

from rolevec.arrays import Array
from rolevec.errors import InputError
from rolevec.inputs import as_texts
from rolevec.model import as_model
from rolevec.parallel import batched


class Component:
    """Sets `doc._.rolevec`, and takes over `vector` and `similarity` of a Doc and its Spans."""

    def __init__(
        self,
        language: str | None,
        model: str | None,
        composition: str | None,
        structure: float | None,
    ) -> None:
        self.model = as_model(model)
        self._options: dict[str, Any] = {"composition": composition, "structure": structure}
        if language not in (self.model.language, "xx"):
            raise InputError(
                f"The pipeline is for {language!r}, but the model is for {self.model.language!r}. "
                "Name another as `model` in the component's config."
            )
        self.model.encode([], **self._options)  # A wrong choice fails now, not at the first text.

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1_000) -> Iterator[Doc]:
        for batch in batched(docs, batch_size, len):
            vectors = self.model.encode(as_texts(batch), workers=1, **self._options)
            for doc, vector in zip(batch, vectors, strict=True):
                doc._.rolevec = vector
                for hooks in doc.user_hooks, doc.user_span_hooks:
                    hooks.update(
                        vector=self._vector,
                        has_vector=self._has_vector,
                        similarity=self._similarity,
                    )
                yield doc

    def _vector(self, text: Any) -> Array:
        if isinstance(text, Doc) and text._.rolevec is not None:
            return text._.rolevec  # type: ignore[no-any-return]
        return self.model.encode([_unhooked(text)], **self._options)[0]  # type: ignore[no-any-return]

    def _has_vector(self, text: Any) -> bool:
        return bool(self._vector(text).any())

    def _similarity(self, a: Any, b: Any) -> float:
        other = b.doc[b.i : b.i + 1] if isinstance(b, Token) else b
        return self.model.similarity(_unhooked(a), _unhooked(other), **self._options)


def _unhooked(span: Any) -> Any:
    """`Span.as_doc` asks for the span's vector, so it cannot serve to make that vector."""
    places = {token.i: place for place, token in enumerate(span)}
    return Doc(
        span.vocab,
        words=[token.text for token in span],
        spaces=[bool(token.whitespace_) for token in span],
        lemmas=[token.lemma_ for token in span],
        pos=[token.pos_ for token in span],
        tags=[token.tag_ for token in span],
        morphs=[str(token.morph) for token in span],
        heads=[places.get(token.head.i, places[token.i]) for token in span],
        deps=[token.dep_ if token.head.i in places else "ROOT" for token in span],
    )


if not Doc.has_extension("rolevec"):
    Doc.set_extension("rolevec", default=None)
