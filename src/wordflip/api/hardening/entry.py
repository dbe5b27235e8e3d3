"""`harden`: its options, and the checks that come before anything is written."""

import json
import math
import os
import random
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from wordflip import __version__
from wordflip.api.hardening.attacks import Attacks, subset
from wordflip.api.hardening.folder import check_apart, working_in
from wordflip.api.hardening.work import Work
from wordflip.api.models import listed
from wordflip.api.notices import RunWarning
from wordflip.api.recipe import choose_search, reusable
from wordflip.api.reports import PathLike, load_run
from wordflip.core import Example, InputError, Label, Search, Victim, label_key
from wordflip.data import Dataset, read_dataset
from wordflip.engine import LabelMatcher, Rules, check_count
from wordflip.reporting.hardening import Hardened
from wordflip.runs import Run
from wordflip.runs.hardening import RUNS, Job
from wordflip.searches import describe_search
from wordflip.synonyms import SpaceMaker, Spec, load_source
from wordflip.training.hardening import CONSISTENCY, FLIPS, RANDOM, RECIPES, Course, Variants, divide, trainee_of
from wordflip.training.settings import check_settings
from wordflip.victims import as_victim, load_model

ATTACKED_ROWS = 1000
_MOST_SHARE = 100
_FREE = ("batch_size", "device", "workers", "progress", "model_options")
"""Options that may change when a job is resumed. A remote model's bear on its identity, and may hold a key."""


def harden(
    rows: Any,
    model: Any,
    *,
    out: PathLike,
    test: Any = None,
    recipe: str = CONSISTENCY,
    share: float | None = None,
    rounds: int = 1,
    reviewed: Run | PathLike | Iterable[Run | PathLike] = (),
    attack_rows: int | None = None,
    test_rows: int = 2000,
    check_synonyms: str | None = None,
    epochs: int | None = None,
    learning_rate: float | None = None,
    train_batch_size: int = 32,
    search: str | Search = "scout",
    synonyms: Spec = "natural",
    budget: int = 200,
    max_change: float = 0.25,
    max_swaps: int | None = None,
    seed: int = 0,
    limit: int | None = None,
    sample: int | None = None,
    text_column: str | None = None,
    label_column: str | None = None,
    context_column: str | None = None,
    classes: Sequence[Label] | None = None,
    label_map: Mapping[Any, Any] | None = None,
    head: str | None = None,
    threshold: float | None = None,
    protect: Iterable[str] = (),
    protect_pattern: Iterable[str] = (),
    add: Iterable[str | Path] = (),
    ban: Iterable[str | Path] = (),
    label_only: bool = False,
    set: Mapping[str, Any] | None = None,
    model_options: Mapping[str, Any] | None = None,
    batch_size: int | None = None,
    device: str | None = None,
    workers: int | None = None,
    overwrite: bool = False,
    progress: bool | None = None,
) -> Hardened:
    """Attack a model's training rows, retrain it on what was found, and measure both models with fresh attacks.

    `rows` and `model` are as for `attack`, and the options are those of `wordflip harden --help`. The new model, the
    augmented data and a report go into `out`. For a model that cannot be trained, only the data does. Calling it again
    with the same `out` resumes an unfinished job.

    Raises:
        InputError: the data, the model or an option cannot be used as given.
        RunStoppedError: the model stopped working or the disk filled; the job can be resumed.
    """
    runs = [load_run(run) for run in ([reviewed] if isinstance(reviewed, Run | str | os.PathLike) else reviewed)]
    _check_plan(recipe, share, rounds, attack_rows, test_rows, runs)
    check_count("--train-batch-size", train_batch_size, 1)
    check_settings(epochs=epochs, learning_rate=learning_rate, seed=seed)
    searcher, _ = choose_search(search, set or {}, label_only, None)
    lists: dict[str, Any] = {"protect": protect, "protect_pattern": protect_pattern, "add": add, "ban": ban}
    lists = {name: reusable(values) for name, values in lists.items()}
    maker = SpaceMaker(synonyms, **lists)
    rules = Rules(budget, max_change, max_swaps, seed)
    rules = replace(rules, max_swaps=max_swaps or getattr(maker.source, "max_swaps", None))
    if check_synonyms is None:
        check_synonyms = "natural" if synonyms == "wordnet" else "wordnet"
    elif check_synonyms != "none":
        load_source(check_synonyms)

    read = partial(
        read_dataset, text_column=text_column, label_column=label_column, context_column=context_column, label_hint=head
    )
    whole, test_data = read(rows), None if test is None else read(test)
    data = read_dataset(whole, limit=limit, sample=sample, seed=seed)

    victim = as_victim(load_model(model, device, model_options), listed(classes), head, threshold, batch_size)
    trainee = trainee_of(model)
    if victim.head is not None:  # One label of many is under test, so the data says nothing of the others.
        trainee = replace(trainee, kind="other")
    can_train = trainee.kind != "other"
    if rounds > 1 and not can_train:
        raise InputError("each round attacks a retrained model, and wordflip cannot train this one: drop --rounds")
    folder = Path(out).expanduser()
    given = {"the data": rows, "the test data": test, **{f"the reviewed run {run.path.name}": run.path for run in runs}}
    paths = {name: Path(path).expanduser() for name, path in given.items() if isinstance(path, str | os.PathLike)}
    check_apart(folder, trainee.path, paths)

    division = divide(whole, data, test_data, trainee.record, seed, can_train)
    measured = random.Random(seed).sample(division.test, min(test_rows * can_train, len(division.test)))
    cuts = {row.row: victim.cut_at(row) for row in division.train} if victim.cut_at else {}
    variants = Variants(division.train, division.test, lambda row: maker(row.text, cuts.get(row.row)), rules.cap)
    cautions = [*division.cautions]
    for run in runs:
        if strays := variants.learn(run):
            cautions.append(f"{strays:,} of the rows in {run.path} are not training rows, and were left out.")
    targets = _targets(division.train, data, victim, label_map or {}) if can_train else []
    if can_train and (missing := [name for at, name in enumerate(victim.classes or ()) if at not in {*targets}]):
        if trainee.kind == "estimator":
            raise InputError(f"no training row has the label {missing[0]!r}, so a model fitted afresh would lose it")
        cautions.append(f"No training row has the label {missing[0]!r}, so the new model may have unlearnt it.")
    usual_epochs, usual_rate = trainee.schedule(len(division.train))
    epochs, learning_rate = epochs or usual_epochs, learning_rate or usual_rate
    course = Course(division.train, targets, (), recipe == CONSISTENCY, epochs, learning_rate, train_batch_size, seed)

    options = lists | {
        "search": searcher,
        "synonyms": synonyms,
        "budget": budget,
        "max_change": max_change,
        "max_swaps": max_swaps,
        "seed": seed,
        "classes": listed(classes),
        "label_map": {str(label): str(means) for label, means in (label_map or {}).items()},
        "head": head,
        "threshold": threshold,
        "label_only": label_only,
        "model_options": model_options,
        "batch_size": batch_size,
        "device": device,
        "workers": workers,
        "progress": progress,
    }
    plan: dict[str, Any] = {
        "recipe": recipe,
        "share": share,
        "rounds": rounds,
        "attack_rows": ATTACKED_ROWS if attack_rows is None and recipe != FLIPS else attack_rows,
        "check_synonyms": None if check_synonyms == "none" else check_synonyms,
    }
    deciding = {name: value for name, value in options.items() if name not in _FREE} | plan
    deciding |= {"epochs": epochs, "learning_rate": learning_rate, "train_batch_size": train_batch_size}
    deciding |= {"search": describe_search(searcher), "synonyms": maker.identity, "test_rows": test_rows}
    deciding["reviewed"] = [[run.record.id, sorted(run.rejected)] for run in runs]
    settings = {f"--{name.replace('_', '-')}": value for name, value in deciding.items()}
    settings |= {"the model": victim.identity, "the data": data.digest, "--test": test_data and test_data.digest}
    del victim  # Each step loads its own, and a GPU may not have room for two.
    asked = Job(
        wordflip_version=__version__,
        settings=json.loads(json.dumps(settings, default=str)),
        trained_rows=len(division.train),
        cautions=cautions,
    )
    work = Work(
        out=folder,
        model=model,
        trainee=trainee,
        data=data,
        division=division,
        test=subset(test_data or whole, measured) if measured else None,
        variants=variants,
        course=course,
        attacks=Attacks(folder / RUNS, options),
        **plan,
    )
    with working_in(folder, asked, overwrite) as job:
        work.run(job)
        job.is_finished = True
        hardened = Hardened(folder, job)
        hardened.write_pages()
        job.write(folder)
    for caution in hardened.cautions():
        warnings.warn(caution, RunWarning, stacklevel=2)
    return hardened


def _check_plan(
    recipe: str, share: float | None, rounds: int, attack_rows: int | None, test_rows: int, reviewed: Sequence[Run]
) -> None:
    if recipe not in RECIPES:
        raise InputError(f"there is no recipe {recipe!r}: use {', '.join(RECIPES[:-1])} or {RECIPES[-1]}")
    if share is not None and not (math.isfinite(share) and 0 <= share <= _MOST_SHARE):
        raise InputError(f"--share is the rows to add over the training rows, from 0 to {_MOST_SHARE}, not {share:g}")
    check_count("--rounds", rounds, 1)
    check_count("--attack-rows", attack_rows or 0, 0)
    check_count("--test-rows", test_rows, 0)
    if reviewed and recipe == RANDOM:
        raise InputError("--recipe random uses no flips: drop --reviewed")
    for run in reviewed:
        if not run.is_finished:
            raise InputError(f"{run.path} is unfinished: resume it before hardening with it")


def _targets(rows: Sequence[Example], data: Dataset, victim: Victim, label_map: Mapping[Any, Any]) -> list[int]:
    """Each row's position among the model's classes, with labels matched as an attack matches them."""
    pairs = {str(label): str(means) for label, means in label_map.items()}
    meaning = LabelMatcher(data.labels, victim, pairs, data.label_names or ()).match([]).meaning
    positions = {label_key(name): at for at, name in enumerate(victim.classes or ())}
    return [positions[meaning[label_key(str(row.label))]] for row in rows]
