"""The STFT of many channels, a few at a time, since the frames of a hundred would fill memory."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from sparseroom.parallel import in_threads
from sparseroom.stft import Stft

GROUP = 8  # channels whose spectra are in hand at once


def analyse(stft: Stft, audio: np.ndarray, bins: np.ndarray | slice = slice(None)) -> np.ndarray:
    """Single-precision spectra of the chosen bins, each of which is contiguous."""
    frames = -(-audio.shape[1] // stft.hop) + 1
    spectra = np.empty((len(stft.frequencies(1)[bins]), len(audio), frames), np.complex64)
    for m, spectrum in enumerate(in_threads(stft.forward, audio.astype(np.float32, copy=False))):
        spectra[:, m] = spectrum[bins]
    return spectra


def synthesise(stft: Stft, spectra: np.ndarray, length: int) -> np.ndarray:
    """The inverse of :func:`analyse`."""
    return np.stack([*in_threads(partial(stft.inverse, length=length), spectra.swapaxes(0, 1))])


def in_groups(
    stft: Stft, audio: np.ndarray, bins: np.ndarray | slice = slice(None)
) -> Iterator[tuple[slice, np.ndarray]]:
    """A few channels at a time, with their spectra."""
    for start in range(0, len(audio), GROUP):
        group = slice(start, start + GROUP)
        yield group, analyse(stft, audio[group], bins)
