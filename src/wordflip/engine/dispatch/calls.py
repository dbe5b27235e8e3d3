"""The only code that calls the model: it charges for each call, isolates failures and logs every reply."""

import time
from collections.abc import Mapping, Sequence
from itertools import islice

from wordflip.core import Answer, Failure, Query, Reply, RunStoppedError, Victim, WordflipError, describe
from wordflip.engine.dispatch.ledger import Ledger, Name

HEALTH_CHECKS = 3


class Caller:
    """Safe to share between threads, if the victim is."""

    def __init__(self, victim: Victim, ledger: Ledger) -> None:
        self._victim, self._ledger = victim, ledger
        self.known_good: Query | None = None
        """A text that the model has answered. It tells a bad row from a model that has stopped working."""

    def ask(self, batch: Mapping[Name, Query]) -> dict[Name, Reply]:
        allowed = dict(islice(batch.items(), self._ledger.charge(len(batch))))
        outcome = self._call(list(allowed.values()))
        if isinstance(outcome, Failure):
            replies: dict[Name, Reply] = {}
            for name, query in allowed.items():
                replies |= self._keep_answers({name: query}, [self._resend(query)])
        else:
            replies = self._keep_answers(allowed, outcome)

        # A model that has died fails from some text onwards, whether by raising or with NaN.
        # Until it has answered once, a failure says nothing about its text, and is not kept.
        failures = {name: reply for name, reply in replies.items() if isinstance(reply, Failure)}
        if failures and self.known_good is not None:
            if last := failures.get(next(reversed(replies))):
                self._check_health(self.known_good, last)
            self._ledger.record(failures)
        rest = dict(islice(batch.items(), len(allowed), None))
        return replies | self.ask(rest) if rest else replies

    def _keep_answers(self, batch: Mapping[Name, Query], received: Sequence[Reply]) -> dict[Name, Reply]:
        """Answers are logged at once, since they are paid for whatever happens next."""
        replies = dict(zip(batch, received, strict=True))
        if answers := {name: reply for name, reply in replies.items() if isinstance(reply, Answer)}:
            self._ledger.record(answers)
            if self.known_good is None:
                self.known_good = batch[next(reversed(answers))]
        return replies

    def _check_health(self, known_good: Query, failure: Failure) -> None:
        if not any(isinstance(self._resend(known_good), Answer) for _ in range(HEALTH_CHECKS)):
            raise RunStoppedError(f"the model now fails on a text that it answered before ({failure.reason})")

    def _resend(self, query: Query) -> Reply:
        self._ledger.add(resent=self._ledger.charge(1))
        replies = self._call([query])
        return replies if isinstance(replies, Failure) else replies[0]

    def _call(self, queries: list[Query]) -> Sequence[Reply] | Failure:
        began, service = time.perf_counter(), self._victim.service
        try:
            return self._victim.answer(queries)
        except WordflipError:
            raise
        except Exception as error:
            return Failure(f"the model raised {describe(error)}")
        except SystemExit as error:
            # Its exit code would pass for ours, and 0 for a finished run.
            raise RunStoppedError(f"the model ended the program ({describe(error)})") from error
        finally:
            seconds = (time.perf_counter() - began) / (service.concurrency if service else 1)
            self._ledger.add(calls=1, model_seconds=seconds)
