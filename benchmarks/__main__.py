"""Compare the searches: `python -m benchmarks DATA`. Stop it at any time; the same command carries on."""

import click

from benchmarks import tables
from benchmarks.command import bench_command, only_option
from benchmarks.pages import DOCS, publish
from benchmarks.plan import Trial
from benchmarks.plots import plot
from benchmarks.settings import SETTINGS, Bench


@bench_command
@click.option("--dev", is_flag=True, help="A quick pass on a few development rows, for tuning.")
@only_option(SETTINGS, "setting")
def main(bench: Bench, dev: bool, only: tuple[str, ...]) -> None:
    """Run every search in every setting. A whole pass on the test rows writes the tables and the plot in docs/."""
    if dev:
        trials = [Trial(bench, SETTINGS[name], "dev") for name in only or SETTINGS]
        click.echo(tables.tuning(trials))
        return
    trials = [Trial(bench, SETTINGS[name], "test") for name in only or SETTINGS]
    for make in (tables.tenth, tables.equal, tables.scored, tables.ideas):
        click.echo(f"{(text := make(trials))}\n")
        if not only:
            publish("benchmarks.md", make.__name__, text)
    if not only:
        plot(trials, DOCS / "images" / "success-by-budget.png")


if __name__ == "__main__":
    main()
