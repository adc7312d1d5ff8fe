import numpy as np
import pytest

from sparseroom import Setup
from sparseroom.audio import Recording
from sparseroom.separation.inputs import choose_inputs
from sparseroom.separation.survey import survey


@pytest.fixture(scope="module")
def audio():
    """Sixteen channels of noise that swell together, as microphones in one room do."""
    swell = np.sin(np.arange(32000) / 1000) ** 4
    return swell * np.random.default_rng(0).standard_normal((16, 32000))


def test_without_geometry_faulty_channels_go_and_twelve_others_stay(audio):
    audio = audio.copy()
    audio[1], audio[3] = 0, audio[2]
    audio[5] = np.random.default_rng(1).standard_normal(32000)
    inputs = choose_inputs(survey(Recording.of(audio, 16000)), Setup(), thinned=True)
    kept = inputs.channels.tolist()
    assert kept == inputs.setup.recorded_channels.tolist()
    assert len(set(kept) - {1, 3, 5}) == len(kept) == 12
    assert [note.text[:12] for note in inputs.notes] == ["channel 2 is", "channel 6 ho"]
    assert not inputs.setup.array.has_geometry


def test_a_setup_stripped_of_its_geometry_keeps_its_numbering():
    setup = Setup(array={"positions": np.eye(4, 3) + 1}, room={"size": [3, 3, 3]})
    bare = setup.with_channels([0, 2, 3]).without_geometry()
    assert not bare.array.has_geometry and bare.room is None
    assert bare.with_channels([1, 2]).recorded_channels.tolist() == [2, 3]
