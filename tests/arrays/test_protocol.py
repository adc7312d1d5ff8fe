import numpy as np
import pytest

from sparseroom.acoustics import arrays
from sparseroom.arrays import OpenArray
from sparseroom.geometry import direction
from sparseroom.spherical.ambisonics import Ambisonics
from sparseroom.spherical.layouts import em32, fibonacci
from sparseroom.spherical.rigid import RigidSphere

# Each array, with its channels, its aperture and the dimensions that it fills.
KINDS = {
    "line": (OpenArray(arrays.line([4, 2, 1], count=3, spacing=0.1)), 3, 0.2, 1),
    "ring": (OpenArray(arrays.circle([4, 2, 1], count=6, radius=0.05)), 6, 0.1, 2),
    "tetrahedron": (OpenArray(0.1 * np.eye(4, 3)), 4, 0.1 * np.sqrt(2), 3),
    "sphere": (RigidSphere(em32(), 0.042), 32, 0, 3),
    "ring on a sphere": (RigidSphere(direction(range(0, 360, 45)), 0.06), 8, 0, 2),
    "ambix": (Ambisonics(1), 4, 0, 3),
    "n3d": (Ambisonics(2, "n3d"), 9, 0, 3),
    "fuma": (Ambisonics(3, "fuma"), 16, 0, 3),
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_array_keeps_the_protocol(kind):
    array, channels, aperture, dimensions = KINDS[kind]
    assert array.channels == channels and array.aperture == pytest.approx(aperture)
    assert array.axes.shape == (dimensions, 3)
    np.testing.assert_allclose(array.axes @ array.axes.T, np.eye(dimensions), atol=1e-9)
    frequencies = np.array([200.0, 1000.0, 3000.0])
    waves = array.steering(frequencies, 100 * fibonacci(2000))
    diffuse = array.diffuse_covariance(frequencies)
    assert waves.shape == (3, channels, 2000) and diffuse.shape == (3, channels, channels)
    np.testing.assert_allclose(waves @ waves.conj().mT / 2000, diffuse, atol=0.01)


def test_a_scattered_arrays_diffuse_covariance_is_the_mean_over_directions():
    array = OpenArray(np.random.default_rng(2).uniform(-0.1, 0.1, (4, 3)))
    frequencies = np.array([200.0, 3000.0])
    waves = array.steering(frequencies, 100 * fibonacci(2000))
    assert np.allclose(
        waves @ waves.conj().mT / 2000, array.diffuse_covariance(frequencies), atol=0.01
    )


def test_a_place_is_an_offset_from_the_centre():
    array = OpenArray(arrays.line([40, 20, 1], count=2, spacing=0.343), speed_of_sound=343.0)
    waves = array.steering(np.array([250.0]), np.array([[2.0, 0, 0], [0, 2, 0]]))
    np.testing.assert_allclose(waves[0], [[-1j, 1], [1, 1]], atol=1e-5)  # 1 ms is a quarter turn
