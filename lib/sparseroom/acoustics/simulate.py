"""Simulated recordings, made by convolution in time.

The responses come from pyroomacoustics, not from our dictionary, so a method that inverts the
dictionary is never handed data that fit it by construction.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from sparseroom.acoustics.room import Room
from sparseroom.errors import InputError
from sparseroom.geometry import distances


def impulse_responses(
    room: Room,
    sources: ArrayLike,
    mics: ArrayLike,
    fs: int,
    *,
    order: int = 15,
    absorptions: ArrayLike | None = None,
) -> np.ndarray:
    """Responses ``(mics, sources, taps)``. Tap 0 is the moment of emission.

    Args:
        room: The walls.
        sources: The talkers' positions, ``(sources, 3)``.
        mics: The microphones' positions, ``(mics, 3)``.
        fs: The sample rate.
        order: The highest reflection order; 0 keeps the direct path alone.
        absorptions: Of the six walls, at x = 0, x = L, y = 0 and so on, if they differ.
    """
    import pyroomacoustics as pra  # slow to load, and only simulations need it

    sources, mics = np.asarray(sources, dtype=float), np.asarray(mics, dtype=float)
    if not (room.contains(sources).all() and room.contains(mics).all()):
        raise InputError("a talker or a microphone is outside the room; move it inside")
    if distances(sources, mics).min() < 0.01:
        raise InputError("a talker is on top of a microphone; move them at least 1 cm apart")
    shares = np.full(6, room.absorption if absorptions is None else absorptions, float)
    names = ("west", "east", "south", "north", "floor", "ceiling")
    walls = {name: pra.Material(float(share)) for name, share in zip(names, shares, strict=True)}
    box = pra.ShoeBox(room.size, fs=fs, materials=walls, max_order=order)
    box.set_sound_speed(room.speed_of_sound)
    box.add_microphone_array(mics.T)
    for source in sources:
        box.add_source(source)
    box.compute_rir()
    taps = max(len(response) for row in box.rir for response in row)
    responses = np.array([[np.pad(h, (0, taps - len(h))) for h in row] for row in box.rir])
    return responses[..., pra.constants.get("frac_delay_length") // 2 :]  # they come this late


def add_scatter(
    responses: np.ndarray, level: float, rt60: float, fs: int, rng: np.random.Generator
) -> np.ndarray:
    """The responses with what furniture adds: noise that follows the direct sound, and decays.

    Args:
        responses: ``(mics, sources, taps)``.
        level: Of the scattered sound, against the mean energy of the responses, in dB.
        rt60: The seconds in which it falls by 60 dB.
        fs: The sample rate.
        rng: Draws the noise.
    """
    seconds = (np.arange(responses.shape[-1]) - abs(responses).argmax(-1, keepdims=True)) / fs
    envelope = (seconds > 0.002) * 1000 ** (-abs(seconds) / rt60)
    scatter = envelope * rng.standard_normal(responses.shape)
    return responses + scatter * 10 ** (level / 20) * responses.std() / scatter.std()


def convolve(responses: np.ndarray, dry: np.ndarray) -> np.ndarray:
    """xₘ = Σₙ hₘₙ ∗ sₙ, cut to the length of the dry signals: ``(mics, samples)``.

    Args:
        responses: ``(mics, sources, taps)``.
        dry: What the talkers say, ``(sources, samples)``.
    """
    length = dry.shape[-1]
    size = fft.next_fast_len(length + responses.shape[-1], real=True)  # so that nothing wraps
    spectra = fft.rfft(dry, size)
    mixed = np.array([np.sum(fft.rfft(row, size) * spectra, axis=0) for row in responses])
    return fft.irfft(mixed, size)[:, :length]


def add_noise(audio: np.ndarray, snr: float, rng: np.random.Generator) -> np.ndarray:
    """The audio with white Gaussian noise added.

    Args:
        audio: ``(channels, samples)``.
        snr: How far the noise is below the mean power of all the channels, in dB.
        rng: Draws the noise.
    """
    return audio + audio.std() * 10 ** (-snr / 20) * rng.standard_normal(audio.shape)


def record(
    dry: np.ndarray, room: Room, sources: ArrayLike, mics: ArrayLike, fs: int, *, order: int = 15
) -> np.ndarray:
    """What the microphones hear, ``(mics, samples)``, when the sources say ``dry``.

    Args:
        dry: What the talkers say, ``(sources, samples)``.
        room: The walls.
        sources: The talkers' positions, ``(sources, 3)``.
        mics: The microphones' positions, ``(mics, 3)``.
        fs: The sample rate.
        order: The highest reflection order; 0 keeps the direct path alone.
    """
    return convolve(impulse_responses(room, sources, mics, fs, order=order), dry)
