import numpy as np
import pytest

from sparseroom.geometry import unit
from sparseroom.spatial import likelihood_ratio
from sparseroom.spatial.acg import CONCENTRATION


def gaussian(rng, *shape):
    return (rng.standard_normal(shape) + 1j * rng.standard_normal(shape)).astype(np.complex64)


def test_the_ratio_of_a_direct_wave_averages_one_on_diffuse_sound():
    points = unit(gaussian(np.random.default_rng(3), 3, 400_000), axis=0)
    assert likelihood_ratio(points[0], 3).mean() == pytest.approx(1, rel=0.02)


@pytest.mark.parametrize("channels", [2, 31, 32, 50, 128])
def test_the_ratio_is_the_density_of_kent(channels):
    rng = np.random.default_rng(channels)
    a = unit(gaussian(rng, channels).astype(complex))
    strays = np.append(0, np.geomspace(1e-3, 100, 59))[:, None] * gaussian(rng, 60, channels)
    u = unit(1j * a + strays).reshape(3, 20, channels)
    inverse = np.eye(channels) - CONCENTRATION * np.outer(a, a.conj())
    forms = np.einsum("...m,mn,...n->...", u.conj(), inverse, u).real
    expected = np.linalg.det(inverse).real / forms**channels
    np.testing.assert_allclose(likelihood_ratio(u @ a.conj(), channels), expected, rtol=1e-3)
