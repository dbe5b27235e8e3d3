"""The arguments that every benchmark takes."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from benchmarks.settings import Bench


def only_option(parts: Iterable[str], noun: str = "part") -> Callable[[Any], Any]:
    return click.option("--only", multiple=True, type=click.Choice(list(parts)), help=f"A {noun} to run. Repeatable.")


def bench_command(function: Callable[..., None]) -> click.Command:
    """A command that calls `function` with a Bench, and with any click options declared on it."""

    def run(data: Path, work: Path, vectors: Path | None, **options: Any) -> None:
        function(Bench(data, work, f"counter-fitted:{vectors}" if vectors else "counter-fitted"), **options)

    folder, file = click.Path(file_okay=False, path_type=Path), click.Path(exists=True, path_type=Path)
    parameters = [
        click.Argument(["data"], type=click.Path(exists=True, file_okay=False, path_type=Path)),
        click.Option(["--work"], type=folder, default="wordflip-bench", help="Keeps the victims and the runs."),
        click.Option(["--vectors"], type=file, help="The counter-fitted vectors, instead of downloading them."),
        *reversed(getattr(function, "__click_params__", [])),
    ]
    return click.Command(function.__name__, params=parameters, callback=run, help=function.__doc__)
