"""`--workers` and `--ray`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from wordflip.api.recipe import Recipe
from wordflip.core import InputError
from wordflip.engine import Kit, Staffing, check_count
from wordflip.engine.workers.packing import pack_recipe
from wordflip.engine.workers.processes import local_hiring


@dataclass(frozen=True)
class Workers:
    count: int | None
    ray: str | None

    def __post_init__(self) -> None:
        if self.count is not None:
            check_count("--workers", self.count, 1)

    @contextmanager
    def staffing(self, recipe: Recipe, kit: Kit) -> Iterator[Staffing | None]:
        """None for a run in this process."""
        if self.ray is None and self.count in (None, 1):
            yield None
        elif kit.victim.service:
            raise InputError(
                "a remote model takes no --workers or --ray: use --with concurrency=N, which keeps to one rate limit"
            )
        elif self.ray is None:
            assert self.count
            yield Staffing(self.count, local_hiring(self.count, recipe.device), pack_recipe(recipe.load))
        else:
            from wordflip.engine.workers.cluster import ray_hiring

            packed = pack_recipe(recipe.load)
            with ray_hiring(self.ray, self.count, recipe.device) as (count, hire):
                yield Staffing(count, hire, packed)
