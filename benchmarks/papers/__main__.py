"""Make the papers' tables: `python -m benchmarks.papers DATA`. Stop it at any time; the same command carries on."""

from dataclasses import asdict, replace
from pathlib import Path

import click

from benchmarks.command import bench_command, only_option
from benchmarks.pages import DOCS, make_parts
from benchmarks.papers import checks, effectiveness, imdb, learning
from benchmarks.papers.lab import Lab
from benchmarks.papers.sizes import FULL, SMALL
from benchmarks.settings import Bench

PARTS = {
    "cost": checks.cost,
    "textattack": checks.textattack,
    "imdb-quality": imdb.quality,
    "imdb-populations": imdb.populations,
    "imdb-ablations": imdb.ablations,
    "imdb-parameters": imdb.parameters,
    "rl-sst2": learning.sst2,
    "short-texts": effectiveness.short,
    "rl-ag_news": learning.ag_news,
    "rl-updates": learning.updates,
    "long-texts": effectiveness.long,
    "fine-tuned": effectiveness.tuned,
    "entailment": effectiveness.entailment,
    "rl-roberta": learning.roberta,
    "rl-mnli": learning.mnli,
}
"""Cheapest first, given the runs that earlier ones leave. Each fills the place of its own name in docs/papers.md."""


@bench_command
@only_option(PARTS)
@click.option("--full", is_flag=True, help="The papers' own sizes and victims, which need a GPU.")
@click.option("--hownet", type=click.Path(exists=True, path_type=Path), help="HowNet's file, for the sememes.")
@click.option("--rows", type=click.IntRange(1), help="Try it on so few rows, and leave the docs alone.")
def main(bench: Bench, only: tuple[str, ...], full: bool, hownet: Path | None, rows: int | None) -> None:
    """Run the comparisons of both papers. Each part is written into docs/papers.md as it ends."""
    size = FULL if full else SMALL
    if rows:
        size = replace(size, **{name: rows for name in asdict(size) if name != "training"})
    sememes = f"hownet:{hownet}" if hownet else f"table:{bench.data / 'sememes' / 'dictskb-substitutes.tsv.gz'}"
    lab = Lab(bench, size, full, sememes, (bench.work if rows else DOCS) / "images")
    make_parts(PARTS, only, lab, None if rows else "papers.md")


if __name__ == "__main__":
    main()
