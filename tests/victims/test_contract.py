"""What every kind of model must do, once it is a Victim."""

import pickle
import subprocess
import sys
from contextlib import ExitStack
from functools import cache
from zipfile import ZipFile

import numpy as np
import pytest

import wordflip
from tests import toys
from tests.loopback import Server
from tests.victims import fakes
from wordflip import InputError, Status
from wordflip.core import Answer, Example
from wordflip.victims import Model, as_victim, load_model

ROWS = toys.reviews(24)
TEXTS = ["good", "", "An awful plot, and a dire film " * 3, "Straße 😀", *(row["text"] for row in ROWS[:4])]
VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *toys.WEIGHTS]
WINDOW = 16


def as_rows(queries):
    return [list(row.values()) for row in toys.scores(queries)]


def as_ranking(queries):
    return list(map(fakes.ranking, queries))


def estimator(final="LogisticRegression", names=("neg", "pos")):
    pytest.importorskip("sklearn")
    from sklearn import feature_extraction, linear_model, pipeline

    steps = feature_extraction.text.CountVectorizer(), getattr(linear_model, final)()
    return pipeline.make_pipeline(*steps).fit([row["text"] for row in ROWS], [names[r["label"] == "pos"] for r in ROWS])


def saved_estimator(path, library):
    pytest.importorskip(library).dump(estimator(), path)
    return f"sklearn:{path}"


def transformer(folder, kind="bert", **config):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2}
    usual = {"vocab_size": len(VOCABULARY), "id2label": {0: "neg", 1: "pos"}, "initializer_range": 0.5}
    window = {"d_head": 4} if kind == "xlnet" else {"max_position_embeddings": WINDOW}
    config = transformers.AutoConfig.for_model(kind, **sizes | usual | window | {"pad_token_id": 0} | config)
    torch.manual_seed(0)
    transformers.AutoModelForSequenceClassification.from_config(config).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(VOCABULARY))
    (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "BertTokenizer"}')
    return folder


def pipeline(folder, options=(), **config):
    transformer(folder, **config)
    build = pytest.importorskip("transformers").pipeline
    return build("text-classification", str(folder), device="cpu", **dict(options))


def trained(folder, arch="cnn"):
    pytest.importorskip("torch")
    vectors = folder / "vectors.txt"
    vectors.write_text("".join(f"{word} {weight} 1\n" for word, weight in toys.WEIGHTS.items()))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WORDFLIP_CACHE", str(folder / "cache"))
        return wordflip.train(ROWS, arch=arch, out=folder / arch, vectors=vectors, epochs=1, max_length=WINDOW).folder


CALLABLES = {
    "labels": toys.labels,
    "integers": lambda queries: np.array(toys.labels(queries)) == "pos",
    "top label": lambda queries: (ranking[0] for ranking in as_ranking(queries)),
    "mappings": toys.scores,
    "rows": as_rows,
    "squeezed array": lambda queries: np.array(as_rows(queries), dtype=np.float32).squeeze(),
    "tensor": lambda queries: pytest.importorskip("torch").tensor(as_rows(queries)),
    "frame": lambda queries: pytest.importorskip("pandas").DataFrame(toys.scores(queries)),
    "ranking": as_ranking,
    "adapter": Model(as_rows, "toy 1.0", ("neg", "pos")),
    "py": f"py:{toys.__file__}:scores",
}
BUILDERS = {
    "estimator": lambda folder: estimator(),
    "estimator without scores": lambda folder: estimator("Perceptron"),
    "joblib": lambda folder: saved_estimator(folder / "model.joblib", "joblib"),
    "skops": lambda folder: saved_estimator(folder / "model.skops", "skops.io"),
    "skops folder": lambda folder: saved_estimator(folder / "model.skops", "skops.io") and folder,
    "hf folder": lambda folder: f"hf:{transformer(folder)}",
    "hf pipeline": pipeline,
    "trained": trained,
    "trained lstm": lambda folder: trained(folder, "lstm"),
    "onnx": lambda folder: fakes.onnx_folder(folder, WINDOW),
}
KINDS = [*CALLABLES, *BUILDERS, *fakes.SERVICES]
LABEL_ONLY = ["labels", "integers", "top label", "estimator without scores", "mlflow", "form", "chat"]
WINDOWED = ["hf folder", "hf pipeline", "trained", "trained lstm", "onnx"]
PAIRED = [*CALLABLES, "hf folder", "hf pipeline", "onnx", "tei", "hf-endpoint", "chat", "chat with scores"]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """Each kind's model as a user would pass it, loaded, and its options."""

    @cache
    def build(kind):
        if kind in fakes.SERVICES:
            given, options = fakes.spec_of(kind, servers.enter_context(Server(fakes.SERVICES[kind][0])).url)
        else:
            given, options = CALLABLES.get(kind) or BUILDERS[kind](tmp_path_factory.mktemp("model")), None
        return given, load_model(given, "cpu", options), options

    with ExitStack() as servers, pytest.MonkeyPatch.context() as patch:
        fakes.use_dummy_keys(patch)
        yield build


def classes_of(kind):
    return ("neg", "pos", "neutral", "mixed") if kind in fakes.VENDORS else ("neg", "pos")


def texts_for(kind):
    """The vendors take no empty text."""
    return [text for text in TEXTS if text or kind not in fakes.VENDORS]


@pytest.fixture
def victim(models, kind):
    usual = classes_of(kind)

    def victim(classes=usual, head=None, threshold=None):
        return as_victim(models(kind)[1], classes, head, threshold, None)

    return victim


@pytest.mark.parametrize("kind", KINDS)
def test_a_text_gets_the_same_answer_alone_as_in_a_batch(victim, kind):
    for queries in [texts_for(kind), list(zip(TEXTS, reversed(TEXTS), strict=True))][: 1 + (kind in PAIRED)]:
        for query, answer in zip(queries, victim().answer(queries), strict=True):
            scores = None if kind in LABEL_ONLY else pytest.approx(answer.scores, abs=1e-5)
            assert victim().answer([query]) == [Answer(answer.label, scores)]
            assert type(answer.label) is str
            if kind not in BUILDERS:
                assert answer.label == toys.labels([query])[0]
                assert kind in [*LABEL_ONLY, *fakes.VENDORS] or toys.scores([query])[0] == scores


@pytest.mark.parametrize("kind", KINDS)
def test_its_flips_hold_when_it_is_loaded_afresh(attack, models, victim, kind):
    texts = ["good film", "bad plot", "great cast, awful film", "cast plot film"]
    given, _, options = models(kind)
    run = attack(texts, given, classes=classes_of(kind), max_change=1, device="cpu", model_options=options)
    assert run.summary.attacked == len(texts)
    assert run.record.model == victim().identity
    assert run.flips or kind in BUILDERS
    for flip in run.flips:
        before, after = victim().answer([flip.text, flip.flipped_text])
        assert before.label == flip.label != flip.flipped_label == after.label


@pytest.mark.parametrize("kind", BUILDERS)
def test_its_own_classes_can_be_reordered_or_renamed(victim):
    own = victim(None).answer(TEXTS)
    assert (victim(None).classes, victim(["POS", "NEG"]).classes) == (("neg", "pos"), ("pos", "neg"))
    assert victim(["POS", "NEG"]).answer(TEXTS) == own
    renamed = [answer.label for answer in victim(["cold", "warm"]).answer(TEXTS)]
    assert renamed == [{"neg": "cold", "pos": "warm"}[answer.label] for answer in own]
    with pytest.raises(InputError, match="3 names, and the model has 2"):
        victim(["a", "b", "c"])


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in LABEL_ONLY])
def test_a_head_is_given_from_its_threshold_up(victim, kind):
    scores = [answer.scores["neg"] for answer in victim().answer(texts_for(kind))]
    answers = victim(head="neg", threshold=max(scores)).answer(texts_for(kind))
    assert [answer.label for answer in answers] == ["neg" if score == max(scores) else "not neg" for score in scores]
    assert [answer.scores["neg"] for answer in answers] == scores
    with pytest.raises(InputError, match="one of"):
        victim(head="rude").answer(TEXTS)


@pytest.mark.parametrize("kind", ["labels", "estimator without scores"])
def test_a_head_needs_scores(victim):
    with pytest.raises(InputError, match="need scores"):
        victim(head="pos").answer(TEXTS)


@pytest.mark.parametrize(
    ("kind", "context"), [*((kind, None) for kind in WINDOWED), ("hf folder", "the plot"), ("onnx", "the plot")]
)
def test_the_cut_is_where_the_model_stops_reading(victim, context):
    example = Example(0, "good film " * 20, context=context)
    cut_at = victim().cut_at(example)
    assert victim().cut_at(Example(0, "good film", context=context)) is None
    read = example.text[:cut_at].rstrip()
    texts = [example.text, f"{read} dire dire", read.rpartition(" ")[0] + " dire dire"]
    whole, changed_after, changed_before = (victim().answer([example.query(text)]) for text in texts)
    assert whole == changed_after != changed_before


@pytest.mark.parametrize("kind", WINDOWED)
def test_a_cut_is_reported_and_its_words_left_alone(attack, models, kind):
    run = attack(["plain " * 600 + "awful", "good"], models(kind)[1])
    long, short = run.results
    assert (long.status, long.queries, short.cut_at) == (Status.NOTHING_TO_SWAP, 1, None)
    assert 0 < long.cut_at <= WINDOW * len("plain ")
    assert "window" in long.reason
    assert "1 of 2 texts were cut" in " ".join(run.summary.warnings)


@pytest.mark.parametrize("kind", ["estimator", "trained", "mlflow", "template", *fakes.VENDORS])
def test_pairs_are_refused_by_a_model_of_single_texts(attack, models, kind):
    with pytest.raises(InputError, match="pairs"):
        attack(toys.reviews(2, pairs=True), models(kind)[1])


@pytest.mark.parametrize(
    ("config", "options"),
    [
        ({}, {}),
        ({"problem_type": "multi_label_classification"}, {}),
        ({"id2label": {0: "pos"}}, {}),
        ({}, {"function_to_apply": "sigmoid"}),
        ({"problem_type": "multi_label_classification"}, {"function_to_apply": "softmax"}),
        ({}, {"truncation": True, "max_length": 5}),
    ],
)
def test_a_transformer_gets_the_scores_of_its_own_pipeline(tmp_path, config, options):
    theirs = pipeline(tmp_path, options, **config)
    ours = as_victim(load_model(theirs), None, "pos", None, None)
    for query, given in [("good film", "good film"), (("bad", "good plot"), {"text": "bad", "text_pair": "good plot"})]:
        expected = {each["label"]: each["score"] for each in theirs([given], top_k=None)[0]}
        assert ours.answer([query])[0].scores["pos"] == pytest.approx(expected["pos"], abs=1e-6)


def test_a_pipeline_with_steps_of_its_own_is_not_run_without_them(tmp_path):
    usual = pipeline(tmp_path)

    class Cleaning(type(usual)):
        def preprocess(self, text):
            return super().preprocess(text.replace("!", ""))

    with pytest.raises(InputError, match="wrap it in a function"):
        load_model(Cleaning(model=usual.model, tokenizer=usual.tokenizer, task=usual.task, device="cpu"))


@pytest.mark.parametrize(
    "config",
    [
        {"kind": "xlnet"},
        {"kind": "fnet"},
        {"kind": "convbert", "embedding_size": 8},
        {"kind": "gpt2", "pad_token_id": 4},
    ],
    ids=lambda config: config["kind"],
)
def test_a_transformer_that_padding_would_sway_is_not_padded(tmp_path, config):
    predict = load_model(f"hf:{transformer(tmp_path, **config)}", "cpu").predict
    assert predict(TEXTS) == pytest.approx(np.concatenate([predict([text]) for text in TEXTS]), abs=1e-5)


@pytest.mark.parametrize("schema", ["broken", "[]", '{"protocol": 2, "__loader__": "Unknown"}'])
def test_a_damaged_estimator_in_a_folder_gets_one_line(tmp_path, schema):
    pytest.importorskip("skops")
    with ZipFile(tmp_path / "model.skops", "w") as file:
        file.writestr("schema.json", schema)
    with pytest.raises(InputError, match="damaged"):
        load_model(tmp_path)


def test_an_estimators_integer_classes_can_be_shifted():
    answers = as_victim(load_model(estimator(names=(0, 1))), [1, 2], None, None, None).answer(["awful", "great"])
    assert [(answer.label, list(answer.scores)) for answer in answers] == [(1, ["1", "2"]), (2, ["1", "2"])]


@pytest.mark.parametrize("final", ["bayes", "forest", "wrapper", "search"])
def test_an_estimators_identity_follows_its_fit(final):
    model = estimator()
    from sklearn import ensemble, model_selection, multiclass, naive_bayes

    bayes = naive_bayes.MultinomialNB()
    finals = {
        "bayes": bayes,
        "forest": ensemble.RandomForestClassifier(2, bootstrap=False, random_state=0),
        "wrapper": multiclass.OneVsRestClassifier(bayes),
        "search": model_selection.GridSearchCV(bayes, {"alpha": [1, 2]}, cv=2),
    }
    model.steps[-1] = (final, finals[final])
    first, other, again = (
        load_model(model.fit([text, "bad"] * 2, [1, 0] * 2)).identity for text in ("good", "bad bad", "good")
    )
    model.predict(["good"])
    assert first == again == load_model(pickle.loads(pickle.dumps(model))).identity != other


def test_a_hub_models_identity_follows_its_revision(tmp_path, monkeypatch):
    given = pipeline(tmp_path / "network")
    given.model.config.name_or_path = "team/model"
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    cached = tmp_path / "models--team--model"
    for revision in ("a" * 40, "b" * 40):
        for path, content in {"refs/main": revision, f"snapshots/{revision}/config.json": "{}"}.items():
            (cached / path).parent.mkdir(parents=True, exist_ok=True)
            (cached / path).write_text(content)
        assert load_model(given).identity == f"hf:team/model {revision}"


def test_loading_skops_leaves_torch_alone_and_importable():
    pytest.importorskip("torch"), pytest.importorskip("skops")
    script = """
import sys
from wordflip.victims.scikit import import_skops
import_skops()
assert "torch" not in sys.modules
assert None not in [module for name, module in sys.modules.items() if name.startswith("sklearn.")]
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_an_estimator_keeps_its_own_label_where_that_is_not_the_top_score():
    fitted = estimator()
    from sklearn.model_selection import FixedThresholdClassifier

    strict = FixedThresholdClassifier(fitted, threshold=0.999).fit(["good", "bad"], ["pos", "neg"])
    [answer] = as_victim(load_model(strict), None, None, None, None).answer(["good"])
    assert (answer.label, answer.scores["pos"] > 0.5) == ("neg", True)
