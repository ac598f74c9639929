"""The LangChain classes in real chains, and under LangChain's own standard tests."""

from contextvars import ContextVar

import pytest
from langchain_core.documents import Document
from langchain_core.language_models import BaseChatModel, FakeListLLM
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult, Generation
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.vectorstores import InMemoryVectorStore
from langchain_tests import integration_tests

import rolevec
from rolevec.integrations.langchain import RolevecCache, RolevecEmbeddings, RolevecReranker

pytestmark = pytest.mark.filterwarnings("ignore:.*are unknown")
FAST = rolevec.load(fast=True)
QUESTION, PARAPHRASE = "Can I get a refund for my order?", "Can I get my money back for my order?"
NEGATION = "Can I not get a refund for my order?"


class Counter(BaseChatModel):
    """Its answer is the number of times that it was really asked."""

    calls: int = 0
    temperature: float = 0
    _llm_type = property(lambda self: "counter")
    _identifying_params = property(lambda self: {"temperature": self.temperature})

    def _generate(self, messages, stop=None, run_manager=None, **options):
        self.calls += 1
        return ChatResult(generations=[ChatGeneration(message=AIMessage(str(self.calls)))])


@pytest.fixture
def index(tmp_path):
    return rolevec.Index(tmp_path, model=FAST)


class TestStandardCache(integration_tests.SyncCacheTestSuite):
    @pytest.fixture
    def cache(self, index):
        return RolevecCache(index)


class TestStandardAsyncCache(integration_tests.AsyncCacheTestSuite):
    @pytest.fixture
    def cache(self, index):
        return RolevecCache(index)


class TestStandardEmbeddings(integration_tests.EmbeddingsIntegrationTests):
    embeddings_class = RolevecEmbeddings
    embedding_model_params = property(lambda self: {"model": FAST})


def test_a_chain_hits_on_a_paraphrase_and_on_nothing_else(index):
    tenant = ContextVar("tenant", default="acme")
    chat = Counter(cache=RolevecCache(index, tenant=tenant.get))
    chain = ChatPromptTemplate([("system", "{system}"), ("user", "{question}")]) | chat

    def ask(question, system="Be brief."):
        return chain.invoke({"system": system, "question": question}).content

    assert [ask(QUESTION), ask(QUESTION), ask(PARAPHRASE)] == ["1", "1", "1"]
    assert ask(NEGATION) == "2"
    assert ask(PARAPHRASE, system="Be brief!") == "3"
    tenant.set("zeta")
    assert [ask(PARAPHRASE), ask(QUESTION)] == ["4", "4"]
    chat.cache.clear()
    assert ask(QUESTION) == "5"
    tenant.set("acme")
    assert ask(PARAPHRASE) == "1"
    tenant.set(None)
    with pytest.raises(rolevec.InputError, match="tenant is None"):
        ask(QUESTION)


def test_all_but_the_last_user_message_must_be_equal(index):
    chat = Counter(cache=RolevecCache(index, same="wording"))
    first, again = "The bank paid the broker.", "The broker was paid by the bank."
    call = AIMessage("", tool_calls=[{"name": "look", "args": {}, "id": "1"}])

    def picture(name):
        return {"type": "image", "base64": name, "mime_type": "image/png"}

    conversations = [
        lambda text: [HumanMessage(text)],
        lambda text: [HumanMessage(text, name="ann")],
        lambda text: [HumanMessage(first), AIMessage("Yes."), HumanMessage(text)],
        lambda text: [HumanMessage(again), AIMessage("Yes."), HumanMessage(text)],
        lambda text: [HumanMessage(text), call, ToolMessage("paid", tool_call_id="1")],
        lambda text: [HumanMessage(text), call, ToolMessage("Paid", tool_call_id="1")],
        lambda text: [HumanMessage([picture("AAAA"), {"type": "text", "text": text}])],
        lambda text: [HumanMessage([picture("BBBB"), {"type": "text", "text": text}])],
        lambda text: [HumanMessage(["Look.", text])],
        lambda _: [HumanMessage([picture("AAAA")])],
        lambda _: [HumanMessage([picture("BBBB")])],
        lambda _: [("system", first)],
        lambda _: [("system", again)],
        lambda _: "no question",
        lambda _: "",
        lambda _: "a \ud800",
        lambda _: "word " * 300_000,
    ]
    for text in first, again:
        answers = [int(chat.invoke(messages(text)).content) for messages in conversations]
        assert answers == list(range(1, len(conversations) + 1))


def test_the_model_and_its_parameters_must_be_equal(index):
    cache = RolevecCache(index)
    chat, warmer = Counter(cache=cache), Counter(cache=cache, temperature=1, calls=10)
    variants = [
        chat,
        chat.bind(stop=["."]),
        chat.bind(seed=1),
        warmer,
        Counter(cache=cache, calls=20),
    ]
    assert [each.invoke(QUESTION).content for each in variants] == ["1", "2", "3", "11", "1"]


def test_a_completion_models_whole_prompt_is_the_question(index):
    llm = FakeListLLM(responses=["a", "b", "c", "d"], cache=RolevecCache(index))
    prompts = [QUESTION, PARAPHRASE, NEGATION, "[]", "[1]", "[]"]
    assert [llm.invoke(prompt) for prompt in prompts] == ["a", "a", "b", "c", "d", "c"]


def test_answers_come_back_whole_from_the_folder(index, tmp_path):
    message = AIMessage(
        [{"type": "text", "text": "Yes."}],
        tool_calls=[{"name": "refund", "args": {"order": 7}, "id": "1"}],
        usage_metadata={"input_tokens": 3, "output_tokens": 1, "total_tokens": 4},
    )
    answer = [ChatGeneration(message=message, generation_info={"finish_reason": "stop"})]
    RolevecCache(index).update(QUESTION, "model", answer)
    assert RolevecCache(tmp_path).lookup(QUESTION, "model") == answer


def test_expired_and_unstorable_answers_are_misses(index):
    cache = RolevecCache(index, ttl=0)
    cache.update(QUESTION, "model", [Generation(text="Yes.")])
    with pytest.warns(rolevec.RolevecWarning, match="not cached"):
        RolevecCache(index).update(
            QUESTION, "model", [Generation(text="", generation_info={"a": b""})]
        )
    assert cache.lookup(QUESTION, "model") is None
    with pytest.raises(rolevec.InputError, match="meaning"):
        RolevecCache(index, same="sense")


def test_embeddings_serve_a_vector_store():
    texts = ["The broker paid the bank.", "The bank paid the broker.", "It rained."]
    store = InMemoryVectorStore.from_texts(texts, RolevecEmbeddings(FAST))
    query = "The broker was paid by the bank."
    ((best, score),) = store.similarity_search_with_score(query, k=1)
    assert (best.page_content, score) == (texts[1], pytest.approx(FAST.similarity(query, texts[1])))
    assert RolevecEmbeddings(FAST).embed_documents([]) == []


def test_the_reranker_demotes_swapped_roles_in_copies():
    documents = [
        Document("Did the broker pay the bank?", metadata={"score": 0.99}, id="swapped"),
        Document("Was the broker paid by the bank?", metadata={"score": 0.95}, id="same"),
    ]
    query = "Did the bank pay the broker?"
    best, worst = RolevecReranker(model=FAST, score_key="score").compress_documents(
        documents, query
    )
    assert best.metadata == {"score": 0.95, "relevance_score": 0.95, "differences": []}
    assert (worst.id, "swapped roles" in worst.metadata["differences"][0]) == ("swapped", True)
    assert documents[0].metadata == {"score": 0.99}
    reranker = RolevecReranker(model=FAST, top_n=1)
    assert [document.id for document in reranker.compress_documents(documents, query)] == ["same"]
    assert reranker.compress_documents([], query) == []
    with pytest.raises(rolevec.InputError, match="no 'rank'"):
        RolevecReranker(model=FAST, score_key="rank").compress_documents(documents, query)
