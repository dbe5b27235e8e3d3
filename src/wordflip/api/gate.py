"""`--fail-under`."""

from wordflip.core import InputError, Status, WordflipError
from wordflip.runs import Run, Summary


class FailUnderError(WordflipError):
    """The run finished below the accuracy asked for."""

    exit_code = 1

    def __init__(self, message: str, run: Run) -> None:
        super().__init__(message)
        self.run = run


def check_floor(fail_under: float | None) -> None:
    if fail_under is not None and not 0 <= fail_under <= 1:
        raise InputError(f"--fail-under is a share from 0 to 1, such as 0.8, not {fail_under:g}")


def enforce_floor(run: Run, fail_under: float | None) -> None:
    if fail_under and (reason := _shortfall(run.summary, fail_under)):
        raise FailUnderError(f"below --fail-under {fail_under:g}: {reason}", run)


def _shortfall(summary: Summary, floor: float) -> str | None:
    # On data of one class, a sound model that never flips looks constant too.
    if summary.looks_constant and summary.counts[Status.ALREADY_WRONG]:
        return "the model gave every text the same answer"
    if summary.proven_accuracy >= floor:
        return None
    if (summary.mean_queries or 0) > 1:
        return f"{summary.proven_accuracy:.1%} of rows held, counting errors as lost"
    return "no row could be attacked"
