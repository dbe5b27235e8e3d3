"""The entry point. It imports a command only to run it, so that `wordflip --help` is instant."""

import atexit
import gc
import io
import re
import sys
from importlib import import_module
from typing import NoReturn

import click

from wordflip import __version__

COMMANDS = {
    "attack": "Find synonym swaps that change a model's answers.",
    "report": "Sum up a run, merge verdicts, measure or export its flips.",
    "compare": "Set runs side by side: searches, or versions of a model.",
    "replay": "See whether a run's flips still flip a model. No search.",
    "train": "Train a classifier to attack, or an autoencoder for aed.",
    "harden": "Retrain a model against its flips, and measure it afresh.",
    "pretrain": "Learn a --prior for rl-label against a stand-in model.",
    "list": "List the searches, synonym sources and kinds of model.",
    "example": "Write example data and a model to try.",
}


class _LazyCommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module("wordflip.cli.commands"), f"{cmd_name}_command")()
        command.name, command.help = cmd_name, COMMANDS[cmd_name]
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(cls=_LazyCommands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(__version__, prog_name="wordflip")
def app() -> None:
    """Find the synonym swaps that fool a text classifier.

    Exit codes: 0 done, 1 --fail-under missed, 2 bad usage or input, 3 stopped early (attack and harden resume).
    """


def main(arguments: list[str] | None = None) -> NoReturn:
    _collect_less(sys.argv if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        sys.exit(app.main(arguments, prog_name="wordflip", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.ClickException as error:
        _fail(error.format_message(), 2)
    except click.Abort as abort:
        _fail("; ".join(["interrupted", *getattr(abort.__cause__, "__notes__", [])]), 3)
    except OSError as error:
        _fail(str(error), 2)
    except Exception as error:
        if not hasattr(error, "exit_code"):
            raise
        _fail(str(error), error.exit_code)


def _collect_less(arguments: list[str]) -> None:
    """Python's collector would spend a quarter of a short run on the objects of torch and its like, most at exit."""
    gc.set_threshold(50_000)
    # The user's own code may count on that last collection to close its files.
    if not any(re.search(r"py:|sklearn:(?!.*\.skops$)", argument) for argument in arguments):
        atexit.register(gc.freeze)


def _fail(message: str, exit_code: int) -> NoReturn:
    from wordflip.reporting.printing import printable

    click.echo(f"wordflip: {printable(message)}", err=True)
    sys.exit(exit_code)
