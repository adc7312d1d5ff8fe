"""Separating talkers whose steering vectors are known.

At each time-frequency point x = V s + n. Throughout, ``V`` is ``(bins, channels, talkers)``,
``spectra`` is ``(bins, channels, frames)``, and the voices are ``(bins, talkers, frames)``.
"""

import numpy as np
from scipy import ndimage

from sparseroom.hermitian import Cholesky

SMOOTHING = (0, 0.7, 1.0)  # of the variances: standard deviations in talkers, bins and frames
FLOOR = 0.02  # of the variances, as a share of the noise in a beam


def least_squares(V: np.ndarray, spectra: np.ndarray, *, ridge: float = 1e-3) -> np.ndarray:
    """s = (VᴴV + εI)⁻¹ Vᴴ x, where ε is a share ``ridge`` of the mean of VᴴV's diagonal.

    The ridge matters at low frequencies, where the sphere is too small to tell directions apart.

    >>> V = np.array([[[1, 0.6], [0, 0.8]]])
    >>> least_squares(V, np.array([[[3], [4]]]), ridge=0).round().ravel() + 0
    array([0., 5.])
    """
    gram = V.conj().mT @ V
    loading = ridge * np.einsum("fkk->f", gram)[:, None, None] / V.shape[2]
    loaded = gram + loading * np.eye(V.shape[2], dtype=V.dtype)
    return np.linalg.solve(loaded, V.conj().mT) @ spectra


def wiener(V: np.ndarray, spectra: np.ndarray, noise: np.ndarray, *, rounds: int = 4) -> np.ndarray:
    """The multichannel Wiener filter, s = (VᴴV + σ² Γ⁻¹)⁻¹ Vᴴ x (Duong et al., 2010).

    Γ holds each talker's variance, which changes from point to point. Where one talker is silent
    the filter need not null it, and so lets through far less noise than least squares does.
    Each round takes the variances from the smoothed power of the round before. ``noise`` is σ²,
    ``(bins, frames)``.

    >>> V, x = np.ones((1, 2, 1), np.complex64), np.ones((1, 2, 1), np.complex64)
    >>> [round(abs(wiener(V, x, np.full((1, 1), noise)).item()), 1) for noise in (0.01, 100)]
    [1.0, 0.0]
    """
    gram = np.moveaxis(V.conj().mT @ V, 0, -1)[..., None]  # (talkers, talkers, bins, 1)
    beams = np.moveaxis(V.conj().mT @ spectra, 1, 0)  # (talkers, bins, frames)
    floor = FLOOR * noise / np.einsum("kkft->kft", gram).real
    s = np.moveaxis(least_squares(V, spectra), 1, 0)
    for _ in range(rounds):
        variances = ndimage.gaussian_filter(abs(s) ** 2, SMOOTHING, truncate=2.5) + floor
        s = _solve(gram, noise / variances, beams)
    return np.moveaxis(s, 0, 1)


def _solve(gram: np.ndarray, diagonal: np.ndarray, beams: np.ndarray) -> np.ndarray:
    """(gram + diag(diagonal))⁻¹ beams at every point at once."""
    packed = np.empty((len(beams), *beams.shape), beams.real.dtype)
    packed[:] = gram.real + gram.imag
    for k in range(len(beams)):
        packed[k, k] += diagonal[k] + 1e-5 * gram[k, k].real  # rounding must not make a pivot zero
    return Cholesky.of(packed, 0.0).solve(beams[:, None])[:, 0]
