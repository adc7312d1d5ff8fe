"""Whole recordings, made by convolution, through the public interface where it can serve."""

import numpy as np
import pytest

from sparseroom import Setup, separate, speech
from sparseroom.acoustics.room import Room
from sparseroom.errors import InputError
from sparseroom.experiments.varanasi import baselines
from sparseroom.experiments.varanasi.scenes import make_scene, pair, scattered
from sparseroom.geometry import direction
from sparseroom.metrics import match_directions, score
from sparseroom.spherical.ambisonics import Ambisonics
from sparseroom.spherical.layouts import em32, fibonacci
from sparseroom.spherical.rigid import RigidSphere
from sparseroom.spherical.simulate import record

EM32 = RigidSphere(em32(), 0.042)


def setup_of(array):
    if isinstance(array, Ambisonics):
        return Setup(array={"ambisonics": array.convention})
    return Setup(
        array={"positions": array.positions + np.array([2, 3, 1]), "baffle": "rigid-sphere"}
    )


def directions_in(result):
    return np.reshape([direction(t.azimuth, t.elevation) for t in result.talkers], (-1, 3))


def locate(audio, array):
    return directions_in(separate(audio, 16000, setup_of(array)))


@pytest.fixture(scope="module")
def paper():
    rng = np.random.default_rng(0)
    return make_scene(pair(20, rng), rng)


@pytest.mark.parametrize(("method", "degrees", "sdr"), [("auto", 0.5, 17), ("odl", 1.5, 8)])
def test_the_papers_scene(paper, method, degrees, sdr):
    result = separate(paper.audio, 16000, setup_of(paper.array), method=method)
    match = match_directions(paper.directions, directions_in(result))
    scores = score(paper.dry, result.signals, 16000)
    assert len(result.talkers) == 2
    assert match.errors.max() < degrees
    assert scores.sdr.mean() > sdr
    np.testing.assert_array_equal(scores.order, match.order)


@pytest.mark.parametrize("name", ["smoothed_music", "harmonic_ica", "overcomplete"])
def test_the_baselines_locate(paper, name):
    found = getattr(baselines, name)(paper.audio, paper.array, 2)
    assert match_directions(paper.directions, found).errors.max() < 3


@pytest.mark.parametrize(
    ("array", "talkers", "rt60", "degrees"),
    [
        (EM32, 1, 0.4, 5),
        (RigidSphere(fibonacci(4), 0.1), 2, 0, 3),
        (RigidSphere(fibonacci(40)[:24], 0.08), 3, 0, 3),
        (Ambisonics(1, "fuma"), 3, 0, 4),
        (Ambisonics(3, "n3d"), 3, 0.4, 5),
    ],
)
def test_counting_on_other_arrays(array, talkers, rt60, degrees):
    rng = np.random.default_rng(talkers)
    scene = make_scene(scattered(talkers, rng), rng, array=array, rt60=rt60, snr=20)
    found = locate(scene.audio, array)
    assert len(found) == talkers
    assert match_directions(scene.directions, found).errors.max() < degrees


def test_a_strong_reflection_is_no_talker():
    rng, array = np.random.default_rng(0), Ambisonics(4)
    room, centre, source = Room((4, 4, 3), 0.15), [0.5, 2, 1.5], [[2.8, 2.5, 1.5]]
    audio = record(
        array, source, speech.draw(1, 6, rng), rng=rng, room=room, centre=centre, bounces=1
    )
    assert match_directions(np.subtract(source, centre), found := locate(audio, array)).errors < 5
    assert len(found) == 1


def test_a_ring_gives_one_side_and_says_so():
    rng, ring = np.random.default_rng(0), RigidSphere(direction(range(0, 360, 30)), 0.06)
    scene = make_scene(direction([70, 200], [-35, 30]), rng, array=ring, snr=25)
    result = separate(scene.audio, 16000, setup_of(ring))
    assert len(result.talkers) == 2
    assert match_directions(direction([70, 200], [35, 30]), directions_in(result)).errors.max() < 5
    assert "mirror" in " ".join(result.notes)
    with pytest.raises(InputError, match="cover the sphere"):
        separate(scene.audio, 16000, setup_of(ring), method="odl")


@pytest.mark.parametrize("method", ["auto", "odl"])
@pytest.mark.parametrize("array", [EM32, Ambisonics(1)])
def test_noise_has_no_talkers(array, method):
    noise = np.random.default_rng(0).standard_normal((array.channels, 32000))
    assert not separate(noise, 16000, setup_of(array), method=method).talkers


@pytest.mark.parametrize("talkers", [1, 5])
def test_a_given_count_is_never_exceeded_across_digital_silence(talkers):
    rng = np.random.default_rng(1)
    scene = make_scene(scattered(2, rng), rng, array=Ambisonics(1), snr=30, seconds=2)
    audio = np.insert(scene.audio, [16000] * 8000, 0, axis=1)
    result = separate(audio, 16000, setup_of(scene.array), talkers)
    assert min(talkers, 2) <= len(result.talkers) <= talkers
    assert result.signals.shape == (len(result.talkers), 40000)
    assert np.isfinite(result.signals).all()
    assert match_directions(scene.directions, directions_in(result)).errors.min() < 4


def test_odl_needs_a_sphere():
    noise = np.random.default_rng(0).standard_normal((4, 16000))
    with pytest.raises(InputError, match="spherical array"):
        separate(noise, 16000, Setup(array={"positions": fibonacci(4)}), method="odl")
