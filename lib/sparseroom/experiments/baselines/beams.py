"""Beamformers: weight the microphones so that sound from one point adds up in step."""

import numpy as np

from sparseroom.errors import InputError
from sparseroom.geometry import SPEED_OF_SOUND, distances
from sparseroom.stft import Stft

STFT = Stft(2048, overlap=4)


def steering_vectors(
    frequencies: np.ndarray,
    mics: np.ndarray,
    points: np.ndarray,
    speed_of_sound: float = SPEED_OF_SOUND,
) -> np.ndarray:
    """aₘ = (d₀ / dₘ) exp(-j2πf (dₘ - d₀) / c), shape ``(bins, mics, points)``.

    This is the direct path from a point to microphone m, dₘ away, relative to the path to the
    nearest microphone, d₀ away. So a beam gives the talker as that microphone hears them.
    """
    d = np.maximum(distances(mics, points), 1e-3)  # a point may lie on a microphone
    d0 = d.min(axis=0)
    return d0 / d * np.exp(-2j * np.pi * np.multiply.outer(frequencies, d - d0) / speed_of_sound)


def array_spectra(audio: np.ndarray, mics: np.ndarray, stft: Stft) -> np.ndarray:
    """The spectra ``(bins, mics, frames)`` of a recording, which must suit the microphones."""
    if audio.ndim != 2 or len(audio) != len(mics):
        raise InputError(f"the audio has shape {audio.shape}; give ({len(mics)} mics, samples)")
    return stft.forward(audio)


def covariance(spectra: np.ndarray) -> np.ndarray:
    """C, the mean of x xᴴ over the frames, shape ``(bins, mics, mics)``."""
    return spectra @ spectra.conj().mT / spectra.shape[-1]


def delay_and_sum(
    audio: np.ndarray,
    fs: int,
    mics: np.ndarray,
    points: np.ndarray,
    *,
    stft: Stft = STFT,
    speed_of_sound: float = SPEED_OF_SOUND,
) -> np.ndarray:
    """Undo each delay and add, trusting near microphones most: y = wᴴx with w = a / aᴴa."""
    x = array_spectra(audio, mics, stft)
    a = steering_vectors(stft.frequencies(fs), mics, points, speed_of_sound)
    w = a / np.sum(abs(a) ** 2, axis=1, keepdims=True)
    return stft.inverse(w.conj().mT @ x, audio.shape[1])


def mvdr(
    audio: np.ndarray,
    fs: int,
    mics: np.ndarray,
    points: np.ndarray,
    *,
    loading: float = 0.1,
    stft: Stft = STFT,
    speed_of_sound: float = SPEED_OF_SOUND,
) -> np.ndarray:
    """The quietest output that passes the point unchanged: w = C⁻¹a / aᴴC⁻¹a.

    C is the recording's own covariance, so the beam can use a talker's echoes to cancel that
    talker. ``loading``, a share of each bin's power added to C's diagonal, restrains it; as it
    grows the beam tends to :func:`delay_and_sum`.
    """
    if loading <= 0:
        raise InputError(f"loading is {loading:g}; give a share above 0, so that C has an inverse")
    x = array_spectra(audio, mics, stft)
    a = steering_vectors(stft.frequencies(fs), mics, points, speed_of_sound)
    power = np.mean(abs(x) ** 2, axis=(1, 2), keepdims=True)
    loaded = covariance(x) / np.where(power > 0, power, 1) + loading * np.eye(len(mics))
    w = np.linalg.solve(loaded, a)
    w /= np.sum(a.conj() * w, axis=1, keepdims=True)
    return stft.inverse(w.conj().mT @ x, audio.shape[1])
