"""Two recorders' starts and clock rates, from the sound that both heard.

Sample ``n`` of the reference was taken at the same instant as sample ``(n - δ)(1 + ε)`` of the
other. δ is the **sample-time offset** and ε the **sample-rate offset**. The onsets give δ to a
frame, the drift of the coherence gives ε, and the coherence then gives what is left of δ.
Times are in samples, and frequencies ω in radians a sample. Gburrek, Schmalenstroeer and
Haeb-Umbach (ICASSP 2022) also read ε from the coherence drift while the talkers change.
"""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy import fft

from sparseroom.stft import Stft

BANDS = 16  # of equal width, for onsets; on short overlaps in noise 4 and 32 did worse
UPSAMPLING = 4  # of a correlation whose peak is sought: enough for Newton's method to finish
STEPS = 3  # of Newton's method
SELECTIVITY = 6  # tuned on simulated phones, where powers from 4 to 12 do about as well
GROUPS = 16  # of neighbouring segments, whose errors are taken to be independent
TINY = 1e-30  # keeps silence from being divided by zero


class Estimate(NamedTuple):
    """A number and its standard error."""

    value: float
    error: float


def onset_strength(signal: np.ndarray, hop: int) -> np.ndarray:
    """How far the level rises from each frame to the next, in each of 16 bands.

    The level is a logarithm, so neither a recorder's gain nor its tone changes the result.

    Args:
        signal: ``(samples,)``.
        hop: Samples from one frame to the next, a multiple of 16.

    Returns:
        ``(bands, frames)``. Frame t is centred on sample ``t * hop``.
    """
    powers = abs(Stft(2 * hop).forward(signal)[1:]) ** 2
    bands = np.array([band.sum(axis=0) for band in np.split(powers, BANDS)])
    levels = np.log(bands + 1e-8 * bands.mean() + TINY)
    return np.diff(levels, prepend=levels[:, :1]).clip(0)


def sample_time_offset(reference: np.ndarray, other: np.ndarray) -> tuple[int, float]:
    """The frame of the reference at which the other begins: where their onsets agree best.

    At each lag the score is the correlation coefficient of the n frames that overlap, times √n. So
    chance scores as much in a short overlap as in a long one.

    Args:
        reference: Onset strengths ``(bands, frames)``.
        other: The same of the other recorder, of any length.

    Returns:
        The lag in frames, and its score.

    >>> rng = np.random.default_rng(0)
    >>> sound = rng.standard_normal(64_000) * rng.random(100).repeat(640)
    >>> sample_time_offset(onset_strength(sound, 64), onset_strength(sound[6400:], 64))[0]
    100
    """
    a, b = (x - x.mean(axis=1, keepdims=True) for x in (reference, other))
    lags = np.arange(1 - b.shape[1], a.shape[1])
    size = fft.next_fast_len(len(lags), real=True)
    correlation = fft.irfft((fft.rfft(a, size) * fft.rfft(b, size).conj()).sum(axis=0), size)[lags]
    first, last = lags.clip(0), (lags + b.shape[1]).clip(max=a.shape[1])  # of a, in the overlap
    energies = _energy(a, first, last) * _energy(b, first - lags, last - lags)
    floor = 1e-8 * energies.max() + TINY  # above the FFT's rounding
    scores = correlation * np.sqrt((last - first) / energies.clip(floor))
    return int(lags[scores.argmax()]), float(scores.max())


def _energy(values: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    running = np.r_[0, (values**2).sum(axis=0).cumsum(dtype=float)]
    return running[stops] - running[starts]


def coherence(reference: np.ndarray, other: np.ndarray, frames: int = 4) -> np.ndarray:
    """``Γ = Σ Y conj(X) / √(Σ |X|² Σ |Y|²)``, summed over each segment's frames (Welch's method).

    If the other recorder lags by τ samples, the phase is -ωτ, plus what the room adds.

    Args:
        reference: The spectra X, ``(bins, frames)``.
        other: The spectra Y, of about the same stretch of time.
        frames: In a segment.

    Returns:
        ``(bins, segments)``.
    """
    cross = pooled(other * reference.conj(), frames)
    x, y = (np.sqrt(pooled(abs(spectra) ** 2, frames)) for spectra in (reference, other))
    return cross * (1 / (x * y + TINY))


def pooled(values: np.ndarray, count: int) -> np.ndarray:
    """The means of so many neighbours along the last axis. What is left over is dropped.

    Args:
        values: ``(..., length)``.
        count: The neighbours in each mean.

    >>> pooled(np.arange(7), 2)
    array([0.5, 2.5, 4.5])
    """
    whole = values.shape[-1] // count * count
    return reduce(np.add, (values[..., n:whole:count] for n in range(count))) * (1 / count)


def coherence_drift(coherences: np.ndarray, distance: int) -> np.ndarray:
    """P = Γ(t + d) conj(Γ(t)), for each pair of segments that lie a distance d apart.

    If both hear one talker in one place, the room's part cancels, and the phase that is left is
    the clocks': -ω ε d hop.

    Args:
        coherences: ``(bins, segments)``.
        distance: d, in segments.

    Returns:
        ``(bins, segments - distance)``.
    """
    return coherences[:, distance:] * coherences[:, :-distance].conj()


def sample_rate_offset(
    coherences: np.ndarray, hop: int, farthest: int = 6, reach: float = 1e-3
) -> Estimate:
    """The ε that best explains the coherence drift P: it maximises ``Σ w Re P exp(jω ε d hop)``.

    The sum runs over frequencies, and over pairs of segments. A grid with w = 1 finds the peak, and
    Newton's method climbs it. There a pair's weight w is a high power of the similarity of its two
    coherences, so that a change of talker, or a shift in a seat, does not count as drift.

    Args:
        coherences: ``(bins, segments)``, from 0 Hz to half the sample rate.
        hop: Samples from one segment to the next.
        farthest: The longest distance d, in segments.
        reach: The largest ε on the grid.

    Returns:
        ε, and an error that is found from how much the parts of the recording disagree.

    >>> import soxr
    >>> sound = np.random.default_rng(0).standard_normal(80_000)
    >>> fast = soxr.resample(sound, 1, 1 + 50e-6)[:80_000]
    >>> stft = Stft(2048)
    >>> coherences = coherence(stft.forward(sound), stft.forward(fast))
    >>> round(1e6 * sample_rate_offset(coherences, 4 * stft.hop).value)
    50
    """
    segments, omega = coherences.shape[1], _frequencies(coherences)
    if segments < 3:  # one pair cannot disagree with itself
        return Estimate(0.0, np.inf)
    distances = range(1, min(farthest + 1, segments))
    drifts = [coherence_drift(coherences, d) for d in distances]
    epsilon = _best_on_grid(drifts, hop * np.array(distances), reach)
    norms = np.sqrt(omega**2 @ abs(coherences) ** 2) + TINY**0.5

    for _ in range(STEPS):
        pulls, curvature = np.zeros(segments), 0.0  # a pair's slope is shared by its two segments
        for d, drift in zip(distances, drifts, strict=True):
            turn = np.exp(1j * omega * np.float32(epsilon * d * hop))
            slopes, bends = ((omega * turn) @ drift).imag, ((omega**2 * turn) @ drift).real
            weights = (bends / (norms[d:] * norms[:-d])).clip(0).astype(float) ** SELECTIVITY
            pulls[d:] += weights * slopes * d * hop
            pulls[:-d] += weights * slopes * d * hop
            curvature += weights @ bends * float(d * hop) ** 2
        if not curvature > 0:
            return Estimate(0.0, np.inf)
        epsilon -= pulls.sum() / 2 / curvature
    spread = np.linalg.norm([group.sum() for group in np.array_split(pulls, GROUPS)])
    return Estimate(float(epsilon), float(spread / curvature))


def _best_on_grid(drifts: list[np.ndarray], spans: np.ndarray, reach: float) -> float:
    """The inverse FFT of each distance's summed drift peaks at the lag ε × span. Add them up."""
    correlations = _correlations(np.transpose([drift.sum(axis=1) for drift in drifts]), UPSAMPLING)
    steps = int(reach * UPSAMPLING * spans.max())
    grid = np.arange(-steps, steps + 1) / (UPSAMPLING * spans.max())
    lags = np.rint(UPSAMPLING * np.outer(grid, spans)).astype(int) % len(correlations)
    return grid[correlations[lags, np.arange(len(spans))].sum(axis=1).argmax()]


def combined(estimates: Sequence[Estimate]) -> Estimate:
    """The mean of independent estimates, each weighted by the inverse of its variance.

    Args:
        estimates: Of one number.

    >>> combined([Estimate(1.0, 2.0), Estimate(3.0, 2.0), Estimate(9.0, np.inf)]).value
    2.0
    """
    values, errors = np.reshape(estimates, (-1, 2)).T
    weights = 1 / (errors**2 + TINY)
    if not weights.any():
        return Estimate(0.0, np.inf)
    return Estimate(float(np.average(values, weights=weights)), float(weights.sum() ** -0.5))


def advanced(coherences: np.ndarray, lags: np.ndarray) -> np.ndarray:
    """Γ exp(jωτ): the coherences as they would be if the other recorder lagged by τ less.

    Args:
        coherences: ``(bins, segments)``.
        lags: τ for each segment. To undo a sample-rate offset, it is ε times the segment's time.
    """
    phases = np.outer(lags.astype(np.float32), _frequencies(coherences)).T
    return coherences * (np.cos(phases) + 1j * np.sin(phases))


def delays(coherences: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far the other lags in each segment: the peak of the inverse FFT of the coherence.

    Args:
        coherences: ``(bins, segments)``.

    Returns:
        The delays in samples, and the height of each peak over its correlation's RMS.

    >>> lagging = np.exp(-1j * np.linspace(0, np.pi, 129) * 7)
    >>> delays(lagging[:, None])[0]
    array([7])
    """
    correlations = abs(_correlations(coherences))  # a microphone may be inverted
    size = len(correlations)
    rms = np.sqrt(np.mean(correlations**2, axis=0)) + TINY
    lags = (correlations.argmax(axis=0) + size // 2) % size - size // 2
    return lags, correlations.max(axis=0) / rms


def _frequencies(spectra: np.ndarray) -> np.ndarray:
    return np.linspace(0, np.pi, len(spectra), dtype=np.float32)


def _correlations(spectra: np.ndarray, upsampling: int = 1) -> np.ndarray:
    return fft.irfft(spectra.T, 2 * (len(spectra) - 1) * upsampling).T
