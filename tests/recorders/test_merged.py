import numpy as np
import pytest

from sparseroom.audio import Recording
from sparseroom.audio.stores import InMemory
from sparseroom.experiments.conversations import conversation
from sparseroom.experiments.phones import Phone
from sparseroom.recorders import without_drift

FS = 16000


def merged(audio, channels, phone):
    """With some channels taken by another recorder, and cut to the others' length."""
    taken = phone.record(audio[channels], np.random.default_rng(0))
    audio = audio[:, : 28 * FS].copy()
    audio[channels] = taken[:, : 28 * FS]
    return audio


@pytest.mark.parametrize(
    ("channels", "phone", "names"),
    [
        ([1, 2], Phone(0.0, 20), ["channel 1", "channels 2 and 3"]),
        ([1], Phone(-0.7, -20), ["channels 1 and 3", "channel 2"]),
        ([2], Phone(1.5, 0), ["channels 1 and 2", "channel 3"]),
    ],
)
def test_a_second_recorder_is_found_and_brought_to_the_firsts_clock(table, channels, phone, names):
    audio = merged(table.audio, channels, phone)
    recording = without_drift(Recording.of(audio, FS))
    kept, moved = recording.recorders
    assert [kept.name, moved.name] == names
    assert moved.offset == pytest.approx(phone.offset, abs=0.002)
    assert moved.drift_ppm == pytest.approx(phone.drift_ppm, abs=0.4)
    mended = recording.read(0, recording.length)
    assert np.array_equal(mended[[*kept.channels]], audio[[*kept.channels]])
    for channel in channels:  # one shift fits from start to end, at the level that it had
        truth, got = table.audio[channel], mended[channel, 2 * FS : 27 * FS]
        errors = [np.std(got - truth[2 * FS + n : 27 * FS + n]) for n in range(-32, 33)]
        assert min(errors) < 0.3 * truth.std()


FAULTS = {
    "none": lambda a: a[0],
    "dead": lambda a: 0 * a[0],
    "hiss": lambda a: np.random.default_rng(0).standard_normal(a.shape[1]),
    "a copy": lambda a: a[1],
    "inverted": lambda a: -a[0],
    "not a number": lambda a: np.nan * a[0],
    "other sound": lambda a: a[0, ::-1],
    "a device's latency": lambda a: np.roll(a[0], 1000),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_channel_is_not_taken_for_a_clock(table, fault):
    recording = Recording.of([FAULTS[fault](table.audio), *table.audio[1:]], FS)
    assert without_drift(recording) is recording


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("length", [0, 10, FS // 2, 7 * FS])
def test_a_short_or_silent_recording_is_left_alone(table, length):
    for gain in (0, 1):
        recording = Recording.of(gain * table.audio[:, :length], FS)
        assert without_drift(recording) is recording


@pytest.mark.parametrize(("speed", "mics"), [(0.1, [[-0.8, 0, 0], [0.8, 0, 0]]), (0.3, None)])
def test_a_walker_is_not_taken_for_a_clock(speed, mics):
    walk = conversation(1, 12, np.random.default_rng(0), speed=speed, mics=mics)
    recording = Recording.of(walk.audio, FS)
    assert without_drift(recording) is recording


def test_little_of_a_healthy_hour_is_read(table):
    class Looped(InMemory):
        def read(self, start, stop):
            sizes.append(stop - start)
            return self.samples.take(range(start, stop), axis=1, mode="wrap")

    sizes = []
    hour = Recording(Looped(table.audio), 3, 3600 * FS, FS)
    assert without_drift(hour) is hour
    assert sum(sizes) <= 60 * FS
