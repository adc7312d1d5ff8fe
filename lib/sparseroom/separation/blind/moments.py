"""The transforms and the sums over frames in which this route spends its time."""

from functools import partial

import numpy as np

from sparseroom import hermitian
from sparseroom.parallel import in_bands, in_threads
from sparseroom.stft import Stft

TINY = 1e-20  # far below any power in a recording of unit RMS; it keeps silence finite


def analyse(stft: Stft, audio: np.ndarray) -> np.ndarray:
    """Spectra in which each bin is contiguous, made a channel at a time to spare memory."""
    frames = -(-audio.shape[1] // stft.hop) + 1
    spectra = np.empty((stft.size // 2 + 1, len(audio), frames), np.complex64)
    for m, spectrum in enumerate(in_threads(stft.forward, audio.astype(np.float32, copy=False))):
        spectra[:, m] = spectrum
    return spectra


def synthesise(stft: Stft, spectra: np.ndarray, length: int) -> np.ndarray:
    """The inverse of :func:`analyse`."""
    return np.stack([*in_threads(partial(stft.inverse, length=length), spectra.swapaxes(0, 1))])


def power(values: np.ndarray) -> np.ndarray:
    """The squared magnitude."""
    return values.real**2 + values.imag**2


def loaded(matrices: np.ndarray, share: float) -> np.ndarray:
    """Add a share of the mean eigenvalue to the diagonal, so that the inverse exists."""
    size = matrices.shape[-1]
    mean = np.trace(matrices, axis1=-2, axis2=-1).real / size
    return matrices + (share * mean + TINY)[..., None, None] * np.eye(size)


def weighted_gram(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """``Σₜ w[t] x[t] x[t]ᴴ``, from ``(..., rows, frames)`` and weights ``(..., frames)``.

    A real matrix times its own transpose takes half the time of any other product.
    """
    parts = np.concatenate([rows.real, rows.imag], axis=-2)
    parts *= np.sqrt(weights)[..., None, :]
    gram, n = (parts @ parts.mT).astype(float), rows.shape[-2]
    return gram[..., :n, :n] + gram[..., n:, n:] + 1j * (gram[..., n:, :n] - gram[..., :n, n:])


@in_bands
def covariances(spectra: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The mean over frames of ``w[k, t] x[t] x[t]ᴴ``, in each bin, for several weightings k.

    Spectra ``(bins, M, frames)`` and weights ``(bins, k, frames)`` give ``(bins, k, M, M)``.
    """
    bins, channels, frames = spectra.shape
    packed = (weights @ _outer(spectra).mT).reshape(bins, -1, channels, channels).astype(float)
    return (packed + packed.mT + 1j * (packed - packed.mT)) / (2 * frames)


def principal_waves(spectra: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The principal eigenvector of each of the :func:`covariances`, ``(bins, k, M)``."""
    axes = np.linalg.eigh(covariances(spectra, weights.astype(np.float32, copy=False)))[1]
    return axes[..., -1].astype(np.complex64)


@in_bands
def quadratic_forms(spectra: np.ndarray, packed: np.ndarray) -> np.ndarray:
    """``x[t]ᴴ Q[k] x[t]`` as ``(bins, k, frames)``, for Re Q + Im Q of ``(bins, k, M, M)``."""
    return packed.reshape(*packed.shape[:2], -1) @ _outer(spectra)


def _outer(spectra: np.ndarray) -> np.ndarray:
    """Each point's x xᴴ as M² real numbers, which turns both sums into real matrix products."""
    bins, _, frames = spectra.shape
    return hermitian.outer(spectra.swapaxes(0, 1)[:, None]).reshape(-1, bins, frames).swapaxes(0, 1)
