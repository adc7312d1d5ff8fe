"""The measured data, against the geometry that their makers state."""

import numpy as np
import pytest

from sparseroom import InputError, recordings, separate, speech
from sparseroom.acoustics import convolve
from sparseroom.geometry import angle_between, direction, distances, unit


@pytest.mark.parametrize("damped", [False, True])
def test_the_rooms_direct_sound_arrives_when_the_geometry_says(damped):
    room = recordings.measured_room(damped=damped)
    levels = abs(room.responses)
    arrivals = np.argmax(levels > 0.5 * levels.max(axis=-1, keepdims=True), axis=-1) / room.fs
    travelled = arrivals * room.setup.speed_of_sound
    assert np.median(abs(travelled - distances(room.setup.mics, room.sources))) < 0.05


def test_the_damped_room_has_the_same_direct_sound_and_weaker_echoes():
    room, damped = recordings.measured_room(), recordings.measured_room(damped=True)
    assert np.array_equal(room.sources, damped.sources)
    assert np.array_equal(room.setup.mics, damped.setup.mics)
    arrivals = distances(room.setup.mics, room.sources) / room.setup.speed_of_sound * room.fs
    since = np.arange(room.responses.shape[-1]) - arrivals[..., None]
    direct = [unit(each.responses * (abs(since) < 12)) for each in (room, damped)]
    assert np.vecdot(*direct).min() > 0.9  # a sample's shift, which is 2 cm, would spoil this
    late = [np.sum((each.responses * (since > 800)) ** 2, axis=-1) for each in (room, damped)]
    assert np.all(late[1] < late[0] / 2)


def test_the_spheres_loudspeakers_are_found_where_they_stood():
    sphere = recordings.measured_sphere()
    audio = convolve(sphere.responses[:, [0, 3]], speech.draw(2, 2, np.random.default_rng(0)))
    talkers = separate(audio, sphere.fs, sphere.setup).talkers
    found = np.array([direction(talker.azimuth, talker.elevation) for talker in talkers])
    assert len(found) == 2
    assert angle_between(found[:, None], sphere.sources[[0, 3]]).min(axis=0).max() < 6


def test_the_kinect_hears_one_talker():
    (talker,) = separate(*recordings.true_recording("kinect")).talkers
    assert abs(talker.azimuth - 75) < 10


def test_the_ambisonic_recording_has_the_power_of_n3d():
    """The first order holds three times the power of order zero in N3D, and as much in SN3D."""
    audio, _, setup = recordings.true_recording("ambisonic")
    assert setup.array.ambisonics == "n3d"
    assert audio[1:].var(axis=1).sum() / audio[0].var() > 2


def test_an_unknown_name_is_refused():
    with pytest.raises(InputError, match="choose from ambisonic, kinect"):
        recordings.true_recording("../room")
