import numpy as np
import pytest

from sparseroom import speech
from sparseroom.acoustics import Room
from sparseroom.acoustics.simulate import add_noise, record
from sparseroom.arrays import OpenArray, UnknownArray
from sparseroom.arrays.unknown import levelling_gains
from sparseroom.geometry import SPEED_OF_SOUND, angle_between, direction, distances
from sparseroom.localisation import Onsets, find_sources
from sparseroom.localisation.delays import direct_waves, shift_between
from sparseroom.localisation.multilateration import multilaterate

FS = 16000
FREQUENCIES = np.arange(10, 224) * FS / 512
MICS = np.array([[2.0, 2.0, 1.0], [2.06, 2.0, 1.0], [2.0, 2.2, 1.0], [3.0, 2.4, 0.8]])
SOURCES = np.array([[1.2, 2.7, 1.3], [3.3, 1.5, 1.2]])


@pytest.fixture(scope="module")
def audio():
    rng = np.random.default_rng(0)
    heard = record(speech.draw(2, 6, rng), Room.from_rt60((5, 4.3, 2.7), 0.35), SOURCES, MICS, FS)
    return (add_noise(heard, 30, rng) / heard.std()).astype(np.float32)


def wave(delays, gains):
    return (gains * np.exp(-2j * np.pi * np.outer(FREQUENCIES, delays)))[..., None]


@pytest.mark.parametrize("seed", range(5))
def test_planted_delays_and_gains_are_found_before_a_stronger_echo(seed):
    rng = np.random.default_rng(seed)
    delays, gains = np.r_[0, rng.uniform(-5e-3, 5e-3, 3)], np.array([1, -0.6, 0.4, 0.3])
    echo = wave(delays + 4e-3, gains * [0, 0, 0, 1.3])
    (place,) = direct_waves(wave(delays, gains) + echo, FREQUENCIES)
    np.testing.assert_allclose(place[:4], delays, atol=0.03 / FS)
    np.testing.assert_allclose(place[4:], gains, atol=0.02)


def test_the_sources_delays_are_those_of_the_true_paths(audio):
    tracks = find_sources(Onsets.find(audio, UnknownArray.fit(audio)))[:2]
    found = np.array([SPEED_OF_SOUND * (track.place[:4] - track.place[0]) for track in tracks])
    paths = distances(SOURCES, MICS)
    errors = abs(found[:, None] - (paths - paths[:, :1])).max(axis=2)
    assert errors.min(axis=0).max() < 0.003


def test_the_decays_tell_roughly_how_far_apart_the_microphones_are(audio):
    ratios = UnknownArray.fit(audio).spacings[0, 1:] / distances(MICS, MICS)[0, 1:]
    assert np.all((ratios > 0.5) & (ratios < 2))


def test_levelling_undoes_unequal_sensitivities(audio):
    sensitivities = np.array([[1], [0.05], [-3], [0.3]], np.float32)
    levelled = abs(sensitivities) * levelling_gains(sensitivities * audio)
    assert levelled.max() / levelled.min() < 1.5


def test_a_shift_needs_more_than_one_faint_channel_to_disagree():
    spacings, place = np.ones((4, 4)), np.array([0, 1e-3, 2e-3, 3e-3, 1, 0.8, 0.8, 0.05])
    assert shift_between(place, place + 2e-3 * np.eye(8)[3], spacings) < 0.01
    assert shift_between(place, place + 2e-3 * np.eye(8)[1], spacings) > 0.4


@pytest.mark.parametrize("seed", range(5))
def test_multilateration_finds_a_planted_place_and_shows_a_wrong_scale(seed):
    rng = np.random.default_rng(seed)
    array, place = OpenArray(rng.uniform(0, 3, (6, 3))), rng.uniform(-1, 1, 3)
    heard = np.r_[array.paths(place[None])[:, 0] / SPEED_OF_SOUND + 0.01, np.ones(6)]
    found, error = multilaterate(array, heard, None)
    assert np.linalg.norm(found - place) < 0.01 and error < 0.002
    assert multilaterate(OpenArray(array.mics / 3), heard, None)[1] > 0.04


def test_multilateration_gives_a_compact_array_the_direction():
    array = OpenArray(0.05 * direction([0, 90, 180, 270]))
    place = 1.5 * direction(200, 20)
    heard = np.r_[array.paths(place[None])[:, 0] / SPEED_OF_SOUND, np.ones(4)]
    assert angle_between(multilaterate(array, heard, None)[0], place) < 1
