"""Find the sources of direct sound, one after another, with any kind of array.

Summed over a whole recording, a loud talker's echo outweighs a quiet talker. Moment by moment it
does not: an echo is part of the wave that is heard from its talker, whereas every talker sometimes
speaks while the others draw breath. So each candidate is judged by its best frames, against the
background: diffuse sound, and all that the earlier sources explain.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from sparseroom.arrays import UnknownArray
from sparseroom.limits import MOST_TALKERS
from sparseroom.localisation.delays import ByDelays
from sparseroom.localisation.onsets import Onsets
from sparseroom.localisation.search import InSpace, Search
from sparseroom.localisation.track import SILENT, Track
from sparseroom.spatial import covariances, likelihood_ratio

# Tuned on 300 simulated and measured rooms, with reverberation times up to 0.9 s.
LEADING = 0.8  # of the largest log-likelihood ratio that any place has in a frame
CLEAR = 0.075  # the least strength of a source: most echoes have less, and few talkers
CLEAR_FRAMES = 8  # that must have so much: about one short vowel
CHANCE_LEVEL = 0.01  # of a strong frame's log-likelihood ratio, which any place may have
LOG_RATIO_CAP = 10.0  # the most that an onset counts for, or many channels would favour the loudest
SHORTLIST = 64  # places
SEAT = 0.12  # metres that a seated talker's head may move


def find_sources(
    onsets: Onsets,
    at_least: int = 0,
    *,
    height: float | None = None,
    known: Sequence[np.ndarray] = (),
    walkers: Sequence[Track] = (),
) -> list[Track]:
    """The sources that stand out, the clearest first.

    Args:
        onsets: From :meth:`Onsets.find`.
        at_least: If fewer stand out, the likeliest other places make up this number.
        height: Of the talkers' mouths, which only a wide array can use.
        known: Places ``(3,)`` that hold a talker for certain. They come first.
        walkers: Those who are known to move. They come last, and no place on their way is a source.

    Returns:
        A track for each source. Its ``place`` is ``(3,)``, in metres from the array's centre;
        with a compact array only the direction of that vector can be relied on. With no geometry
        it holds a delay and a gain for each channel.
    """
    array = onsets.array
    search: Search = ByDelays(array) if isinstance(array, UnknownArray) else InSpace(array, height)
    tracks: list[Track] = []
    rising = onsets.trimmed()
    background = np.ones(rising.frames.shape, np.float32)
    for walker in walkers:
        background = np.maximum(background, explained_along(rising, walker))
    for found in pursue(rising, background, search, known):
        if any(walker.passes(found) for walker in walkers):
            continue
        shifts = [
            min(search.shift(place, found.place) for place in track.places) for track in tracks
        ]
        if found.strength > CLEAR and min(shifts, default=SEAT) < SEAT:
            seat = int(np.argmin(shifts))
            tracks[seat] = tracks[seat].joined(found)
        elif len(tracks) + len(walkers) < (MOST_TALKERS if found.strength > CLEAR else at_least):
            tracks.append(found)
        else:
            break
    seated = polish(replace(onsets, points=onsets.above_noise).trimmed(), tracks, search)
    return [*seated, *walkers]


def pursue(
    onsets: Onsets, background: np.ndarray, search: Search, known: Sequence[np.ndarray]
) -> Iterator[Track]:
    """In turn, the place with the largest log-likelihood ratio against those before it.

    Once found, a source explains the onsets that match its direct wave, and also those that match
    its relative transfer function, which takes in its first reflections.
    """
    candidates, best = shortlist(onsets, background, search)
    peaks = onsets.log_likelihood_ratios(candidates, most=LOG_RATIO_CAP).max(axis=1)
    strong = float(np.quantile(peaks[peaks > 1], 0.9)) if peaks.max() > 1 else np.inf
    chance = max(CHANCE_LEVEL * strong, 1)

    def next_source(candidates: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
        left = onsets.log_likelihood_ratios(candidates, background, most=LOG_RATIO_CAP)
        n = np.maximum(left - chance, 0).sum(axis=0).argmax()
        place = refine(onsets, candidates[n], left[:, n] > chance, background, search)
        fresh = onsets.log_likelihood_ratios(place[None], background, most=LOG_RATIO_CAP)[:, 0]
        return place, fresh, float(np.sort(fresh)[-CLEAR_FRAMES:][0] / strong)

    for place in known:
        own = onsets.log_likelihood_ratios(place[None])[:, 0] > LEADING * best
        yield Track.stationary(place, own)
        background = np.maximum(background, explained_by(onsets, place, own))
    for _ in range(3 * MOST_TALKERS):  # a talker who fidgets is found in several places
        place, fresh, strength = next_source(candidates)
        if strength <= CLEAR and not search.exhaustive:  # louder talkers may have hidden a peak
            candidates = shortlist(onsets, background, search)[0]
            place, fresh, strength = next_source(candidates)
        own = onsets.log_likelihood_ratios(place[None])[:, 0] > LEADING * best
        yield Track.stationary(place, own & (fresh > chance), strength)
        background = np.maximum(background, explained_by(onsets, place, own))


def explained_by(onsets: Onsets, place: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """Each onset's likelihood ratio for a source's direct wave, or for that of its frames."""
    waves = np.hstack([onsets.waves(place[None]), onsets.transfer_functions(place, frames)])
    return onsets.ratios(waves).max(axis=1)


def explained_along(onsets: Onsets, walker: Track) -> np.ndarray:
    """Each onset's likelihood ratio for the direct wave from where a walker then was."""
    where = walker.where_at(onsets.frames)
    waves = np.take_along_axis(onsets.waves(walker.places), where[..., None], axis=1)
    products = np.vecdot(waves, onsets.points.mT)
    return likelihood_ratio(products, onsets.array.channels) * (where != SILENT)


def shortlist(
    onsets: Onsets, background: np.ndarray, search: Search
) -> tuple[np.ndarray, np.ndarray]:
    """The places that lead in the most frames, and each frame's largest log-likelihood ratio."""
    places = search.candidates(onsets, 1 / background)
    log_ratios = onsets.log_likelihood_ratios(places, background)
    best = log_ratios.max(axis=1).clip(0)
    wins = np.bincount(log_ratios.argmax(axis=1), np.sqrt(best), len(places))
    return places[np.argsort(-wins)[:SHORTLIST]], best


def refine(
    onsets: Onsets,
    place: np.ndarray,
    frames: np.ndarray,
    background: np.ndarray,
    search: Search,
    *,
    steps: tuple[float, ...] = (0.04, 0.02, 0.01),
) -> np.ndarray:
    """Move a place to where the onsets of the chosen ``frames`` are likeliest.

    Each round weights the onsets by their posterior, as expectation-maximisation does, and then
    fits the place to their spatial covariance matrices C.
    """
    for step in steps:
        ratios = onsets.ratios(onsets.waves(place[None]))[:, 0]
        posteriors = (frames[onsets.frames] * ratios / (ratios + background)).astype(np.float32)
        C = covariances(onsets.points, posteriors[:, None])[:, 0].astype(np.complex64)
        place = search.climb(onsets, place, C, step)
    return place


def polish(onsets: Onsets, tracks: list[Track], search: Search) -> list[Track]:
    """Refine each source's usual place, now that its neighbours can claim their own onsets."""
    places = np.array([track.place for track in tracks])
    for _ in range(min(len(tracks), 2)):
        log_ratios = onsets.log_likelihood_ratios(places)
        leads = log_ratios >= log_ratios.max(axis=1, keepdims=True).clip(0)
        ratios = [explained_by(onsets, *pair) for pair in zip(places, leads.T, strict=True)]
        for n, track in enumerate(tracks):
            background = 1 + np.delete(ratios, n, axis=0).max(axis=0, initial=0)
            elsewhere = track.heard & (track.places[track.where] != track.place).any(axis=1)
            frames = leads[:, n] & ~elsewhere
            places[n] = refine(onsets, places[n], frames, background, search, steps=(0.008, 0.002))
    return [track.moved(place) for track, place in zip(tracks, places, strict=True)]
