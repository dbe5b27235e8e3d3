"""Shares rows among workers, logs what they report, and replaces those that die."""

import pickle
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Protocol, Self

from wordflip.core import Example, Reply, RunStoppedError, WordflipError
from wordflip.engine.dispatch.dispatcher import rows_in_flight
from wordflip.engine.dispatch.ledger import Ledger
from wordflip.engine.dispatch.remote import grace
from wordflip.engine.kit import Kit
from wordflip.engine.scheduler import MOST_CHARACTERS, Finish
from wordflip.engine.workers.packing import pack_prior
from wordflip.engine.workers.worker import Briefing, Order, Report

MOST_DEATHS = 3
"""Of workers that held one row, with no answer for it in between."""


class Link(Protocol):
    """To one Worker, wherever it runs."""

    def obey(self, message: bytes) -> bytes | None:
        """Wait for its report. None if it has died."""

    def kill(self) -> None: ...


@dataclass(frozen=True)
class Staffing:
    count: int
    hire: Callable[[int], Link]
    """Starts a worker in the place with that number."""
    recipe: bytes


@dataclass
class _Row:
    example: Example
    prior: int
    saved: dict[str, Reply]
    """Its part of the answer log."""
    is_started: bool = False
    deaths: int = 0


@dataclass
class _Place:
    number: int
    link: Link | None = None
    rows: dict[int, _Row] = field(default_factory=dict)
    characters: int = 0
    priors: set[int] = field(default_factory=set)
    needs: int = 0
    """The most texts that its next round can take."""
    allowance: int = 0
    """Charged for the round in flight. What is not used comes back with the report."""


class Crew:
    """Stands in for a Scheduler."""

    def __init__(self, staffing: Staffing, briefing: Briefing, kit: Kit, ledger: Ledger, finish: Finish) -> None:
        self._hire, self._briefing, self._kit, self._ledger, self._finish = staffing.hire, briefing, kit, ledger, finish
        self._places = [_Place(number) for number in range(staffing.count)]
        self._couriers = ThreadPoolExecutor(staffing.count)
        self._busy: dict[Future[bytes | None], _Place] = {}
        self._priors: dict[int, bytes] = {}
        self._newest: tuple[int, Any] = (0, object())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, cause: BaseException | None, traceback: object) -> None:
        try:
            for future in wait(self._busy, grace(cause)).done if cause else ():
                with suppress(WordflipError):
                    self._receive(future)
        finally:
            for link in filter(None, (place.link for place in self._places)):
                link.kill()
            self._couriers.shutdown(wait=False)

    def __len__(self) -> int:
        return sum(len(place.rows) for place in self._places)

    def has_room(self) -> bool:
        return self._emptiest() is not None

    def start(self, example: Example, prior: Any, saved: dict[str, Reply]) -> None:
        if prior is not self._newest[1]:
            in_use = {row.prior for place in self._places for row in place.rows.values()}
            self._newest = self._newest[0] + 1, prior
            self._priors = {number: self._priors[number] for number in in_use}
            self._priors[self._newest[0]] = pack_prior(prior, self._kit)
        place = self._emptiest()
        assert place
        place.rows[example.row] = _Row(example, self._newest[0], saved)
        place.characters += len(example.text)

    def advance(self) -> None:
        """Set every idle worker going, and wait for the first to report."""
        for place in self._places:
            is_idle = all(place is not other for other in self._busy.values())
            # Near the cap workers take turns, so that none stops the run while another holds texts to spare.
            if is_idle and place.rows and (not self._busy or self._ledger.sent + place.needs <= self._ledger.most):
                self._order(place)
        for future in wait(self._busy, return_when=FIRST_COMPLETED).done:
            self._receive(future)

    def _emptiest(self) -> _Place | None:
        most = rows_in_flight(self._kit.victim)
        free = (place for place in self._places if len(place.rows) < most and place.characters < MOST_CHARACTERS)
        return min(free, key=lambda place: len(place.rows), default=None)

    def _order(self, place: _Place) -> None:
        place.allowance = self._ledger.charge(place.needs) if place.needs else 0
        briefing = None if place.link else self._briefing
        place.link = place.link or self._hire(place.number)
        rows = _rows_to_start(list(place.rows.values()))
        for row in rows:
            row.is_started = True
        numbers = (place.priors & self._priors.keys()) | {row.prior for row in rows}
        priors = {number: None if number in place.priors else self._priors[number] for number in numbers}
        place.priors = numbers
        order = Order(place.allowance, [(row.example, row.prior, row.saved) for row in rows], priors, briefing)
        self._busy[self._couriers.submit(place.link.obey, pickle.dumps(order))] = place

    def _receive(self, future: Future[bytes | None]) -> None:
        place, message = self._busy.pop(future), future.result()
        if message is None:
            self._bury(place)
            return
        report: Report = pickle.loads(message)
        self._ledger.record(report.replies)
        self._ledger.count(report.sent - place.allowance)
        report.usage.model_seconds /= len(self._places)
        self._ledger.add(**report.usage.model_dump())
        for (row, key), reply in report.replies.items():
            place.rows[row].saved[key], place.rows[row].deaths = reply, 0
        for result, lesson in report.finished:
            place.characters -= len(place.rows.pop(result.row).example.text)
            self._finish(result, lesson)
        place.needs = report.needs
        if report.error:
            raise report.error

    def _bury(self, place: _Place) -> None:
        """Its rows start again in a new worker. Its last allowance stays charged, since it may have been spent."""
        assert place.link
        place.link.kill()
        place.link, place.priors, place.needs = None, set(), 0
        for row in place.rows.values():
            row.deaths += row.is_started
            row.is_started = False
        if killers := [number for number, row in place.rows.items() if row.deaths >= MOST_DEATHS]:
            raise RunStoppedError(
                f"{MOST_DEATHS} workers died on row {killers[0]}, or while loading the model for it: "
                "look for a crash in the model, or a lack of memory"
            )


def _rows_to_start(rows: list[_Row]) -> list[_Row]:
    """Rows that were in a worker when it died go back one at a time, so that the one at fault stands out."""
    suspects = [row for row in rows if row.deaths]
    if not suspects:
        return [row for row in rows if not row.is_started]
    return [] if any(row.is_started for row in suspects) else [max(suspects, key=lambda row: row.deaths)]
