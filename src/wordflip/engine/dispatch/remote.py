"""Calls a remote model from many threads. Each takes the next texts when it is free, and waits for no other."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from queue import Empty, SimpleQueue
from threading import Condition, Thread

from wordflip.core import Query, Reply, Service, Victim
from wordflip.engine.dispatch.dispatcher import Dispatcher, Request
from wordflip.engine.dispatch.ledger import Ledger, Name

PAUSE = 0.05
"""The longest wait for a reply before the scheduler may look for rows to start, in seconds."""


def grace(cause: BaseException) -> float:
    """How many seconds a run that is stopping waits for the answers that it has paid for."""
    return 2 if isinstance(cause, KeyboardInterrupt) else 60


@contextmanager
def dispatching(victim: Victim, ledger: Ledger) -> Iterator[Dispatcher]:
    """The dispatcher that suits the model."""
    if victim.service is None:
        yield Dispatcher(victim, ledger)
        return
    service, requests, retries = victim.service, victim.service.requests, victim.service.retries
    with closing(ledger):
        dispatcher, wait = RemoteDispatcher(victim, service, ledger), 0.0
        try:
            yield dispatcher
        except BaseException as cause:
            wait = grace(cause)
            raise
        finally:
            try:
                dispatcher.stop(wait)
            finally:
                ledger.add(requests=service.requests - requests, retries=service.retries - retries)


class RemoteDispatcher(Dispatcher):
    def __init__(self, victim: Victim, service: Service, ledger: Ledger) -> None:
        super().__init__(victim, ledger)
        self._shared: deque[tuple[Name, Query]] = deque()
        self._alone: deque[tuple[Name, Query]] = deque()
        self._has_work, self._is_stopping = Condition(), False
        self._arrived: SimpleQueue[dict[Name, Reply] | BaseException] = SimpleQueue()
        self._open: dict[int, tuple[Request, dict[str, Reply]]] = {}
        # Daemons, so that a request that hangs cannot keep the program from ending.
        self._threads = [Thread(target=self._serve, daemon=True) for _ in range(service.concurrency)]
        for thread in self._threads:
            thread.start()

    def exchange(self, requests: Sequence[Request]) -> dict[int, list[Reply]]:
        """Those that are not answered yet come from a later call."""
        answered: dict[int, list[Reply]] = {request.example.row: [] for request in requests if not request.texts}
        with self._has_work:
            for request in requests:
                if request.texts:
                    self._open[request.example.row] = request, {}
                    (self._alone if request.alone else self._shared).extend(request.queries().items())
                    self._has_work.notify(len(request.texts))
        for (row, key), reply in self._arrivals() if self._open else ():
            request, replies = self._open[row]
            replies[key] = reply
            if len(replies) == len(request.texts):
                answered[row] = [replies[key] for key in request.texts]
                del self._open[row]
        return answered

    def stop(self, wait: float) -> None:
        """Send no more. The calls in flight log their own answers, and get `wait` seconds to do so."""
        self._halt()
        deadline = time.monotonic() + wait
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _halt(self) -> None:
        self.ledger.halt()
        with self._has_work:
            self._is_stopping = True
            self._has_work.notify_all()

    def _arrivals(self) -> Iterator[tuple[Name, Reply]]:
        with suppress(Empty):
            for _ in range(max(1, self._arrived.qsize())):
                arrival = self._arrived.get(timeout=PAUSE)
                if isinstance(arrival, BaseException):
                    raise arrival
                yield from arrival.items()

    def _serve(self) -> None:
        try:
            while batch := self._next_batch():
                self._arrived.put(self.caller.ask(batch))
        except BaseException as error:
            self._arrived.put(error)
            self._halt()

    def _next_batch(self) -> dict[Name, Query]:
        with self._has_work:
            self._has_work.wait_for(lambda: self._is_stopping or self._alone or self._shared)
            queue, size = (self._alone, 1) if self._alone else (self._shared, self.victim.batch_size)
            return {} if self._is_stopping else dict(queue.popleft() for _ in range(min(size, len(queue))))
