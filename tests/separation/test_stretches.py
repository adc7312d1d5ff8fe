from itertools import pairwise

import numpy as np
import pytest

from sparseroom.audio import Recording
from sparseroom.separation.stretches import Stretch, running_times, stretches

FS = 100


def cut(*times):
    found = stretches(FS * np.transpose(times), FS)
    return [(one.start / FS, one.stop / FS, one.channels) for one in found]


def test_only_silence_at_the_ends_of_some_channels_is_time_off():
    audio = np.ones((4, 30 * FS))
    audio[:, : 2 * FS] = audio[0, 9 * FS : 12 * FS] = audio[3] = 0
    audio[1, :755] = audio[2, 2001:] = 0
    times = running_times(Recording.of(audio, FS))
    assert times.T.tolist() == [[0, 3000], [755, 3000], [0, 2001], [0, 3000]]


def test_a_recorder_is_used_while_it_runs():
    assert cut((0, 90), (0, 60), (30, 90)) == [
        (0, 30, (0, 1)),
        (30, 60, (0, 1, 2)),
        (60, 90, (0, 2)),
    ]


def test_phones_started_by_hand_make_few_stretches():
    assert cut((0, 60), (2, 60), (4, 60), (6, 60), (8, 60)) == [
        (0, 2, (0,)),
        (2, 8, (0, 1)),
        (8, 60, (0, 1, 2, 3, 4)),
    ]


@pytest.mark.parametrize("seed", range(20))
def test_stretches_cover_the_recording_with_channels_that_run(seed):
    times = np.sort(np.random.default_rng(seed).integers(0, 60 * FS, (2, 6)), axis=0)
    times[:, 0] = 0, 60 * FS
    found = stretches(times, FS)
    assert (found[0].start, found[-1].stop) == (0, 60 * FS)
    assert all(first.stop == second.start for first, second in pairwise(found))
    for one in found:
        starts, stops = times[:, one.channels]
        assert starts.max() <= one.start < one.stop <= stops.min()


def test_a_stretch_is_its_part_of_the_recording():
    audio = np.arange(30.0).reshape(3, 10)
    part = Stretch(2, 6, (0, 2)).of(Recording.of(audio, FS))
    np.testing.assert_array_equal(part.read(0, 99), audio[[0, 2], 2:6])
