"""Two estimates of the noise variance: from the noise floor, and from the subspace residual."""

import numpy as np
from scipy import ndimage

from sparseroom.geometry import unit
from sparseroom.localisation.echoes.observations import EMPTY

BANDS = 16
STEADY = 1.35  # the spread of the quiet moments' power, if they are noise and nothing else


def noise_power(spectra: np.ndarray) -> np.ndarray:
    """The noise floor in each bin of ``(bins, mics, frames)``, from a low quantile of the power.

    Noise has a floor: its quiet moments are all about as quiet. Where many talk at once a band
    may never sink to that floor, and then it is given the lowest floor that any band shows.
    """
    power = np.mean(abs(spectra) ** 2, axis=1)
    power = power[:, power.sum(axis=0) >= EMPTY * power.sum(axis=0).max()]  # not digital silence
    bands = np.array_split(ndimage.uniform_filter(power, 3), BANDS)
    lowest, low = np.array([np.quantile(band, [0.02, 0.12]) for band in bands]).T
    filled = (
        np.array([band.mean(axis=1).min() for band in bands]) > EMPTY * power.mean(axis=1).max()
    )
    # The mean of n squares lies about 2/√n below its expectation 2 % of the time.
    floors = lowest / (1 - 2 / np.sqrt(7 * spectra.shape[1]))
    least = floors[filled].min() if filled.any() else 0.0
    floors = np.where(low < STEADY * lowest, np.maximum(floors, least), least)
    return np.repeat(floors, [len(band) for band in bands]).astype(np.float32)


def residual_power(H: np.ndarray, x: np.ndarray) -> np.ndarray:
    """The subspace residual: the power, at each frequency, outside the span of H's columns.

    With more microphones than talkers, some directions of the data hold only noise and the
    model's error. With no microphone to spare anything can be explained, and this is zero.

    Args:
        H: ``(talkers, mics, frequencies)``.
        x: ``(mics, frequencies)``, in a unitary FFT.
    """
    spare = len(x) - len(H)
    if spare <= 0:
        return np.zeros(x.shape[1], np.float32)
    residual = np.concatenate([H, x[None]])
    for talker in range(len(H)):  # Gram-Schmidt, at every frequency
        axis = unit(residual[talker], axis=0)
        residual[talker + 1 :] -= axis * np.sum(
            axis.conj() * residual[talker + 1 :], axis=1, keepdims=True
        )
    return np.sum(abs(residual[-1]) ** 2, axis=0) / spare
