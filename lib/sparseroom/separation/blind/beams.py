"""From masks to linear filters, which cancel the other talkers without the masks' artefacts."""

import numpy as np

from sparseroom.parallel import in_bands
from sparseroom.separation.blind.direct import diffuse_whitener
from sparseroom.separation.blind.moments import (
    TINY,
    covariances,
    loaded,
    power,
    principal_waves,
    weighted_gram,
)
from sparseroom.separation.blind.wpe import with_past

DELAY = 2  # frames, or 32 ms
FLOOR = 0.03  # of a talker's mean power, below which a quieter frame gains no more weight


def principal_axes(spectra: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """In each bin, the matrix that gives the strongest components unit power, and its inverse."""
    covariance = covariances(spectra, np.ones_like(spectra[:, :1], np.float32))[:, 0]
    powers, axes = np.linalg.eigh(covariance)
    scales = np.sqrt(powers[:, -count:] + 1e-4 * powers[:, -1:] + TINY)[:, None]
    axes = axes[..., -count:]
    return (axes / scales).conj().mT.astype(np.complex64), (axes * scales).astype(np.complex64)


def directive_beams(steering: np.ndarray, diffuse: np.ndarray) -> np.ndarray:
    """For each direct wave, the beam that passes it with the least diffuse sound (MVDR).

    Waves ``(bins, channels, talkers)`` give ``(bins, talkers, channels)``.
    """
    W = diffuse_whitener(diffuse)
    white = W @ steering
    return (white / (power(white).sum(axis=1, keepdims=True) + TINY)).conj().mT @ W


def masked_beams(white: np.ndarray, masks: np.ndarray, references: np.ndarray) -> np.ndarray:
    """A first estimate of each voice, ``(bins, talkers, frames)``.

    In whitened data the principal eigenvector v of a masked covariance is both the talker's
    wave and the beam with the best ratio of that talker to all else. Its scale is arbitrary, so the
    talker's part of the data, v vᴴ z, is passed through a reference beam r.

    Args:
        white: Whitened spectra z, ``(bins, components, frames)``.
        masks: ``(bins, talkers, frames)``.
        references: The beams r, ``(bins, talkers, components)``.
    """
    waves = principal_waves(white, masks)
    gains = np.sum(references * waves, axis=-1, keepdims=True)
    return gains * (waves.conj() @ white) * np.sqrt(masks)


@in_bands
def convolutional_beams(white: np.ndarray, voices: np.ndarray, *, taps: int) -> np.ndarray:
    """Filters on each frame and its past, w = C⁻¹a / aᴴC⁻¹a (Nakatani and Kinoshita, 2019).

    C is the covariance of the stacked frames, weighted by the voice's inverse power. The filter
    is therefore as quiet as it can be where the talker is, while it passes the talker's wave a
    unchanged. It removes other talkers, noise and the remaining reverberation in one step.

    Args:
        white: ``(bins, components, frames)``.
        voices: First estimates, ``(bins, talkers, frames)``.
        taps: Past frames to use.

    Returns:
        ``(bins, talkers, components · (1 + taps))``.
    """
    stack, variances = with_past(white, taps, DELAY), power(voices) + TINY
    weights = 1 / (variances / variances.mean(axis=2, keepdims=True) + FLOOR)
    C = loaded(np.stack([weighted_gram(stack, w) for w in weights.swapaxes(0, 1)], axis=1), 1e-6)
    waves = np.zeros(C.shape[:-1], complex)  # the regression of the data on each voice
    waves[..., : white.shape[1]] = voices.conj() @ white.mT / variances.sum(axis=2, keepdims=True)
    w = np.linalg.solve(C, waves[..., None])[..., 0]
    return (w.conj() / (np.vecdot(waves, w).real[..., None] + TINY)).astype(np.complex64)
