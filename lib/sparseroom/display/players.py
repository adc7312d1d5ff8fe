"""Sounds to compare, in one player. They share one gain, so a quiet signal sounds quiet."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from sparseroom.audio import Recording
from sparseroom.display.markup import Html
from sparseroom.display.multitrack import Lane, player
from sparseroom.display.sounds import HEADROOM, flac, mp3, outline
from sparseroom.errors import InputError
from sparseroom.parallel import in_threads
from sparseroom.separation.turns import Turns


def players(
    signals: Mapping[str, np.ndarray],
    fs: int,
    *,
    talkers: Sequence[int | None] | None = None,
    turns: Mapping[str, ArrayLike] | None = None,
    peak: float = 0.0,
    lossless: bool = False,
) -> Html:
    """A player with a lane for each signal, on one time line. The first lane starts solo.

    Args:
        signals: A signal for each label: ``(samples,)``, or ``(2, samples)`` for stereo. They
            start together, and may differ in length.
        fs: The sampling rate, in hertz.
        talkers: For each signal, the talker whose colour it takes (from 0), or None.
        turns: For any of the labels, the ``(start, stop)`` pairs to mark on its lane, in seconds.
        peak: The amplitude that plays at full level, unless a signal goes higher. Give several
            calls the same value to make them share a gain.
        lossless: Use FLAC, for when a faint artefact is the point. MP3 is a quarter of the size.
    """
    sounds = {label: _playable(label, signal) for label, signal in signals.items()}
    spans = {label: _as_turns(label, pairs) for label, pairs in (turns or {}).items()}
    for label in spans.keys() - sounds.keys():
        raise InputError(f"{label!r} has turns but no signal; use the signals' labels")
    talkers = talkers or [None] * len(sounds)
    if len(talkers) != len(sounds):
        raise InputError(f"{len(talkers)} talkers for {len(sounds)} signals; give one for each")
    if not sounds:
        return Html("")
    peak = max(peak, *(float(abs(sound).max()) for sound in sounds.values())) or 1.0
    gain = HEADROOM / peak

    def lane(label: str, talker: int | None) -> Lane:
        sound = Recording.of(gain * sounds[label], fs)
        source = flac(sound) if lossless else mp3(sound)
        heights = outline(sound).max(axis=0) / HEADROOM
        return Lane(label, source, sound.seconds, heights, talker, spans.get(label, ()))

    lanes = [*in_threads(lambda pair: lane(*pair), zip(sounds, talkers, strict=True))]
    together = peak / max(peak, _highest_sum([*sounds.values()]))
    return player(lanes, fs, solo=0, together=together)


def _playable(label: str, signal: np.ndarray) -> np.ndarray:
    sound = np.atleast_2d(signal)
    if sound.ndim > 2 or len(sound) > 2 or not sound.size:
        raise InputError(f"{label!r} has shape {sound.shape}; give one channel of it, or two")
    if np.iscomplexobj(sound) or not np.isfinite(sound).all():
        raise InputError(f"{label!r} cannot be played; give real, finite samples")
    return np.asarray(sound, float)


def _as_turns(label: str, pairs: ArrayLike) -> Turns:
    refusal = InputError(f"the turns of {label!r} must be pairs of a start and a later stop")
    try:
        turns = tuple((float(start), float(stop)) for start, stop in np.asarray(pairs))
    except TypeError, ValueError:
        raise refusal from None
    if not all(-np.inf < start <= stop < np.inf for start, stop in turns):
        raise refusal
    return turns


def _highest_sum(sounds: Sequence[np.ndarray]) -> float:
    """An amplitude that no choice of the sounds exceeds when they play together."""
    total = np.zeros(max(sound.shape[1] for sound in sounds))
    for sound in sounds:
        total[: sound.shape[1]] += abs(sound).max(axis=0)
    return total.max()
