import numpy as np

from sparseroom.localisation.track import Track

HERE, THERE = np.array([1.0, 0, 0]), np.array([0, 2.0, 0])


def stationary(place, frames, strength=1.0):
    return Track.stationary(place, np.isin(range(6), frames), strength)


def test_a_seated_source_has_one_place_and_is_heard_when_it_was_said_to_be():
    track = stationary(HERE, [1, 4])
    assert track.places.tolist() == [[1, 0, 0]] and track.place.tolist() == [1, 0, 0]
    assert np.flatnonzero(track.heard).tolist() == [1, 4]


def test_a_source_that_is_never_heard_keeps_its_place():
    track = stationary(THERE, [])
    assert not track.heard.any() and track.place.tolist() == [0, 2, 0]


def test_a_joined_place_takes_over_its_frames_and_the_commonest_place_is_the_usual_one():
    track = stationary(HERE, [0, 1, 2], 0.3).joined(stationary(THERE, [2, 3, 4], 0.6))
    assert track.places.tolist() == [[1, 0, 0], [0, 2, 0]]
    assert track.where.tolist() == [0, 0, 1, 1, 1, -1]
    assert track.place.tolist() == [0, 2, 0] and track.strength == 0.6
    assert track.joined(stationary(-HERE, [5])).where.tolist() == [0, 0, 1, 1, 1, 2]
