"""The first step of guided separation: WPE, with filters that are learned once."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sparseroom.separation.steering import STFT
from sparseroom.spatial import filtered, wpe
from sparseroom.spatial.beamformers import WPD_DELAY
from sparseroom.spatial.transforms import analyse
from sparseroom.spatial.wpe import affordable_taps

PAST = 30  # unknowns of a prediction, so that few channels get more taps; tuned on dEchorate
ENOUGH_FRAMES = 900  # frames overlap, so with twice as many only every other one is learned from
WPE_CHANNELS = 16  # the work of WPE grows with the square of their number


@dataclass(frozen=True, eq=False)
class Dereverberator:
    """WPE, learned once, which then takes any stretch of the recording to a drier one.

    Attributes:
        gains: Of the channels, applied first: 1, or ``(channels, 1)``.
        mix: From the channels to those that are worked on, ``(kept, channels)``.
        filters: Those of :func:`~sparseroom.spatial.wpe`.
    """

    gains: np.ndarray | float
    mix: np.ndarray
    filters: np.ndarray

    @classmethod
    def fit(cls, audio: np.ndarray, gains: np.ndarray | float = 1.0) -> tuple[Self, np.ndarray]:
        """Learn from ``(channels, samples)``. Many channels are mixed down to the strongest few.

        Returns:
            The dereverberator, and what it makes of this audio.
        """
        mix = np.eye(len(audio), dtype=np.float32)
        if len(audio) > WPE_CHANNELS:
            slopes = np.diff(audio, axis=1)  # or the bass would choose the channels alone
            mix = np.linalg.eigh(slopes @ slopes.T)[1][:, -WPE_CHANNELS:].T
        spectra = analyse(STFT, mix @ (gains * audio))
        taps = affordable_taps(spectra, int(np.clip(PAST // len(mix), 3, 10)))
        every = max(spectra.shape[2] // ENOUGH_FRAMES, 1)
        filters = wpe(spectra, taps=taps, delay=WPD_DELAY, iterations=2, every=every)
        return cls(gains, mix, filters), filtered(spectra, filters, delay=WPD_DELAY)

    def __call__(self, audio: np.ndarray) -> np.ndarray:
        """The spectra ``(bins, kept, frames)``, with less reverberation."""
        spectra = analyse(STFT, self.mix @ (self.gains * audio))
        return filtered(spectra, self.filters, delay=WPD_DELAY)
