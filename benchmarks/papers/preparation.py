"""What two of the label-only searches learn before they attack: rl-label's prior, and aed's autoencoder."""

from dataclasses import replace
from pathlib import Path

import wordflip
from benchmarks.papers.lab import Task
from benchmarks.papers.victims import BERT, LSTM, MINILM
from wordflip.data import read_dataset
from wordflip.networks.record import RECORD

PRETRAINING_BUDGETS = {LSTM: 200, MINILM: 30, BERT: 200}
"""Queries a row, by stand-in."""
AUTOENCODER_EPOCHS = 5


def prior(task: Task, source: str) -> Path:
    training = _training(task)
    name = f"{training.victim.name}-{training.data}-{training.count}-{task.lab.source_name(source)}.json"
    if not (path := task.lab.folder / "priors" / name).exists():
        synonyms = task.lab.synonyms(source)
        wordflip.pretrain(training.rows, training.model, out=path, synonyms=synonyms, budget=training.budget)
    return path


def autoencoder(task: Task) -> Path:
    training, most = _training(task), task.lab.size.training
    path = task.lab.bench.work / "models" / f"autoencoder-{training.data}-{most or 'all'}"
    if not (path / RECORD).exists():
        rows = read_dataset(task.lab.bench.split(training.victim.setting(training.data), "train"), limit=most)
        wordflip.train([row.text for row in rows], arch="autoencoder", out=path, epochs=AUTOENCODER_EPOCHS)
    return path


def _training(task: Task) -> Task:
    """The task's training rows, with a stand-in for its victim. The small pass has SNLI's in place of MNLI's."""
    stand_in, data = (MINILM, "snli") if task.data == "mnli_matched" else (LSTM, task.data)
    if task.lab.is_full:
        stand_in, data = BERT, task.data
    count, budget = task.lab.size.pretraining, PRETRAINING_BUDGETS[stand_in]
    return replace(task, victim=stand_in, data=data, count=count, budget=budget, split="train")
