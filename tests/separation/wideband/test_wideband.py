import numpy as np
import pytest

from sparseroom.acoustics import Room
from sparseroom.acoustics.model import RoomModel
from sparseroom.separation.wideband.band import descend
from sparseroom.separation.wideband.slices import Slices


def gaussian(rng, *shape):
    return rng.standard_normal(shape) + 1j * rng.standard_normal(shape)


@pytest.mark.parametrize(("hop", "bins"), [(1, 1), (5, 2), (12, 9)])
def test_slices_are_a_tight_frame_whose_inverse_is_its_adjoint(hop, bins):
    rng, frame = np.random.default_rng(hop), Slices(hop)
    s, c = gaussian(rng, 2, hop * bins), gaussian(rng, 2, bins + 2, 3 * hop)
    assert np.allclose(frame.inverse(frame.forward(s)), s, atol=1e-5)
    assert np.vdot(c, frame.forward(s)) == pytest.approx(np.vdot(frame.inverse(c), s))


def test_a_burst_of_tone_lands_in_its_own_bin_and_moment():
    size, hop = 768 * 20, 20
    t = np.arange(size)
    burst = np.exp(-(((t - size / 4) / 200) ** 2)) * np.cos(2 * np.pi * 100.5 / 768 * t)
    points = abs(Slices(hop).forward(np.fft.rfft(burst)[None, :-1]))[0]
    assert np.unravel_index(points.argmax(), points.shape) == (101, 3 * hop // 4)


def test_conjugate_gradients_reach_the_solution_of_the_dense_equations():
    rng, frame = np.random.default_rng(0), Slices(3)
    H, target = gaussian(rng, 3, 2, 12), gaussian(rng, 3, 12)  # three talkers, two microphones
    gram, gamma = np.einsum("imf,jmf->ijf", H.conj(), H), rng.uniform(0.1, 2, (3, 6, 9))
    psi = np.array([frame.forward(e.reshape(3, 12)).ravel() for e in np.eye(36, dtype=complex)]).T
    dense = np.einsum("ijf,fg->ifjg", gram, np.eye(12)).reshape(36, 36)
    dense += psi.conj().T @ (psi / gamma.reshape(-1, 1))
    found = descend(gram.real + gram.imag, target, gamma, np.zeros_like(target), frame, steps=36)
    assert np.allclose(found.ravel(), np.linalg.solve(dense, target.ravel()), atol=1e-6)


@pytest.mark.parametrize("sides", [(3, 3, 3), (12, 4, 3)])
def test_a_models_responses_have_its_transfer_function_at_every_frequency(sides):
    model = RoomModel(Room(sides, 0.15), np.array([[1, 1.2, 1.4], [2, 2.5, 1]]))
    points, size = np.array([[0.7, 2.1, 1.5]]), 96000
    exact = model.transfer(points, 16000 / size, size // 2 + 1)[..., 0].T
    taps = np.fft.irfft(np.fft.rfft(model.responses(points, 16000, delay=32)[:, 0], size))
    speech = slice(size // 160, size * 7 // 16)  # 100 Hz to 7 kHz
    error = (np.fft.rfft(np.roll(taps, -32, axis=1)) - exact)[:, speech]
    assert np.linalg.norm(error) < 0.005 * np.linalg.norm(exact[:, speech])
