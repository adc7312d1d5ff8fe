"""The method of Varanasi and Hegde: learn atoms, cluster them into talkers, and solve."""

import numpy as np

from sparseroom.errors import InputError
from sparseroom.limits import FS
from sparseroom.localisation.odl import locate_by_learning
from sparseroom.localisation.onsets import Onsets
from sparseroom.separation import trust
from sparseroom.separation.free_field.separators import STFT, LeastSquaresSeparator
from sparseroom.separation.plan import Plan, Talker
from sparseroom.setup import Setup
from sparseroom.spherical.arrays import SphericalArray


def plan_odl(
    audio: np.ndarray, setup: Setup, talkers: int | None, *, lam: float = 0.4, beta: float = 0.05
) -> Plan:
    """Their Algorithm 1, repaired. It assumes free field."""
    array = setup.array_model(len(audio))
    if not isinstance(array, SphericalArray):
        raise InputError(
            'this method needs a spherical array; give baffle = "rigid-sphere" or ambisonics '
            "under [array], or use the method auto"
        )
    directions = locate_by_learning(audio, array, talkers, lam=lam, beta=beta)
    if not len(directions):
        return Plan()
    return Plan(
        talkers=tuple(map(Talker.towards, directions)),
        separator=LeastSquaresSeparator(array.steering(STFT.frequencies(FS), directions)),
        outputs=tuple(range(len(directions))),
        fit=trust.direct_fit(Onsets.find(audio, array), directions),
    )
