"""A worker: its own model and scheduler, which make one round for each order. It writes to no log."""

import os
import pickle
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wordflip.core import Example, InputError, Query, Reply, Result, WordflipError
from wordflip.engine.dispatch.dispatcher import Dispatcher
from wordflip.engine.dispatch.ledger import Ledger, Name
from wordflip.engine.labels import Labels
from wordflip.engine.scheduler import Scheduler
from wordflip.engine.workers.packing import pack, unpack_prior, unpack_recipe
from wordflip.runs import Usage


@dataclass(frozen=True)
class Briefing:
    """What a new worker is told, once."""

    recipe: bytes
    """From `pack_recipe`."""
    identity: tuple[str, str]
    labels: Labels
    known_good: Query | None
    substitutes: Path
    workers: int
    folder: Path = field(default_factory=Path.cwd)


@dataclass(frozen=True)
class Order:
    allowance: int
    """Most texts to send in this round."""
    rows: list[tuple[Example, int, dict[str, Reply]]]
    """To start after it: each with its prior's number and the replies that it has paid for."""
    priors: dict[int, bytes | None]
    """Those still in use, by number. None for one that the worker has."""
    briefing: Briefing | None


@dataclass
class Report:
    replies: dict[Name, Reply] = field(default_factory=dict)
    finished: list[tuple[Result, Any]] = field(default_factory=list)
    """Each with its lesson."""
    usage: Usage = field(default_factory=Usage)
    sent: int = 0
    needs: int = 0
    """The most texts that the next round can take."""
    error: WordflipError | None = None


class Worker:
    _scheduler: Scheduler

    def __init__(self) -> None:
        self._priors: dict[int, Any] = {}
        self._report = Report()
        self._ledger = Ledger(keep=lambda replies: self._report.replies.update(replies))

    def obey(self, message: bytes) -> bytes:
        """From a pickled Order to a pickled Report."""
        order: Order = pickle.loads(message)
        report = self._report = Report()
        self._ledger.usage, self._ledger.sent, self._ledger.most = report.usage, 0, order.allowance
        try:
            if order.briefing:
                self._load(order.briefing)
            self._priors = {
                number: self._priors[number] if packed is None else unpack_prior(packed, self._kit)
                for number, packed in order.priors.items()
            }
            self._scheduler.advance()
            for example, number, saved in order.rows:
                self._scheduler.start(example, self._priors[number], saved)
            report.needs = self._dispatcher.most_texts(self._scheduler.unsent)
        except WordflipError as error:
            report.error = error
        report.sent = self._ledger.sent
        return pack(report)

    def _load(self, briefing: Briefing) -> None:
        with suppress(OSError):  # Another machine may lack the folder, and not need it.
            os.chdir(briefing.folder)
        self._kit = unpack_recipe(briefing.recipe)()
        if self._kit.identity != briefing.identity:
            raise InputError("a worker found another model or other synonyms: every worker needs the same files")
        self._dispatcher = Dispatcher(self._kit.victim, self._ledger)
        self._dispatcher.caller.known_good = briefing.known_good
        if share_rate := getattr(self._kit.maker.source, "share_rate", None):
            share_rate(briefing.workers)
        job = self._kit.job(briefing.labels, briefing.substitutes)
        self._scheduler = Scheduler(job, self._dispatcher, lambda *row: self._report.finished.append(row))
