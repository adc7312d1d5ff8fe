"""Look for one more talker, anywhere: coarsely in the bass, then finely as the band widens."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import NamedTuple, Self

import numpy as np

from sparseroom.acoustics.model import RoomModel
from sparseroom.geometry import distances
from sparseroom.localisation.echoes.observations import Observations, gains
from sparseroom.parallel import in_threads

ORDER = 5  # enough echoes to tell places apart
FINEST_LATTICE = 0.1  # metres
MOST_POINTS = 8000
MOST_BINS = 256
REACH = 100.0  # hertz times metres: a lattice of 10 cm can be trusted up to 1 kHz
PEAKS = 12
APART = 0.15  # metres; two talkers cannot be closer
TYPICAL_PATH = 4.0  # metres; sets how a step in position compares with one in the speed of sound


class Candidate(NamedTuple):
    """A place, the model under which it was judged, and its :func:`gains`."""

    position: np.ndarray
    model: RoomModel
    gain: float


def thinned(observed: Observations, highest: float, most: int = MOST_BINS) -> Observations:
    """The observations up to a frequency, from at most ``most`` evenly spaced bins."""
    highest = min(highest, observed.bins.max() * observed.spacing)
    return observed.below(highest, every=int(np.ceil(highest / observed.spacing / most)))


def mixture_ratios(observed: Observations, model: RoomModel, found: np.ndarray) -> np.ndarray:
    """1 + Σₙ LRₙ over the talkers found, ``(bins, frames)``. The 1 is the noise class's ratio."""
    return 1 + observed.ratios(observed.atoms(model, found, ORDER)).sum(axis=0)


@dataclass(frozen=True)
class Lattice:
    """Points that cover the room, with the likelihood ratios of the bass for each."""

    points: np.ndarray
    spacing: float
    observed: Observations
    ratios: np.ndarray

    @classmethod
    def over(cls, observed: Observations, model: RoomModel, height: float | None) -> Self:
        """The lattice at one height, or through the whole room if that is None."""
        sides = np.array(model.room.size[: 3 if height is None else 2])
        spacing = max(FINEST_LATTICE, (sides.prod() / MOST_POINTS) ** (1 / len(sides)))
        ticks = [np.arange(spacing / 2, side, spacing) for side in sides]
        points = np.array(list(product(*ticks, *([] if height is None else [[height]]))))
        bass = thinned(observed, max(REACH / spacing, 400), 128)
        bass = replace(bass, vectors=bass.vectors[..., :: -(-bass.vectors.shape[-1] // 24)])
        ratios = np.empty((len(points), len(bass.bins), bass.vectors.shape[-1]), np.float32)
        parts = _parts(len(points))
        made = in_threads(lambda p: bass.ratios(bass.atoms(model, points[p], ORDER)), parts)
        for part, values in zip(parts, made, strict=True):
            ratios[part] = values
        return cls(points, spacing, bass, ratios)

    def spectrum(self, model: RoomModel, found: np.ndarray) -> np.ndarray:
        """The spatial spectrum: what each point would gain by joining the talkers found."""
        background, parts = mixture_ratios(self.observed, model, found), _parts(len(self.points))
        return np.concatenate([*in_threads(lambda p: gains(self.ratios[p], background), parts)])

    def peaks(self, model: RoomModel, found: np.ndarray) -> np.ndarray:
        """The most promising points, no two of them neighbours."""
        spectrum, peaks = self.spectrum(model, found), []
        spectrum[distances(self.points, found).min(axis=1, initial=np.inf) < APART] = -np.inf
        # In three dimensions a small array sees a talker as a whole sheet of likely points.
        for _ in range(PEAKS if np.ptp(self.points[:, 2]) == 0 else 6 * PEAKS):
            peaks.append(self.points[spectrum.argmax()])
            spectrum[distances(self.points, peaks[-1:])[:, 0] < 1.8 * self.spacing] = -np.inf
        return np.array(peaks)


def refine(
    observed: Observations,
    starts: np.ndarray,
    spacing: float,
    model: RoomModel,
    found: np.ndarray,
    axes: int,
) -> Candidate:
    """The best place for one more talker, within about ``spacing`` of one of the starts.

    Each round halves the step, doubles the band, and drops the worse half of the candidates.
    The first talker also sets the speed of sound.
    """
    candidates = [Candidate(start, model, 0.0) for start in starts]
    step = spacing / 2
    while step > 0.004:
        band = thinned(observed, 0.8 * REACH / step)
        background = mixture_ratios(band, model, found)
        with_speed = not len(found) and len(candidates) <= PEAKS
        improve = partial(climb, band, background, step=step, axes=axes, with_speed=with_speed)
        candidates = list(in_threads(improve, candidates))
        clear = [c for c in candidates if np.all(distances([c.position], found) > APART)]
        better_half = min(PEAKS, -(-len(candidates) // 2))
        candidates = sorted(clear or candidates, key=lambda c: -c.gain)[:better_half]
        step /= 2
    return candidates[0]


def climb(
    observed: Observations,
    background: np.ndarray,
    start: Candidate,
    step: float,
    axes: int,
    *,
    with_speed: bool = False,
) -> Candidate:
    """Move to the best of the neighbouring points, up to twice."""
    stencil = step * np.array(list(product(*[[0, -1, 1]] * axes, *[[0]] * (3 - axes))))
    factors = 1 + step / TYPICAL_PATH * np.array([0, -1, 1] if with_speed else [0])
    for _ in range(2):
        room, trials = start.model.room, []
        points = np.clip(start.position + stencil, 0, room.size)
        for speed in factors * room.speed_of_sound:
            model = replace(start.model, room=replace(room, speed_of_sound=speed))
            scores = gains(observed.ratios(observed.atoms(model, points, ORDER)), background)
            trials.append(Candidate(points[scores.argmax()], model, scores.max()))
        start = max(trials, key=lambda trial: trial.gain)
        if start is trials[0] and np.array_equal(start.position, points[0]):
            break
    return start


def _parts(count: int) -> list[slice]:
    return [slice(start, start + 64) for start in range(0, count, 64)]
