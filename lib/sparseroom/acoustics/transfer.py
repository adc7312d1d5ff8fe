"""From image sources to transfer functions and the dictionary (eq. 5 and 6 of Asaei et al.)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from sparseroom.acoustics.echogram import echogram
from sparseroom.acoustics.images import image_sources
from sparseroom.acoustics.room import Room
from sparseroom.stft import Stft


def transfer_functions(
    room: Room,
    points: ArrayLike,
    mics: ArrayLike,
    spacing: float,
    bins: int,
    *,
    order: int = 15,
    oversampling: int = 4,
    image_gains: np.ndarray | None = None,
) -> np.ndarray:
    """H(f) = Σᵣ ρ^bᵣ exp(-2πj f dᵣ / c) / dᵣ at f = 0, spacing, 2·spacing, and so on.

    Image r is dᵣ from the microphone and has been reflected bᵣ times, each time by the factor ρ.
    Summing at every frequency would be slow. So each echo is drawn once, as a smooth bump on
    a fine time axis; an FFT does all the sums, and the bump's own spectrum is divided out.
    An oversampling of 4 leaves an error under -65 dB at the top bin, and far less below it.
    ``image_gains`` takes the place of ρ^bᵣ, for walls that differ.

    Returns:
        Shape ``(bins, mics, points)``, in single precision.
    """
    points, mics = np.array(points, dtype=float), np.array(mics, dtype=float)
    taps = fft.next_fast_len(2 * oversampling * max(bins - 1, 1), real=True)
    taps_per_metre = taps * spacing / room.speed_of_sound
    bump = np.sinc(np.arange(bins, dtype=np.float32) / taps) ** 4
    result = np.empty((bins, len(mics), len(points)), np.complex64)
    at_once = max(1, 2**19 // (taps * len(mics) + 8 * order**3))
    for start in range(0, len(points), at_once):
        images, reflections = image_sources(room, points[start : start + at_once], order)
        gains = room.reflection**reflections if image_gains is None else image_gains
        echoes = echogram(images, gains, mics, taps_per_metre, taps)
        result[..., start : start + at_once] = (fft.rfft(echoes)[..., :bins] / bump).T
    return result


def dictionary(
    room: Room, points: ArrayLike, mics: ArrayLike, stft: Stft, fs: float, *, order: int = 15
) -> np.ndarray:
    """Φ, shape ``(bins, mics, points)``: what the array hears from a unit source at each point.

    Args:
        room: The walls.
        points: Where a talker might be, ``(points, 3)``.
        mics: The microphones' positions, ``(mics, 3)``.
        stft: The transform, whose bins give the frequencies.
        fs: The sample rate.
        order: The highest reflection order; 0 keeps the direct path alone.
    """
    return transfer_functions(room, points, mics, fs / stft.size, stft.size // 2 + 1, order=order)
