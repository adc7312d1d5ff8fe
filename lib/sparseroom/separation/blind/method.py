"""The real-room method for open arrays: dereverberate, locate, separate."""

import numpy as np

from sparseroom.geometry import spread_out
from sparseroom.limits import MOST_MICS, MOST_TALKERS
from sparseroom.separation.blind import locate, places, wide
from sparseroom.separation.blind.count import count_talkers
from sparseroom.separation.blind.direct import OpenArray
from sparseroom.separation.blind.fit import judge
from sparseroom.separation.blind.separator import STFT, Separator, without_silence
from sparseroom.separation.blind.wpe import Dereverberator
from sparseroom.separation.plan import FS, Plan
from sparseroom.setup import Setup


def plan_blind(audio: np.ndarray, setup: Setup, talkers: int | None) -> Plan:
    """Find and separate the talkers with no model of the room.

    Args:
        audio: ``(channels, samples)`` at 16 kHz, with the channels' faults mended.
        setup: Only the positions, the speed of sound and the talkers' height are used.
        talkers: How many there are, or None to count them.
    """
    mics = setup.mics
    used = spread_out(mics, MOST_MICS)
    array, height = OpenArray(mics[used], setup.speed_of_sound), setup.search.height
    audio = without_silence(audio[used])
    dereverberate = Dereverberator.learn(audio)
    dry = dereverberate(audio)

    if array.aperture < places.WIDE:
        grid, signs = places.directions_round(array), np.ones(len(used), np.float32)
    else:
        grid, signs = wide.candidates(dry, array, height)
    onsets = locate.Onsets.find(dry * signs[:, None], array)
    ranked = grid[locate.rank(onsets.evidence(grid), talkers or MOST_TALKERS)]
    clear = count_talkers(onsets, ranked)
    if not (talkers or clear):
        return Plan.nobody()
    found = locate.refine(onsets, ranked[: talkers or clear], height)
    fit, doubts = judge(onsets, found, grid, setup.channel_numbers[used])
    if clear < len(found):
        doubts += (
            f"only {clear} of the {talkers} talkers stand out, so a file may hold an echo; "
            "two talkers may lie in one direction from the array",
        )

    frequencies = STFT.frequencies(FS)
    steering = signs[:, None] * array.steering(frequencies, found)
    diffuse = np.outer(signs, signs) * array.diffuse_covariance(frequencies)
    separate = Separator.learn(dry, steering, diffuse)
    whole = OpenArray(mics, setup.speed_of_sound)
    return Plan(
        talkers=tuple(places.describe(whole, place) for place in found),
        recover=lambda block: separate(dereverberate(block[used])),
        fit=fit,
        notes=(*places.ambiguities(array, height), *doubts),
        inverted=tuple(used[signs < 0].tolist()),
    )
