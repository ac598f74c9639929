"""Short sentences built with their trees, for constructions that edited text seldom holds.

A pattern lists `filler/label/head`, where `head` is a place in the pattern, counted from 0.
A filler is a phrase (`NP`), a tag to draw a word for (`VBD:object`), or `word|word=TAG`.
Fillers that end in `*` agree in number with each other and with the phrase that they are in.
"""

from recipes.parser.augment import Lexicon, Token, Tree

PREPOSITION = "in|on|at|to|from|with|for|into|under|near|against|over|before|after|without|about=IN"
MODAL = "can|must|may|should|will|could|might|shall=MD"
ARTICLE = "the|the|the|the|the|the|a|a|this|every|any|no=DT"
OWNER = "my|your|our|their|his|its=PRP$"
WH = "that|that|that|which=WDT"
IF = "if|unless|because|before|after|while|until=IN"
ASK = "how|why|where|when=WRB"
SVO = "SUBJECT*/nsubj/1 FINITE*/ROOT/1 OBJECT/dobj/1"
PASSIVE = "SUBJECT*/nsubjpass/2 BE*/auxpass/2 VBN:object/ROOT/2"
PATTERNS = {
    SVO: 14,
    f"{SVO} PP/prep/1": 3,
    f"{SVO} FROM/prep/1 TO/prep/1": 0.7,
    f"{SVO} TO/prep/1 FROM/prep/1": 0.7,
    f"{SVO} IF/advcl/1": 1.5,
    f"{SVO} and|but=CC/cc/1 FINITE*/conj/1 NP/dobj/4": 2,
    f"{SVO} and|but=CC/cc/1 CLAUSE/conj/1": 1,
    "SUBJECT*/nsubj/2 LY/advmod/2 FINITE*/ROOT/2 OBJECT/dobj/2": 2,
    "SUBJECT*/nsubj/1 FINITE*/ROOT/1 PP/prep/1": 2,
    "PP/prep/3 ,=,/punct/3 NP*/nsubj/3 FINITE*/ROOT/3 NP/dobj/3": 1,
    "PP/prep/2 THE*/nsubj/2 FINITE*/ROOT/2 NP/dobj/2": 0.6,
    "IF/advcl/3 ,=,/punct/3 NP*/nsubj/3 FINITE*/ROOT/3 NP/dobj/3": 1.2,
    "THE/dobj/3 ,=,/punct/3 THE*/nsubj/3 FINITE*/ROOT/3": 0.4,
    "NNS/nsubj/1 VBP:object/ROOT/1 NNS/dobj/1": 2,
    "NNP/nsubj/1 VBD:object/ROOT/1 NNP/dobj/1": 1.5,
    "NNP/nsubj/1 VBZ:object/ROOT/1 NNP/dobj/1": 1,
    f"{PASSIVE} BY/agent/2": 6,
    f"{PASSIVE} PP/prep/2 BY/agent/2": 2,
    f"{PASSIVE} BY/agent/2 PP/prep/2": 1,
    "NP*/nsubjpass/3 BE*/aux/3 being=VBG/auxpass/3 VBN:object/ROOT/3 BY/agent/3": 1,
    f"SUBJECT/nsubjpass/3 {MODAL}/aux/3 be=VB/auxpass/3 VBN:object/ROOT/3 BY/agent/3": 1.5,
    "SUBJECT*/nsubj/2 BE*/aux/2 VBG:object/ROOT/2 OBJECT/dobj/2": 2,
    f"SUBJECT/nsubj/2 {MODAL}/aux/2 VB:object/ROOT/2 OBJECT/dobj/2": 2.5,
    "NP*/nsubj/3 DO*/aux/3 not|n't=RB/neg/3 VB:object/ROOT/3 NP/dobj/3": 1,
    "NP/nsubj/1 VBD:dative/ROOT/1 THE/dative/1 THE/dobj/1": 2,
    "NNP/nsubj/1 VBZ:dative/ROOT/1 NNP/dative/1 THE/dobj/1": 1,
    "NP/nsubj/1 VBD:dative/ROOT/1 NP/dobj/1 to=IN/dative/1 NP/pobj/3": 1.5,
    "NP*/nsubjpass/2 BE*/auxpass/2 VBN:dative/ROOT/2 THE/dobj/2 BY/agent/2": 1,
    "THE*/ROOT/0 RELATIVE*/relcl/0": 1.5,
    "it=PRP/nsubj/1 BE:one/ROOT/1 NP*/attr/1 RELATIVE*/relcl/2": 1.5,
    "WHAT/csubj/1 is=VBZ/ROOT/1 NP/attr/1": 0.8,
    "SUBJECT*/nsubj/1 BE*/ROOT/1 JJ/acomp/1": 2.5,
    "VB:object/ROOT/0 OBJECT/dobj/0": 4,
    "VB:object/ROOT/0 NP/dobj/0 PP/prep/0": 3,
    "VB:object/ROOT/0 NP/dobj/0 and=CC/cc/0 VB:object/conj/0 NP/dobj/3": 2,
    "VB:dative/ROOT/0 THE/dative/0 THE/dobj/0": 0.6,
    "VB:object/ROOT/0 NNP/dobj/0 to|into=IN/prep/0 NNP/pobj/2": 1.5,
    "VB:object/ROOT/0 NP/dobj/0 FROM/prep/0 TO/prep/0": 1.5,
    "VB:object/ROOT/0 NP/dobj/0 TO/prep/0 FROM/prep/0": 0.7,
    "PP/prep/2 ,=,/punct/2 VB:object/ROOT/2 NP/dobj/2": 0.7,
    f"{ASK}/advmod/3 do=VBP/aux/3 I=PRP/nsubj/3 VB:object/ROOT/3 NP/dobj/3 PP/prep/3": 1,
    f"{ASK}/advmod/3 DO*/aux/3 NP*/nsubj/3 VB:object/ROOT/3 NP/dobj/3": 1,
    f"{ASK}/advmod/3 BE*/auxpass/3 NP*/nsubjpass/3 VBN:object/ROOT/3 BY/agent/3": 0.6,
    "how=WRB/advmod/2 to=TO/aux/2 VB:object/ROOT/2 NP/dobj/2 PP/prep/2": 0.7,
    f"{MODAL}/aux/2 NP/nsubj/2 VB:object/ROOT/2 NP/dobj/2": 1,
    "DO*/aux/2 NP*/nsubj/2 VB:object/ROOT/2 NP/dobj/2": 2,
    "WHICH/dobj/3 DO*/aux/3 THE*/nsubj/3 VB:object/ROOT/3": 0.7,
    "BE*/auxpass/2 NP*/nsubjpass/2 VBN:object/ROOT/2 BY/agent/2": 1.5,
    "BE*/ROOT/0 THE*/nsubj/0 JJ/acomp/0": 0.7,
}
PHRASES = {
    "SUBJECT": {"NP*/-/0": 10, "NP*/-/0 RELATIVE*/relcl/0": 2, "THE*/-/0 PARTICIPLE/acl/0": 1},
    "OBJECT": {
        "NP/-/0": 12,
        "THE*/-/0 RELATIVE*/relcl/0": 1.5,
        "THE/-/0 PARTICIPLE/acl/0": 0.5,
        "THE/-/0 and=CC/cc/0 THE/conj/0": 0.7,
    },
    "RELATIVE": {
        f"{WH}/nsubj/1 FINITE*/-/1 NP/dobj/1": 3,
        "who=WP/nsubj/1 FINITE*/-/1 NP/dobj/1": 1,
        f"{WH}/nsubj/1 BE*/-/1 JJ/acomp/1": 1.5,
        "GAP/-/0": 5,
    },
    "GAP": {
        f"{WH}/dobj/2 NP*/nsubj/2 FINITE*/-/2": 5,
        "who|whom=WP/dobj/2 NP*/nsubj/2 FINITE*/-/2": 1,
        "the=DT/det/1 NOUN*/nsubj/2 FINITE*/-/2": 1.2,
    },
    "PARTICIPLE": {
        "VBN:object/-/0 BY/agent/0": 3,
        "VBN:object/-/0 PP/prep/0 BY/agent/0": 0.7,
        "VBG:object/-/0 THE/dobj/0": 1.5,
    },
    "WHAT": {
        "what=WP/dobj/2 NP*/nsubj/2 FINITE*/-/2": 1,
        "what=WP/nsubj/1 VBZ:object/-/1 NP/dobj/1": 1,
    },
    "CLAUSE": {"NP*/nsubj/1 FINITE*/-/1 NP/dobj/1": 1},
    "IF": {
        f"{IF}/mark/2 NP*/nsubj/2 FINITE*/-/2 NP/dobj/2": 1,
        "if|unless=IN/mark/2 THE*/nsubj/2 FINITE*/-/2": 1,
    },
    "NP:one": {"THE*/-/0": 7, "NNP/-/0": 2, "NN/-/0": 0.8, "JJ/amod/1 NN/-/1": 0.3},
    "NP:many": {"THE*/-/0": 3, "NNS/-/0": 2, "JJ/amod/1 NNS/-/1": 1.2},
    "THE": {
        "DETERMINER*/det/1 NOUN*/-/1": 12,
        "DETERMINER*/det/2 JJ/amod/2 NOUN*/-/2": 3.5,
        "DETERMINER*/det/2 NN/compound/2 NOUN*/-/2": 2.5,
        "the=DT/det/1 NNP/-/1": 0.8,
        f"{OWNER}/poss/1 NOUN*/-/1": 1.5,
        "the=DT/det/1 NN/poss/3 's=POS/case/1 NOUN*/-/3": 1,
    },
    "DETERMINER:one": {f"{ARTICLE}/-/0": 1},
    "DETERMINER:many": {"the|the|the|the|the|some|all|these|no=DT/-/0": 1},
    "NOUN:one": {"NN/-/0": 1},
    "NOUN:many": {"NNS/-/0": 1},
    "WHICH": {"which|what=WDT/det/1 NOUN/-/1": 1},
    "PP": {f"{PREPOSITION}/-/0 NP/pobj/0": 1},
    "BY": {"by=IN/-/0 NP/pobj/0": 1},
    "TO": {"to=IN/-/0 NP/pobj/0": 1},
    "FROM": {"from=IN/-/0 NP/pobj/0": 1},
    "BE:one": {"is=VBZ/-/0": 1, "was=VBD/-/0": 1},
    "BE:many": {"are=VBP/-/0": 1, "were=VBD/-/0": 1},
    "DO:one": {"does=VBZ/-/0": 1, "did=VBD/-/0": 1},
    "DO:many": {"do=VBP/-/0": 1, "did=VBD/-/0": 1},
    "FINITE:one": {"VBD:object/-/0": 1, "VBZ:object/-/0": 1},
    "FINITE:many": {"VBD:object/-/0": 1, "VBP:object/-/0": 1},
}


def expand(filler: str, number: str, lexicon: Lexicon) -> Tree:
    """A tree for one filler. Its top token heads itself."""
    if "=" in filler:
        words, tag = filler.split("=")
        return [Token(lexicon.rng.choice(words.split("|")), True, tag, 0, "ROOT")]
    name = filler.removesuffix("*")
    if name == filler:
        number = any_number(lexicon)
    if patterns := PHRASES.get(name) or PHRASES.get(f"{name}:{number}"):
        return build(patterns, number, lexicon)
    return [Token(lexicon.word(name), True, name.split(":")[0].replace("LY", "RB"), 0, "ROOT")]


def any_number(lexicon: Lexicon) -> str:
    return "one" if lexicon.rng.random() < 0.7 else "many"


def build(patterns: dict[str, float], number: str, lexicon: Lexicon) -> Tree:
    [pattern] = lexicon.rng.choices(list(patterns), list(patterns.values()))
    items = [item.split("/") for item in pattern.split()]
    tree, tops = [], []
    for filler, _, _ in items:
        part, start = expand(filler, number, lexicon), len(tree)
        tops += [start + i for i, token in enumerate(part) if token.head == i]
        tree += [token._replace(head=start + token.head) for token in part]
    for top, (_, label, head) in zip(tops, items, strict=True):
        tree[top] = tree[top]._replace(head=tops[int(head)], label=label)
    return tree


def sentence(lexicon: Lexicon, patterns: dict[str, float] = PATTERNS) -> Tree:
    tree = build(patterns, any_number(lexicon), lexicon)
    root = next(i for i, token in enumerate(tree) if token.head == i)
    asks = tree[0].tag in ("WRB", "WDT", "MD", "VBZ", "VBP", "VBD")
    return [*tree, Token("?" if asks else ".", False, ".", root, "punct")]
