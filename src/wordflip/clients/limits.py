"""The settings that every service takes."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field


@dataclass(frozen=True, kw_only=True)
class Limits:
    """How hard to press a service. None of these changes an answer. Each remote model's settings extend them."""

    rate: Annotated[float, Field(gt=0)] = 5
    """Requests a second, retries included."""
    concurrency: Annotated[int, Field(ge=1, le=512)] = 4
    timeout: Annotated[float, Field(gt=0, le=3600)] = 60
    """Seconds for a whole request and its reply."""
    retries: Annotated[int, Field(ge=0)] = 7
    backoff: Annotated[float, Field(ge=0, le=3600)] = 0.5
    """Most seconds before the first retry. It doubles each time."""
    max_wait: Annotated[float, Field(ge=0, le=86400)] = 120
    """A service that asks for a longer wait stops the run."""
