"""Kinds of fault that users of similar tools have met, from data to result."""

import socket
import time
from pathlib import Path

import pytest

from tests import toys
from tests.loopback import FAST, Reply, Server, at_first
from tests.victims import fakes
from wordflip import InputError, Status, load_run
from wordflip.core import apply_edits


def unless_changed(original):
    return lambda queries: ["same" if query == original else "other" for query in queries]


def test_a_csv_and_named_scores_need_no_wrapper(attack, tmp_path):
    (tmp_path / "rows.csv").write_text('text,label\n"Short, but good",POS\n')
    [flip] = attack(tmp_path / "rows.csv").flips
    assert (flip.label, flip.flipped_text, flip.flipped_label) == ("POS", "Short, but decent", "neg")


@pytest.mark.parametrize(
    ("text", "flipped"),
    [
        (">>>> dull one <<<< [SEP] <br /> <dull>", ">>>> flat one <<<< [SEP] <br /> <dull>"),
        ("So 'dull'; the twins' view isn’t “dull”.", "So 'flat'; the twins' view isn’t “flat”."),
        ("Mr. D'Arcy  was DULL (£3.20)!\r\nDull.\t", "Mr. D'Arcy  was FLAT (£3.20)!\r\nFlat.\t"),
        ("poor soup, poor show, cheap", "below par soup, below par show, so_so"),
        ("😀 dulled, dull-witted, dull", "😀 dulled, dull-witted, flat"),
        (
            'Ask help@dull.example or https://x.example/dull why "Dull Days" is dull',
            'Ask help@dull.example or https://x.example/dull why "Dull Days" is flat',
        ),
    ],
)
def test_only_whole_free_words_change(attack, text, flipped):
    def swap_all(context):
        yield [context.space.original() + 1]

    synonyms = {"dull": ["flat"], "poor": ["below par"], "cheap": ["so_so"], "sep": ["x"], "br": ["x"]}
    run = attack([text], unless_changed(text), search=swap_all, synonyms=synonyms, max_change=1, protect=["Dull Days"])
    [flip] = run.flips
    assert flip.flipped_text == apply_edits(text, flip.edits) == flipped
    assert flip.swaps == len(flip.edits)


def test_the_halves_of_a_pair_stay_apart(attack):
    pair = ("A good sign says <SPLIT> here", "I call IT good")
    spy = toys.Spy(unless_changed(pair))
    assert attack([{"premise": pair[0], "hypothesis": pair[1]}], spy).flips
    assert {premise for premise, _ in spy.seen} == {pair[0]}


def test_rows_of_one_word_or_none_each_get_a_status(attack):
    rows = [{"text": text, "label": "pos"} for text in ("Good", "", "   ", "to of the", "🎉")]
    assert [result.status for result in attack(rows).results] == [Status.FLIPPED] + [Status.NOTHING_TO_SWAP] * 4


def test_a_datasets_own_label_names_outrank_their_order(attack):
    datasets = pytest.importorskip("datasets")
    features = datasets.Features(text=datasets.Value("string"), label=datasets.ClassLabel(names=["pos", "neg"]))
    run = attack(datasets.Dataset.from_dict({"text": ["good", "bad"], "label": [0, 1]}, features=features))
    assert [(flip.label, flip.predicted) for flip in run.flips] == [(0, "pos"), (1, "neg")]


def test_both_marks_of_an_unlabelled_row_are_reported_before_any_query(attack, tmp_path):
    (tmp_path / "rows.csv").write_text("text,label\nbad,0\ngood,1\ngreat,-1\nawful,\n")
    spy = toys.Spy()
    with pytest.raises(InputError, match="1 blank and 1 given as -1"):
        attack(tmp_path / "rows.csv", spy)
    assert not spy.seen


def test_a_small_space_is_exhausted_and_its_budget_not_spent(attack):
    [result] = attack(["It is great"], budget=5000).results
    assert (result.status, result.reason) == (Status.EXHAUSTED, "no candidates left to try")


def test_a_model_of_bare_strings_can_be_attacked(attack):
    def spam(texts):
        return ["spam" if "reward" in text else "ham" for text in texts]

    [flip] = attack(["Claim your reward"], spam, synonyms={"reward": ["bonus"]}).flips
    assert (flip.flipped_text, flip.flipped_label) == ("Claim your bonus", "ham")


def test_neither_a_refusal_nor_another_spelling_is_a_flip(attack):
    def chatty(texts):
        return [{"good": "Positive", "great": "positive", "dire": "No idea"}.get(text, " POSITIVE") for text in texts]

    run = attack(["good", "awful"], chatty, classes=["negative", "positive"], search="random")
    assert [result.status for result in run.results] == [Status.EXHAUSTED, Status.ERROR]


def test_texts_that_a_service_refuses_are_errors_and_never_rows_that_held(attack):
    def picky(request):
        return Reply(400) if b"third" in request.body else fakes.tei(request)

    rows = [f"great, {place} of {group}" for group in range(3) for place in ("first", "second", "third")]
    with Server(picky) as server:
        summary = attack(rows, server.url, model_options=FAST | {"preset": "tei"}).summary
    assert (summary.counts[Status.ERROR], summary.attacked, summary.flipped) == (3, 6, 0)
    assert summary.proven_accuracy == 6 / 9
    assert "3 of 9 rows ended in error" in " ".join(summary.warnings)


def test_a_short_retry_after_is_waited_out(attack):
    with Server(at_first([Reply(429, headers={"Retry-After": "1"})], fakes.tei)) as server:
        assert attack(["good"], server.url, model_options=FAST | {"preset": "tei"}).flips
    assert server.requests[1].time - server.requests[0].time >= 1


def test_a_long_text_of_long_words_stays_within_its_budget_and_takes_seconds(attack):
    spy, began = toys.Spy(), time.process_time()
    [result] = attack(["An unapologetically overcomplicated film. " * 150], spy, synonyms="natural", budget=50).results
    assert 1 < result.queries == len(spy.seen) <= 50
    assert time.process_time() - began < 30


def test_a_larger_batch_is_used(attack):
    spy = toys.Spy()
    attack([f"{row} great great" for row in range(64)], spy, search="random", budget=5, batch_size=64)
    assert [len(call) for call in spy.calls] == [64] * 4


def test_an_english_lexicon_says_that_it_cannot_test_other_languages(attack):
    run = attack(["这部电影太长了", "Der Film ist schön und die Musik war gut"], synonyms="natural")
    assert {result.status for result in run.results} == {Status.NOTHING_TO_SWAP}
    assert run.summary.accuracy_under_attack is None
    assert "Nothing could be replaced" in " ".join(run.summary.warnings)


def test_the_example_needs_no_network_or_cache_to_flip_a_model_that_others_wrote(cli, tmp_path, monkeypatch):
    pytest.importorskip("vaderSentiment")
    monkeypatch.setenv("WORDFLIP_CACHE", str(tmp_path / "empty"))
    for owner, name in ((socket, "getaddrinfo"), (socket.socket, "connect")):
        monkeypatch.setattr(owner, name, lambda *_, **__: pytest.fail("it used the network"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    assert cli("example", ".").code == 0
    assert cli("attack", "reviews.csv", "--model", "py:vader.py:classify", "--limit", "10", "--out", "run").code == 0
    assert load_run(Path("run")).flips
