"""A cache, embeddings and a reranker for LangChain. Install `rolevec[langchain]` to use them."""

# ruff: noqa: E402
import json
from collections.abc import Callable, Sequence
from typing import Any

from rolevec.assessment import warn
from rolevec.errors import InputError, StrPath, require

require("langchain_core", "langchain")

from langchain_core.caches import BaseCache
from langchain_core.callbacks import Callbacks
from langchain_core.documents import BaseDocumentCompressor, Document
from langchain_core.embeddings import Embeddings
from langchain_core.messages import message_to_dict, messages_from_dict
from langchain_core.outputs import ChatGeneration, Generation
from pydantic import ConfigDict, Field, field_validator

from rolevec.integrations.prompts import Request
from rolevec.model import Model, as_model
from rolevec.search.arguments import Duration, as_seconds
from rolevec.search.index import Index

__all__ = ["RolevecCache", "RolevecEmbeddings", "RolevecReranker"]


class RolevecCache(BaseCache):
    """Answer from the cache when the last user message says the same as an earlier one.

    The tenant, the language model, its parameters and all other messages must be exactly equal.

    Args:
        index: An Index, or the folder of one. Many caches and processes can share it.
        tenant: Whose answers these are, or a function that gives that for each request.
        ttl: How long an answer is kept, in seconds or as a timedelta. None keeps it for ever.
        same: "meaning" asks the judge. "wording" forgives only form, and needs no network.
        threshold: As in `Index.match`.

    For example, `set_llm_cache(RolevecCache("answers", tenant="acme", ttl=3600))`.
    """

    def __init__(
        self,
        index: Index | StrPath,
        *,
        tenant: str | Callable[[], str] = "",
        ttl: Duration | None = None,
        same: str = "meaning",
        threshold: float | None = None,
    ) -> None:
        self.index = index if isinstance(index, Index) else Index(index)
        self._tenant = tenant
        self._ttl = None if ttl is None else as_seconds("ttl", ttl)
        self._rule: dict[str, Any] = {"same": same, "threshold": threshold}
        self.index.match("", **self._rule)  # A wrong choice fails here, and not in a request.

    def lookup(self, prompt: str, llm_string: str) -> list[Generation] | None:
        """Return the stored answer to a prompt, or None. LangChain calls this."""
        request = Request.of(prompt, llm_string, self._current_tenant())
        found = self.index.get(request.id) or self.index.match(
            request.question, where={"context": request.context}, **self._rule
        )
        return None if found is None else list(map(_from_record, found.metadata["generations"]))

    def update(self, prompt: str, llm_string: str, return_val: Sequence[Generation]) -> None:
        """Store the answer to a prompt. LangChain calls this."""
        tenant, records = self._current_tenant(), list(map(_as_record, return_val))
        try:
            json.dumps(records)
        except (TypeError, ValueError) as error:  # The caller has paid for this answer.
            warn(f"An answer was not cached, since JSON cannot hold it: {error}.")
            return
        request = Request.of(prompt, llm_string, tenant)
        metadata = {"tenant": tenant, "context": request.context, "generations": records}
        self.index.add(request.question, ids=request.id, metadata=metadata, ttl=self._ttl)

    def clear(self, **kwargs: Any) -> None:
        """Remove this tenant's answers. `cache.index.clear()` removes everyone's."""
        self.index.clear(where={"tenant": self._current_tenant()})

    def _current_tenant(self) -> str:
        tenant = self._tenant() if callable(self._tenant) else self._tenant
        if not isinstance(tenant, str):  # Those without a name must not share their answers.
            raise InputError(f"The tenant is {tenant!r:.40}. Give its name as a string.")
        return tenant


class RolevecEmbeddings(Embeddings):
    """A model's vectors, for any of LangChain's vector stores.

    Args:
        model: A Model or its folder. None is the default model.

    For example, `InMemoryVectorStore(RolevecEmbeddings())`.
    """

    def __init__(self, model: Model | StrPath | None = None) -> None:
        self.model = as_model(model)

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        """Return a vector of length 1 for each text, or zeros for a text that has none."""
        vectors: list[list[float]] = self.model.encode(texts).tolist()
        return vectors

    def embed_query(self, text: str) -> list[float]:
        """Return the vector of one text. Queries and documents are encoded alike."""
        return self.embed_documents([text])[0]


class RolevecReranker(BaseDocumentCompressor):
    """Demote the documents that swap the query's roles, negate it or change its numbers.

    Use it for texts of one kind, such as two questions: a right answer often negates its question.

    Args:
        model: A Model or its folder. None is the default model.
        top_n: The most documents to keep. None keeps all.
        score_key: The field of metadata that has the retriever's score. None uses the model's.

    For example, `RolevecReranker(top_n=3).compress_documents(documents, "Who paid the bank?")`.
    """

    model_config = ConfigDict(arbitrary_types_allowed=True, extra="forbid")

    model: Any = Field(default=None, validate_default=True)
    top_n: int | None = Field(default=None, ge=1)
    score_key: str | None = None

    _open_model = field_validator("model")(as_model)

    def compress_documents(
        self, documents: Sequence[Document], query: str, callbacks: Callbacks | None = None
    ) -> list[Document]:
        """Return copies, best first, with `relevance_score` and `differences` in their metadata."""
        texts = [document.page_content for document in documents]
        results = []
        for ranked in self.model.rerank(query, texts, self._scores(documents))[: self.top_n]:
            document = documents[ranked.position]
            reasons = [str(difference) for difference in ranked.differences]
            metadata = document.metadata | {"relevance_score": ranked.score, "differences": reasons}
            results.append(document.model_copy(update={"metadata": metadata}))
        return results

    def _scores(self, documents: Sequence[Document]) -> list[float] | None:
        if self.score_key is None:
            return None
        if not all(self.score_key in document.metadata for document in documents):
            message = f"A document has no {self.score_key!r} in its metadata."
            raise InputError(f"{message} Give each its score, or leave out score_key.")
        return [document.metadata[self.score_key] for document in documents]


def _as_record(generation: Generation) -> dict[str, Any]:
    """Plain data. LangChain's own `loads` would build whatever class a stored answer names."""
    record: dict[str, Any] = {"generation_info": generation.generation_info}
    if isinstance(generation, ChatGeneration):
        return record | {"message": message_to_dict(generation.message)}
    return record | {"text": generation.text}


def _from_record(record: dict[str, Any]) -> Generation:
    if "message" not in record:
        return Generation(**record)
    (message,) = messages_from_dict([record["message"]])
    return ChatGeneration(message=message, generation_info=record["generation_info"])
