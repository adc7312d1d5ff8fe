"""Diarisation, on voices whose turns and crosstalk are planted."""

import numpy as np
import pytest
from pyannote.core import Annotation, Segment, Timeline
from pyannote.database.util import load_rttm
from pyannote.metrics.diarization import DiarizationErrorRate

from sparseroom import separate
from sparseroom.audio import Recording, resample
from sparseroom.display.annotations import audacity_labels, rttm
from sparseroom.experiments.conversations import conversation
from sparseroom.separation.turns import diarise

FS = 16000
SCRIPT = [[(1.0, 4.0), (12.0, 15.0)], [(3.0, 7.0), (16.5, 19.0)], [(8.0, 11.0)]]


def bursts(script, seconds, rng):
    """Noise that changes colour as speech does, so that its edges are known to the sample."""
    voices = np.zeros((len(script), seconds * FS))
    for voice, turns in zip(voices, script, strict=True):
        for start, stop in turns:
            time = np.arange(round(start * FS), round(stop * FS))
            pitch = rng.uniform(100, 250) * (1 + 0.1 * np.sin(time / 1000))
            voice[time] = np.sin(np.outer(np.arange(1, 12), np.cumsum(pitch) / FS * 2 * np.pi)).sum(
                0
            )
    return voices


def leaking(voices, rng, down=20):
    leak = 10 ** (-down / 20) * (voices.sum(axis=0) - voices)
    return voices + np.roll(leak, 800, axis=1) + 0.003 * rng.standard_normal(voices.shape)


@pytest.mark.parametrize("fs", [8000, 16000, 44100])
def test_overlapping_turns_are_found_through_crosstalk(fs):
    rng = np.random.default_rng(0)
    voices = leaking(bursts(SCRIPT, 20, rng) * [[1], [0.5], [1]], rng)
    turns, powers = diarise(Recording.of(resample(voices, FS, fs), fs))
    for found, planted in zip(turns, SCRIPT, strict=True):
        np.testing.assert_allclose(found, planted, atol=0.06)
    np.testing.assert_allclose(10 * np.log10(powers / powers[0]), [0, -6, 0], atol=0.5)


def test_a_pause_ends_a_turn_sooner_in_silence_than_under_another_voice():
    rng = np.random.default_rng(2)
    script = [[(1.0, 2.0), (2.55, 4.0), (6.0, 7.0), (7.55, 9.0)], [(5.0, 10.0)]]
    turns, _ = diarise(Recording.of(leaking(bursts(script, 11, rng), rng), FS))
    np.testing.assert_allclose(turns[0], [(1, 2), (2.55, 4), (6, 9)], atol=0.06)


def test_a_soft_turn_and_a_rare_talker_are_kept():
    rng = np.random.default_rng(1)
    script = [[(1.0, 100.0), (104.0, 105.0)], [(101.0, 102.0)]]
    voices = bursts(script, 110, rng)
    voices[0, 103 * FS :] /= 10
    for found, planted in zip(
        diarise(Recording.of(leaking(voices, rng), FS))[0], script, strict=True
    ):
        np.testing.assert_allclose(found, planted, atol=0.06)


def test_a_steady_sound_is_one_turn_and_silence_is_none():
    voices = np.random.default_rng(2).standard_normal((2, 3 * FS)) * [[1], [0]]
    turns, powers = diarise(Recording.of(voices, FS))
    assert turns == [((0.0, 3.0),), ()]
    assert np.all(powers > 0)


def test_labels_are_in_order_of_time():
    labels = audacity_labels({"talker_1": [(2, 3.5)], "talker_2": [(0.25, 2.5)]})
    assert labels == "0.250\t2.500\ttalker_2\n2.000\t3.500\ttalker_1\n"


def test_a_meetings_rttm_scores_well_in_pyannote(tmp_path):
    scene, truth = conversation(3, 20, np.random.default_rng(3)), Annotation()
    for name, own in zip(scene.names, scene.turns, strict=True):
        for start, stop in own:
            truth[Segment(start, stop), name] = name
    result = separate(scene.audio, scene.fs, scene.setup)

    turns = {f"talker_{n}": talker.turns for n, talker in enumerate(result.talkers, 1)}
    (tmp_path / "talkers.rttm").write_text(rttm(turns, "team  meeting"))
    found = load_rttm(tmp_path / "talkers.rttm")["team_meeting"]
    assert DiarizationErrorRate(collar=0.5)(truth, found, uem=Timeline([Segment(0, 20)])) < 0.1
