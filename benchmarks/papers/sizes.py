"""How much is run. A run's folder is named after its rows and budget, so a change here spoils no finished run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Size:
    """Rows attacked, unless it says otherwise."""

    short: int
    """WordCNN and WordLSTM on SST-2, MR, AG News and Yahoo."""
    long: int
    """The same on Yelp and IMDB."""
    tuned: int
    """The fine-tuned transformer."""
    pairs: int
    """Entailment."""
    roberta: int
    peer: int
    """The check against TextAttack."""
    pretraining: int
    """Training rows attacked for each prior of rl-label."""
    training: int | None
    """Most training rows for a transformer or an autoencoder."""


SMALL = Size(short=100, long=100, tuned=40, pairs=40, roberta=30, peer=50, pretraining=1000, training=8000)
FULL = Size(short=1000, long=1000, tuned=1000, pairs=1000, roberta=1000, peer=1000, pretraining=5000, training=None)

CLASSIFICATION_BUDGET, ENTAILMENT_BUDGET = 2000, 500
"""TextHacker's."""
RL_BUDGET, ROBERTA_BUDGET = 1000, 300
RL_WORDS = range(10, 101)
"""The lengths of the texts that Learning to Attack keeps."""
