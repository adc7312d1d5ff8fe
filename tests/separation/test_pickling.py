"""Plans and results can be sent to another process."""

import pickle

import numpy as np
import pytest

from sparseroom import Setup, separate, speech
from sparseroom.experiments.scenes import running_scene, simulate
from sparseroom.experiments.varanasi.scenes import make_scene
from sparseroom.geometry import direction
from sparseroom.separation.methods import choose
from sparseroom.spherical.layouts import em32
from sparseroom.spherical.rigid import RigidSphere


def in_a_room():
    scene = running_scene(2, seconds=2, snr=30)
    return scene.audio, scene.setup


def with_no_room():
    rng, seats = np.random.default_rng(0), [[0.6, 0.9, 1.6], [2.3, 1.1, 1.6]]
    scene = simulate(speech.draw(2, 2, rng), seats, "compact", rng, snr=30)
    return scene.audio, Setup(array=scene.setup.array)


def on_a_sphere():
    sphere, rng = RigidSphere(em32(), 0.042), np.random.default_rng(0)
    scene = make_scene(direction([20, 140]), rng, array=sphere, snr=30, seconds=2)
    return scene.audio, Setup(array={"positions": sphere.positions, "baffle": "rigid-sphere"})


@pytest.mark.parametrize(
    ("method", "recording"),
    [
        ("auto", with_no_room),
        ("auto", in_a_room),
        ("auto", on_a_sphere),
        ("odl", on_a_sphere),
        ("l1l2", in_a_room),
    ],
)
def test_a_plan_gives_the_same_voices_after_pickling(method, recording):
    audio, setup = recording()
    audio = (audio / audio.std()).astype(np.float32)
    plan = choose(method, setup, 2, {})(audio, setup)
    copy, voices = pickle.loads(pickle.dumps(plan)), plan.recover(audio)
    assert voices.shape == (2, 32000) and voices.any(axis=1).all()
    np.testing.assert_allclose(copy.recover(audio), voices, atol=1e-5 * abs(voices).max())
    assert (copy.talkers, copy.fit, copy.notes) == (plan.talkers, plan.fit, plan.notes)


def test_a_result_keeps_its_voices_and_its_rest_after_pickling():
    audio, setup = with_no_room()
    result = separate(audio, 16000, setup)
    copy = pickle.loads(pickle.dumps(result))  # before the voices are read, and so cached
    assert copy.signals.shape == (2, 32000) and copy.fs == 16000
    np.testing.assert_array_equal(copy.signals, result.signals)
    np.testing.assert_array_equal(copy.rest.read(0, 32000), result.rest.read(0, 32000))
    assert (copy.talkers, copy.fit, copy.notes) == (result.talkers, result.fit, result.notes)
