"""Learn, from a recording and its talkers' places, the filters that recover the voices."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from sparseroom.separation.blind import beams, masks
from sparseroom.separation.blind.direct import Array
from sparseroom.separation.blind.moments import analyse, synthesise
from sparseroom.separation.blind.wpe import Dereverberator, affordable_taps, filtered
from sparseroom.separation.plan import FS
from sparseroom.stft import Stft

STFT = Stft(1024, overlap=4)
MOST_CHANNELS = 16  # the work of dereverberation grows with the square of their number
COMPONENTS = 8  # kept in each bin, unless there are nearly as many talkers
TAPS = 6
LEAST_MASK = 0.05


@dataclass(frozen=True, eq=False)
class Separator:
    """Takes any stretch of dereverberated audio to the voices, in one order and with one gain.

    Attributes:
        whitener: From channels to components, ``(bins, components, channels)``.
        shapes: The classes of :mod:`~sparseroom.separation.blind.masks`.
        filters: Those of :func:`~sparseroom.separation.blind.beams.convolutional_beams`.
    """

    whitener: np.ndarray
    shapes: np.ndarray
    filters: np.ndarray

    @classmethod
    def learn(cls, dry: np.ndarray, steering: np.ndarray, diffuse: np.ndarray) -> Self:
        """Let the direct waves start the masks, and the masks teach the filters.

        Args:
            dry: Dereverberated audio, ``(channels, samples)``.
            steering: Direct waves in the bins of ``STFT``, ``(bins, channels, talkers)``.
            diffuse: The covariance of diffuse sound, ``(bins, channels, channels)``.
        """
        spectra = analyse(STFT, dry)
        first_masks = masks.guided_masks(spectra, steering, diffuse)
        whitener, colourer = beams.principal_axes(spectra, max(COMPONENTS, steering.shape[-1] + 2))
        spectra = whitener @ spectra
        shapes, shares = masks.learn_shapes(spectra, first_masks)
        if steering.shape[-1] < len(dry):  # with fewer channels, a blurred start is not recovered
            shapes, shares = masks.learn_shapes(spectra, masks.borrowed(shares))
        references, shares = beams.directive_beams(steering, diffuse) @ colourer, shares[:, :-1]
        learn_beams = partial(beams.convolutional_beams, taps=affordable_taps(spectra, TAPS))
        filters = learn_beams(spectra, beams.masked_beams(spectra, shares, references))
        # Their voices are cleaner than the first ones, and so teach better filters.
        filters = learn_beams(spectra, _voices(spectra, filters, shares))
        return cls(whitener, shapes, filters)

    def __call__(self, dry: np.ndarray) -> np.ndarray:
        """The voices ``(talkers, samples)``."""
        white = self.whitener @ analyse(STFT, dry)
        shares = masks.masks_for(white, self.shapes)[:, :-1]
        return synthesise(STFT, _voices(white, self.filters, shares), dry.shape[1])


def _voices(white: np.ndarray, filters: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The beams' outputs, gently masked.

    M microphones can cancel only M - 1 talkers, so the more talkers there are to a microphone,
    the more of the work is left to the masks.
    """
    crowding = min(shares.shape[1] / white.shape[1], 1)
    gains = (LEAST_MASK + (1 - LEAST_MASK) * shares) ** (crowding**2 / 2)
    return filtered(white, filters, delay=beams.DELAY) * gains


def without_silence(audio: np.ndarray) -> np.ndarray:
    """Cut out digital silence, which the filters, weighting quiet frames most, would learn from."""
    starts = np.arange(0, audio.shape[1], 128)
    swings = np.maximum.reduceat(audio, starts, axis=1) - np.minimum.reduceat(audio, starts, axis=1)
    sounding = swings.max(axis=0) >= 1e-6 * swings.max()
    return audio[:, np.repeat(sounding, 128)[: audio.shape[1]]]


def learn_recover(
    audio: np.ndarray, array: Array, places: np.ndarray
) -> Callable[[np.ndarray], np.ndarray]:
    """The ``recover`` of a plan, for talkers that have been found already, with any kind of array.

    Args:
        audio: ``(channels, samples)`` at 16 kHz. Many channels are mixed down to the strongest few.
        array: The microphones.
        places: ``(talkers, 3)``, as the array's ``steering`` takes them.
    """
    audio, frequencies = without_silence(audio), STFT.frequencies(FS)
    mix = _mixdown(audio, array)
    dereverberate = Dereverberator.learn(mix @ audio)
    separate = Separator.learn(
        dereverberate(mix @ audio),
        mix @ array.steering(frequencies, places),
        mix @ array.diffuse_covariance(frequencies) @ mix.T,
    )
    return lambda block: separate(dereverberate(mix @ block))


def _mixdown(audio: np.ndarray, array: Array) -> np.ndarray:
    """A real matrix to at most ``MOST_CHANNELS`` channels, which keeps most of the sound."""
    gains = np.diag(array.diffuse_covariance(np.array([1000.0]))[0].real) ** -0.5
    slopes = np.diff(audio, axis=1)  # or the bass would choose the channels alone
    axes = np.linalg.eigh(np.outer(gains, gains) * (slopes @ slopes.T))[1][:, -MOST_CHANNELS:]
    return (axes.T * gains).astype(np.float32)
