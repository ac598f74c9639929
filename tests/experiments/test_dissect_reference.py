"""DISSECT 0.1.0's own outputs, each within the tolerance that its README states."""

import csv
import warnings

import numpy as np
import pytest

from rolevec import InputError, PhraseModel, RolevecWarning, Space, read_vectors
from rolevec.composition.regression import ridge
from rolevec.experiments.phrases import as_phrases, join_steps

pytestmark = pytest.mark.filterwarnings("ignore::rolevec.RolevecWarning")

GRIDS = {
    "lstsq": [0],
    "ridge1": [1],
    "gcv": [0.01, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000],
    "gcv_default": np.linspace(0, 5, 11).tolist(),
    "gcv_unit": [0.1, 1, 10],
}
ENDINGS = ["intercept", "nointercept"]
LEXICAL = [
    f"{grid}.{end}" for grid in GRIDS for end in ENDINGS if (grid, end) != ("gcv_unit", "intercept")
]


@pytest.fixture(scope="module")
def folder(shared):
    return shared / "dissect-reference"


@pytest.fixture(scope="module")
def counts(folder):
    return read_vectors(folder / "input/core.sm"), read_vectors(folder / "input/phrases.sm")


@pytest.fixture(scope="module")
def reduced(folder):
    return [read_vectors(folder / f"svd/{name}.ppmi_svd20.dm") for name in ("core", "phrases")]


def table(path):
    with path.open(encoding="ascii") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def assert_close(actual, expected, tolerance):
    bound = tolerance * np.abs(expected).max(axis=-1, keepdims=True)
    assert np.shape(actual) == np.shape(expected)
    assert (np.abs(actual - expected) <= bound).all()


def assert_matches(space, path, tolerance):
    expected = read_vectors(path)
    assert_close(space.rows(expected.words), expected.vectors, tolerance)


def peripheral(core, phrases):
    return core.project(phrases.words, phrases.vectors, phrases.columns)


def options(setting):
    grid, ending = setting.split(".")
    return {"penalties": GRIDS[grid], "intercept": ending == "intercept"}


def assert_composes(folder, name, model, words, observed, tolerance):
    tests = folder / "input/test_pairs.txt"
    assert_matches(model.compose(tests, words), folder / f"{name}.composed.dm", tolerance)
    means = {
        r["model"]: r["mean_cosine"] for r in table(folder / "similarity/composed_vs_observed.tsv")
    }
    cosines = [row["observed_similarity"] for row in model.measure(tests, words, observed)]
    assert np.mean(cosines) == pytest.approx(float(means[name]), rel=1e-8)


OPERATIONS = {
    **{name: lambda s, name=name: s.weight(name) for name in ("epmi", "ppmi", "plmi", "plog")},
    "rownorm_length": lambda s: s.normalise("length"),
    "rownorm_sum": lambda s: s.normalise("sum"),
    "allnorm_length": lambda s: s.normalise("length", whole=True),
    "allnorm_sum": lambda s: s.normalise("sum", whole=True),
    "ppmi_rownorm_length": lambda s: s.weight("ppmi").normalise(),
}


@pytest.mark.parametrize("name", OPERATIONS)
def test_weighting(folder, counts, name):
    core = OPERATIONS[name](counts[0])
    sample = "" if name == "ppmi" else ".sample"
    assert_matches(core, folder / f"weighting/core.{name}{sample}.dm", 1e-12)
    assert_matches(
        peripheral(core, counts[1]), folder / f"weighting/phrases.{name}.sample.dm", 1e-12
    )


@pytest.mark.parametrize("base", ["counts", "ppmi"])
@pytest.mark.parametrize("by", ["sum", "length"])
def test_selection(folder, counts, base, by):
    core = (counts[0].weight() if base == "ppmi" else counts[0]).select(50, by=by)
    name = f"{base}_top50_{by}"
    assert core.columns == (folder / f"selection/{name}.cols").read_text("ascii").split()
    assert_matches(core, folder / f"selection/core.{name}.sample.dm", 1e-12)
    assert_matches(
        peripheral(core, counts[1]), folder / f"selection/phrases.{name}.sample.dm", 1e-12
    )


@pytest.mark.parametrize("small", [0, 10**6], ids=["arpack", "lapack"])
def test_svd(folder, counts, reduced, small, monkeypatch):
    monkeypatch.setattr("rolevec.spaces.reduction._SMALL", small)
    core = counts[0].weight().reduce("svd", 20)
    signs = np.sign((core.rows(reduced[0].words) * reduced[0].vectors).sum(0))
    for actual, expected in zip([core, peripheral(core, counts[1])], reduced, strict=True):
        assert np.abs(actual.rows(expected.words) * signs - expected.vectors).max() < 1e-8
    values = np.loadtxt(folder / "svd/singular_values.txt")
    assert np.abs(np.linalg.norm(core.vectors, axis=0) - values).max() < 1e-8


def test_similarities(folder, counts, reduced):
    spaces = {"counts": counts[0], "ppmi": counts[0].weight(), "svd20": reduced[0]}
    for row in table(folder / "similarity/pairs.tsv"):
        space, pair = spaces[row["space"]], (row["word1"], row["word2"])
        for measure in ("cosine", "euclidean", "dot", "lin"):
            if (measure, row["space"]) == ("lin", "svd20"):
                with pytest.raises(InputError, match="negative values"):
                    space.similarity(*pair, measure=measure)
            else:
                expected = pytest.approx(float(row[measure]), rel=1e-12, abs=0)
                assert space.similarity(*pair, measure=measure) == expected


def test_neighbours(folder, counts, reduced):
    ppmi = counts[0].weight()
    spaces = {"ppmi": (ppmi, ppmi), "svd20": (reduced[0], reduced[0])}
    for row in table(folder / "similarity/neighbours.tsv"):
        space, among = spaces.get(row["space"], reduced)
        found = space.neighbours(row["query"], 5, among=among)[int(row["rank"]) - 1]
        assert found == (row["neighbour"], pytest.approx(float(row["cosine"]), rel=1e-12))


@pytest.mark.parametrize(
    "name", ["multiplicative", "weighted_additive.default", "dilation.default"]
)
def test_default_compositions(folder, reduced, name):
    model = PhraseModel(name.removesuffix(".default").replace("_", "-"))
    assert_composes(folder, f"composition/{name}", model, *reduced, 1e-12)


@pytest.mark.parametrize("name", ["weighted_additive", "dilation"])
def test_fitted_numbers(folder, reduced, name):
    model = PhraseModel.fit(name.replace("_", "-"), folder / "input/train_pairs.txt", *reduced)
    assert_composes(folder, f"composition/{name}.trained", model, *reduced, 1e-10)
    exact = PhraseModel.load(folder / f"composition/{name}.trained.params")
    exported = PhraseModel.load(folder / f"native_export/{name}.params")
    assert model.composition == exact.composition == exported.composition
    for key, value in model.parameters.items():
        assert value == pytest.approx(exact.parameters[key], rel=1e-10)
        assert value == pytest.approx(exported.parameters[key], abs=5e-7)


@pytest.mark.parametrize("grid", ["lstsq", "ridge1", "gcv"])
@pytest.mark.parametrize("ending", ENDINGS)
def test_full_additive(folder, reduced, grid, ending):
    setting, training = f"{grid}.{ending}", folder / "input/train_pairs.txt"
    name = f"composition/full_additive.{setting}"
    model = PhraseModel.fit("full-additive", training, *reduced, **options(setting))
    assert_composes(folder, name, model, *reduced, 1e-8)
    if grid == "gcv":
        chosen = table(folder / "composition/full_additive.gcv.lambdas.tsv")
        assert [model.penalties["weights"]] == [
            float(r["lambda"]) for r in chosen if r["setting"] == setting
        ]
    else:
        assert_close(
            model.parameters["weights"], read_vectors(folder / f"{name}.weights.dm").vectors, 1e-8
        )


def test_exported_full_additive(folder, reduced):
    exported = PhraseModel.load(folder / "native_export/full_additive.params")
    expected = read_vectors(folder / "composition/full_additive.lstsq.intercept.weights.dm")
    assert exported.intercept
    assert np.abs(exported.parameters["weights"] - expected.vectors).max() < 1e-8


@pytest.mark.parametrize("setting", LEXICAL)
def test_lexical_function(folder, reduced, setting):
    spaces = [space.normalise() for space in reduced] if "unit" in setting else reduced
    training = as_phrases(folder / "input/train_pairs.txt")
    model = PhraseModel.fit("lexical-function", training, *spaces, **options(setting))
    for row in table(folder / "lexical_function/chosen_lambda.tsv"):
        if row["setting"] != setting:
            continue
        functor, penalty = row["functor"], float(row["dissect_lambda"])
        if row["reference_lambda"] != "undetermined":
            assert model.penalties[functor] == penalty
            continue
        # Rounding made DISSECT's choice, so this functor is fitted at it.
        own = [phrase for phrase in training if phrase.functor == functor]
        fixed = options(setting) | {"penalties": penalty}
        model.parameters |= PhraseModel.fit("lexical-function", own, *spaces, **fixed).parameters
    assert_composes(folder, f"lexical_function/{setting}", model, *spaces, 1e-8)
    if "default" not in setting:
        flat = Space(model.parameters, [matrix.ravel() for matrix in model.parameters.values()])
        assert_matches(flat, folder / f"lexical_function/{setting}.matrices.dm", 1e-8)


def test_gcv_curves(folder, reduced):
    training, compared = as_phrases(folder / "input/train_pairs.txt"), 0
    units = [space.normalise() for space in reduced]
    for row in table(folder / "lexical_function/gcv_curves.tsv"):
        words, observed = units if "unit" in row["setting"] else reduced
        own = [phrase for phrase in training if phrase.functor == row["functor"]]
        X, Y = words.rows(p.parts[1] for p in own), observed.rows(p.label for p in own)
        penalty, intercept = float(row["lambda"]), options(row["setting"])["intercept"]
        score = ridge(X, Y, [penalty, 1], intercept=intercept).scores[0]
        if len(X) - float(row["trace"]) < 1e-9:
            assert np.isnan(score)  # It is 0/0, where DISSECT reports rounding noise.
            continue
        matrix = ridge(X, Y, penalty, intercept=intercept).matrix
        rss = ((X @ matrix[:, :20].T + matrix[:, 20:].sum(1) - Y) ** 2).sum()
        trace = len(X) - np.sqrt(len(X) * rss / score)
        assert [trace, rss, score] == pytest.approx(
            [float(row[k]) for k in ("trace", "rss", "gcv")], rel=1e-7
        )
        compared += 1
    assert compared > 100


@pytest.mark.parametrize("grid", ["lstsq", "ridge1"])
@pytest.mark.parametrize("ending", ENDINGS)
def test_tensors(folder, reduced, grid, ending):
    setting, words = f"{grid}.{ending}", reduced[0]
    steps = [as_phrases(folder / f"input/train_svo_step{i}.txt") for i in (1, 2)]
    model = PhraseModel.fit("lexical-function", join_steps(*steps), *reduced, **options(setting))
    composed = model.compose(folder / "input/test_svo.txt", words)
    assert_matches(composed, folder / f"tensor/{setting}.composed.dm", 1e-8)
    if grid == "lstsq":
        return
    first = PhraseModel.fit("lexical-function", steps[0], *reduced, **options(setting))
    arrays = {
        "step1": first.parameters["eat-v_food-n"],
        "verb_object": model.compose([("eat-v", "food-n")], words).vectors,
        **({"tensor": model.parameters["eat-v"]} if ending == "intercept" else {}),
    }
    for name, array in arrays.items():
        expected = read_vectors(folder / f"tensor/{setting}.{name}.dm").vectors
        assert_close(array.reshape(1, -1), expected, 1e-8)


def test_dissects_faults_are_reported(folder, reduced):
    training = as_phrases(folder / "input/train_pairs.txt")
    with warnings.catch_warnings(record=True, action="always", category=RolevecWarning) as caught:
        PhraseModel.fit("lexical-function", training, *reduced, penalties=GRIDS["gcv_default"])
        PhraseModel.fit("dilation", training, *reduced)
    blind, narrow, dilation = (str(warning.message) for warning in caught)
    assert "2 of 25 functors" in blind
    assert "23 of 25 functors" in narrow
    assert "lower cosines than the default" in dilation


def test_least_squares_does_not_explode_on_dependent_inputs(folder, reduced):
    adjectives = as_phrases(folder / "input/train_pairs.txt")[:335]
    for dtype in (np.float64, np.float32):
        spaces = [Space(space.words, space.vectors.astype(dtype)) for space in reduced]
        model = PhraseModel.fit("full-additive", adjectives, *spaces, penalties=0, intercept=False)
        assert np.abs(model.parameters["weights"]).max() < 0.63
