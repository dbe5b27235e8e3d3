"""What is learnt from, and what is kept out."""

import pytest

import wordflip
from tests.hardening.world import SYNONYMS, fitted, lines, reject, reviews
from wordflip import InputError
from wordflip.networks.record import read_record


@pytest.fixture
def model():
    return fitted(reviews(40))


def measured(hardened):
    return {result.text for result in hardened.fresh.after.results}


def test_no_copy_of_a_test_row_is_learnt_from_not_even_as_a_variant(harden, model):
    test = [{"text": "So good, the film!", "label": "pos"}, {"text": "this plot was dire", "label": "neg"}]
    more = [{"text": "so GOOD  the film", "label": "pos"}, {"text": "this plot was awful", "label": "neg"}]
    hardened = harden(reviews(40) + more, model, test=test)
    assert [line["text"] for line in lines(hardened) if line["row"] >= 40] == ["this plot was awful"]
    assert any("1 of the test rows are also in the data" in caution for caution in hardened.cautions())


def test_without_test_rows_some_are_held_out_and_the_advantage_is_stated(harden, model):
    hardened = harden(reviews(40), model, test=None)
    held = {result.row for result in hardened.fresh.after.results}
    assert len(held) == 4
    assert held.isdisjoint(line["row"] for line in lines(hardened))
    assert "first model may have learnt from them" in hardened.cautions()[0]


def test_the_rows_that_train_held_out_are_used_again_and_again(harden, cnn):
    rows = reviews(80)
    held = {rows[row]["text"] for row in read_record(cnn).held_out_rows}
    once = harden(rows, cnn, test=None, epochs=1, sample=30)
    twice = harden(rows, once.folder, test=None, epochs=1)
    for hardened in (once, twice):
        assert measured(hardened) == held
        assert held.isdisjoint(line["text"] for line in lines(hardened))
        assert not hardened.job.cautions


def test_a_rejected_flips_swap_is_not_taught_on_its_row(harden, attack, model, tmp_path):
    run = attack(reviews(40), model, synonyms=SYNONYMS)
    rejected, *kept = run.flips
    wordflip.report(run, verdicts=reject(run, [rejected.row], tmp_path / "verdicts.json"))
    hardened = harden(reviews(40), model, reviewed=run.path, rounds=2, share=10)
    assert rejected.flipped_text not in {line["text"] for line in lines(hardened)}
    assert {flip.flipped_text for flip in kept} <= {line["text"] for line in lines(hardened, "flip")}
    assert not (hardened.folder / "runs" / "train-1").exists()  # The reviewed run had covered every row.


@pytest.mark.parametrize("rule", ["ban", "protect"])
def test_bans_and_protection_cover_the_flips_of_a_reviewed_run(harden, attack, model, rule):
    run = attack(reviews(40), model, synonyms=SYNONYMS)
    edit = run.flips[0].edits[0]
    value = {"ban": f"{edit.old}={edit.new}", "protect": edit.old}[rule]
    hardened = harden(reviews(40), model, reviewed=run, test_rows=0, **{rule: value})
    assert lines(hardened, "flip")
    assert not [line for line in lines(hardened) if edit.new in line["text"].split()]


def test_a_reviewed_run_on_the_test_rows_teaches_nothing(harden, attack, model):
    run = attack(reviews(40, start=1000), model, synonyms=SYNONYMS)
    hardened = harden(reviews(40), model, reviewed=[run], recipe="flips", attack_rows=0)
    assert run.flips
    assert lines(hardened) == lines(hardened, "original")
    assert "40 of the rows" in hardened.cautions()[0]
    assert "No rows were added" in hardened.cautions()[1]


@pytest.mark.parametrize(
    ("options", "added", "sources"),
    [
        ({}, 120, {"flip", "drawn"}),
        ({"share": 1.5}, 60, {"flip", "drawn"}),
        ({"recipe": "random"}, 120, {"drawn"}),
        ({"recipe": "flips", "share": 0.1}, 4, {"flip"}),
        ({"recipe": "random", "share": 0.1}, 4, {"drawn"}),
    ],
)
def test_the_recipe_and_the_share_decide_what_is_added(harden, model, options, added, sources):
    hardened = harden(reviews(40), model, test_rows=0, **options)
    found = [line["source"] for line in lines(hardened) if line["source"] != "original"]
    assert (len(found), set(found)) == (added, sources)
    assert "not measured" in hardened.verdicts()[0]


def test_protected_and_banned_words_are_not_drawn(harden, model):
    hardened = harden(reviews(40), model, protect=["good"], ban=["bad=weak"], test_rows=0)
    words = {word for line in lines(hardened) for word in line["text"].split()}
    assert words >= {"poor", "grand", "dire"}
    assert words.isdisjoint({"fine", "decent", "weak"})


def test_a_later_round_attacks_the_retrained_model_on_other_rows(harden, model):
    hardened = harden(reviews(40), model, rounds=2, attack_rows=20)
    first, second = (wordflip.load_run(hardened.folder / "runs" / name) for name in ("train-1", "train-2"))
    assert {result.row for result in first.results + second.results} == set(range(40))
    assert first.summary.flipped > second.summary.flipped == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"test": reviews(40)}, "every row of DATA is a test row"),
        ({"test": ["so good"]}, "test data has no labelled rows"),
        ({"test": [{"context": "a", "text": "so good", "label": "pos"}]}, "only one of DATA and --test has pairs"),
        ({"label_column": "none"}, "training data has no labelled rows"),
        ({"recipe": "other"}, "no recipe 'other'"),
        ({"share": float("nan")}, "--share"),
        ({"rounds": 0}, "--rounds"),
        ({"epochs": 0}, "--epochs"),
        ({"check_synonyms": "other"}, "other"),
        ({"label_map": {"neg": "other"}}, "not among the model's labels"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(harden, model, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        harden(reviews(40), model, out=tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()
