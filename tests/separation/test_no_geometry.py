import json
import pickle

import numpy as np
import pytest
import soundfile

from sparseroom import InputError, Setup, metrics, separate
from sparseroom.cli import main
from sparseroom.experiments.conversations import conversation
from sparseroom.experiments.phones import Phone, phone_conversation
from sparseroom.geometry import direction
from sparseroom.speech import FS

RING = 0.05 * direction([0, 70, 160, 220, 300])


@pytest.fixture(scope="module")
def table():
    return phone_conversation(3, 24, np.random.default_rng(20))


@pytest.fixture(scope="module")
def ring():
    return conversation(2, 8, np.random.default_rng(21), mics=RING)


@pytest.fixture(scope="module")
def blind(ring):
    return separate(ring.audio, FS)


def error(scene, turns):
    return metrics.diarisation_error(scene.turns, turns, collar=0.25).rate


def assert_right(scene, result, most=0.06):
    assert len(result.talkers) == len(scene.dry)
    assert error(scene, [talker.turns for talker in result.talkers]) < most


def stoi(scene, result):
    return metrics.score(scene.dry, result.signals, FS, extra=["stoi"]).stoi.mean()


def test_no_setup_does_about_as_well_as_the_true_positions(ring, blind):
    assert_right(ring, blind)
    assert not blind.notes and not blind.located
    assert {(t.azimuth, t.elevation, t.position, t.track) for t in blind.talkers} == {
        (None, None, None, ())
    }
    assert stoi(ring, blind) > stoi(ring, separate(ring.audio, FS, ring.setup)) - 0.03
    assert pickle.loads(pickle.dumps(blind)).talkers == blind.talkers


def test_gains_polarity_and_a_doubled_channel_do_not_matter(table):
    audio = table.audio[[0, 1, 1, 2], : 24 * FS] * np.c_[[1, -0.1, -0.1, 3]]
    result = separate(audio, FS)
    assert_right(table, result)
    assert not result.warnings


def test_coincident_microphones_part_talkers_by_their_gains(ring):
    panned = np.array([[1, 0.3], [0.35, 1]]) @ ring.dry
    noise = np.random.default_rng(0).standard_normal(panned.shape)
    assert_right(ring, separate(panned + 0.01 * noise, FS))


def test_positions_in_the_wrong_order_do_as_well_as_none_and_say_so(ring, blind):
    result = separate(ring.audio, FS, Setup(array={"positions": RING[[1, 0, 2, 3, 4]]}))
    assert any("separated without it" in warning for warning in result.warnings)
    assert not result.located
    assert stoi(ring, result) == pytest.approx(stoi(ring, blind), abs=0.003)


@pytest.mark.parametrize(("spacing", "fits"), [(1.1, True), (0.8, False)])
def test_a_spacing_guessed_too_small_loses_nobody_and_flips_nothing(spacing, fits):
    along = np.outer([-0.5, 0.5], direction(70))
    scene = conversation(2, 8, np.random.default_rng(22), mics=1.1 * along)
    result = separate(scene.audio, FS, Setup(array={"positions": spacing * along}))
    assert_right(scene, result, 0.1)
    assert (result.located, len(result.warnings)) == (fits, not fits)


def test_a_talker_keeps_one_file_when_a_phone_stops(table):
    audio = table.audio.copy()
    audio[2, 13 * FS :] = 0
    result = separate(audio, FS)
    assert_right(table, result, 0.15)
    assert not result.warnings
    assert result.signals.shape == audio.shape


def test_a_phone_that_runs_only_for_a_moment_is_passed_over(ring):
    audio = ring.audio.copy()
    audio[0, 2 * FS :] = 0
    assert_right(ring, separate(audio, FS))


def test_speech_on_one_channel_alone_stays_in_the_rest(ring):
    audio = ring.audio.copy()
    audio[1:, : 2 * FS] = 0
    result = separate(audio, FS)
    assert [warning[:37] for warning in result.warnings] == [
        "only one channel was running at 0:00 "
    ]
    np.testing.assert_allclose(result.rest.read(0, 2 * FS)[0], audio[0, : 2 * FS], atol=0.01)


def test_drift_inside_one_file_is_mended_and_told(table):
    audio = table.audio.copy()
    drifted = Phone(drift_ppm=40).record(audio[2], np.random.default_rng(0))
    audio[2] = drifted[: audio.shape[1]]
    result = separate(audio, FS)
    assert_right(table, result)
    assert result.recorders[1].drift_ppm == pytest.approx(40, abs=1)
    assert ["clock of channel 3" in warning for warning in result.warnings] == [True]


def test_a_walker_whom_nothing_follows_is_warned_of():
    scene = conversation(1, 12, np.random.default_rng(23), speed=0.4, arc=180, mics=RING)
    assert any("one person who walks" in text for text in separate(scene.audio, FS).warnings)


@pytest.mark.parametrize("method", ["odl", "omp"])
def test_the_papers_methods_ask_for_a_geometry(ring, method):
    with pytest.raises(InputError, match="needs the array's geometry"):
        separate(ring.audio, FS, talkers=2, method=method)


def test_the_command_separates_three_phones(table, tmp_path, capsys):
    phones = [Phone(), Phone(-1.5, 35, -9, 44100), Phone(-0.4, -20, -3, 48000)]
    paths = [tmp_path / name for name in ("first.wav", "a & b.flac", "third.wav")]
    for phone, path, heard in zip(phones, paths, table.audio, strict=True):
        sound = phone.record(0.5 * heard / abs(table.audio).max(), np.random.default_rng(0))
        soundfile.write(path, sound, phone.fs)
    assert main(["separate", *map(str, paths), "--out", str(tmp_path / "out")]) == 0
    saved = json.loads((tmp_path / "out/result.json").read_text())
    assert [talker["azimuth"] for talker in saved["talkers"]] == [None] * 3
    assert error(table, [talker["turns"] for talker in saved["talkers"]]) < 0.06
    assert not saved["warnings"]
    for phone, found, n in zip(phones, saved["recorders"], [1, 2, 3], strict=True):
        assert found["offset"] == pytest.approx(phone.offset, abs=0.005)
        assert found["drift_ppm"] == pytest.approx(phone.drift_ppm, abs=1)
        assert found["channels"] == [n]
    assert "a & b.flac: offset -1.50" in capsys.readouterr().out
    assert "a &amp; b.flac</th>" in (tmp_path / "out/report.html").read_text()
