"""`python -m benchmarks.speed DATA`."""

import torch

from benchmarks.command import bench_command, only_option
from benchmarks.pages import make_parts
from benchmarks.settings import Bench
from benchmarks.speed import own_cost, transformer

PARTS = {
    "batching": transformer.batching,
    "wall-time": transformer.wall_time,
    "length": own_cost.by_length,
    "rows": own_cost.by_rows,
    "synonyms": own_cost.synonyms,
}


@bench_command
@only_option(PARTS)
def main(bench: Bench, only: tuple[str, ...]) -> None:
    """Time the engine, scout and TextAttack, and write the tables in docs/benchmarks.md."""
    torch.set_num_threads(1)
    make_parts(PARTS, only, bench, "benchmarks.md")


if __name__ == "__main__":
    main()
