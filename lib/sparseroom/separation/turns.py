"""Speaker diarisation from the separated voices: who speaks when, overlaps included.

Each voice still holds crosstalk from the others. But where it holds nothing else, the true
speaker's voice is stronger at the same time and frequency, so a voice is judged by the points that
it dominates.
"""

import numpy as np
from scipy import ndimage

from sparseroom.audio import Recording, resample
from sparseroom.limits import FS
from sparseroom.parallel import in_threads
from sparseroom.separation.blocks import spans
from sparseroom.spatial.covariance import TINY, power
from sparseroom.stft import Stft

Turns = tuple[tuple[float, float], ...]

STFT = Stft(512)
BAND = slice(3, 160)  # 100 Hz to 5 kHz
# The next eight were tuned on meetings in modelled and in measured rooms. Stricter values
# of LOUD and CROSSTALK leave fewer false turns, but begin to lose soft words.
ECHO_FRAMES = 17  # or 0.27 s, in which a talker's echo may outlast them in another's voice
DOMINANCE = 2.0  # times every other voice's power, from which a point is a voice's own
HIDDEN_PAUSE = 0.75  # seconds for which another's voice may hide a talker's soft syllables
HIDING = 0.03  # of the talker's usual power, from which it may
RANGE = 10 ** (-32 / 10)  # below a talker's usual power, down to which sound is speech
ABOVE_NOISE = 2.0  # times the voice's noise floor
LOUD = 10 ** (-8 / 10)  # of a talker's usual power, which crosstalk seldom reaches
CROSSTALK = 0.3  # of the loudest other voice's power, which crosstalk seldom reaches either
STEADY_FRAMES = 19  # or 0.3 s, in which faint sound that swings by less than 4 dB is noise
SWING = 10 ** (4 / 10)
FAINT = 10 ** (-15 / 10)  # of a talker's usual power
SYLLABLE_FRAMES = 7  # or 0.11 s, a short syllable; no turn is shorter
PAUSE = 0.3  # seconds; a shorter one does not end a turn, by the convention of NIST's evaluations


def diarise(voices: Recording) -> tuple[list[Turns], np.ndarray]:
    """Each voice's turns, in seconds, and its mean power in them."""
    if not voices.channels:
        return [], np.zeros(0)

    def frames(edges: tuple[int, int]) -> np.ndarray:
        block = resample(voices.read(*edges).astype(np.float32), voices.fs, FS)
        spectrogram = power(STFT.forward(block)[BAND, :, :-1])
        times = edges[0] / voices.fs + np.arange(spectrogram.shape[-1]) * STFT.hop / FS
        return np.vstack([times, dominant_power(spectrogram), spectrogram.sum(axis=0)])

    times, *rows = np.hstack([*in_threads(frames, spans(voices.length, voices.fs))])
    own, whole = np.split(np.array(rows), 2)
    speaking = activity(own, whole)
    edges = np.append(times, voices.seconds)
    powers = np.sum(whole * speaking, axis=1) / np.maximum(speaking.sum(axis=1), 1)
    return [turns_of(row, edges) for row in speaking], powers + TINY


def dominant_power(spectrogram: np.ndarray) -> np.ndarray:
    """Each voice's power ``(voices, frames)`` where no other has lately been nearly as loud."""
    return np.sum(spectrogram * (spectrogram > DOMINANCE * loudest_other(spectrogram)), axis=0)


def loudest_other(powers: np.ndarray) -> np.ndarray:
    """For each voice of ``(..., voices, frames)``, the most that any other has lately had."""
    lately = ndimage.maximum_filter1d(powers, ECHO_FRAMES, origin=ECHO_FRAMES // 2 - 1)
    others = (np.delete(lately, n, axis=-2) for n in range(lately.shape[-2]))
    return np.stack([some.max(axis=-2, initial=0) for some in others], axis=-2)


def activity(own: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """Whether each voice speaks, ``(voices, frames)``, from its dominant and its whole power.

    A turn is a run of audible frames, at least one of which is too loud for crosstalk, either
    beside the talker's usual power or beside everybody else's. It lasts through a longer pause if
    somebody else speaks then.
    """
    own = ndimage.uniform_filter1d(own, 3).clip(0)
    # Weighted by power, so that it is the same for two sentences in an hour as for a lecture.
    usual = np.exp(np.average(np.log(own + TINY), axis=1, weights=own + TINY, keepdims=True))
    noise = ABOVE_NOISE * np.array([[*map(noise_floor, whole, FAINT * usual, strict=True)]]).T
    audible = own > np.clip(noise, RANGE * usual, LOUD * usual)
    others = loudest_other(whole)
    certain = audible & (own > np.minimum(CROSSTALK * others, LOUD * usual))
    lasting = ndimage.binary_opening(bridged(audible, PAUSE), np.ones((1, SYLLABLE_FRAMES), bool))
    speaking = ndimage.binary_propagation(certain & lasting, np.ones((1, 3)), mask=lasting)
    return bridged(speaking | (bridged(speaking, HIDDEN_PAUSE) & (others > HIDING * usual)), PAUSE)


def bridged(frames: np.ndarray, seconds: float) -> np.ndarray:
    """``(voices, frames)``, with the gaps filled that are shorter than so many seconds."""
    along = np.ones((1, round(seconds * FS / STFT.hop)), bool)
    return ndimage.binary_erosion(ndimage.binary_dilation(frames, along), along, border_value=1)


def noise_floor(powers: np.ndarray, most: np.ndarray) -> float:
    """The median of the faint, steady frames. The lowest of all may be those that a mask shut."""
    smooth = ndimage.uniform_filter1d(powers, 3)
    lows = ndimage.minimum_filter1d(smooth, STEADY_FRAMES)
    steady = (ndimage.maximum_filter1d(smooth, STEADY_FRAMES) < SWING * lows) & (smooth < most)
    return float(np.median(smooth[steady])) if steady.any() else 0.0


def turns_of(speaking: np.ndarray, times: np.ndarray) -> Turns:
    """The runs of frames as ``(start, stop)``. ``times`` holds each frame's start, and the end."""
    edges = times[np.flatnonzero(np.diff(speaking, prepend=False, append=False))].round(3)
    return tuple(zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True))
