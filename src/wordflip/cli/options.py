"""Every option's type and help. Its name and default come from the function that the command calls."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import click

from wordflip.cli.notices import noticing

ARGUMENTS = {"rows": "DATA", "run": "RUN", "runs": "RUN RUN...", "folder": "DIR"}
FLAGS = {"progress": "--progress/--no-progress", "model_options": "--with"}


def _pairs(context: click.Context, option: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    pairs = [re.split(r"(?<!\\)=", pair, maxsplit=1) for value in given for pair in re.split(r"(?<!\\),", value)]
    if any(len(pair) < 2 for pair in pairs):
        raise click.BadParameter(f"it takes {option.metavar} (put a backslash before a name's own ',' or '=')")
    return dict([re.sub(r"\\([,=])", r"\1", part.strip()) for part in pair] for pair in pairs)


def _settings(context: click.Context, option: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    """One to an option, since a request's template has commas of its own."""
    if any("=" not in setting for setting in given):
        raise click.BadParameter(f"it takes {option.metavar}")
    return dict(setting.split("=", 1) for setting in given)


def _option(metavar: str, help: str, **more: Any) -> dict[str, Any]:
    return {"metavar": metavar, "help": help, "type": {"N": int, "P": float}.get(metavar, str)} | more


def _flag(help: str) -> dict[str, Any]:
    return {"is_flag": True, "help": help}


OPTIONS = {
    "model": _option("SPEC", "The classifier: py:FILE.py:NAME, hf:NAME, a trained folder, a URL; see wordflip list."),
    "out": _option("DIR", "The run folder. An unfinished run in it is resumed.  [default: a new one in wordflip-runs]"),
    "search": _option("NAME", "How to look for flips; see wordflip list."),
    "synonyms": _option("SOURCE", "Where substitutes come from; see wordflip list."),
    "budget": _option("N", "Most texts sent to the model for a row, the original and the confirmation included."),
    "max_change": _option("P", "Most of a text's words that a flip may swap, as a share."),
    "max_swaps": _option("N", "Most words that a flip may swap.  [default: 3 with natural, else no limit]"),
    "seed": _option("N", "Fixes every random choice."),
    "limit": _option("N", "Use only the first rows."),
    "sample": _option("N", "Use only a seeded draw of rows."),
    "text_column": _option("NAME", "The column of texts, if it has an unusual name."),
    "label_column": _option("NAME", "The column of labels. --label-column none attacks the model's own answers."),
    "context_column": _option(
        "NAME", "The column with the first half of each pair, never edited. --context-column none reads no pairs."
    ),
    "id_column": _option("NAME", "A column to copy into the results."),
    "classes": _option("A,B", "The model's labels, in the order of its probabilities or integer answers."),
    "label_map": _option("DATA=MODEL,...", "Which model label each data label means.", multiple=True, callback=_pairs),
    "skip_unlabelled": _flag("Leave rows with a blank or -1 label untested, instead of stopping."),
    "head": _option("LABEL", "The one label to test, of a multi-label or thresholded model."),
    "threshold": _option("P", "The score from which --head counts as given.  [default: 0.5]"),
    "target": _option("LABEL", "Count only flips to this label."),
    "reversals_only": _flag("A move to a neutral or mixed label is no flip."),
    "protect": _option("WORD", "A word or phrase never to edit. Repeatable.", multiple=True),
    "protect_pattern": _option("REGEX", "A pattern never to edit. Repeatable.", multiple=True),
    "add": _option("WORD=NEW|FILE", "A further swap to try, or a table of them. Repeatable.", multiple=True),
    "ban": _option("WORD=NEW|FILE", "A swap never to try, or a table of them. Repeatable.", multiple=True),
    "label_only": _flag("Hide the model's scores from the search."),
    "set": _option("NAME=VALUE", "A parameter of the search. Repeatable.", multiple=True, callback=_pairs),
    "prior": _option("RUN", "Start from what an earlier run learnt, say about the model's last version."),
    "charge_repeats": _flag("Count a text against the budget each time that the search asks it, as the papers do."),
    "min_similarity": _option("P", "Count only flips with at least this cosine to the original, by --encoder."),
    "quality": _flag("Measure the flips' similarity and grammar (extra: quality)."),
    "encoder": _option("NAME", "Measure similarity with this sentence encoder, or none.  [--quality: MiniLM]"),
    "grammar": _option("harper|URL", "Count errors with Harper, a LanguageTool server, or none.  [--quality: harper]"),
    "judge": _option("chat:MODEL", "Have a language model rule on each flip's validity."),
    "verdicts": _option("FILE", "Merge verdicts saved from report.html into the run. Repeatable.", multiple=True),
    "export": _option("csv|jsonl", "Write the flips under their original labels into RUN, ready to train on."),
    "true_importance": _flag("Score every single swap of a few rows on --model, at one query a swap."),
    "row": _option("N", "A row for --true-importance. Repeatable.  [default: the first 5 flips]", multiple=True),
    "model_options": _option(
        "NAME=VALUE", "A setting of a remote model; see wordflip list. Repeatable.", multiple=True, callback=_settings
    ),
    "batch_size": _option("N", "Most texts in one call to the model.  [default: set by the kind of model]"),
    "device": _option("NAME", "Such as cpu, cuda or mps.  [default: the best there is]"),
    "max_queries": _option("N", "Stop once the whole run has sent this many texts. A higher number resumes it."),
    "workers": _option("N", "Attack in this many processes, each with its own model.  [default: 1, or all of Ray's]"),
    "ray": _option("ADDRESS|local", "Run the workers on a Ray cluster (extra: ray)."),
    "fail_under": _option("P", "Exit with 1 if accuracy under attack is lower. Rows in error count as lost."),
    "overwrite": _flag("Replace what --out holds."),
    "progress": {"help": "Show progress.  [default: on a terminal]"},
    "arch": _option("cnn|lstm|hf:NAME", "The network to train, or the Hugging Face model to fine-tune."),
    "vectors": _option("FILE", "GloVe-format vectors for cnn or lstm.  [default: DistilBERT's input embeddings]"),
    "dev": _option("DATA", "Rows that pick the best epoch.  [default: a tenth of DATA]"),
    "epochs": _option("N", "Passes over the data.  [default: set by --arch and the number of rows]"),
    "learning_rate": _option("P", "The peak learning rate.  [default: set by --arch]"),
    "max_length": _option("N", "Tokens read from each text.  [default: all, or 256 for hf:NAME]"),
    "test": _option("DATA", "Rows to measure on.  [default: those that train held out, else a tenth of DATA]"),
    "recipe": _option("NAME", "consistency; flips, the paper's plain recipe; or random, a control with no attack."),
    "share": _option("P", "Most rows to add, over the training rows.  [default: one a row and epoch; all flips]"),
    "rounds": _option("N", "How many times to attack and retrain."),
    "reviewed": _option("RUN", "Use this run's flips, less those rejected in review. Repeatable.", multiple=True),
    "attack_rows": _option("N", "Training rows to attack in a round.  [default: 1,000; all with --recipe flips]"),
    "test_rows": _option("N", "Most test rows to attack. 0 skips the measure."),
    "check_synonyms": _option("SOURCE", "Substitutes for the second measure, or none.  [default: wordnet]"),
    "train_batch_size": _option("N", "Rows in a training step, besides their variants."),
}


def command_for(
    function: Callable[..., object], run: Callable[..., None], **own: str | Mapping[str, str]
) -> click.Command:
    """A command with the parameters and defaults of `function`. `own` gives an option other help, or other settings."""
    parameters: list[click.Parameter] = []
    for name, parameter in inspect.signature(function).parameters.items():
        if name in ARGUMENTS:
            nargs = -1 if parameter.kind is parameter.VAR_POSITIONAL else 1
            parameters.append(click.Argument([name], metavar=ARGUMENTS[name], nargs=nargs, required=True))
            continue
        change = own.get(name, {})
        settings: dict[str, Any] = {**OPTIONS[name], **({"help": change} if isinstance(change, str) else change)}
        if parameter.default is parameter.empty:
            settings["required"] = True
        elif not settings.get("multiple"):
            settings |= {"default": parameter.default, "show_default": True}
        parameters.append(click.Option([FLAGS.get(name, f"--{name.replace('_', '-')}"), name], **settings))
    return click.Command(function.__name__, params=parameters, callback=noticing()(run))
