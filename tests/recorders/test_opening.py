import av
import numpy as np
import pytest
import soundfile as sf
from scipy import signal

import sparseroom
from sparseroom import InputError, limits
from sparseroom.experiments.phones import Phone
from sparseroom.recorders import clock, open_together

FS = 16000
ACOUSTIC = 1.5 / 343  # seconds: no two of the table's microphones are farther apart


@pytest.fixture
def saved(tmp_path):
    """Writes a.wav, b.wav, ... Each is a signal, or a signal and its rate."""

    def save(*signals):
        paths = [tmp_path / f"{letter}.wav" for letter in "abcdefg"[: len(signals)]]
        for path, each in zip(paths, signals, strict=True):
            audio, fs = each if isinstance(each, tuple) else (each, FS)
            sf.write(path, audio.T, fs, "DOUBLE")
        return paths

    return save


def on(phone, audio):
    return phone.record(audio, np.random.default_rng(0)), phone.fs


def lag(reference, other, start, seconds=2):
    """In samples, by a plain cross-correlation that is interpolated twenty times."""
    a, b = (x[start * FS : (start + seconds) * FS] for x in (reference, other))
    middle = signal.correlate(b, a)[len(a) - 201 : len(a) + 200]
    return signal.resample_poly(middle, 20, 1).argmax() / 20 - 200


def test_planted_clocks_are_found_and_undone(table, saved):
    phones = [Phone(), Phone(-3.3, 47, -40, 44100), Phone(2.1, -380, 6, 8000)]
    recording = open_together(saved(*map(on, phones, table.audio, strict=True)))
    assert (recording.fs, recording.length, recording.channels) == (FS, 30 * FS, 3)
    audio = recording.read(0, recording.length)
    for n, (phone, found) in enumerate(zip(phones, recording.recorders, strict=True)):
        assert (found.name, found.channels, found.jumps) == ("abc"[n] + ".wav", (n,), ())
        assert found.offset == pytest.approx(phone.offset, abs=ACOUSTIC / 2)
        assert found.drift_ppm == pytest.approx(phone.drift_ppm, abs=0.4)
        assert found.left_out == pytest.approx(max(-phone.offset, 0), abs=0.01)
        assert audio[n].std() == pytest.approx(audio[0].std(), rel=0.2)
        early, late = (lag(table.audio[n], audio[n], start) for start in (3, 27))
        assert abs(early) < ACOUSTIC * FS / 2
        assert abs(late - early) < 0.25


def test_aac_keeps_the_clock(table, saved, tmp_path):
    audio, fs = on(Phone(-1.0, 25, fs=48000), table.audio[1] / abs(table.audio).max() / 2)
    with av.open(tmp_path / "phone.m4a", "w") as container:
        stream = container.add_stream("aac", fs, {"aac_coder": "fast", "b": "128k"}, layout="mono")
        frame = av.AudioFrame.from_ndarray(audio[None].astype(np.float32), "fltp", "mono")
        frame.sample_rate, frame.pts = fs, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
    _, found = open_together([*saved(table.audio[0]), tmp_path / "phone.m4a"]).recorders
    assert found.offset == pytest.approx(-1.0, abs=ACOUSTIC / 2)
    assert found.drift_ppm == pytest.approx(25, abs=0.4)


def test_a_recorder_that_is_not_running_gives_zeros_and_no_step(table, saved):
    late, _ = on(Phone(8.0, 30, stop=22.0), table.audio[1])
    audio, _ = sparseroom.read(*saved(table.audio[0], late + 100 * late.std()))
    start, stop = np.flatnonzero(audio[1])[[0, -1]]
    assert (start / FS, stop / FS) == pytest.approx((8, 22), abs=ACOUSTIC)
    assert abs(audio[1].mean()) < 0.01 * audio[1].std()
    assert np.array_equal(audio[0], table.audio[0])


def test_a_start_minutes_early_is_found_in_a_later_piece(table, saved):
    _, found = open_together(saved(table.audio[0], on(Phone(-170, -60), table.audio[1]))).recorders
    assert (found.offset, found.seconds) == pytest.approx((-170, 200), abs=ACOUSTIC)
    assert found.drift_ppm == pytest.approx(-60, abs=0.4)


def test_the_channels_of_one_file_keep_their_delay_and_gain(table, saved):
    mono, _ = on(Phone(-1.0, 30), table.audio[1])
    audio, _ = sparseroom.read(*saved(table.audio[0], np.array([mono[3:], mono[:-3] / 4])))
    assert lag(audio[1], audio[2], 10) == pytest.approx(3, abs=0.05)
    assert audio[1].std() / audio[2].std() == pytest.approx(4, rel=1e-3)


def test_two_files_of_one_recorder_are_moved_together(table, saved):
    pair, _ = on(Phone(2.0, 30), table.audio[1:])
    _, one, other = open_together(saved(table.audio[0], *pair)).recorders
    assert one.offset == pytest.approx(2, abs=ACOUSTIC)
    assert (one.offset, one.drift_ppm, one.gain_db) == (
        other.offset,
        other.drift_ppm,
        other.gain_db,
    )


@pytest.mark.parametrize("lost", [341, 8000, -1024])
def test_lost_samples_are_reported_and_mended(table, saved, lost):
    whole, _ = on(Phone(0.0, 30), table.audio[1])
    broken = np.r_[whole[: 14 * FS], whole[14 * FS + lost :]]
    recording = open_together(saved(table.audio[0], broken))
    ((when, seconds),) = recording.recorders[1].jumps
    assert when == pytest.approx(14, abs=2.5)
    assert seconds * FS == pytest.approx(lost, abs=3)
    mended = recording.read(0, recording.length)[1]
    assert abs(lag(table.audio[1], mended, 3) - lag(table.audio[1], mended, 27)) < 3


ARRAYS = {
    "plain": lambda a: [*a],
    "half a second": lambda a: [*a[:, FS : FS + FS // 2]],
    "10 m apart, and unlike in gain": lambda a: [a[0], np.roll(a[1], 480) / 100],
    "a few samples short": lambda a: [a[0], a[1, :-7], a[2]],
    "one stops early": lambda a: [a[0], a[1, : 20 * FS]],
    "dead microphones": lambda a: [0 * a[0], a[1], a[2], 0 * a[0]],
}


@pytest.mark.parametrize("name", ARRAYS)
def test_files_of_one_array_are_taken_sample_for_sample(table, saved, name):
    channels = ARRAYS[name](table.audio)
    recording = open_together(saved(*channels))
    padded = [np.pad(x, (0, len(channels[0]) - len(x))) for x in channels]
    assert not recording.recorders
    assert np.array_equal(recording.read(0, recording.length), padded)


def test_an_array_with_a_dead_microphone_can_be_joined_by_a_phone(table, saved):
    array = [0 * table.audio[0], *table.audio[:2]]
    recording = open_together(saved(*array, on(Phone(2.0, 30), table.audio[2])))
    assert np.array_equal(recording.read(0, recording.length)[:3], array)
    assert recording.recorders[3].drift_ppm == pytest.approx(30, abs=0.4)


def test_two_phones_cut_to_one_length_are_not_one_array(table, saved):
    other, _ = on(Phone(0.0, 15), table.audio[1])
    _, found = open_together(saved(table.audio[0], other[: 30 * FS])).recorders
    assert found.drift_ppm == pytest.approx(15, abs=0.4)


def test_a_stranger_is_named_wherever_it_stands(table, another_day, saved):
    ours = [table.audio[0], on(Phone(2.0, 30), table.audio[1])]
    for n, letter in enumerate("abc"):
        with pytest.raises(InputError, match=f"^'{letter}.wav' shares no sound.*leave it out"):
            open_together(saved(*ours[:n], another_day, *ours[n:]))


def test_one_shared_phrase_does_not_make_one_occasion(table, another_day, saved):
    quoting = np.r_[table.audio[1, : 9 * FS], another_day]
    with pytest.raises(InputError, match="another occasion"):
        open_together(saved(table.audio[0], quoting))


REFUSED = {
    "'b.wav' holds only silence": lambda a: np.zeros(20 * FS),
    "'b.wav' holds only silence or steady": lambda a: np.random.default_rng(0).random(20 * FS),
    "'a.wav' and 'b.wav' are the same recording": lambda a: a[0],
    "'b.wav' lasts 6.0 s": lambda a: a[1, -6 * FS :],
    "'b.wav' lasts only 0 s": lambda a: a[1, :0],
    "'b.wav' overlaps 'a.wav' for only 9.0 s": lambda a: on(Phone(21.0, stop=40.0), a[1]),
    "differ by 800 ppm": lambda a: on(Phone(1.0, 800), a[1]),
    "'b.wav' has samples that are not numbers": lambda a: np.r_[a[1, FS:], np.nan],
    "'b.wav' is 4000 Hz": lambda a: (a[1, ::4], 4000),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_file_that_cannot_be_used_is_refused_by_name(table, saved, message):
    with pytest.raises(InputError, match=message):
        open_together(saved(table.audio[0], REFUSED[message](table.audio)))


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [
        ("MOST_CHANNELS", 1, "2 files are past"),
        ("MOST_CHANNELS", 2, "channels are past"),
        ("MOST_RECORDERS", 1, "come from 2 recorders"),
    ],
)
def test_counts_are_refused_before_any_search(table, saved, monkeypatch, limit, value, message):
    monkeypatch.setattr(limits, limit, value)
    monkeypatch.delattr(clock, "_best_piece")
    with pytest.raises(InputError, match=message):
        open_together(saved(table.audio[0], table.audio[1:, FS:]))


def test_an_offset_past_the_limit_is_refused(table, saved, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_OFFSET_SECONDS", 6)
    with pytest.raises(InputError, match=r"start 0\.2 minutes apart"):
        open_together(saved(table.audio[0], table.audio[1, 12 * FS :]))


def test_messages_use_the_users_names(table, saved):
    paths, names = saved(table.audio[0], table.audio[1, FS:]), ["Ana.wav", "Ben.wav"]
    paths[1].write_bytes(paths[1].read_bytes()[:-100_000])
    recording = open_together(paths, names)
    assert (recording.truncated, recording.truncated_files) == (True, ("Ben.wav",))
    assert [recorder.name for recorder in recording.recorders] == names
    paths[1].write_text("not audio")
    with pytest.raises(InputError, match=r"'Ben\.wav' cannot be used"):
        open_together(paths, names)
