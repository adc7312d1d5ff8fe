"""Count and locate talkers, in free field or in a room, from the votes of their onsets.

A heap of votes is a talker if it passes three tests:

1. It stands out: it is higher than chance would lift it above the pass to any higher heap,
   and not a mere speck beside the highest.
2. It comes in bursts, as speech does and steady noise does not.
3. Its bursts are its own. A reflection, or an error in the array's model, keeps time with the
   talker that it copies.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from sparseroom.geometry import unit
from sparseroom.separation.plan import FS
from sparseroom.separation.sphere.votes import Votes, vote
from sparseroom.spherical.arrays import SphericalArray
from sparseroom.spherical.layouts import fibonacci
from sparseroom.spherical.rigid import RigidSphere
from sparseroom.stft import Stft

STFT = Stft(256)  # 16 ms: short enough that the first reflections miss the frame of an onset
BAND = (400, 5000)  # hertz
PIECE = 5 * FS  # samples that are polled at once, which bounds the memory
CHANCE = 1e-4  # roughly how often noise may pass for a plane wave
WIDTHS = (np.radians(1.5), np.radians(10))  # limits on the kernel that smooths the votes
LEAST_PROMINENCE = 4.5  # standard deviations
LEAST_SHARE = 0.02  # of the clearest talker's votes
LEAST_BURSTINESS = 2.0  # independent votes would give 1
MOST_SYNCHRONY = 0.35  # independent talkers give 0, give or take 0.1 in three seconds


@dataclass(frozen=True)
class Heap:
    """A peak in the density of the votes.

    Args:
        direction: A unit vector.
        prominence: Its height above the pass to a higher peak, in standard deviations.
        activity: How many votes it got in each frame.
    """

    direction: np.ndarray
    prominence: float
    activity: np.ndarray


def locate(audio: np.ndarray, array: SphericalArray, *, at_least: int = 0) -> np.ndarray:
    """The talkers' directions, ``(talkers, 3)``, the clearest first.

    Args:
        audio: ``(channels, samples)`` at 16 kHz.
        array: What recorded it.
        at_least: If fewer pass the tests, the likeliest other directions make up this number.
    """
    votes = cast_votes(audio, array)
    width = kernel_width(votes)
    found: list[Heap] = []
    if len(votes.fit):
        # A second look through a narrower kernel splits neighbours that the first one merged.
        for heap in heaps(votes, width) + heaps(votes, max(0.6 * width, WIDTHS[0])):
            if is_talker(heap, found, width):
                found.append(heap)
    directions = np.reshape([heap.direction for heap in found], (-1, 3))
    while len(directions) < at_least:
        directions = np.vstack([directions, _next_best(votes, directions, width)])
    return climb(directions, votes, width, votes.spread**-2)


def cast_votes(audio: np.ndarray, array: SphericalArray) -> Votes:
    """The votes of a recording that deserve a hearing.

    Those are the half that a plane wave fits best, and any that it fits better than it would
    fit noise: the chance of a fit above c along one direction is ``(1 - c)^(channels - 1)``.
    """
    frequencies = STFT.frequencies(FS)
    band = (frequencies > BAND[0]) & (frequencies < BAND[1])
    if isinstance(array, RigidSphere):  # with capsules a wavelength apart, directions have ghosts
        band &= (array.kr(frequencies) < 2 * np.sqrt(array.channels)) | (frequencies < 1500)
    polls, elapsed = [], 0
    for piece in np.array_split(audio, -(-audio.shape[1] // PIECE), axis=1):
        spectra = STFT.forward(piece.astype(np.float32))[band]
        poll = vote(spectra, frequencies[band], array)
        polls.append(replace(poll, frames=poll.frames + elapsed))
        elapsed += spectra.shape[2]
    votes = Votes.join(polls)
    if not len(votes.fit):
        return votes
    by_chance = 1 - (CHANCE / array.channels) ** (1 / (array.channels - 1))
    return votes.select(votes.fit >= min(np.median(votes.fit), by_chance))


def kernel_width(votes: Votes) -> float:
    """How far to smooth, in radians: a little more than the typical vote's error."""
    return float(np.clip(1.3 * np.median(votes.spread), *WIDTHS)) if len(votes.fit) else WIDTHS[1]


def kernel(points: np.ndarray, directions: np.ndarray, width: float) -> np.ndarray:
    """A bell of height 1 on the sphere, exp((u·v - 1) / width²), ``(points, directions)``."""
    cosines = points.astype(np.float32) @ directions.astype(np.float32).T
    return np.exp(np.maximum((cosines - 1) / float(width) ** 2, -50))


def climb(
    points: np.ndarray, votes: Votes, width: float, weights: np.ndarray | float = 1.0
) -> np.ndarray:
    """Mean shift: move each point to the mean of the votes round it, until it is on a peak."""
    for _ in range(15):
        pull = (kernel(points, votes.directions, width) * weights) @ votes.directions
        points = unit(pull + 1e-3 * points)  # a point with no votes near it stays
    return points


def heaps(votes: Votes, width: float) -> list[Heap]:
    """The peaks of the smoothed votes, the highest first."""

    def density(points: np.ndarray) -> np.ndarray:
        return kernel(points, votes.directions, width).sum(axis=1)

    seeds = votes.directions[:: 1 + len(votes.fit) // 1000]
    heights = density(seeds)
    tallest_near = np.max(heights * (seeds @ seeds.T > np.cos(1.5 * width)), axis=1)
    # A peak of height h is at most √(2h) deviations high, so the lower ones need no climbing.
    worth_it = (heights >= tallest_near) & (2 * heights > LEAST_PROMINENCE**2)
    peaks = climb(seeds[worth_it], votes, width)
    peaks = peaks[np.argsort(-density(peaks))][:40]

    even = len(votes.fit) * width**2 / 2  # the density if the votes were spread evenly
    along = np.linspace(0, 1, 17)[:, None]
    found = []
    for rank, (peak, height) in enumerate(zip(peaks, density(peaks), strict=True)):
        higher = peaks[:rank][np.argsort(-peaks[:rank] @ peak)[:3]]  # the nearest few
        passes = [density(unit(peak + along * (other - peak))).min() for other in higher]
        floor = max([even, *passes])
        # Votes fall like raindrops: a bell's sum h over them has variance h / 2.
        prominence = (height - floor) / np.sqrt((height + floor) / 2)
        near = votes.directions @ peak > np.cos(2.5 * width)
        found.append(Heap(peak, float(prominence), np.bincount(votes.frames, near)))
    return found


def burstiness(activity: np.ndarray) -> float:
    """The variance of the votes in a frame over their mean."""
    return float(activity.var() / max(activity.mean(), 1e-9))


def synchrony(activity: np.ndarray, earlier: np.ndarray) -> float:
    """The correlation of one heap's bursts with another's, in the same frame or the one before.

    Slow changes are removed first, since talkers may well share their pauses.
    """
    counts = np.sqrt([activity, earlier])  # the root evens out the variance of a count
    own, other = unit(counts - ndimage.uniform_filter1d(counts, 25))
    return float(max(own @ other, own[1:] @ other[:-1]))


def is_talker(heap: Heap, talkers: list[Heap], width: float) -> bool:
    """Whether a heap passes the three tests, beside the talkers found so far."""
    limit = max(MOST_SYNCHRONY, 4 / np.sqrt(len(heap.activity)))  # a short clip agrees by chance
    return (
        heap.prominence > LEAST_PROMINENCE
        and all(heap.activity.sum() > LEAST_SHARE * talker.activity.sum() for talker in talkers)
        and burstiness(heap.activity) > LEAST_BURSTINESS
        and all(heap.direction @ talker.direction < np.cos(2 * width) for talker in talkers)
        and all(synchrony(heap.activity, talker.activity) < limit for talker in talkers)
    )


def _next_best(votes: Votes, taken: np.ndarray, width: float) -> np.ndarray:
    """Where the votes that no talker accounts for are densest."""
    points = np.vstack([votes.directions[:: 1 + len(votes.fit) // 500], fibonacci(100)])
    unclaimed = np.prod(1 - kernel(taken, votes.directions, 2 * width), axis=0)
    free = np.prod(1 - kernel(taken, points, 2 * width), axis=0)
    return points[np.argmax(free * (1 + kernel(points, votes.directions, width) @ unclaimed))]
