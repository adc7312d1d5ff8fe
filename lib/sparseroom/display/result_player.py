"""A result in the player: the microphone, each talker with their turns, the rest, and the map."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sparseroom.audio import Recording
from sparseroom.audio.stores import Store
from sparseroom.display.markup import Html
from sparseroom.display.multitrack import Lane, player
from sparseroom.display.sounds import FILE_PEAK, HEADROOM, mp3, outline
from sparseroom.display.talker_map import talker_map
from sparseroom.errors import InputError
from sparseroom.parallel import in_threads
from sparseroom.separation.result import Result

EXCERPTS = 20  # of a second each, on which the microphone is chosen


def play_result(result: Result, audio: np.ndarray, *, mixture_first: bool = False) -> Html:
    """The report's player: a lane for each talker's voice and turns, and a map that follows them.

    The talkers start together. The loudest microphone and the rest have lanes too, muted.
    A click on a talker in the map plays that voice alone.

    Args:
        result: What ``separate`` returned.
        audio: The recording that it was given, ``(channels, samples)``.
        mixture_first: Start with the microphone as the only lane heard.
    """
    recording = Recording.of(audio, result.fs)
    if recording.length != result.voices.length:
        raise InputError(
            f"the audio has {recording.length} samples and the result {result.voices.length}; "
            "give the recording that was separated, shaped (channels, samples)"
        )
    if not np.isfinite(audio).all():
        raise InputError("the audio cannot be played; give real, finite samples")
    return result_player(result, recording, solo=0 if mixture_first else None)


def result_player(
    result: Result, recording: Recording, files: Sequence[str] = (), solo: int | None = None
) -> Html:
    """A player that holds every sound, unless the voices and the rest are ``files`` beside it.

    Then it holds only a small copy of the microphone, which has no file of its own.
    """
    count, seconds = len(result.talkers), recording.seconds
    microphone = _loudest_channel(recording)
    peaks = np.vstack([*in_threads(outline, [microphone, result.voices, result.rest])])
    peak = peaks.max() or 1.0
    gain, outlines = HEADROOM / peak, peaks / peak
    if files:
        sources = [mp3(microphone.select([0], gain), small=True), *files]
        volume = gain * peaks[1:].max() / FILE_PEAK
    else:
        sounds = [microphone, *(result.voices.select([n]) for n in range(count)), result.rest]
        sources = [*in_threads(lambda sound: mp3(sound.select([0], gain)), sounds)]
        volume = 1.0
    lanes = [Lane("Microphone", sources[0], seconds, outlines[0], muted=count > 0)]
    for n, talker in enumerate(result.talkers):
        name = f"Talker {n + 1}"
        lanes.append(Lane(name, sources[n + 1], seconds, outlines[n + 1], n, talker.turns, volume))
    lanes.append(Lane("The rest", sources[-1], seconds, outlines[-1], volume=volume, muted=True))
    return player(lanes, recording.fs, solo=solo, chart=talker_map(result))


@dataclass(frozen=True)
class _Centred:
    """A store less a constant, such as a recorder's offset."""

    store: Store
    offset: float

    def read(self, start: int, stop: int) -> np.ndarray:
        return self.store.read(start, stop) - self.offset


def _loudest_channel(recording: Recording) -> Recording:
    """The loudest of the channels that run longest, which is sure not to be dead."""
    starts = range(0, recording.length, max(recording.fs, recording.length // EXCERPTS))
    excerpts = (recording.read(start, start + recording.fs) for start in starts)
    moments = [(x.mean(axis=1, dtype=float), x.var(axis=1, dtype=float)) for x in excerpts]
    means, powers = np.swapaxes(moments, 0, 1)
    best = np.lexsort([powers.mean(axis=0), np.count_nonzero(powers, axis=0)])[-1]
    channel = recording.select([best])
    return replace(channel, store=_Centred(channel.store, means[:, best].mean()))
