"""Guided source separation: WPE; a cACGMM initialised from directions; and WPD beamformers."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import ndimage

from sparseroom.arrays import Array
from sparseroom.limits import FS
from sparseroom.localisation.onsets import HOP
from sparseroom.localisation.track import Track
from sparseroom.parallel import in_threads
from sparseroom.separation import adaptive
from sparseroom.separation.dereverberator import Dereverberator
from sparseroom.separation.steering import STFT, Steering, rows_of
from sparseroom.spatial import CACGMM
from sparseroom.spatial.cacgmm import mixture_posteriors
from sparseroom.spatial.covariance import TINY, power, principal_components
from sparseroom.spatial.equaliser import equalisers
from sparseroom.spatial.transforms import synthesise

# The sizes below were tuned on simulated rooms and on the dEchorate responses.
SPEECH = slice(6, 320)  # the bins from 100 Hz to 5 kHz
COMPONENTS = 8  # kept in each bin, unless there are nearly as many talkers
ENOUGH_FRAMES = 600  # for the cACGMM; of more, only every second or third is learned from
NEIGHBOURS = 17  # bins that give a bin its second start
NOISE_MARGIN = 3.0  # times a bin's lowest tenth, at which a point counts by half
FEW_COMPONENTS = 4  # with no more, a head that has moved may fit another talker's class
TEMPERING = (0.3, 1.0)  # the densities' exponent in each round of adaptation
PRIOR_FRAMES = 20  # that the learned matrices count for, beside a block's own frames
MOST_MASKING = 0.35  # the mask's exponent, with as many sources as components


@dataclass(frozen=True, eq=False)
class GuidedSeparator:
    """Filters learned from the recording, for a room that no model describes.

    What is held here is learned once. The beamformers are learned from each block as it comes.

    Attributes:
        dereverberator: The first step.
        steering: The array, in the dereverberator's channels.
        tracks: The sources.
        whitener: From those channels to principal components, ``(bins, components, channels)``.
        mixture: Has a class for each source, and a last one for diffuse sound and noise.
        equalisers: The last step, ``(bins, sources, 1)``.
        rough: Whether to take the least effort, for voices that are only to be counted.
    """

    dereverberator: Dereverberator
    steering: Steering
    tracks: tuple[Track, ...]
    whitener: np.ndarray
    mixture: CACGMM
    equalisers: np.ndarray
    rough: bool = False

    @classmethod
    def fit(
        cls,
        spectra: np.ndarray,
        dereverberator: Dereverberator,
        array: Array,
        tracks: list[Track],
        rough: bool = False,
    ) -> tuple[Self, np.ndarray]:
        """Fit the cACGMM from the sources' steering vectors, and equalisers from their voices.

        Args:
            spectra: What the dereverberator makes of the recording.
            dereverberator: Is kept, for the blocks to come.
            array: The microphones.
            tracks: The sources.
            rough: Whether these are excerpts, whose voices nobody will listen to.

        Returns:
            The separator, and the voices ``(bins, sources, frames)`` in this recording.
        """
        steering = Steering(array, dereverberator.mix)
        whitener, mixture = fit_mixture(spectra, direct_masks(spectra, steering, tracks))
        plain = cls(dereverberator, steering, (*tracks,), whitener, mixture, np.ones(1), rough)
        voices, masks = plain.voices(spectra, tracks)
        gains = equalisers(voices, masks)[..., None]
        return replace(plain, equalisers=gains, rough=False), gains * voices

    def __call__(self, block: np.ndarray, start: float = 0.0) -> np.ndarray:
        """The voices ``(sources, samples)`` in a block that begins ``start`` seconds in."""
        times = start + np.arange(0, block.shape[1], HOP) / FS
        tracks = [Track.along(t.path, times) if t.path else t for t in self.tracks]
        voices, _ = self.voices(self.dereverberator(block), tracks)
        return synthesise(STFT, self.equalisers * voices, block.shape[1])

    def voices(self, spectra: np.ndarray, tracks: list[Track]) -> tuple[np.ndarray, np.ndarray]:
        """The voices before the equalisers, and their masks, each ``(bins, sources, frames)``.

        M microphones can cancel only M - 1 talkers, so the more talkers there are to a microphone,
        the more of the work is left to the masks.
        """
        white = self.whitener @ spectra
        densities = self.densities(spectra, white, tracks)
        active = adaptive.activity(densities[SPEECH])
        masks = mixture_posteriors(densities, np.ones_like(densities[0]), rounds=4)[:, :-1]
        masking = MOST_MASKING * min(len(tracks) / white.shape[1], 1)

        def voice(n: int) -> np.ndarray:
            beam, mask = self.steering.beam(spectra, tracks[n]), masks[:, n]
            sound = beam * mask  # will do where the source is silent
            for span in adaptive.spans(active[n], walked(tracks[n], len(active[n]))):
                gains = (adaptive.LEAST_MASK + mask[:, span]) ** masking
                rounds = 1 if self.rough else adaptive.effort(active[:, span])
                sound[:, span] = gains * adaptive.beamformed(white, beam, mask, span, rounds)
            return sound

        return np.stack([*in_threads(voice, range(len(tracks)))], axis=1), masks

    def densities(self, spectra: np.ndarray, white: np.ndarray, tracks: list[Track]) -> np.ndarray:
        """Each class's density. A walker's is broad, so the moment's direct wave is mixed in."""
        adapts = white.shape[1] <= FEW_COMPONENTS and not self.rough
        densities = (adapted_densities if adapts else CACGMM.densities)(self.mixture, white)
        for n in np.flatnonzero([track.path is not None for track in tracks]):
            ratios = self.steering.ratios(self.steering.points(spectra), tracks[n])
            mixed = (densities[:, n] * (ratios > 0) + densities[:, -1] * ratios) / 2
            densities[:, n] = mixed * above_noise(white)
        return densities


def fit_mixture(spectra: np.ndarray, masks: np.ndarray) -> tuple[np.ndarray, CACGMM]:
    """The whitener of the principal components, and the cACGMM that first masks lead to."""
    every, classes = max(spectra.shape[2] // ENOUGH_FRAMES, 1), masks.shape[1]
    spectra, masks = (np.ascontiguousarray(values[..., ::every]) for values in (spectra, masks))
    whitener = principal_components(spectra, max(COMPONENTS, classes + 1))
    white = whitener @ spectra
    mixture, masks = CACGMM.fit(white, masks)
    if classes <= spectra.shape[1]:  # with fewer channels, a blurred start is not recovered
        # Where two direct waves are alike, as in the bass, a bin may give each class the other's
        # voice. Its neighbours are mostly right.
        blurred = ndimage.uniform_filter1d(masks, NEIGHBOURS, axis=0, mode="nearest").clip(0)
        mixture, _ = CACGMM.fit(white, blurred)
    return whitener, mixture


def adapted_densities(mixture: CACGMM, white: np.ndarray) -> np.ndarray:
    """Each class's density, once its matrices have been adapted to where the heads now are.

    A shift of 3 cm changes the treble, but seldom which class wins most of a frame. So the frames
    decide at first, with their weights sharpened and each point's own evidence tempered.
    """
    densities, forms = mixture.evaluate(white)
    for exponent in TEMPERING:
        shares = mixture_posteriors(densities[SPEECH], np.ones_like(densities[0]), rounds=4)
        weights = ndimage.uniform_filter1d(shares.mean(axis=0), 9) ** 3
        posteriors = mixture_posteriors(densities**exponent, weights / weights.sum(axis=0), 1)
        densities, forms = mixture.adapted(white, posteriors / forms, PRIOR_FRAMES).evaluate(white)
    return densities


def direct_masks(spectra: np.ndarray, steering: Steering, tracks: list[Track]) -> np.ndarray:
    """First masks ``(bins, sources + 1, frames)`` from direct waves; the last is the noise's."""
    points = steering.points(spectra)
    ratios = [*in_threads(lambda track: steering.ratios(points, track), tracks)]
    stacked = np.stack([*ratios, np.ones_like(ratios[0])], axis=1)
    return mixture_posteriors(stacked, np.ones_like(stacked[0]), rounds=3)


def above_noise(white: np.ndarray) -> np.ndarray:
    """Weights ``(bins, frames)`` against steady noise, which a broad class would claim."""
    heard = power(white).sum(axis=1)
    return heard / (heard + NOISE_MARGIN * np.quantile(heard, 0.1, axis=1, keepdims=True) + TINY)


def walked(track: Track, frames: int) -> np.ndarray:
    """The metres that a source covers in each frame."""
    if not track.path:
        return np.zeros(frames)
    places = track.places[rows_of(track, frames)]
    return np.linalg.norm(np.diff(places, axis=0, prepend=places[:1]), axis=1)
