"""A first pass over a recording: check it, and choose what the method will learn from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sparseroom.audio import Recording, faded, resample
from sparseroom.geometry import unit
from sparseroom.limits import FS, SHORTEST_SECONDS
from sparseroom.localisation.onsets import HOP
from sparseroom.parallel import in_threads
from sparseroom.separation import notes
from sparseroom.separation.notes import Note
from sparseroom.separation.refusals import find_peak
from sparseroom.stft import Stft

EXCERPT_SECONDS = 2
MOST_EXCERPTS = 15
CLIPPED_SHARE = 1e-4  # of the samples, stuck at the recording's peak


@dataclass(frozen=True)
class Survey:
    """Up to 30 s that stand for a recording.

    Attributes:
        audio: ``(channels, samples)`` at the working rate, with no DC offset and an RMS of 1.
        times: When in the recording each 128 samples of it came, in seconds.
        level: The RMS that was divided out; 0 for digital silence.
        whole: Whether this is the whole recording, with nothing cut out.
        notes: What is amiss with the recording.
        excerpts: Where they start, in samples, the most telling first. A short recording has none.
    """

    audio: np.ndarray
    times: np.ndarray
    level: float
    whole: bool
    notes: tuple[Note, ...]
    excerpts: tuple[int, ...] = ()


def survey(recording: Recording) -> Survey:
    """Refuse a recording that cannot be used; otherwise take it whole, or its best excerpts."""
    peak, stuck = find_peak(recording)
    told = [notes.CLIPPED] * (stuck > CLIPPED_SHARE)
    if not peak:
        silence = np.zeros((recording.channels, 1), np.float32)
        return Survey(silence, np.zeros(1), 0.0, True, (*told, notes.SILENT))
    size = EXCERPT_SECONDS * recording.fs
    if recording.length <= MOST_EXCERPTS * size:
        scaled = [(stretch / peak).astype(np.float32) for stretch in recording.stretches(size)]
        audio = prepare(np.hstack(scaled), recording.fs)
        return _studied(audio, np.arange(0, audio.shape[1], HOP) / FS, peak, told, ())
    starts, few = windows(recording), slice(None, None, -(-recording.channels // 6))
    signatures = in_threads(lambda start: _signature(_excerpt(recording, start, peak, few)), starts)
    chosen = starts[most_varied(np.array([*signatures]), MOST_EXCERPTS)]
    return from_excerpts(recording, chosen.tolist(), peak, told)


def windows(recording: Recording) -> np.ndarray:
    """The samples at which an excerpt may start."""
    last = recording.length - EXCERPT_SECONDS * recording.fs
    return np.append(np.arange(0, last, EXCERPT_SECONDS * recording.fs), last)


def from_excerpts(
    recording: Recording, starts: Sequence[int], scale: float, told: Sequence[Note]
) -> Survey:
    """The survey that these excerpts make. ``scale`` is about the recording's level."""
    in_order = np.sort(starts)
    audio = np.hstack([faded(_excerpt(recording, start, scale), FS // 20) for start in in_order])
    times = np.add.outer(in_order / recording.fs, np.arange(0, EXCERPT_SECONDS * FS, HOP) / FS)
    return _studied(audio, times.ravel(), scale, told, starts)


def _excerpt(
    recording: Recording, start: int, scale: float, channels: slice = slice(None)
) -> np.ndarray:
    stretch = recording.read(start, start + EXCERPT_SECONDS * recording.fs)[channels]
    return prepare((stretch / scale).astype(np.float32), recording.fs)  # any level then fits


def _studied(
    audio: np.ndarray, times: np.ndarray, scale: float, told: Sequence[Note], starts: Sequence[int]
) -> Survey:
    sound, kept = without_silence(audio)
    whole = not starts and sound.shape == audio.shape
    rms = float(np.sqrt(np.vecdot(sound, sound).mean() / sound.shape[1]))
    return Survey(
        sound / np.float32(rms or 1), times[kept], scale * rms, whole, (*told,), (*starts,)
    )


def prepare(audio: np.ndarray, fs: int) -> np.ndarray:
    """Single precision at the working rate, without DC. Digital silence stays silent."""
    sounding = audio.any(axis=0)
    offset = audio.sum(axis=1, keepdims=True, dtype=float) / max(sounding.sum(), 1)
    return resample(np.subtract(audio, offset, dtype=np.float32) * sounding, fs, FS)


def without_silence(audio: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Cut out digital silence, which would pass for a room without noise or echoes.

    Returns:
        The audio, and which of its hops were kept.
    """
    starts, least = np.arange(0, audio.shape[1], HOP), int(SHORTEST_SECONDS * FS)
    swings = np.maximum.reduceat(audio, starts, axis=1) - np.minimum.reduceat(audio, starts, axis=1)
    sounding = swings.max(axis=0) >= 1e-6 * swings.max()
    if sounding.all():
        return audio, sounding
    sound = audio[:, np.repeat(sounding, HOP)[: audio.shape[1]]]
    return np.pad(sound, [(0, 0), (0, max(least - sound.shape[1], 0))]), sounding


def most_varied(signatures: np.ndarray, count: int) -> np.ndarray:
    """Greedily pick the rows least like those picked so far, so that a rare talker is not lost."""
    left, picked = signatures.copy(), np.zeros(count, int)
    for turn in range(count):
        novelty = np.einsum("ij,ij->i", left, left)
        novelty[picked[:turn]] = -1
        picked[turn] = novelty.argmax()
        axis = unit(left[picked[turn]])
        left -= np.outer(left @ axis, axis)
    return picked


def _signature(audio: np.ndarray) -> np.ndarray:
    """The mean phase between the channels at each frequency: a fingerprint of who is talking."""
    spectra = unit(Stft(512).forward(audio)[4:128], axis=1)
    first, second = np.triu_indices(len(audio), 1)
    between = (spectra @ spectra.conj().mT)[:, first, second]
    return between.ravel().view(np.float32)
