from dataclasses import replace

import numpy as np
import pytest

from sparseroom import Setup
from sparseroom.audio import Recorder, Recording
from sparseroom.separation.clocks import on_one_clock

FILES = replace(
    Recording.of(np.ones((3, 8000)), 8000),
    recorders=(
        Recorder("beam.wav", (0,)),
        Recorder("left.wav", (1,), 0.06, left_out=25.0),
        Recorder("right.wav", (2,), 0.06, left_out=2.0, jumps=((75.0, 0.1),)),
    ),
)


@pytest.mark.parametrize(("channels", "count"), [([2, 3], 0), ([1, 3], 2)])
def test_recorders_count_only_if_the_microphones_lie_on_two_clocks(channels, count):
    recording, _ = on_one_clock(FILES, Setup(array={"channels": channels}))
    assert len(recording.recorders) == count


def test_much_sound_left_out_and_lost_samples_are_warned_of_by_name():
    _, told = on_one_clock(FILES, Setup())
    assert [note.warns for note in told] == [True, False, True]
    assert "25.0 s of 'left.wav'" in told[0].text
    assert "'right.wav' lost or gained samples at 1:15" in told[2].text
