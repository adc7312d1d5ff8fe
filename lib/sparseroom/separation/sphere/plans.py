"""The two methods for rigid spheres and Ambisonics, as ``separate`` calls them."""

from collections.abc import Callable
from functools import partial

import numpy as np

from sparseroom.errors import InputError
from sparseroom.geometry import angles
from sparseroom.separation.blind.separator import learn_recover
from sparseroom.separation.plan import FS, Plan, Talker
from sparseroom.separation.sphere import calibrate
from sparseroom.separation.sphere.focus import USUAL_DISTANCE, Focus
from sparseroom.separation.sphere.locate import locate
from sparseroom.separation.sphere.odl import locate_by_learning
from sparseroom.separation.sphere.span import Projection
from sparseroom.separation.sphere.wiener import least_squares, wiener
from sparseroom.setup import Setup
from sparseroom.spherical.arrays import SphericalArray, spherical_array
from sparseroom.spherical.rigid import RigidSphere
from sparseroom.stft import Stft

STFT = Stft(512, overlap=4)
MOST_LEAK = 0.02  # a well-made sphere leaks under 0.01 in free field, and over 0.2 in a room

Recover = Callable[[np.ndarray], np.ndarray]


def array_of(setup: Setup, channels: int) -> SphericalArray:
    """The sphere, or the Ambisonic format, that a setup describes."""
    if not (setup.array.baffle or setup.array.ambisonics):
        raise InputError(
            'this method needs a spherical array; give baffle = "rigid-sphere" or ambisonics '
            "under [array], or use the method auto"
        )
    return spherical_array(
        channels,
        positions=setup.array.positions,
        ambisonics=setup.array.ambisonics,
        speed_of_sound=setup.speed_of_sound,
    )


def plan_sphere(audio: np.ndarray, setup: Setup, talkers: int | None) -> Plan:
    """``auto``: count and locate by the onsets' votes, then separate as the recording allows.

    If fewer talkers are asked for than are heard, the others are still cancelled.
    """
    array = array_of(setup, len(audio))
    directions = locate(audio, array, at_least=talkers or 0)
    if not len(directions):
        return Plan.nobody()
    recover, fit = separator(audio, array, directions)
    notes = _ambiguities(array)
    if talkers and talkers < len(directions):
        notes += (f"{len(directions)} talkers were heard; these are the clearest {talkers}",)
    return Plan(_talkers(directions[:talkers]), lambda block: recover(block)[:talkers], fit, notes)


def separator(
    audio: np.ndarray, array: SphericalArray, directions: np.ndarray
) -> tuple[Recover, float]:
    """A function from audio to voices, and the share of the energy that direct waves explain.

    It trusts the model as far as the recording bears it out:

    1. If little of the speech leaks out of the direct waves' span, the Wiener filter is best.
    2. If it fits some other span of one vector a talker, the model of the array is at fault.
    3. Otherwise there is a room, whose echoes have to be removed.
    """
    frequencies, long = STFT.frequencies(FS), calibrate.STFT
    if isinstance(array, RigidSphere):
        V = Focus.fit(audio, array, directions).steering(frequencies)
        # Tuning a faulty model makes it worse, so the fallback starts from the plain one.
        plain = partial(array.steering, distance=USUAL_DISTANCE)
    else:
        V, plain = array.steering(frequencies, directions), partial(array.steering)
    coarse = Stft(STFT.size)  # the same bins from half the frames
    direct = Projection.of(audio, V, coarse)
    if direct.leak(_speech_band(coarse)) < MOST_LEAK:
        return partial(recover_by_wiener, V=V), direct.fit

    model = plain(long.frequencies(FS), directions)
    measured = calibrate.responses(audio, model)
    learned = Projection.of(audio, measured[..., : len(directions)], long)
    if learned.leak(_speech_band(long)) < MOST_LEAK:
        return calibrate.calibrated(audio, model, measured), direct.fit
    return learn_recover(audio, array, directions), direct.fit


def plan_odl(
    audio: np.ndarray,
    setup: Setup,
    talkers: int | None,
    *,
    lam: float = 0.4,
    beta: float = 0.05,
) -> Plan:
    """``odl``: Algorithm 1 of Varanasi and Hegde, repaired. It assumes free field."""
    array = array_of(setup, len(audio))
    directions = locate_by_learning(audio, array, talkers, lam=lam, beta=beta)
    if not len(directions):
        return Plan.nobody()
    V = array.steering(STFT.frequencies(FS), directions)
    fit = Projection.of(audio, V, Stft(STFT.size)).fit
    return Plan(_talkers(directions), partial(recover_by_least_squares, V=V), fit)


def recover_by_wiener(block: np.ndarray, V: np.ndarray) -> np.ndarray:
    """The voices ``(talkers, samples)``, given steering vectors in the bins of ``STFT``."""
    seen = Projection.of(block, V, STFT)
    return STFT.inverse(wiener(seen.R, seen.inside, seen.noise), block.shape[1])


def recover_by_least_squares(block: np.ndarray, V: np.ndarray) -> np.ndarray:
    """Lines 28 and 29 of Algorithm 1, with the mode strength kept in V rather than undone."""
    seen = Projection.of(block, V, STFT)
    return STFT.inverse(least_squares(seen.R, seen.inside), block.shape[1])


def _speech_band(stft: Stft) -> np.ndarray:
    return (stft.frequencies(FS) > 400) & (stft.frequencies(FS) < 4000)


def _talkers(directions: np.ndarray) -> tuple[Talker, ...]:
    return tuple(Talker(float(az), float(el)) for az, el in zip(*angles(directions), strict=True))


def _ambiguities(array: SphericalArray) -> tuple[str, ...]:
    if array.mirror is None:
        return ()
    return ("the capsules lie in one plane, so each direction may be its mirror image in it",)
