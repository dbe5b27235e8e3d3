"""Try a run's flips on a model again."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from wordflip.api.gate import FailUnderError, check_floor
from wordflip.api.models import victim_for
from wordflip.api.reports import load_run
from wordflip.core import Label
from wordflip.engine.inquiries.replay import replay_flips
from wordflip.reporting import Replay
from wordflip.runs import Run


class ReplayFailUnderError(FailUnderError):
    """Fewer flips are fixed than asked for."""

    def __init__(self, message: str, replay: Replay) -> None:
        super().__init__(message, replay.run)
        self.replay = replay


def replay(
    run: Run | str | os.PathLike[str],
    model: Any,
    *,
    fail_under: float | None = None,
    classes: Sequence[Label] | None = None,
    label_map: Mapping[Any, Any] | None = None,
    head: str | None = None,
    threshold: float | None = None,
    model_options: Mapping[str, Any] | None = None,
    batch_size: int | None = None,
    device: str | None = None,
) -> Replay:
    """Ask a model about each of a run's flips and its original, with no search. It writes nothing.

    `classes`, `head` and `threshold` default to the run's. `label_map` says what this model calls each label of the
    model that was attacked.

    Raises:
        InputError: the run, the model or an option cannot be used as given.
        FailUnderError: a smaller share of the flips than `fail_under` is fixed. Its `replay` has the outcome.
    """
    check_floor(fail_under)
    opened = load_run(run)
    pairs = {str(old): str(new) for old, new in (label_map or {}).items()}
    victim = victim_for(
        opened,
        model,
        classes=classes,
        head=head,
        threshold=threshold,
        batch_size=batch_size,
        device=device,
        model_options=model_options,
        is_renamed=bool(pairs),
    )
    flips = opened.flips
    outcome = Replay(opened, victim.identity, replay_flips(flips, victim, pairs) if flips else [])
    if fail_under is not None and (outcome.fixed_rate or 0) < fail_under:
        unfixed = f"{len(outcome.unfixed()):,} of {len(flips):,} flips are not fixed, counting errors as not fixed"
        reason = unfixed if flips else "the run has no flips to replay"
        raise ReplayFailUnderError(f"below --fail-under {fail_under:g}: {reason}", outcome)
    return outcome
