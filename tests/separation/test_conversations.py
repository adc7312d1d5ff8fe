"""Through ``separate``: people who take turns, walk and change seats."""

import pickle
import re

import numpy as np
import pytest

from sparseroom import separate
from sparseroom.audio import Recording, resample
from sparseroom.experiments.conversations import conversation
from sparseroom.metrics import stoi
from sparseroom.separation.gate import gated
from sparseroom.separation.joining import join, merged

FS = 16000


def in_order(scene, result):
    """For each true talker, the number of the file that is loudest in their turns alone."""
    speaking = scene.speaking(np.arange(scene.audio.shape[1]) / FS)
    alone = speaking & (speaking.sum(axis=0) == 1)
    return [int(result.signals[:, own].std(axis=1).argmax()) for own in alone]


def turn_scores(scene, n, sound):
    spans = [slice(int(a * FS), int(b * FS)) for a, b in scene.turns[n]]
    return np.array([stoi(scene.dry[n, span], sound[span], FS) for span in spans])


def track_errors(scene, talker):
    times, azimuths, _ = np.transpose(talker.track)
    return abs((azimuths - scene.azimuths(times)[0] + 180) % 360 - 180)


@pytest.fixture(scope="module")
def walk():
    """Longer than is studied at once, so that the path is read block by block."""
    scene = conversation(2, 34, np.random.default_rng(11), speed=0.5, overlap=0.5)
    return scene, separate(scene.audio, FS, scene.setup)


def test_a_walker_is_one_talker_whose_track_follows_them(walk):
    scene, result = walk
    assert len(result.talkers) == 2 and not result.warnings
    walker, sitter = (result.talkers[n] for n in in_order(scene, result))
    assert np.median(track_errors(scene, walker)) < 3
    assert len(walker.track) >= 10 * sum(stop - start for start, stop in walker.turns)
    assert [row[0] for row in sitter.track] == np.ravel(sitter.turns).tolist()


def test_every_turn_of_walker_and_sitter_is_clearer_than_at_a_microphone(walk):
    scene, result = walk
    for n, file in enumerate(in_order(scene, result)):
        before, after = (turn_scores(scene, n, x) for x in (scene.audio[0], result.signals[file]))
        assert np.all(after > before) and np.mean(after - before) > 0.1


def test_a_file_is_quiet_while_only_others_speak(walk):
    scene, result = walk
    times = np.arange(scene.audio.shape[1]) / FS
    near = scene.speaking(times - 0.5) | scene.speaking(times + 0.5) | scene.speaking(times)
    for n, file in enumerate(in_order(scene, result)):
        voice, (own, other) = result.signals[file], scene.speaking(times)[[n, 1 - n]]
        assert 20 * np.log10(voice[own].std() / voice[other & ~near[n]].std()) > 30


def test_the_progress_bar_names_each_pass(walk, capsys):
    separate(walk[0].audio[:, : 3 * FS], FS, walk[0].setup, progress=True)
    steps = dict.fromkeys(re.findall(r"(\w+): +\d+%", capsys.readouterr().err))
    assert [*steps] == ["Listening", "Separating", "Checking"]


def test_a_walk_survives_a_pickle(walk):
    copy = pickle.loads(pickle.dumps(walk[1]))
    assert copy.talkers == walk[1].talkers
    np.testing.assert_array_equal(copy.voices.read(FS, 9 * FS), walk[1].signals[:, FS : 9 * FS])


def test_a_walk_keeps_its_times_at_another_rate_and_after_digital_silence():
    scene = conversation(2, 12, np.random.default_rng(12), speed=0.5)
    audio = np.pad(resample(scene.audio, FS, 44100), [(0, 0), (5 * 44100, 0)])
    result = separate(audio, 44100, scene.setup)
    assert len(result.talkers) == 2
    times, azimuths, _ = np.transpose(max((t.track for t in result.talkers), key=len))
    assert np.median(abs(azimuths - scene.azimuths(times - 5)[0])) < 3


def test_a_soft_talker_who_speaks_once_in_three_minutes_is_studied_and_found():
    rng = np.random.default_rng(14)
    scene = conversation(4, 16, rng, overlap=0)
    audio = np.tile(scene.images[:3].sum(axis=0), 11)
    audio[:, 80 * FS : 96 * FS] += 0.5 * scene.images[3]
    audio += 0.03 * audio.std() * rng.standard_normal(audio.shape, np.float32)
    result = separate(audio, FS, scene.setup)
    assert len(result.talkers) == 4
    np.testing.assert_allclose(result.talkers[3].turns, np.add(scene.turns[3], 80), atol=0.3)


def test_two_seats_are_one_talker_if_the_count_says_so():
    scene = conversation(2, 24, np.random.default_rng(13), changes_seat=True)
    result = separate(scene.audio, FS, scene.setup, talkers=2)
    (warning,) = result.warnings
    assert "2 places" in warning
    order = in_order(scene, result)
    for n, file in enumerate(order):
        assert turn_scores(scene, n, result.signals[file]).min() > 0.7
    assert np.median(track_errors(scene, result.talkers[order[0]])) < 4


def test_those_who_take_turns_least_are_joined_and_those_who_overlap_never():
    before, other, after = ((0, 1), (4, 5)), ((2, 3), (6, 7), (10, 11)), ((8, 9), (12, 13))
    assert join([before, other, after], 2) == [[0, 2], [1]]
    assert join([before, other, after], None) == [[0], [1], [2]]
    assert join([((0, 1),), ((1.2, 5),), ((5.2, 6),)], 2) == [[0, 2], [1]]
    assert join([((0, 2),), ((1, 3),)], 1) == [[0], [1]]
    assert merged([((0, 5), (7, 8)), ((1, 2), (4, 6))]) == ((0, 6), (7, 8))


def test_the_gate_spares_a_turn_its_edges_and_the_time_when_nobody_speaks():
    voices = gated(Recording.of(np.ones((2, 10 * FS)), FS), [((1.0, 2.0),), ((2.0, 6.0),)])
    gains = voices.read(0, 10 * FS)
    assert np.all(gains[0, : int(2.29 * FS)] == 1) and np.all(gains[0, int(6.5 * FS) :] == 1)
    np.testing.assert_allclose(gains[0, int(2.5 * FS) : 6 * FS], 0.01)
    assert abs(np.diff(gains)).max() < 0.01
    np.testing.assert_array_equal(voices.read(37001, 39003), gains[:, 37001:39003])
