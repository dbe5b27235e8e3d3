"""A small sentence autoencoder over lower-cased words, and the files that hold it."""

import json
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
from pydantic import Field, TypeAdapter
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn

from wordflip.core import Floats, InputError, describe
from wordflip.networks.device import one_thread
from wordflip.networks.record import AUTOENCODER_REACH, AUTOENCODER_WEIGHTS, VOCABULARY, read_record

END, UNKNOWN = "[END]", "[UNK]"
"""The first two entries of every vocabulary. No word is spelt like them."""
DIMENSIONS, UNITS, CODE = 64, 128, 300
NOISE = 0.3
"""The length of the noise on a code in training, which makes nearby codes decode alike."""

_WORDS: TypeAdapter[list[str]] = TypeAdapter(Annotated[list[str], Field(min_length=2)])


class Autoencoder(nn.Module):
    """A convolution as wide as a passage gives a code of length 1. An LSTM spells it out again, word by word.

    One code cannot hold a long text, so that goes as passages of `max_words`, with their codes end to end.
    """

    def __init__(self, vocabulary: Sequence[str], max_words: int) -> None:
        super().__init__()
        self.vocabulary, self.max_words = list(vocabulary), max_words
        self._ids = {word: row for row, word in enumerate(vocabulary)}
        self.embeddings = nn.Embedding(len(vocabulary), DIMENSIONS, padding_idx=0)
        self.to_code = nn.Linear(max_words * DIMENSIONS, CODE)
        self.to_steps = nn.Linear(CODE, (max_words + 1) * DIMENSIONS)
        self.lstm = nn.LSTM(2 * DIMENSIONS, UNITS, batch_first=True)
        self.to_word = nn.Linear(UNITS, DIMENSIONS)
        self.head = nn.Linear(DIMENSIONS, len(vocabulary))
        with torch.no_grad():
            # The decoder starts as the encoder's mirror, so it begins by copying rather than by guessing.
            self.to_steps.weight[:-DIMENSIONS] = self.to_code.weight.T
            self.head.weight.copy_(self.embeddings.weight * 0.5)

    def ids(self, words: Sequence[str]) -> list[int]:
        return [self._ids.get(word.lower(), 1) for word in words[:AUTOENCODER_REACH]]

    def passages(self, words: Sequence[str]) -> list[list[int]]:
        ids = self.ids(words)
        return [ids[start : start + self.max_words] for start in range(0, len(ids), self.max_words)]

    def codes(self, ids: Tensor) -> Tensor:
        """From `(texts, steps)`, padded with the end mark."""
        full = nn.functional.pad(ids, (0, self.max_words - ids.shape[1]))
        return nn.functional.normalize(self.to_code(self.embeddings(full).flatten(1)))

    def loss(self, ids: Tensor, lengths: Tensor) -> Tensor:
        codes = self.codes(ids)
        before, targets = nn.functional.pad(ids, (1, 0)), nn.functional.pad(ids, (0, 1))
        hints = self._hints(codes + torch.randn_like(codes) * NOISE / CODE**0.5)[:, : before.shape[1]]
        vectors, _ = self._next_words(before, hints, None)
        counted = torch.arange(before.shape[1], device=ids.device) <= lengths[:, None]
        return nn.functional.cross_entropy(self.head(vectors[counted]), targets[counted])

    def greedy(self, codes: Tensor) -> list[list[int]]:
        hints, state = self._hints(codes), None
        chosen = torch.zeros(len(codes), self.max_words + 1, dtype=torch.long, device=codes.device)
        for step in range(self.max_words):
            vectors, state = self._next_words(chosen[:, step, None], hints[:, step, None], state)
            chosen[:, step + 1] = self.head(vectors[:, 0]).argmax(1)
            if (chosen[:, 1 : step + 2] == 0).any(1).all():
                break
        return [row[: [*row, 0].index(0)] for row in chosen[:, 1:].tolist()]

    def encode(self, words: Sequence[str]) -> Floats:
        with torch.inference_mode(), one_thread():
            codes = [self.codes(torch.tensor([passage]))[0] for passage in self.passages(words)]
        return np.asarray(torch.cat(codes).double().numpy() / len(codes) ** 0.5)

    def decode(self, codes: Floats) -> list[list[str]]:
        """From `(texts, passages × CODE)`."""
        count = codes.shape[1] // CODE
        with torch.inference_mode(), one_thread():
            passages = self.greedy(torch.from_numpy(codes * count**0.5).float().view(-1, CODE))
        texts = (chain.from_iterable(passages[start : start + count]) for start in range(0, len(passages), count))
        return [[self.vocabulary[each] for each in text] for text in texts]

    def save(self, folder: Path) -> None:
        weights = {name: tensor.cpu().contiguous() for name, tensor in self.state_dict().items()}
        (folder / AUTOENCODER_WEIGHTS).write_bytes(save(weights))
        (folder / VOCABULARY).write_text(json.dumps(self.vocabulary), encoding="utf-8")

    def _hints(self, codes: Tensor) -> Tensor:
        """What the code says about each step: `(texts, steps, dimensions)`."""
        hints: Tensor = self.to_steps(codes * CODE**0.5)
        return hints.view(len(codes), -1, DIMENSIONS)

    def _next_words(
        self, before: Tensor, hints: Tensor, state: tuple[Tensor, Tensor] | None
    ) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        outputs, after = self.lstm(torch.cat([self.embeddings(before), hints], 2), state)
        return self.to_word(outputs) + hints, after


def load_autoencoder(folder: Path) -> Autoencoder:
    """It stays in memory until the folder's weights change."""
    if not (weights := folder / AUTOENCODER_WEIGHTS).is_file():
        raise InputError(f"there is no autoencoder in {folder}: make one with wordflip train --arch autoencoder")
    return _load(folder.resolve(), weights.stat().st_mtime_ns)


@lru_cache(maxsize=1)
def _load(folder: Path, version: int) -> Autoencoder:
    max_words = read_record(folder).settings.max_length or 0
    try:
        vocabulary = _WORDS.validate_json((folder / VOCABULARY).read_bytes())
        with torch.random.fork_rng(devices=[]):
            network = Autoencoder(vocabulary, max_words)
        network.load_state_dict(load_file(folder / AUTOENCODER_WEIGHTS))
    except (OSError, RuntimeError, ValueError, SafetensorError) as error:
        raise InputError(f"the autoencoder in {folder} is damaged ({describe(error)}): train it again") from error
    return network.eval()
