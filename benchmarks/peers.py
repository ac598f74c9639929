"""The models that rolevec is measured beside. They are fetched from Hugging Face on first use."""

from collections.abc import Sequence

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from model2vec import StaticModel
from safetensors import safe_open
from tokenizers import Tokenizer

from rolevec.arrays import Array, unit

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MINILM_ONNX = "Xenova/all-MiniLM-L6-v2"
MAX_PIECES = 256  # As in sentence-transformers' configuration of this model


class Peer:
    name: str

    def encode(self, texts: Sequence[str]) -> Array:
        """(n, dim) float32, rows of length 1."""
        raise NotImplementedError

    def score(self, pairs: Sequence[tuple[str, str]]) -> Array:
        vectors = self.encode([text for pair in pairs for text in pair])
        return np.einsum("ij,ij->i", vectors[::2], vectors[1::2])


class MiniLM(Peer):
    """all-MiniLM-L6-v2 on ONNX Runtime, in batches sorted by length, with mean pooling.

    `threads` is the network's. The tokenizer's own are set by RAYON_NUM_THREADS.
    """

    def __init__(self, *, int8: bool = True, threads: int = 1, batch_size: int = 32) -> None:
        self.name = f"all-MiniLM-L6-v2 ({'int8' if int8 else 'float'})"
        self.batch_size = batch_size
        self.tokenizer = _minilm_tokenizer()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.inter_op_num_threads = 1
        file = "onnx/model_quantized.onnx" if int8 else "onnx/model.onnx"
        self.session = onnxruntime.InferenceSession(
            hf_hub_download(MINILM_ONNX, file), options, providers=["CPUExecutionProvider"]
        )

    def encode(self, texts: Sequence[str]) -> Array:
        pieces = [encoding.ids for encoding in self.tokenizer.encode_batch_fast(list(texts))]
        order = np.argsort([len(ids) for ids in pieces], kind="stable")
        vectors = np.empty((len(pieces), 384), np.float32)
        for start in range(0, len(order), self.batch_size):
            batch = order[start : start + self.batch_size]
            vectors[batch] = self.pool([pieces[i] for i in batch])
        return unit(vectors)

    def pool(self, pieces: list[list[int]]) -> Array:
        sizes = np.array([len(ids) for ids in pieces])
        mask = np.arange(sizes.max()) < sizes[:, None]
        ids = np.zeros(mask.shape, np.int64)
        ids[mask] = np.concatenate(pieces)
        inputs = {
            "input_ids": ids,
            "attention_mask": mask.astype(np.int64),
            "token_type_ids": np.zeros_like(ids),
        }
        (states,) = self.session.run(["last_hidden_state"], inputs)
        return np.einsum("btd,bt->bd", states, mask.astype(np.float32))


class Static(Peer):
    """A static model, run by model2vec: one vector for each word piece, averaged.

    `source` is a model2vec model's name or folder, such as minishlab/potion-base-8M. By default the
    vectors are MiniLM's input embeddings. They run at the speed of any static model, but were not
    trained to be pooled, so their quality does not stand for that of trained static models.
    """

    def __init__(self, source: str | None = None) -> None:
        self.name = source or "MiniLM's word-piece embeddings, pooled"
        if source:
            self.model = StaticModel.from_pretrained(source)
        else:
            with safe_open(hf_hub_download(MINILM, "model.safetensors"), "numpy") as weights:
                table = weights.get_tensor("embeddings.word_embeddings.weight")
            self.model = StaticModel(table, _minilm_tokenizer())

    def encode(self, texts: Sequence[str]) -> Array:
        return unit(self.model.encode(list(texts), use_multiprocessing=False).astype(np.float32))


def _minilm_tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_file(hf_hub_download(MINILM_ONNX, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_PIECES)
    return tokenizer
