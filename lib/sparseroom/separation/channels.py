"""Faults in the channels that show without a model of the room."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sparseroom.arrays import OpenArray
from sparseroom.geometry import unit
from sparseroom.limits import FS
from sparseroom.separation import notes
from sparseroom.separation.polarity import inverted_channels
from sparseroom.spatial.covariance import power
from sparseroom.stft import Stft

DEAD_LEVEL = 10 ** (-35 / 20)  # of a typical channel; gains and distances differ by far less
COPY_RESIDUAL = 1e-5  # the share of its power that a copy may have to itself, through rounding
FOLLOWS = 0.2  # the least correlation of envelopes; in one room it is over 0.5, and by chance 0


@dataclass(frozen=True)
class ChannelFaults:
    """What is wrong with a recording's channels, counting from 0.

    Attributes:
        dead: Channels that hold next to nothing.
        noisy: Channels that hold only noise.
        duplicated: Pairs of a copy and the earlier channel that it repeats.
        inverted: Channels whose polarity is opposite to that of their neighbours.
    """

    dead: tuple[int, ...] = ()
    noisy: tuple[int, ...] = ()
    duplicated: tuple[tuple[int, int], ...] = ()
    inverted: tuple[int, ...] = ()

    @property
    def dropped(self) -> tuple[int, ...]:
        """The channels that add nothing, in order."""
        return tuple(sorted([*self.dead, *self.noisy, *(copy for copy, _ in self.duplicated)]))

    def renumbered(self, numbers: np.ndarray) -> Self:
        """The same faults, with channel m called ``numbers[m]``."""
        return type(self)(
            dead=tuple(int(numbers[m]) for m in self.dead),
            noisy=tuple(int(numbers[m]) for m in self.noisy),
            duplicated=tuple((int(numbers[m]), int(numbers[n])) for m, n in self.duplicated),
            inverted=tuple(int(numbers[m]) for m in self.inverted),
        )

    @property
    def losses(self) -> tuple[str, ...]:
        """Why each dropped channel adds nothing."""
        copies = (notes.copied(*pair) for pair in self.duplicated)
        return (*map(notes.dead, self.dead), *map(notes.noisy, self.noisy), *copies)


def check_channels(
    audio: np.ndarray, mics: np.ndarray | None, height: float | None = None
) -> ChannelFaults:
    """Find dead, noisy, duplicated and inverted channels.

    Args:
        audio: ``(channels, samples)`` at 16 kHz, with no DC offset.
        mics: ``(channels, 3)`` in metres. With no rows, polarity is not checked. None stands for
            Ambisonics: there a sound from a plane of symmetry rightly silences, repeats or
            inverts channels, so only the first, which hears every direction, is checked.
        height: Of the talkers' mouths, if it is known.
    """
    is_dead = dead_channels(audio)
    if is_dead.all():
        return ChannelFaults()
    if mics is None:
        return ChannelFaults(dead=(0,) if is_dead[0] else ())
    live = np.flatnonzero(~is_dead)
    duplicated = [(int(live[copy]), int(live[first])) for copy, first in _copies(audio[live])]
    distinct = np.setdiff1d(live, [copy for copy, _ in duplicated])
    is_noisy = _unrelated(audio[distinct])
    kept = distinct[~is_noisy]
    is_inverted = np.zeros(len(kept), bool)
    if len(mics):
        is_inverted = inverted_channels(audio[kept], OpenArray(mics[kept]), height)
    return ChannelFaults(
        dead=tuple(np.flatnonzero(is_dead).tolist()),
        noisy=tuple(distinct[is_noisy].tolist()),
        duplicated=tuple(duplicated),
        inverted=tuple(kept[is_inverted].tolist()),
    )


def dead_channels(audio: np.ndarray) -> np.ndarray:
    """Which channels hold next to nothing: in silence, all."""
    levels = audio.std(axis=1)
    if not levels.any():
        return levels == 0
    return levels < DEAD_LEVEL * np.quantile(levels[levels > 0], 0.5, method="higher")


def _copies(audio: np.ndarray) -> list[tuple[int, int]]:
    """Pairs of a channel and the first one of which it is a multiple."""
    gram = np.zeros((len(audio), len(audio)))
    for start in range(0, audio.shape[1], FS):
        # Differencing stresses the treble, where even close microphones disagree.
        slopes = np.diff(audio[:, start : start + FS].astype(float))
        gram += slopes @ slopes.T
    same = gram**2 > (1 - COPY_RESIDUAL) * np.outer(gram.diagonal(), gram.diagonal())
    return [(m, int(row.argmax())) for m, row in enumerate(same) if row[:m].any()]


def _unrelated(audio: np.ndarray) -> np.ndarray:
    """Which channels do not rise and fall with any other, while those others do."""
    bands = [
        power(Stft(1024).forward(channel)[16:256]).reshape(15, 16, -1).sum(axis=1) ** 0.5
        for channel in audio
    ]  # 250 Hz wide, up to 4 kHz
    envelopes = unit(
        np.reshape([b - b.mean(axis=1, keepdims=True) for b in bands], (len(audio), -1))
    )
    closest = (envelopes @ envelopes.T - np.eye(len(audio))).max(axis=1)
    return (closest < FOLLOWS) & (closest.max() > 3 * FOLLOWS)
