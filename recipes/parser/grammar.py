"""Short sentences built with their trees, for constructions that edited text seldom holds.

A pattern lists `filler/label/head`, where `head` is a place in the pattern, counted from 0.
A filler is a phrase (`NP`), a tag to draw a word for (`VBD:object`), or `word|word=TAG`.
"""

from recipes.parser.augment import Lexicon, Token, Tree

PLACE = "in|on|at|to|from|with|for|into|under|near|behind|over|before|after|without=IN"
MODAL = "can|must|may|should|will|could|might|shall=MD"
PATTERNS = {
    "NP/nsubj/1 FINITE/ROOT/1 NP/dobj/1": 10,
    "NP/nsubj/1 FINITE/ROOT/1 NP/dobj/1 PP/prep/1": 3,
    "PP/prep/3 ,=,/punct/3 NP/nsubj/3 FINITE/ROOT/3 NP/dobj/3": 1,
    "NNS/nsubj/1 VBP:object/ROOT/1 NNS/dobj/1": 3,
    "NNP/nsubj/1 FINITE/ROOT/1 NNP/dobj/1": 3,
    "NP/nsubjpass/2 BE/auxpass/2 VBN:object/ROOT/2 by=IN/agent/2 NP/pobj/3": 7,
    "NP/nsubjpass/2 BE/auxpass/2 VBN:object/ROOT/2 PP/prep/2 by=IN/agent/2 NP/pobj/4": 1.5,
    "NP/nsubjpass/2 BE/auxpass/2 VBN:object/ROOT/2 by=IN/agent/2 NP/pobj/3 PP/prep/2": 1,
    "NP/nsubjpass/3 BE/aux/3 being=VBG/auxpass/3 VBN:object/ROOT/3 by=IN/agent/3 NP/pobj/4": 1,
    f"NP/nsubjpass/3 {MODAL}/aux/3 be=VB/auxpass/3 VBN:object/ROOT/3 by=IN/agent/3 NP/pobj/4": 1,
    "NP/nsubj/2 BE/aux/2 VBG:object/ROOT/2 NP/dobj/2": 2,
    f"NP/nsubj/2 {MODAL}/aux/2 VB:object/ROOT/2 NP/dobj/2": 1,
    "NP/nsubj/3 did=VBD/aux/3 not|n't=RB/neg/3 VB:object/ROOT/3 NP/dobj/3": 1,
    "NP/nsubj/1 VBD:dative/ROOT/1 THE/dative/1 THE/dobj/1": 2,
    "NP/nsubj/1 VBZ:dative/ROOT/1 NNP/dative/1 THE/dobj/1": 1,
    "NP/nsubj/1 VBD:dative/ROOT/1 NP/dobj/1 to=IN/dative/1 NP/pobj/3": 1.5,
    "NP/nsubjpass/2 BE/auxpass/2 VBN:dative/ROOT/2 THE/dobj/2 by=IN/agent/2 NP/pobj/4": 0.7,
    "THE/nsubj/4 that|which=WDT/nsubj/2 FINITE/relcl/0 NP/dobj/2 FINITE/ROOT/4 NP/dobj/4": 1,
    "THE/nsubj/4 that|which=WDT/dobj/3 THE/nsubj/3 FINITE/relcl/0 FINITE/ROOT/4 NP/dobj/4": 1,
    "THE/ROOT/0 that|which=WDT/dobj/3 NP/nsubj/3 FINITE/relcl/0": 0.7,
    "THE/ROOT/0 that|which=WDT/nsubj/2 FINITE/relcl/0 NP/dobj/2": 0.7,
    "it=PRP/nsubj/1 was=VBD/ROOT/1 NP/attr/1 that=WDT/nsubj/4 FINITE/relcl/2 NP/dobj/4": 0.7,
    "it=PRP/nsubj/1 was=VBD/ROOT/1 NP/attr/1 that=WDT/dobj/5 NP/nsubj/5 FINITE/relcl/2": 0.7,
    "NP/nsubj/1 FINITE/ROOT/1 NP/dobj/1 and|but=CC/cc/1 THE/nsubj/5 FINITE/conj/1 NP/dobj/5": 1,
    "NP/nsubj/1 BE/ROOT/1 JJ/acomp/1": 1.5,
    "VB:object/ROOT/0 NP/dobj/0": 2,
    "VB:object/ROOT/0 NP/dobj/0 PP/prep/0": 3,
    "VB:object/ROOT/0 NNP/dobj/0 to|into=IN/prep/0 NNP/pobj/2": 1.5,
    "VB:object/ROOT/0 NP/dobj/0 from=IN/prep/0 NP/pobj/2 to=IN/prep/0 NP/pobj/4": 1.5,
    "how|why|where=WRB/advmod/3 do=VBP/aux/3 I=PRP/nsubj/3 VB:object/ROOT/3 NP/dobj/3 PP/prep/3": 1,
    "how=WRB/advmod/2 to=TO/aux/2 VB:object/ROOT/2 NP/dobj/2 PP/prep/2": 0.7,
    f"{MODAL}/aux/2 NP/nsubj/2 VB:object/ROOT/2 NP/dobj/2": 1,
    "does=VBZ/aux/2 NP/nsubj/2 VB:object/ROOT/2 NP/dobj/2": 1,
    "did=VBD/aux/2 NP/nsubj/2 VB:object/ROOT/2 NP/dobj/2": 0.7,
    "BE/auxpass/2 NP/nsubjpass/2 VBN:object/ROOT/2 by=IN/agent/2 NP/pobj/3": 1,
}
ARTICLE = "the|the|the|the|a|a|this|every|no=DT"
PHRASES = {
    "NP": {"THE/-/0": 6, "NNP/-/0": 2, "NNS/-/0": 1, "NN/-/0": 0.5, "JJ/amod/1 NNS/-/1": 0.5},
    "THE": {
        f"{ARTICLE}/det/1 NN/-/1": 10,
        "the=DT/det/1 NNS/-/1": 3,
        f"{ARTICLE}/det/2 JJ/amod/2 NN/-/2": 3,
        f"{ARTICLE}/det/2 NN/compound/2 NN/-/2": 2,
        "my|your|our|their=PRP$/poss/1 NN/-/1": 1,
    },
    "PP": {f"{PLACE}/-/0 NP/pobj/0": 1},
    "BE": {"is=VBZ/-/0": 2, "was=VBD/-/0": 3, "are=VBP/-/0": 1, "were=VBD/-/0": 1},
    "FINITE": {"VBD:object/-/0": 2, "VBZ:object/-/0": 1},
}


def expand(filler: str, lexicon: Lexicon) -> Tree:
    """A tree for one filler. Its top token heads itself."""
    if "=" in filler:
        words, tag = filler.split("=")
        return [Token(lexicon.rng.choice(words.split("|")), True, tag, 0, "ROOT")]
    if filler in PHRASES:
        return build(PHRASES[filler], lexicon)
    return [Token(lexicon.word(filler), True, filler.split(":")[0], 0, "ROOT")]


def build(patterns: dict[str, float], lexicon: Lexicon) -> Tree:
    [pattern] = lexicon.rng.choices(list(patterns), list(patterns.values()))
    items = [item.split("/") for item in pattern.split()]
    tree, tops = [], []
    for filler, _, _ in items:
        part, start = expand(filler, lexicon), len(tree)
        tops += [start + i for i, token in enumerate(part) if token.head == i]
        tree += [token._replace(head=start + token.head) for token in part]
    for top, (_, label, head) in zip(tops, items, strict=True):
        tree[top] = tree[top]._replace(head=tops[int(head)], label=label)
    return tree


def sentence(lexicon: Lexicon) -> Tree:
    tree = build(PATTERNS, lexicon)
    root = next(i for i, token in enumerate(tree) if token.head == i)
    asks = tree[0].tag == "WRB" or tree[0].label.startswith("aux")
    return [*tree, Token("?" if asks else ".", False, ".", root, "punct")]
