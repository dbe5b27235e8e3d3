"""The true importance of each swap, from the model's scores: the yardstick in TextHacker's Figure 4."""

from collections.abc import Callable, Mapping

from wordflip.core import Answer, Edit, Failure, Goal, InputError, Label, Reply, Result, Victim, apply_edits, label_key
from wordflip.engine.dispatch.dispatcher import rows_in_flight
from wordflip.engine.inquiries.asking import ask_about
from wordflip.runs import SingleSwap

_SMALLEST_SCORE = 1e-12
"""Stands for a score that is absent or rounded to zero, which has no log-odds."""

Repair = Callable[[str, int, str], Edit | None]
"""The change of a/an that a word needs, if it is to stand at an offset in a text."""


def single_swaps(result: Result, victim: Victim, target: Label | None, repair: Repair) -> list[dict[str, SingleSwap]]:
    """Try each substitute in the row's `importance` alone. It costs a query for each, and one for the original."""
    [[original]] = ask_about(victim, [(result, [result.text])])
    if isinstance(original, Failure):
        raise InputError(f"the model failed on row {result.row}: {original.reason}")
    if not original.scores:
        raise InputError("--true-importance needs scores, and the model gives labels alone")
    names = {label_key(name): name for name in original.scores}

    def scored(label: Label) -> str:
        if label_key(label) not in names:
            raise InputError(f"the model gives no score for '{label}': name its labels with --classes")
        return names[label_key(label)]

    goal = Goal(scored(str(result.predicted)), None if target is None else scored(target))

    def margin(scores: Mapping[str, float]) -> float:
        return goal.margin({name: scores.get(name) or _SMALLEST_SCORE for name in {*names.values(), *scores}}) or 0.0

    before = margin(original.scores)

    def swapped(start: int, end: int, word: str) -> str:
        edits = [repair(result.text, start, word), Edit(start, end, result.text[start:end], word)]
        return apply_edits(result.text, filter(None, edits))

    def measured(reply: Reply) -> SingleSwap:
        if not isinstance(reply, Answer) or not reply.scores:
            return SingleSwap()
        return SingleSwap(importance=round(before - margin(reply.scores), 2), flips=goal.reached(reply.label))

    table: list[dict[str, SingleSwap]] = []
    at_once = rows_in_flight(victim)
    for first in range(0, len(result.importance), at_once):
        slots = result.importance[first : first + at_once]
        texts = [swapped(slot.start, slot.end, word) for slot in slots for word in slot.weights]
        replies = iter(ask_about(victim, [(result, texts)])[0])
        table += [{word: measured(next(replies)) for word in slot.weights} for slot in slots]
    return table
