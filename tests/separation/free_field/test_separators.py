import numpy as np

from sparseroom import speech
from sparseroom.experiments.varanasi.scenes import make_scene
from sparseroom.geometry import direction
from sparseroom.metrics import score
from sparseroom.separation.free_field.focus import Focus
from sparseroom.separation.free_field.separators import STFT, WienerSeparator, free_field_separator
from sparseroom.spherical.layouts import em32, fibonacci
from sparseroom.spherical.rigid import RigidSphere
from sparseroom.spherical.simulate import record


def test_focus_finds_distances_and_gains():
    rng, sphere, towards = np.random.default_rng(0), RigidSphere(em32(), 0.1), direction([0, 60])
    gains = rng.uniform(0.9, 1.1, (32, 1))
    audio = gains * record(
        sphere, towards * [[0.6], [1.5]], speech.draw(2, 2, rng), rng=rng, snr=30
    )
    focus = Focus.fit(audio, sphere, towards)
    np.testing.assert_allclose(focus.distances, [0.6, 1.5], rtol=0.21)
    assert np.std(focus.gains / gains[:, 0]) < 0.02


def test_a_sphere_unlike_its_model_is_calibrated():
    rng, sphere = np.random.default_rng(0), RigidSphere(fibonacci(24), 0.09)
    scene = make_scene(direction([0, 30, 60]), rng, array=sphere, snr=30, seconds=4)
    audio = np.array([np.roll(channel, rng.integers(-1, 2)) for channel in scene.audio])
    A = sphere.steering(STFT.frequencies(16000), scene.directions)
    trusting = score(scene.dry, WienerSeparator(A)(audio), 16000)
    separator = free_field_separator(audio, sphere, scene.directions)
    learning = score(scene.dry, separator(audio), 16000)
    assert learning.sir.mean() > trusting.sir.mean() + 8
    assert learning.order.tolist() == [0, 1, 2]
