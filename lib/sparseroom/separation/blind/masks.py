"""Share the time-frequency points among the talkers, by the direction of each point's vector.

The model is a mixture of complex angular central Gaussians (Ito, Araki and Nakatani, 2016). A
class has a full-rank matrix C in each bin, which learns the talker's reflections along with the
direct wave, so there may be more talkers than microphones. The classes' weights change from frame
to frame but are shared by all bins, which ties each class to one voice across the spectrum.
"""

import numpy as np
from scipy import ndimage

from sparseroom.geometry import unit
from sparseroom.hermitian import Cholesky
from sparseroom.parallel import in_bands
from sparseroom.separation.blind.direct import diffuse_whitener
from sparseroom.separation.blind.moments import covariances, loaded, quadratic_forms
from sparseroom.separation.odds import odds

LEAST_WEIGHT = 1e-3  # no class is ever ruled out of a frame


def shares(likelihoods: np.ndarray, weights: np.ndarray, rounds: int) -> np.ndarray:
    """Posteriors q ∝ π p of shape ``(bins, classes, frames)``, refitting π[k, t] between rounds."""
    for _ in range(rounds):
        q = likelihoods * (weights + LEAST_WEIGHT)
        q /= q.sum(axis=1, keepdims=True)
        weights = q.mean(axis=0)
    return q


def guided_masks(spectra: np.ndarray, steering: np.ndarray, diffuse: np.ndarray) -> np.ndarray:
    """First masks, from direct waves alone. The last class is diffuse sound and noise.

    Args:
        spectra: ``(bins, channels, frames)``.
        steering: ``(bins, channels, talkers)``.
        diffuse: The covariance of diffuse sound, ``(bins, channels, channels)``.
    """
    ratios = _direct_odds(spectra, steering, diffuse_whitener(diffuse))
    ratios = np.pad(ratios, [(0, 0), (0, 1), (0, 0)], constant_values=1)
    return shares(ratios, np.ones_like(ratios[0]), rounds=3)


@in_bands
def _direct_odds(spectra: np.ndarray, steering: np.ndarray, W: np.ndarray) -> np.ndarray:
    return odds(unit(W @ steering, axis=1).conj().mT @ unit(W @ spectra, axis=1), spectra.shape[1])


def likelihoods(points: np.ndarray, shapes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """p(u) ∝ 1 / (det C (uᴴC⁻¹u)ᴹ) for each class, up to a factor for each point; and uᴴC⁻¹u."""
    factors = Cholesky.of((shapes.real + shapes.imag).astype(np.float32).transpose(2, 3, 0, 1), 0)
    forms = np.maximum(quadratic_forms(points, factors.inverse().transpose(2, 3, 0, 1)), 1e-6)
    return _densities(forms, factors.log_determinant(), channels=points.shape[1]), forms


@in_bands
def _densities(forms: np.ndarray, log_determinants: np.ndarray, *, channels: int) -> np.ndarray:
    logs = -channels * np.log(forms) - log_determinants[..., None]
    return np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -30))


def learn_shapes(
    spectra: np.ndarray, masks: np.ndarray, *, iterations: int = 5
) -> tuple[np.ndarray, np.ndarray]:
    """Expectation-maximisation from first masks, with C ∝ Σₜ q u uᴴ / uᴴC⁻¹u.

    Returns:
        The matrices C ``(bins, classes, channels, channels)``, and the masks that they give.
    """
    points, forms = unit(spectra, axis=1), np.ones_like(masks)
    for _ in range(iterations):
        shapes = loaded(covariances(points, masks / forms), 1e-4)
        shapes /= np.trace(shapes, axis1=2, axis2=3).real[..., None, None]
        densities, forms = likelihoods(points, shapes)
        masks = shares(densities, masks.mean(axis=0), rounds=1)
    return shapes, masks


def borrowed(masks: np.ndarray, *, width: int = 17) -> np.ndarray:
    """Each bin's masks replaced by the mean of its neighbours', as a second start.

    Where two talkers' direct waves are alike, as in the bass, a bin may give each class the other's
    voice, and iterating does not undo that. Its neighbours are mostly right, and outvote it.
    """
    return ndimage.uniform_filter1d(masks, width, axis=0, mode="nearest").clip(0)


def masks_for(spectra: np.ndarray, shapes: np.ndarray) -> np.ndarray:
    """The masks of any stretch of the recording. Only who speaks when is fitted afresh."""
    densities, _ = likelihoods(unit(spectra, axis=1), shapes)
    return shares(densities, np.ones_like(densities[0]), rounds=4)
