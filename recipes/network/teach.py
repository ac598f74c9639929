"""Choose the sentences and the vocabulary, and have the teachers embed the sentences."""

import json
import random
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

import spacy
import torch
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer, models

from recipes.network.encoder import pooled, pretrained
from recipes.network.trees import fragment, text_of, treebank
from recipes.parser.augment import Token, Tree
from recipes.sentences import held_out, key, pair_texts, sample

TEACHERS = (
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/paraphrase-MiniLM-L6-v2",
)
TAUGHT = 384  # The principal components of the teachers' joined vectors that the student learns
TREEBANKS = "en_ewt-ud-train", "en_gum-open-genres"
CORPUS_WORDS = {
    "enwiki": 220_000,
    "tatoeba": 130_000,
    "oanc": 90_000,
    "coco-captions": 110_000,
    "onestop-news": 60_000,
    "wikibooks-cookbook": 15_000,
    "sotu": 15_000,
    "childrens-stories": 15_000,
}
PAIR_TEXTS = {"mqr": 8_000, "spider": 2_500, "advising": 1_500, "cad_snli": 5_000, "iterater": 800}
SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]


class Lessons(NamedTuple):
    """The rows of `vectors` follow the three lists. Plain sentences have words and no tree."""

    gold: list[Tree]
    fragments: list[Tree]
    plain: list[Tree]
    vectors: torch.Tensor


def teachers_tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_file(hf_hub_download(TEACHERS[0], "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    return tokenizer


def write_tokenizer(path: Path) -> None:
    """Keep the Latin pieces. The teachers spell other scripts letter by letter, to no avail."""
    tokenizer = teachers_tokenizer()
    known = sorted(tokenizer.get_vocab(), key=tokenizer.token_to_id)
    kept = SPECIAL + [p for p in known if _is_latin(p) and not re.fullmatch(r"\[\w+\]", p)]
    pruned = Tokenizer(models.WordPiece({p: row for row, p in enumerate(kept)}, unk_token="[UNK]"))
    pruned.normalizer, pruned.pre_tokenizer = tokenizer.normalizer, tokenizer.pre_tokenizer
    pruned.save(str(path), pretty=False)


def _is_latin(piece: str) -> bool:
    return all("LATIN" in unicodedata.name(c, "") for c in piece if c.isalpha())


def teach(shared: Path, work: Path) -> None:
    rng, held = random.Random(0), held_out(shared)
    gold = [t for name in TREEBANKS for t in treebank(shared / "treebanks" / f"{name}.conllu.xz")]
    gold = [tree for tree in gold if key(text_of(tree)) not in held and len(tree) <= 100]
    fragments = [fragment(tree, rng) for tree in gold if len(tree) > 6]
    texts = sample(shared, CORPUS_WORDS, longest=26)
    for name, count in PAIR_TEXTS.items():
        found = [text for text in pair_texts(shared, name) if key(text) not in held]
        texts += rng.sample(found, count)
    plain = [
        [Token(token.text, bool(token.whitespace_), "", 0, "") for token in doc]
        for doc in spacy.blank("en").tokenizer.pipe(text for text in texts if len(text) < 400)
    ]

    sentences = [text_of(tree) for tree in gold + fragments + plain]
    rows = [encoding.ids for encoding in teachers_tokenizer().encode_batch(sentences)]
    print(f"Teaching {len(rows):,} sentences of {sum(map(len, rows)):,} pieces", flush=True)
    joined = torch.cat([pooled(pretrained(name), rows) for name in TEACHERS], dim=1)
    joined -= joined.mean(dim=0)
    axes = torch.linalg.eigh(joined.T @ joined).eigenvectors.flip(1)[:, :TAUGHT]
    torch.save(torch.nn.functional.normalize(joined @ axes), work / "taught.pt")
    (work / "lessons.json").write_text(json.dumps([gold, fragments, plain]))


def read_lessons(work: Path) -> Lessons:
    groups = json.loads((work / "lessons.json").read_text())
    trees = ([[Token(*token) for token in tree] for tree in group] for group in groups)
    return Lessons(*trees, torch.load(work / "taught.pt", weights_only=True))
