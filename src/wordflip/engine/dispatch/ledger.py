"""What a run has sent and received, kept safely for many threads."""

import math
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from wordflip.core import Reply, RunStoppedError
from wordflip.runs import Usage

Name = tuple[int, str]
"""A text's row, and its key in the answer log."""


@dataclass
class Ledger:
    usage: Usage = field(default_factory=Usage)
    keep: Callable[[Mapping[Name, Reply]], None] = lambda replies: None
    sent: int = 0
    """Texts given to the model, those sent again included."""
    most: float = math.inf
    note_sent: Callable[[int], None] = lambda sent: None
    """Told before the texts go, so that a kill cannot hide them from the cap."""
    _lock: threading.RLock = field(default_factory=threading.RLock)

    def charge(self, texts: int) -> int:
        """How many of the texts may go. If none may, the run stops."""
        with self._lock:
            allowed = int(min(texts, self.most - self.sent))
            if allowed < 1:
                raise RunStoppedError("the run has sent all the texts that --max-queries allows, and needs it raised")
            self.count(allowed)
            return allowed

    def count(self, texts: int) -> None:
        with self._lock:
            self.note_sent(self.sent + texts)
            self.sent += texts

    def record(self, replies: Mapping[Name, Reply]) -> None:
        with self._lock:
            self.keep(replies)

    def add(self, **amounts: float) -> None:
        """To the usage."""
        with self._lock:
            for name, amount in amounts.items():
                setattr(self.usage, name, getattr(self.usage, name) + amount)

    def halt(self) -> None:
        """Nothing more may be sent."""
        with self._lock:
            self.most = 0

    def close(self) -> None:
        """A call that was given up on may yet return, when the run's files are closed."""
        with self._lock:
            self.most, self.keep, self.usage = 0, lambda replies: None, Usage()
