"""One recorder's clock against another's. Both are given as one channel at 16 kHz."""

from dataclasses import dataclass

import numpy as np

from sparseroom import limits
from sparseroom.audio import Recording
from sparseroom.limits import FS
from sparseroom.recorders.listening import (
    FRAMES,
    HOP,
    LIVELY,
    PHRASE,
    PROMINENT,
    STFT,
    heard,
    liveliness,
)
from sparseroom.recorders.resampling import resampled
from sparseroom.spatial import synchronisation as sync
from sparseroom.spatial.synchronisation import Estimate

ONSET_HOP = 256
STEP = PHRASE * HOP  # samples from one phrase to the next: 2 s
PIECE = 30 * STEP  # samples in hand at once: a minute
FEWEST_PHRASES = 3  # that both recorders heard, for a match
MOST_POOLS = 64  # into which the phrases are merged, to be compared over the whole length
AGREEMENT = 4.0  # standard errors, within which two estimates are of one number
ACOUSTIC = 0.05 * FS  # the longest delay that is put down to distance: 17 m
NEAR = 0.005 * FS  # delays this close to the commonest are surely on its side of any jump
SWAY = 0.03 * 2**0.5 / 343 * FS  # of a delay, if each turn comes from 3 cm off the seat
TURN = 4 * FS
SAME_SEAT = 0.0005 * FS  # 17 cm of path


@dataclass(frozen=True, eq=False)
class Clock:
    """The reference's sample n is the other's ``(n - offset) (1 + drift)``.

    Attributes:
        offset: The sample-time offset, in the reference's samples.
        drift: The sample-rate offset.
        error: The standard error of the drift.
        gain: What brings the other to the reference's level.
        span: The reference's samples between which this clock was seen to hold.
        shared: How many of them hold sound that both recorders heard.
        busy: How many samples of the whole overlap are lively in both, with the same sound or not.
        signature: The mean coherence in the span, with the offsets undone, ``(bins, 1)``.
    """

    offset: float
    drift: float
    error: float
    gain: float
    span: tuple[int, int]
    shared: int
    busy: int
    signature: np.ndarray

    def other(self, sample: float) -> float:
        """The other's sample at one of the reference's."""
        return (sample - self.offset) * (1 + self.drift)


def find_clock(reference: Recording, other: Recording) -> Clock | None:
    """The clock that holds for the minute that matches best, or None if nothing matches."""
    if min(reference.length, other.length) < FEWEST_PHRASES * STEP:
        return None
    piece, offset = _best_piece(reference, other)
    margin = FEWEST_PHRASES * STEP  # a short overlap may straddle two pieces
    start, stop = max(piece - margin, 0), min(piece + PIECE + margin, other.length)
    rough = refined(reference, other.excerpt(start, stop), offset + start - piece, 0.0)
    if rough is None:
        return None
    return refined(reference, other, rough.offset - start / (1 + rough.drift), rough.drift)


def _best_piece(reference: Recording, other: Recording) -> tuple[int, int]:
    """The start of the other's piece whose onsets match best: in its own time, and the reference's.

    Over a long recording the drift would smear a single correlation's peak.
    """
    ours, reach = np.hstack(_onsets(reference)), limits.LARGEST_OFFSET_SECONDS * FS + PIECE
    found = []
    for n, theirs in enumerate(_onsets(other)):
        low, high = (max(n * PIECE + side, 0) // ONSET_HOP for side in (-reach, reach))
        if low < ours.shape[1]:
            lag, score = sync.sample_time_offset(ours[:, low:high], theirs)
            found.append((score, n * PIECE, (low + lag) * ONSET_HOP))
    return max(found)[1:]


def _onsets(channel: Recording) -> list[np.ndarray]:
    """Of each piece. The last frame is dropped, since the next piece begins with it."""
    pieces = _pieces(channel, 0, channel.length)
    return [sync.onset_strength(heard(piece)[0], ONSET_HOP)[:, :-1] for piece in pieces]


def _pieces(channel: Recording, start: int, stop: int) -> list[Recording]:
    return [channel.excerpt(n, min(n + PIECE, stop)) for n in range(start, stop, PIECE)]


def refined(reference: Recording, other: Recording, offset: float, drift: float) -> Clock | None:
    """Undo a rough clock, and measure what is left from all that the two recorders share."""
    offset, steady = round(offset), resampled(other, FS, drift)
    first, last = max(offset, 0), min(offset + steady.length, reference.length)
    if last - first < FEWEST_PHRASES * STEP:
        return None
    pieces, estimates, powers, busy = [], [], np.zeros(2), 0
    for pair in zip(
        _pieces(reference, first, last), _pieces(steady, first - offset, last - offset), strict=True
    ):
        audio = np.vstack([heard(piece) for piece in pair])
        busy += _lively_phrases(audio)
        x, y = (STFT.forward(channel)[:, :-1] for channel in audio)
        coherences = sync.coherence(x, y, FRAMES)
        estimates.append(sync.sample_rate_offset(coherences, HOP))
        pieces.append(sync.pooled(coherences, PHRASE))
        powers += [np.linalg.norm(spectra[len(x) // 80 :]) ** 2 for spectra in (x, y)]  # > 100 Hz

    phrases = np.hstack(pieces)
    del pieces
    residual = _over_the_whole(phrases, sync.combined(estimates))
    phrases = _without(phrases, residual.value)
    lags, heights = sync.delays(phrases)
    shared = np.flatnonzero(heights > PROMINENT)
    if len(shared) < FEWEST_PHRASES:
        return None
    held = shared[_unbroken(lags[shared])]
    if len(held) < FEWEST_PHRASES:
        return None
    middle = np.quantile(lags[held], [0.1, 0.9]).mean()  # of the talkers; an echo is an outlier
    return Clock(
        offset=first + (offset - first - middle) / (1 + residual.value),
        drift=(1 + drift) * (1 + residual.value) - 1,
        error=residual.error,
        gain=float(np.sqrt(powers[0] / powers[1])),
        span=(first + STEP * int(held[0]), first + STEP * int(held[-1] + 1)),
        shared=STEP * len(held),
        busy=STEP * busy,
        signature=sync.advanced(phrases[:, held].mean(axis=1, keepdims=True), np.array([middle])),
    )


def _lively_phrases(audio: np.ndarray) -> int:
    """How many phrases are lively in both channels."""
    phrases = audio[:, : audio.shape[1] // STEP * STEP].reshape(-1, STEP)
    return int(np.sum((liveliness(phrases) > LIVELY).reshape(2, -1).all(axis=0)))


def _without(phrases: np.ndarray, drift: float) -> np.ndarray:
    return sync.advanced(phrases, drift * STEP * (np.arange(phrases.shape[1]) + 0.5))


def _over_the_whole(phrases: np.ndarray, within_turns: Estimate) -> Estimate:
    """Sharpen the drift within turns by pairs of phrases at any distance, if they agree with it.

    Those pairs span several turns, so the talkers' sway adds to their error as it would to the
    slope of a line through one point a turn: σ √(12 / turns) / length.
    """
    length, reach = STEP * phrases.shape[1], AGREEMENT * within_turns.error
    swaying = SWAY * np.sqrt(12 * TURN / length) / length
    if not swaying < reach < np.inf:
        return within_turns
    size = -(-phrases.shape[1] // MOST_POOLS)
    pools = sync.pooled(_without(phrases, within_turns.value), size)
    left = sync.sample_rate_offset(pools, size * STEP, MOST_POOLS, min(reach, ACOUSTIC / length))
    if abs(left.value) > reach:
        return within_turns
    whole = Estimate(within_turns.value + left.value, np.hypot(left.error, swaying))
    return sync.combined([within_turns, whole])


def _unbroken(lags: np.ndarray) -> np.ndarray:
    """Which delays lie in the commonest one's stretch. After a jump, no old delay returns."""
    usual = np.quantile(lags, 0.5, method="lower")
    low, high = np.flatnonzero(abs(lags - usual) <= NEAR)[[0, -1]]
    seats = np.unique(lags[low : high + 1])
    seats = seats[abs(seats - usual) <= ACOUSTIC]
    return abs(lags[:, None] - seats).min(axis=1) <= SAME_SEAT
