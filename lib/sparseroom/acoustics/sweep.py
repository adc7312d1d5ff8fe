"""Measuring impulse responses with the exponential sine sweep (Farina, 2000)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from sparseroom.arguments import as_array, as_count
from sparseroom.errors import InputError

FADE = 0.005  # seconds at each end, so that the loudspeaker does not click
FLOOR = 0.1  # the least power divided by, as a share of the weakest in the band


@dataclass(frozen=True)
class Sweep:
    """A tone whose frequency, ``low * exp(t / time_constant)``, rises by equal octaves each second.

    Play ``signal`` and a pause, record both, and give the recording to :meth:`deconvolve`.
    A loudspeaker's harmonic of order k then lands ``time_constant * ln(k)`` before the response
    itself. So let each octave last longer than the room's response.

    Args:
        seconds: How long it lasts. Twice as long lowers the noise in the result by 3 dB.
        fs: The sample rate.
        low: The first frequency, in hertz.
        high: The last, up to half the sample rate.

    Example:
        >>> sweep = Sweep(1.0, 16000, 20, 8000)
        >>> heard = np.convolve(sweep.signal, [0, 0, 1, 0, 0.5, 0])
        >>> abs(sweep.deconvolve(heard, 6)).round(1)
        array([0. , 0. , 1. , 0. , 0.5, 0. ])
    """

    seconds: float
    fs: int
    low: float
    high: float

    def __post_init__(self) -> None:
        if not 0 < self.low < self.high <= self.fs / 2:
            raise InputError(
                f"a sweep cannot run from {self.low:g} to {self.high:g} Hz; "
                f"let it rise from above 0 to at most {self.fs / 2:g} Hz, half the sample rate"
            )
        shortest = max(1 / self.low, 2 * FADE)
        if not shortest <= self.seconds < np.inf:
            raise InputError(
                f"a sweep from {self.low:g} Hz cannot last {self.seconds:g} s; "
                f"give at least {shortest:g} s"
            )

    @property
    def time_constant(self) -> float:
        """The seconds in which the frequency grows by the factor e."""
        return self.seconds / float(np.log(self.high / self.low))

    @property
    def signal(self) -> np.ndarray:
        """The sound to play, ``(samples,)``, with an amplitude of 1."""
        t = np.arange(round(self.seconds * self.fs)) / self.fs
        phase = 2 * np.pi * self.low * self.time_constant * np.expm1(t / self.time_constant)
        fade = np.sin(np.pi / 2 * np.clip(np.minimum(t, t[::-1]) / FADE, 0, 1)) ** 2
        return fade * np.sin(phase)

    def deconvolve(self, recording: ArrayLike, taps: int, *, before: int = 0) -> np.ndarray:
        """The impulse responses, by H = X S* / max(``|S|²``, floor), for the sweep's spectrum S.

        Within the band that is X / S. Outside it, the floor keeps the noise from growing.

        Args:
            recording: ``(..., samples)``, from the moment at which the sweep starts to play until
                at least ``taps`` samples after it ends. Any latency becomes part of the response.
            taps: How many to return from the moment of emission on.
            before: How many to return from before it. They hold the harmonic distortion.

        Returns:
            Shape ``(..., before + taps)``. The moment of emission is at the index ``before``.
        """
        recording, played = np.atleast_1d(as_array("recording", recording)), self.signal
        taps, before = as_count("taps", taps), as_count("before", before) if before else 0
        length, needed = recording.shape[-1], len(played) + taps - 1
        if length < needed:
            raise InputError(
                f"the recording has {length} samples, and the sweep with its echoes takes "
                f"{needed}; record a pause after it, and put the samples on the last axis"
            )
        if not np.isfinite(recording).all():
            raise InputError("the recording has samples that are not finite; record it again")
        size = fft.next_fast_len(length + max(len(played), before), real=True)  # nothing wraps
        spectrum = fft.rfft(played, size)
        weakest = self.fs**2 * self.time_constant / (4 * self.high)  # |S|² falls as 1 / f
        inverse = spectrum.conj() / np.maximum(abs(spectrum) ** 2, FLOOR * weakest)
        return fft.irfft(fft.rfft(recording, size) * inverse, size)[..., np.arange(-before, taps)]
