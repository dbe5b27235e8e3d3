"""Sentence similarity with no network."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from wordflip.core import Floats, WordVector, words

_WORDS_KEPT, _TEXTS_KEPT = 50_000, 256


class MeanOfVectors:
    """A `Similarity`: the cosine of the means of two texts' word vectors."""

    def __init__(self, vector: WordVector) -> None:
        # The search and the referee each measure a text, and always against the same original.
        self._vector, self._direction = lru_cache(_WORDS_KEPT)(vector), lru_cache(_TEXTS_KEPT)(self._direction_of)

    def __call__(self, original: str, texts: Sequence[str]) -> Floats:
        own = self._direction(original)
        return np.array([np.sum(own * self._direction(text)) for text in texts])

    def _direction_of(self, text: str) -> Floats:
        total = np.sum([each for each in map(self._vector, words(text)) if each is not None], axis=0, dtype=float)
        return np.asarray(total / max(np.linalg.norm(total), 1e-12))
