"""How far a result can be trusted, and which mistake in the setup would explain it if it cannot."""

from functools import partial
from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import connected_components

from sparseroom.arrays import OpenArray, UnknownArray
from sparseroom.geometry import THIN, distances, unit
from sparseroom.limits import FS
from sparseroom.localisation.delays import shift_between
from sparseroom.localisation.echoes.observations import EMPTY
from sparseroom.localisation.onsets import Onsets
from sparseroom.localisation.places import far_places, is_wide
from sparseroom.localisation.track import Track
from sparseroom.spatial import relative_transfer_functions
from sparseroom.spatial.covariance import TINY, power
from sparseroom.spatial.transforms import analyse
from sparseroom.spherical.ambisonics import Ambisonics
from sparseroom.stft import Stft

HIGHEST = 4000.0  # Hz; above it, the microphones' own housings bend the waves
POOR_FIT = 0.3  # right setups stay above it, on true recordings too
SWAP_GAIN = 0.12  # in match; with the order right, an odd microphone can gain up to 0.1
ROTATION_GAIN = 0.06  # right orders gain 0.03 at most, in simulated rooms and on a true recording
SURE_GAIN = 2 * ROTATION_GAIN
BIN_STEP = 4  # a small array's phases change slowly from bin to bin
LEAST_POINTS = 16  # pairs of a bin and a moment; noise alone gives fewer
MOMENT, MOST_MOMENTS = FS // 4, 8  # samples in a syllable, and how many are tried for a rotation
MOST_ROTATED = 16  # channels; the work grows with their square
ALIKE = 0.6  # arrays of the stated size stay under 0.45, on true recordings too
FOOTSTEP = 0.35  # metres from one place of a walker to the next, at most; people sit farther apart
TRAIL = 4  # such places in a row, from which a walk is suspected
LEVEL_ERROR = 0.7  # dB between the first order and the zeroth, if gains are up to 1 dB out


def fit(points: np.ndarray, waves: np.ndarray) -> float:
    """How well the recording matches what the setup predicts for the talkers, from 0 to 1.

    The match of a point u with the best of the talkers' waves a is ``|aᴴu|²``, and by chance 1/M.
    A wrong setup lowers the mean match, and so do a talker who was not found, diffuse noise and
    echoes. A noise that has been located and cancelled does not.

    Args:
        points: Unit vectors ``(bins, M, points)``, where speech is strong. Zeros are passed over.
        waves: Unit vectors ``(bins, talkers, M)``.
    """
    matches = power(waves.conj() @ points).max(axis=1, initial=0)
    mean, chance = matches.sum() / max(points.any(axis=1).sum(), 1), 1 / points.shape[1]
    return float(np.clip((mean - chance) / (1 - chance), 0, 1))


def direct_fit(onsets: Onsets, places: np.ndarray) -> float:
    """:func:`fit`, for the onsets and the direct waves from the talkers' places."""
    band = onsets.frequencies < HIGHEST
    return fit(onsets.points[band], onsets.waves(places, band))


def order_gains(
    onsets: Onsets, own: np.ndarray, weights: np.ndarray, places: np.ndarray, orders: np.ndarray
) -> np.ndarray:
    """By how much each order of the channels would make the sources' waves more like direct ones.

    Args:
        onsets: Of the channels as they are.
        own: In which frames each source is heard, ``(frames, sources)``.
        weights: How much each counts in each bin, ``(bins, sources)``.
        places: Where a source may be, ``(places, 3)``.
        orders: Which channel each microphone would be, ``(orders, channels)``.
    """
    band = (onsets.frequencies < HIGHEST) & weights.any(axis=1)
    W, waves = onsets.whitener[band], onsets.waves(places, band).conj()
    whitened = relative_transfer_functions(onsets.points[band], own[onsets.frames[band]].mT)
    heard = np.exp(1j * np.angle(np.linalg.solve(W, whitened.mT)))
    shares = (weights[band] / weights[band].sum()).astype(np.float32)

    def match(order: np.ndarray) -> float:
        matches = power(waves @ unit(W @ heard[:, order], axis=1))  # (bins, places, sources)
        totals = np.einsum("fpn,fn->pn", matches, shares)
        return float(totals.max(axis=0).sum())

    return np.array([*map(match, orders)]) - match(np.arange(onsets.array.channels))


def likely_swaps(onsets: Onsets, tracks: list[Track], fit: float) -> list[list[int]]:
    """The pairs of channels whose exchange would make the sources' waves most like direct ones.

    There are none if the stated order is about as good. In a symmetric array two swaps may mend it
    equally well, one of them into its mirror image.
    """
    own = np.transpose([track.heard for track in tracks if not track.path])
    if not own.any():
        return []
    places = np.vstack([far_places(onsets.array), *(track.landmarks for track in tracks)])
    swaps = _swaps(onsets.array.channels)
    least = SWAP_GAIN if fit > POOR_FIT else SWAP_GAIN / 4  # something is wrong: name a suspect
    weights = np.tile(own.sum(axis=0), (len(onsets.frequencies), 1))
    best = swaps[_about_best(order_gains(onsets, own, weights, places, swaps), least)]
    return [np.flatnonzero(order != np.sort(order)).tolist() for order in best]


def likely_rotations(audio: np.ndarray, array: OpenArray) -> tuple[np.ndarray, bool]:
    """The rotations of a device's channels that fit better than their order, and any swap of two.

    The talkers are not known yet, so each of the loudest moments stands for one.

    Returns:
        The orders ``(orders, channels)``, and whether there is just one, beyond doubt.
    """
    orders = _audible_rotations(array)
    nothing = orders[:0], False
    if not len(orders) or array.channels > MOST_ROTATED or is_wide(array) or not audio.any():
        return nothing
    onsets, own = _loudest_moments(audio, array)
    is_onset = power(onsets.points).sum(axis=1) > 0
    weights = (own[onsets.frames] & is_onset[..., None]).sum(axis=1).clip(max=1)
    weights[(np.arange(len(weights)) % BIN_STEP > 0) | (onsets.frequencies >= HIGHEST)] = 0
    if weights.sum() < LEAST_POINTS:
        return nothing
    gains_of = partial(order_gains, onsets, own, weights, far_places(array, 400))
    gains = gains_of(orders)
    if gains.max() < ROTATION_GAIN:
        return nothing
    is_best = _about_best(np.append(gains, gains_of(_swaps(array.channels))), ROTATION_GAIN)
    best = orders[is_best[: len(orders)]]
    return best, bool(len(best) == is_best.sum() == 1 and gains.max() > SURE_GAIN)


def _loudest_moments(audio: np.ndarray, array: OpenArray) -> tuple[Onsets, np.ndarray]:
    """Their onsets, and which frames ``(frames, moments)`` belong to each."""
    moments = audio[:, : audio.shape[1] // MOMENT * MOMENT].reshape(len(audio), -1, MOMENT)
    loudest = np.argsort(-np.einsum("mnt,mnt->n", moments, moments))[:MOST_MOMENTS]
    onsets = Onsets.find(moments[:, np.sort(loudest)].reshape(len(audio), -1), array, hop=256)
    moment = np.arange(onsets.length) * onsets.hop // MOMENT
    return onsets, moment[:, None] == np.arange(len(loudest))


def _swaps(channels: int) -> np.ndarray:
    """Every order in which two channels have changed places."""
    pairs = np.array([*combinations(range(channels), 2)])
    orders = np.tile(np.arange(channels), (len(pairs), 1))
    np.put_along_axis(orders, pairs, pairs[:, ::-1], axis=1)
    return orders


def _audible_rotations(array: OpenArray) -> np.ndarray:
    """Rotations that change some distance. Any other only turns or mirrors the array."""
    channels, apart = np.arange(array.channels), distances(array.mics, array.mics)
    orders = (channels + channels[:, None]) % array.channels
    changes = abs(apart[orders[:, :, None], orders[:, None]] - apart).max(axis=(1, 2))
    return orders[changes > THIN * array.aperture]


def _about_best(gains: np.ndarray, least: float) -> np.ndarray:
    return gains > max(least, gains.max() - SWAP_GAIN / 6)


def trail(array: UnknownArray, tracks: list[Track]) -> int:
    """How many talkers lie in a row of close places, if enough do to be one who walks; or 0."""
    shifts = [[shift_between(a.place, b.place, array.spacings) for a in tracks] for b in tracks]
    longest = np.bincount(connected_components(np.less(shifts, FOOTSTEP))[1]).max()
    return int(longest) if longest >= TRAIL else 0


def likelier_conventions(onsets: Onsets, stated: Ambisonics) -> list[str]:
    """The conventions that fit the first-order channels' levels, if the stated one is not best.

    In any sound field the three dipoles together have a fixed multiple of the power of the first
    channel: 1 in AmbiX, 2 in FuMa and 3 in N3D. FuMa also has the vertical dipole last, and that is
    the weakest, since talkers are near the horizon.
    """
    band = onsets.frequencies < HIGHEST
    heard = np.linalg.inv(onsets.whitener[band])[:, :4] @ onsets.points[band]
    powers = power(heard).sum(axis=(0, 2)) + TINY

    def cost(convention: str) -> float:
        w, y, z, x = np.linalg.inv(Ambisonics(1, convention).from_harmonics) ** 2 @ powers
        return (10 * np.log10((x + y + z) / (3 * w)) / LEVEL_ERROR) ** 2 / 2 + 10 * min(
            z / (x + y + z), 0.45
        )

    ranked = sorted(["ambix", "n3d", "fuma"], key=cost)
    if ranked[0] == stated.convention or not onsets.points.any():
        return []
    return [
        name for name in ranked if name != stated.convention and cost(name) < cost(ranked[0]) + 1
    ]


def sounds_smaller(audio: np.ndarray, array: OpenArray) -> bool:
    """Whether the microphones are far closer together than stated.

    Half a wavelength apart, they hear reverberation and noise quite differently. If they agree on
    nearly every point at such frequencies, pauses included, they cannot be so far apart.
    """
    spacing = np.median(distances(array.mics, array.mics)[np.triu_indices(array.channels, 1)])
    lowest, stft = max(array.speed_of_sound / (3 * spacing), 150), Stft(512)
    band = (stft.frequencies(FS) > lowest) & (stft.frequencies(FS) < 2 * lowest + 200)
    spectra = analyse(stft, audio, band)
    spectra = unit(spectra[power(spectra).mean(axis=(1, 2)) > EMPTY])  # evens out the gains
    if not len(spectra):
        return False
    alike = power(unit(spectra, axis=1).sum(axis=1)) / array.channels
    return bool(np.quantile(alike, 0.25) > ALIKE)
