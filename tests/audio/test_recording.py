import gc
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import soundfile

from sparseroom.audio import Recording

AUDIO = np.random.default_rng(0).integers(-(2**15), 2**15, (3, 5000)) / 2**15


@pytest.fixture(params=["array", "spooled", "selected", "wav", "flac"])
def recording(request, tmp_path):
    if request.param == "array":
        return Recording.of(AUDIO, 8000)
    if request.param == "spooled":
        return Recording.spooled(np.array_split(AUDIO, 7, axis=1), 3, 8000)
    if request.param == "selected":
        return Recording.spooled([AUDIO[::-1] / 4], 3, 8000).select([2, 1, 0], 4)
    soundfile.write(tmp_path / f"a.{request.param}", AUDIO.T, 8000)
    return Recording.open(tmp_path / f"a.{request.param}")


def test_threads_read_stretches_as_slices_of_the_whole(recording):
    spans = [(start, start + 700) for start in range(0, 6000, 10)]
    with ThreadPoolExecutor(8) as pool:
        stretches = pool.map(lambda span: recording.read(*span), spans)
    for (start, stop), stretch in zip(spans, stretches, strict=True):
        np.testing.assert_array_equal(stretch, AUDIO[:, start:stop], strict=True)


def test_a_pickled_recording_is_the_same(recording):
    copy = pickle.loads(pickle.dumps(recording))
    assert (copy.channels, copy.length, copy.fs, copy.seconds) == (3, 5000, 8000, 0.625)
    np.testing.assert_array_equal(np.hstack([*copy.stretches(999)]), AUDIO)


def test_a_spool_of_no_channels_has_a_length():
    nobody = Recording.spooled([np.zeros((0, 5)), np.zeros((0, 7))], 0, 8000)
    assert pickle.loads(pickle.dumps(nobody)).read(2, 99).shape == (0, 10)


def test_a_spools_file_goes_when_it_does():
    recording = Recording.spooled([AUDIO], 3, 8000)
    file, pickled = recording.store._file, pickle.dumps(recording)
    del recording
    gc.collect()
    assert file.closed
    np.testing.assert_array_equal(pickle.loads(pickled).read(0, 5000), AUDIO)
