"""Learn from the recording what the responses lack: dictionary learning, with them as the prior.

The voices and the responses are refitted in turn. A correction is kept only at the delays and
frequencies where it stands out from its own noise. So exact responses stay as they are, and
the worse they are, the more is learned. The constants were tuned on simulated rooms.
"""

from dataclasses import dataclass

import numpy as np
from scipy import fft, ndimage

from sparseroom.separation.wideband.band import refine_band
from sparseroom.separation.wideband.misfit import Band
from sparseroom.separation.wideband.slices import Slices

# The error allowed for while learning is DOUBT, and SUSPICION times what has been learned.
DOUBT, SUSPICION = 0.03, 6.0
EASING = 0.8  # its factor at each update
STEPS = 7  # of conjugate gradients, for each update
RELAXATION = 1.3  # the voices absorb part of the error, so a least-squares step falls short
# A cell must exceed the noise's median power by PEAK, which noise reaches at short delays, and by
# SCATTER over the root of the number of responses that are averaged.
PEAK, SCATTER = 3.0, 5.0
SETTLED = 6e-5  # a smaller change in H's power, weighted by each bin's level, ends the learning
UNLEARNED = 0.15  # the error that remains, as a share of the correction's power
DELAYS_PER_BIN = 16  # a correction reaches 384 ms each way
SLICES = 8  # in each band, so the cells are wide in the treble, and their delays fine


def learn(
    band: Band, prior: np.ndarray, s: np.ndarray, updates: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """H, the voices, and the share of each bin's power that H still gets wrong."""
    H, cells, correction = prior, Cells(prior.shape, band.frame.hop), np.zeros((), prior.dtype)
    learned = np.zeros_like(band.power)
    for done in range(updates):
        white = band.whitened(H, (DOUBT + SUSPICION * learned) * EASING**done)
        s = refine_band(*white, s, band.frame, [0.005] if done else [0.02, 0.008], STEPS)
        step = RELAXATION * cells.forward(least_squares_step(band, H, s, *white))
        correction = denoise(correction + step, step)
        before, H = H, prior + cells.inverse(correction)
        learned = relative_power(H - prior, prior, band.frame)
        if np.mean(relative_power(H - before, prior, band.frame) * np.sqrt(band.power)) < SETTLED:
            break
    return H, s, UNLEARNED * learned


def least_squares_step(
    band: Band, H: np.ndarray, s: np.ndarray, white_H: np.ndarray, white_x: np.ndarray
) -> np.ndarray:
    """The change in each response that would best explain ``x - Hs`` by its talker's voice.

    What lies along a talker's own column of H would only filter the voice, and is taken out.
    """
    residual, white = (
        x - np.sum(A * s[:, None], axis=0) for A, x in [(H, band.x), (white_H, white_x)]
    )
    gain = np.sum(abs(white_H) ** 2, axis=1) + 1e-20
    along = np.sum(white_H.conj() * white, axis=1) / gain
    voice, gain = ndimage.uniform_filter1d([abs(s) ** 2, gain], band.frame.hop).clip(1e-20)
    bins = np.arange(s.shape[-1], dtype=np.float32) / band.frame.hop
    taper = np.clip(np.minimum(bins, bins[::-1]) / 2 - 0.5, 0, 1)  # s is poor at a band's edges
    return (residual - H * along[:, None]) * (s.conj() * (taper / (voice + 0.5 / gain)))[:, None]


def denoise(estimate: np.ndarray, step: np.ndarray) -> np.ndarray:
    """Shrink a correction ``(responses, slices, delays)``. Most cells of a step hold only noise.

    What all the responses share is shrunk apart, since their mean has far less noise.
    """
    variance = np.median(np.mean(abs(step) ** 2, axis=0), axis=-1, keepdims=True) + 1e-30
    shared = estimate.mean(axis=0, keepdims=True)
    return wiener(shared, variance / len(estimate)) + wiener(estimate - shared, variance)


def wiener(estimate: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """Wiener's shrinkage, with a prior variance for each cell from the power in and around it."""
    ratio = np.mean(abs(estimate) ** 2, axis=0) / variance
    nearby = ndimage.uniform_filter(ratio, 3, mode=("nearest", "wrap"))
    excess = np.maximum(nearby - PEAK - SCATTER / np.sqrt(len(estimate)), 0)
    return estimate * (excess / (excess + 1))


def relative_power(change: np.ndarray, H: np.ndarray, frame: Slices) -> np.ndarray:
    """A change's share of the power of itself and H, in each bin."""
    changed, whole = (frame.by_bin(abs(a) ** 2).sum(axis=(0, 1, 3)) for a in (change, H))
    return changed / (changed + whole + 1e-30)


@dataclass(frozen=True)
class Cells:
    """Transfer functions of this ``shape``, cut into cells of frequency and delay."""

    shape: tuple[int, ...]
    hop: int

    @property
    def delays(self) -> np.ndarray:
        """The taps that are kept, on both sides of zero."""
        reach = self.shape[-1] // self.hop * min(DELAYS_PER_BIN, self.hop) // 2
        return np.r_[:reach, -reach:0]

    @property
    def frame(self) -> Slices:
        """The transform from the shortened responses' spectra to the cells."""
        return Slices(len(self.delays) // SLICES)

    def forward(self, transfer: np.ndarray) -> np.ndarray:
        """From ``(talkers, mics, frequencies)`` to ``(responses, slices, delays)``."""
        taps = fft.ifft(transfer.reshape(-1, self.shape[-1]))[:, self.delays]
        return self.frame.forward(fft.fft(taps))

    def inverse(self, cells: np.ndarray) -> np.ndarray:
        """The transfer functions that the cells describe."""
        taps = np.zeros((len(cells), self.shape[-1]), cells.dtype)
        taps[:, self.delays] = fft.ifft(self.frame.inverse(cells))
        return fft.fft(taps, overwrite_x=True).reshape(self.shape)
