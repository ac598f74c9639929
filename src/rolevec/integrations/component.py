"""A spaCy component that composes vectors along the pipeline's own parse."""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.tokens import Doc
from spacy.util import minibatch

from rolevec.arrays import Array
from rolevec.errors import InputError
from rolevec.model import as_model


class Component:
    """Sets `doc._.rolevec`, and takes over `vector` and `similarity` of a Doc and its Spans."""

    def __init__(
        self, language: str, model: str | None, composition: str | None, structure: float | None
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
        for batch in minibatch(docs, batch_size):
            vectors = self.model.encode(batch, workers=1, **self._options)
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
        return self.model.encode([text], **self._options)[0]  # type: ignore[no-any-return]

    def _has_vector(self, text: Any) -> bool:
        return bool(self._vector(text).any())

    def _similarity(self, a: Any, b: Any) -> float:
        is_token = hasattr(b, "i")
        return self.model.similarity(a, b.doc[b.i : b.i + 1] if is_token else b, **self._options)


if not Doc.has_extension("rolevec"):
    Doc.set_extension("rolevec", default=None)
