"""Simulated phones: one scene, as recorders with their own starts, clocks and gains take it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import ndimage, signal

from sparseroom.errors import InputError
from sparseroom.experiments.conversations import SITTING, Conversation, conversation, seat_azimuths
from sparseroom.geometry import direction
from sparseroom.speech import FS

REACH = 0.5  # metres on the floor plan from a talker's mouth to their phone
SCATTER = 0.1  # metres: the standard deviation of a phone's place along each side of the table
OVERSAMPLING = 4  # before a cubic spline is laid through the samples


@dataclass(frozen=True)
class Phone:
    """How a recorder differs from the scene's own clock.

    Attributes:
        offset: When it starts, in seconds of the scene. Before 0 it hears only noise.
        drift_ppm: The samples that it takes beyond each million that it should.
        gain_db: Its gain.
        fs: The sample rate that its file states.
        stop: When it stops, in seconds of the scene; by default, at the end.
    """

    offset: float = 0.0
    drift_ppm: float = 0.0
    gain_db: float = 0.0
    fs: int = FS
    stop: float | None = None

    def record(self, audio: np.ndarray, rng: np.random.Generator, fs: int = FS) -> np.ndarray:
        """What this phone's file holds: the sound at the instants when its clock ticks.

        Args:
            audio: The sound at its microphones, ``(samples,)`` or ``(channels, samples)``.
            rng: Draws the noise before and after the scene, as loud as its quietest moments.
            fs: The rate of ``audio``.
        """
        if audio.ndim == 2:
            return np.array([self.record(channel, rng, fs) for channel in audio])
        stop = len(audio) / fs if self.stop is None else self.stop
        if stop <= self.offset:
            raise InputError(f"a phone that starts at {self.offset:g} s cannot stop at {stop:g} s")
        rate = self.fs * (1 + 1e-6 * self.drift_ppm)
        instants = self.offset + np.arange(round((stop - self.offset) * rate)) / rate
        low_pass = signal.firwin(
            64 * OVERSAMPLING + 1, min(fs, self.fs) / 2, window=("kaiser", 8), fs=OVERSAMPLING * fs
        )
        fine = signal.resample_poly(audio, OVERSAMPLING, 1, window=low_pass)
        heard = ndimage.map_coordinates(fine, [instants * OVERSAMPLING * fs], order=3)
        outside = (instants < 0) | (instants >= len(audio) / fs)
        hush = np.sqrt(max(ndimage.uniform_filter1d(audio**2, fs // 10).min(), 0))
        heard[outside] = hush * rng.standard_normal(outside.sum())
        return heard * 10 ** (self.gain_db / 20)


def draw_phones(count: int, rng: np.random.Generator) -> list[Phone]:
    """Phones that were started by hand. The first keeps the scene's time.

    The others start up to 5 s sooner or later, run up to 60 ppm fast or slow, and are up to 12 dB
    quieter.

    Args:
        count: How many.
        rng: Draws them.
    """
    others = rng.uniform([-5, -60, -12], [5, 60, 0], (count - 1, 3))
    return [Phone(), *(Phone(*row) for row in others.tolist())]


def on_phones(
    audio: np.ndarray, phones: Sequence[Phone], rng: np.random.Generator
) -> list[np.ndarray]:
    """Each channel of a scene as one phone records it.

    Args:
        audio: ``(channels, samples)`` at 16 kHz.
        phones: One for each channel.
        rng: Draws the noise before and after the scene.

    Returns:
        A signal ``(samples,)`` for each phone, at its own rate and of its own length.
    """
    return [phone.record(channel, rng) for phone, channel in zip(phones, audio, strict=True)]


def phone_conversation(
    talkers: int, seconds: float, rng: np.random.Generator, **options: Any
) -> Conversation:
    """A conversation with a microphone on the table before each talker, all still on one clock.

    Args:
        talkers: How many take part.
        seconds: The length of the recording.
        rng: Draws the microphones' places, and the conversation.
        options: The keywords of :func:`~sparseroom.experiments.conversations.conversation`.
    """
    scatter = rng.normal(0, SCATTER, (talkers, 3)) * [1, 1, 0]
    mics = (SITTING[0] - REACH) * direction(seat_azimuths(talkers)) + scatter
    return conversation(talkers, seconds, rng, mics=mics, **options)
