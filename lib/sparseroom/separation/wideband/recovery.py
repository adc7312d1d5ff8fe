"""Wide-band recovery: invert the exact convolution, with sparsity in a short window."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import fft

from sparseroom.acoustics.measured import measured_dictionary
from sparseroom.acoustics.model import RoomModel
from sparseroom.limits import FS
from sparseroom.parallel import in_threads
from sparseroom.separation.wideband.band import refine_band
from sparseroom.separation.wideband.learning import learn
from sparseroom.separation.wideband.misfit import Band
from sparseroom.separation.wideband.noise import noise_power
from sparseroom.separation.wideband.slices import Slices
from sparseroom.solvers import Frames, msbl
from sparseroom.stft import Stft

LONG = Stft(4096)  # longer than the echoes, for the first estimate
SHORT = Stft(768, overlap=3)  # speech is sparse in it; the slices of the bands are its bins
MARGIN = 4 * SHORT.size  # silence at each end, so that no echo wraps round
DELAY = 32  # taps of a model's responses that come before the moment of emission
# The least that any model gets wrong, as a share of the power, against hertz. At both ends a
# recorder has filters that the model has not, and no speech lies below them.
LEAST_ERROR = {50: 10, 62: 0.1, 80: 1e-5, 7790: 1e-5, 7800: 0.1}
# Each band's first bin, the bin after its last, and its steps in a round. In the bass the
# microphones hear nearly the same, so the equations are hardest there.
BANDS = ((0, 32, 28), (32, 96, 12), (96, 192, 7), (192, 384, 4))
GUARD = 4  # bins beyond each edge of a band, which are solved for and then dropped


@dataclass(frozen=True, eq=False)
class WidebandSeparator:
    """:func:`wideband`, starting from responses that are ``DELAY`` taps late."""

    responses: np.ndarray

    @classmethod
    def of(cls, model: RoomModel, positions: np.ndarray) -> Self:
        """The separator for talkers at ``(talkers, 3)`` in a room that has been calibrated."""
        return cls(model.responses(positions, FS, delay=DELAY))

    def __call__(self, block: np.ndarray, start: float = 0.0) -> np.ndarray:
        """The dry voices ``(talkers, samples)``."""
        return wideband(np.pad(block, ((0, 0), (DELAY, 0))), self.responses)[:, :-DELAY]


def narrowband(audio: np.ndarray, responses: np.ndarray) -> np.ndarray:
    """A first estimate: the narrow-band model X = ΦS, solved by MSBL on the talkers' atoms alone.

    Args:
        audio: ``(mics, samples)`` at 16 kHz.
        responses: From each talker to each microphone, ``(mics, talkers, taps)``.

    Returns:
        The dry voices, ``(talkers, samples)``.
    """
    atoms = measured_dictionary(responses, LONG)
    solution = msbl(atoms, LONG.forward(audio), Frames(1), lam=0.05, iterations=5)
    return LONG.inverse(solution.coefficients, audio.shape[1])


def wideband(
    audio: np.ndarray, responses: np.ndarray, *, rounds: int = 5, updates: int = 10
) -> np.ndarray:
    """Wide-band recovery: minimise ``‖x - Hs‖² / σ² + Σ |Ψs|² / γ``, refitting γ in rounds.

    The noise variance σ² is estimated from the recording, and several bands are solved at once.

    Args:
        audio: x, ``(mics, samples)`` at 16 kHz, with an RMS near 1.
        responses: Give H, ``(mics, talkers, taps)``: measured, or from a
            :class:`~sparseroom.acoustics.RoomModel`. Tap 0 is the moment of emission.
        rounds: How often the variances are fitted to the final H.
        updates: How often, at most, H is first corrected from the recording. Zero takes the
            responses as exact; with no rounds either, that gives the narrow-band estimate.

    Returns:
        The dry voices, ``(talkers, samples)``.
    """
    length = audio.shape[1]
    hop = fft.next_fast_len((length + 2 * MARGIN) // SHORT.size + 1, real=True)
    size = SHORT.size * hop  # in an FFT this long, convolution is exactly a product
    audio = np.pad(audio.astype(np.float32), ((0, 0), (MARGIN, size - length - MARGIN)))
    observed, first = (fft.rfft(a, norm="ortho") for a in (audio, narrowband(audio, responses)))
    transfer = fft.rfft(np.asarray(responses, np.float32).swapaxes(0, 1), size)
    floor = least_misfit(audio)

    def recover(edges: tuple[int, int, int]) -> np.ndarray:
        low, high, steps = edges
        start, stop = max(low - GUARD, 0), min(high + GUARD, SHORT.size // 2)
        x, H, s = (whole[..., start * hop : stop * hop] for whole in (observed, transfer, first))
        band = Band(x, floor[start:stop], Slices(hop))
        H, s, error = learn(band, H, s, updates)
        floors = [max(0.01 / 2.5**done, 0.002) for done in range(rounds)]
        voices = refine_band(*band.whitened(H, error), s, band.frame, floors, steps)
        return voices[:, (low - start) * hop : (high - start) * hop]

    voices = fft.irfft(np.hstack([*in_threads(recover, BANDS)]), size, norm="ortho")
    return voices[:, MARGIN : MARGIN + length]


def least_misfit(audio: np.ndarray) -> np.ndarray:
    """What no voices need explain in each short bin, even through the best of models."""
    spectra = SHORT.forward(audio)
    share = np.interp(SHORT.frequencies(FS), [*LEAST_ERROR], [*LEAST_ERROR.values()])
    return noise_power(spectra) + share * np.mean(abs(spectra) ** 2, axis=(1, 2)) + 1e-12
