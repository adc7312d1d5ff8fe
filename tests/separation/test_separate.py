"""``separate`` from outside: known scenes in, positions and voices out."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import soxr

from sparseroom import InputError, Setup, metrics, separate, speech
from sparseroom.acoustics import Room
from sparseroom.display.calibration import calibration_table
from sparseroom.display.summary import summary
from sparseroom.experiments.scenes import (
    FURNITURE,
    NOISY,
    by_tape,
    free_scene,
    running_scene,
    simulate,
)
from sparseroom.separation.treble import add_treble
from sparseroom.solvers import SOLVERS

scene_of_three = cache(lambda: running_scene(3, seconds=2))


def judge(scene, result):
    """The worst error in metres, and the mean SIR, each position judged with its own voice."""
    assert len(result.talkers) == len(scene.dry)
    voices = soxr.resample(result.signals.T, result.fs, scene.fs).T[:, : scene.dry.shape[1]]
    scores = metrics.score(scene.dry, voices, scene.fs)
    errors = np.linalg.norm(result.positions[scores.order] - scene.sources, axis=1)
    return errors.max(), scores.sir.mean()


def test_five_talkers_are_counted_located_and_separated_from_four_microphones():
    scene = running_scene(seconds=3)
    result = separate(scene.audio, scene.fs, scene.setup)
    metres, sir = judge(scene, result)
    assert metres < 0.002 and sir > 28 and not result.notes
    assert result.signals.shape == scene.dry.shape
    assert np.all(np.diff(np.sum(result.signals**2, axis=1)) <= 0)
    np.testing.assert_allclose(result.signals.std(axis=1), 1, atol=0.05)  # the dry level


@pytest.mark.parametrize("method", SOLVERS)
def test_each_single_pass_finds_the_cells(method):
    scene = scene_of_three()
    metres, sir = judge(scene, separate(scene.audio, scene.fs, scene.setup, 3, method))
    assert metres < 0.002 and sir > 14


@pytest.mark.parametrize("structure", ["bins", "harmonic"])
def test_spectral_structures_find_the_cells(structure):
    scene = scene_of_three()
    result = separate(scene.audio, scene.fs, scene.setup, 3, "l1l2", structure=structure)
    metres, sir = judge(scene, result)
    assert metres < 0.002 and sir > 10


@pytest.mark.parametrize("layout", ["large", "compact"])
def test_talkers_anywhere_in_noise_with_a_wrong_absorption(layout):
    room = Room.from_rt60((4.3, 3.6, 3.0), 0.2)
    scene = free_scene(3, layout, np.random.default_rng(1), seconds=3, room=room, **NOISY)
    result = separate(scene.audio, scene.fs, scene.setup)
    metres, sir = judge(scene, result)
    assert metres < 0.02 and sir > 18
    assert result.details["absorption"] == pytest.approx(room.absorption, rel=0.1)


def test_height_speed_of_sound_and_absorption_need_not_be_given():
    room = Room((3.6, 3.2, 2.6), 0.35, speed_of_sound=347.0)
    sources = [[0.9, 0.8, 1.1], [2.8, 2.3, 1.75]]
    rng = np.random.default_rng(0)
    scene = simulate(speech.draw(2, 3, rng), sources, "large", rng, room=room, snr=30)
    result = separate(
        scene.audio, scene.fs, Setup(array=scene.setup.array, room={"size": room.size})
    )
    metres, sir = judge(scene, result)
    assert metres < 0.01 and sir > 25
    assert result.details["speed_of_sound"] == pytest.approx(347, abs=0.3)


def test_talkers_who_miss_their_cells_are_found_where_they_are():
    centred = scene_of_three()
    sources = centred.sources + np.array([[0.1, 0, 0], [0.03, -0.02, 0], [0, 0, 0]])
    scene = simulate(centred.dry, sources, "large", np.random.default_rng(0))
    metres, sir = judge(scene, separate(scene.audio, scene.fs, scene.setup))
    assert metres < 0.005 and sir > 28


def test_a_wrong_room_is_not_believed():
    scene = running_scene(2, "compact", seconds=3)
    setup = Setup(array=scene.setup.array, room={"size": [4.1, 3.7, 2.4]})
    result = separate(scene.audio, scene.fs, setup, 2)
    alone = separate(scene.audio, scene.fs, Setup(array=scene.setup.array), 2)
    assert "do not match [room]" in result.notes[-1] and result.notes[:-1] == alone.notes
    np.testing.assert_allclose(result.signals, alone.signals, atol=1e-4)


def test_a_room_that_is_slightly_wrong_is_calibrated():
    scene = running_scene(2, seconds=4, snr=30, room=Room((3.03, 2.97, 3.03), 0.3))
    setup = Setup(array=scene.setup.array, room={"size": [3, 3, 3]}, search={"height": 1.4})
    result = separate(scene.audio, scene.fs, setup)
    metres, sir = judge(scene, result)
    assert metres < 0.02 and sir > 25 and not result.notes
    misses = np.subtract(result.details["size"], scene.room.size)
    assert np.all(abs(misses) < np.minimum(3 * np.array(result.details["size_error"]), 0.015))
    assert "Room, as calibrated: 3.0" in summary(result)
    assert "Channel 4, gain" in calibration_table(result.details)


def test_talkers_beyond_the_count_do_not_spoil_the_others():
    scene = scene_of_three()
    result = separate(scene.audio, scene.fs, scene.setup, talkers=2)
    assert len(result.signals) == 2 and "3 talkers" in result.notes[0]
    assert np.sort(metrics.score(scene.dry, result.signals, scene.fs).sir)[1] > 28


FAULTS = {
    "swapped": (lambda x: x[[0, 2, 1, 3]], "swapped"),
    "very quiet": (lambda x: 1e-20 * x, None),
    "integers": (lambda x: (1000 * x).astype(np.int16), None),
    "offset": (lambda x: x + 5, None),
    "gains": (lambda x: x * 10 ** (np.array([[2], [-3], [0], [1]]) / 20), None),
    "inverted": (lambda x: x * [[1], [1], [-1], [1]], "channel 3 has inverted polarity"),
    "dead": (lambda x: x * [[1], [0], [1], [1]], "channel 2 is dead"),
    "duplicated": (lambda x: x[[0, 1, 2, 0]], "channel 4 is a copy of channel 1"),
    "clipped": (lambda x: np.clip(x, -4 * x.std(), 4 * x.std()), "clipped"),
    "gap": (lambda x: x * (abs(np.arange(x.shape[1]) - 16000) > 1500), None),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_recording_is_mended_and_the_fault_named(fault):
    scene, (spoil, note) = scene_of_three(), FAULTS[fault]
    result = separate(spoil(scene.audio), scene.fs, scene.setup)
    metres, sir = judge(scene, result)
    assert metres < 0.002 and sir > 20
    assert [note in text for text in result.notes] == ([True] if note else [])


@pytest.mark.parametrize("fs", [8000, 44100, 96000])
def test_other_rates(fs):
    scene = scene_of_three()
    audio = soxr.resample(scene.audio.T, scene.fs, fs).T
    result = separate(audio, fs, scene.setup)
    metres, sir = judge(scene, result)
    assert metres < 0.002 and sir > 25
    assert (result.fs, result.signals.shape[1]) == (fs, audio.shape[1])


def test_the_band_above_8_khz_goes_to_whoever_is_speaking():
    hiss = np.random.default_rng(0).standard_normal(48000)
    low = soxr.resample(soxr.resample(hiss, 48000, 16000), 16000, 48000)
    turns = np.array([np.arange(48000) < 24000, np.arange(48000) >= 24000])
    restored = add_treble(low * turns, hiss, 48000)
    assert np.mean((restored - hiss * turns) ** 2) < 0.03 < np.mean((low - hiss) ** 2)


@pytest.mark.parametrize("level", [0.0, 1.0])
def test_silence_and_noise_hold_no_talkers(level):
    noise = level * np.random.default_rng(0).standard_normal((4, 32000))
    result = separate(noise + 0.2, 16000, scene_of_three().setup)
    assert result.talkers == () and result.signals.shape == (0, 32000)


def test_a_talker_who_speaks_only_late_in_a_long_recording_gets_one_whole_file():
    dry = speech.talkers(["f1_en_allison", "m2_ru_nsh"], 70)
    dry[1, : 63 * 16000] = 0
    scene = simulate(dry, scene_of_three().sources[:2], "large", np.random.default_rng(0), snr=30)
    result = separate(scene.audio, scene.fs, scene.setup)
    np.testing.assert_allclose(result.positions, scene.sources, atol=0.002)
    error = result.signals - dry
    assert np.all(np.sum(error**2, axis=1) < 0.03 * np.sum(dry**2, axis=1))


def with_nan(audio):
    return np.where(np.arange(audio.shape[1]) == 8000, np.nan, audio)


@pytest.mark.parametrize(
    ("change", "arguments", "cause"),
    [
        (lambda x: x[0], {}, "mono"),
        (lambda x: x[:3], {}, "3 channels and the setup has 4"),
        (np.transpose, {}, "transpose"),
        (lambda x: x[:, :2000], {}, "too short"),
        (lambda x: np.broadcast_to(x[:, :1], (4, 16000 * 7201)), {}, "2 hours"),
        (with_nan, {}, "NaN.* at 0.500 s"),
        (lambda x: x[[0, 0, 0, 0]], {}, "copy"),
        (np.asarray, {"fs": 16}, "sample rate"),
        (np.asarray, {"talkers": 13}, "1 to 12"),
        (np.asarray, {"method": "best"}, "no method"),
        (np.asarray, {"method": "l1l2"}, "cannot count"),
        (np.asarray, {"method": "odl"}, "sphere"),
        (np.asarray, {"lam": 0.1}, "auto has no option lam"),
        (np.asarray, {"method": "omp", "talkers": 2, "p": 1}, "omp has no option p"),
        (np.asarray, {"method": "tmsbl", "talkers": 2, "structure": "bins"}, "frames"),
        (np.asarray, {"method": "iht", "talkers": 2, "block_size": 0}, "block size"),
    ],
)
def test_bad_input_is_refused_with_its_cause(change, arguments, cause):
    scene = scene_of_three()
    with pytest.raises(InputError, match=cause):
        separate(change(scene.audio), **{"fs": scene.fs, "setup": scene.setup, **arguments})


def test_a_single_pass_says_what_the_setup_lacks():
    scene = replace(scene_of_three(), setup=Setup(array=scene_of_three().setup.array))
    with pytest.raises(InputError, match=r"\[search\] cell"):
        separate(scene.audio, scene.fs, scene.setup, 3, "l1l2")


def test_centimetres_are_noticed_even_without_a_room():
    scene = running_scene(2, "compact", seconds=1)
    with pytest.raises(InputError, match="centimetres"):
        separate(scene.audio, scene.fs, Setup(array={"positions": 100 * scene.mics}))


def test_channels_keep_their_numbers_when_one_is_left_out():
    mics = [[1.2 + x, 1.3, 1.2] for x in (0, 0.03, 0.08, 0.16, 0.21, 0.3)]
    scene = running_scene(2, mics, seconds=3, snr=30)
    audio = scene.audio[[0, 1, 4, 3, 2, 5]] * [[0], [1], [1], [1], [1], [1]]
    notes = " ".join(separate(audio, scene.fs, Setup(array=scene.setup.array), 2).notes)
    assert "channel 1 is dead" in notes and "3 and 5" in notes


@pytest.mark.parametrize("method", ["auto", "l1l2"])
def test_a_microphone_on_a_cell_does_no_harm(method):
    scene = running_scene(2, [*scene_of_three().mics[:3], scene_of_three().cells[30]], seconds=2)
    metres, sir = judge(scene, separate(scene.audio, scene.fs, scene.setup, 2, method))
    assert metres < 0.002 and sir > 14


def test_wrong_positions_are_doubted_even_with_no_microphone_to_spare():
    scene = running_scene(seconds=3)
    slips = 0.25 * np.array([[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0]])
    setup = Setup(array={"positions": scene.mics + slips}, room=scene.room, search={"height": 1.4})
    result = separate(scene.audio, scene.fs, setup, 5)
    assert any("echoes fit" in note for note in result.warnings)


def test_a_count_that_the_directions_do_not_bear_out_is_doubted():
    scene = running_scene(1, "compact", seconds=2, snr=30)
    result = separate(scene.audio, scene.fs, Setup(array=scene.setup.array), 2)
    assert any("only 1 of the 2" in note for note in result.notes)


def test_five_talkers_are_separated_in_a_furnished_room_that_is_known_by_tape():
    scene = by_tape(running_scene(seconds=3), np.random.default_rng(5), scatter=FURNITURE)
    metres, sir = judge(scene, separate(scene.audio, scene.fs, scene.setup))
    assert metres < 0.03 and sir > 17


def test_a_room_whose_echoes_explain_little_is_no_worse_than_none():
    scene = by_tape(running_scene(2, seconds=3), np.random.default_rng(5), scatter=2.0)
    given, alone = (
        separate(scene.audio, scene.fs, setup, 2)
        for setup in (scene.setup, Setup(array=scene.setup.array, search=scene.setup.search))
    )
    np.testing.assert_allclose(given.signals, alone.signals, atol=1e-4)
