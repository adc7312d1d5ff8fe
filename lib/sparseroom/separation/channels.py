"""Faults in the channels that show without a model of the room."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components

from sparseroom.geometry import SPEED_OF_SOUND, distances, unit
from sparseroom.separation.plan import FS
from sparseroom.stft import Stft

DEAD_LEVEL = 10 ** (-35 / 20)  # of a typical channel; gains and distances differ by far less
COPY_RESIDUAL = 1e-5  # the share of its power that a copy may have to itself, through rounding
HUM_BAND = (90.0, 400.0)  # Hz: speech is strong here, and its wavelength is long
SURE_COHERENCE = 0.4


@dataclass(frozen=True)
class ChannelFaults:
    """What is wrong with a recording's channels. Indices count from 0, and messages from 1.

    Attributes:
        dead: Channels that hold next to nothing.
        duplicated: Pairs of a copy and the earlier channel that it repeats.
        inverted: Channels whose polarity is opposite to that of their neighbours.
    """

    dead: tuple[int, ...] = ()
    duplicated: tuple[tuple[int, int], ...] = ()
    inverted: tuple[int, ...] = ()

    @property
    def dropped(self) -> tuple[int, ...]:
        """The channels that add nothing, in order."""
        return tuple(sorted([*self.dead, *(copy for copy, _ in self.duplicated)]))

    @property
    def losses(self) -> tuple[str, ...]:
        """Why each dropped channel adds nothing."""
        return (
            *(f"channel {m + 1} is dead" for m in self.dead),
            *(f"channel {m + 1} is a copy of channel {first + 1}" for m, first in self.duplicated),
        )

    @property
    def notes(self) -> tuple[str, ...]:
        """One sentence for each fault."""
        return (
            *(f"{loss}, and was left out" for loss in self.losses),
            *(f"channel {m + 1} has inverted polarity, and was flipped" for m in self.inverted),
        )


def check_channels(audio: np.ndarray, mics: np.ndarray | None) -> ChannelFaults:
    """Find dead, duplicated and inverted channels.

    Args:
        audio: ``(channels, samples)`` at 16 kHz, with no DC offset.
        mics: ``(channels, 3)`` in metres, or None for Ambisonics. There a sound from a plane of
            symmetry rightly silences, repeats or inverts channels, so only the first, which
            hears every direction, is checked.
    """
    levels = audio.std(axis=1)
    if not levels.any():
        return ChannelFaults()
    is_dead = levels < DEAD_LEVEL * np.quantile(levels[levels > 0], 0.5, method="higher")
    if mics is None:
        return ChannelFaults(dead=(0,) if is_dead[0] else ())
    live = np.flatnonzero(~is_dead)
    duplicated = [(int(live[copy]), int(live[first])) for copy, first in _copies(audio[live])]
    kept = np.setdiff1d(live, [copy for copy, _ in duplicated])
    return ChannelFaults(
        dead=tuple(np.flatnonzero(is_dead).tolist()),
        duplicated=tuple(duplicated),
        inverted=tuple(kept[_opposed(audio[kept], mics[kept])].tolist()),
    )


def _copies(audio: np.ndarray) -> list[tuple[int, int]]:
    """Pairs of a channel and the first one of which it is a multiple."""
    gram = np.zeros((len(audio), len(audio)))
    for start in range(0, audio.shape[1], FS):
        # Differencing stresses the treble, where even close microphones disagree.
        slopes = np.diff(audio[:, start : start + FS].astype(float))
        gram += slopes @ slopes.T
    same = gram**2 > (1 - COPY_RESIDUAL) * np.outer(gram.diagonal(), gram.diagonal())
    return [(m, int(row.argmax())) for m, row in enumerate(same) if row[:m].any()]


def _opposed(audio: np.ndarray, mics: np.ndarray) -> np.ndarray:
    """Which channels disagree in sign with most of those near them.

    Microphones under a sixth of a wavelength apart hear any field within 60° of phase, or 90° on
    a rigid sphere, so their coherence is positive unless one is inverted. Microphones with no such
    neighbour are not judged.
    """
    stft = Stft(1024)
    frequencies = stft.frequencies(FS)
    band = (frequencies >= HUM_BAND[0]) & (frequencies <= HUM_BAND[1])
    spectra = np.stack([stft.forward(channel)[band] for channel in audio], axis=1)
    # Each bin counts by its loudness, so that bins of hiss alone do not water the rest down.
    loudness = np.linalg.norm(spectra, axis=(1, 2))[:, None, None]
    spectra = unit(spectra)
    coherence = (spectra @ spectra.conj().mT).real  # (bins, channels, channels)
    close = 6 * distances(mics, mics) * frequencies[band, None, None] < SPEED_OF_SOUND
    weights = close * loudness * (close.sum(axis=0) >= 4)
    agreement = (weights * coherence).sum(axis=0) / np.maximum(weights.sum(axis=0), 1e-30)
    chance = 1 / np.sqrt(np.maximum(close.sum(axis=0), 1) * audio.shape[1] / stft.size)
    agreement *= abs(agreement) > np.maximum(SURE_COHERENCE, 4 * chance)

    opposed = np.zeros(len(audio), bool)
    count, labels = connected_components(agreement != 0)
    for group in (np.flatnonzero(labels == label) for label in range(count)):
        minority = minority_sign(agreement[np.ix_(group, group)])
        # In an even split only the rest of the array, if any, can tell which half is right.
        opposed[group] = minority & (minority.mean() < 0.5 or count == 1)
    return opposed


def minority_sign(agreement: np.ndarray) -> np.ndarray:
    """Which channels have the rarer polarity, given correlations that have the signs of s sᵀ.

    The polarities s are the signs of the leading eigenvector. In a tie the first channel is right.
    """
    leading = np.linalg.eigh(agreement)[1][:, -1]
    against_first = leading * leading[0] < 0
    return against_first ^ (against_first.mean() > 0.5)
