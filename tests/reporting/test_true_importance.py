import math

import pytest

import wordflip
from tests import toys
from wordflip import InputError


def log_odds(text):
    return math.log(toys.chance(text) / (1 - toys.chance(text)))


def test_each_swap_is_scored_alone_and_the_queries_are_stated(run):
    spy = toys.Spy()
    measured = wordflip.report(run, true_importance=True, model=spy, row=[1, 2]).true_importance
    [only] = measured.rows[1]
    assert only["weak"].importance == pytest.approx(log_odds("weak") - log_odds("bad"), abs=0.005)
    assert only["weak"].flips
    assert [slot["decent"].flips for slot in measured.rows[2]] == [False] * 3
    assert measured.queries == len(spy.seen) == 6


def test_scores_of_zero_and_one_give_a_large_finite_importance(run):
    def certain(texts):
        return [{name: float(name == label) for name in ("neg", "pos")} for label in toys.labels(texts)]

    [only] = wordflip.report(run, true_importance=True, model=certain, row=0).true_importance.rows[0]
    assert 10 < only["decent"].importance < 100


def test_a_target_is_found_under_the_models_name_for_it(small):
    run = small([("good", "up"), ("bad", "down")], target="down", label_map={"up": "pos", "down": "neg"})
    [only] = wordflip.report(run, true_importance=True, model=toys.scores).true_importance.rows[0]
    assert only["decent"].importance == pytest.approx(log_odds("good") - log_odds("decent"), abs=0.005)


def test_a_swap_is_scored_with_its_article_repaired(attack):
    spy = toys.Spy()
    run = attack(["It was a good film."], search="texthacker", synonyms="natural", add=["good=okay"])
    wordflip.report(run, true_importance=True, model=spy)
    assert "It was an okay film." in spy.seen


def test_it_takes_five_flips_by_default_and_keeps_earlier_rows(small):
    run = small([("good good good", "pos"), *[("good", "pos")] * 6])
    assert list(wordflip.report(run, true_importance=True, model=toys.scores).true_importance.rows) == [1, 2, 3, 4, 5]
    assert len(wordflip.report(run, true_importance=True, model=toys.scores, row=0).true_importance.rows) == 6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"true_importance": True}, "--model"),
        ({"model": toys.scores}, "go with --true-importance"),
        ({"model_options": {"rate": "1"}}, "go with --true-importance"),
        ({"classes": "neg,pos"}, "go with --true-importance"),
        ({"true_importance": True, "model": toys.labels}, "needs scores"),
        ({"true_importance": True, "model": toys.three_way}, "no score for 'pos'"),
        ({"true_importance": True, "model": toys.scores, "row": 6}, "row 6 has no heat map"),
    ],
)
def test_refusals(run, options, message):
    with pytest.raises(InputError, match=message):
        wordflip.report(run, **options)
