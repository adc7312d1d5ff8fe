"""Dictionaries from impulse responses, and every solver on one that was measured."""

import numpy as np
import pytest
from scipy import signal

from sparseroom import InputError, speech
from sparseroom.acoustics import add_noise, convolve, measured_dictionary
from sparseroom.recordings import measured_room
from sparseroom.separation import cell_energies, solve_spectra
from sparseroom.solvers import SOLVERS, Frames
from sparseroom.stft import Stft


@pytest.mark.parametrize("taps", [1, 40, 64, 65, 200])
def test_the_atoms_are_the_transfer_functions_however_long_the_responses(taps):
    responses, stft = np.random.default_rng(0).standard_normal((3, 2, taps)), Stft(64)
    atoms = measured_dictionary(responses, stft)
    assert atoms.shape == (33, 3, 2)
    for m, g in np.ndindex(3, 2):
        _, transfer = signal.freqz(responses[m, g], worN=stft.frequencies(1), fs=1)
        assert np.allclose(atoms[:, m, g], transfer, atol=1e-5)


@pytest.mark.parametrize("responses", [np.ones((2, 9)), np.ones((2, 2, 0)), [[[np.inf]]]])
def test_what_is_not_a_set_of_responses_is_refused(responses):
    with pytest.raises(InputError, match="the responses have"):
        measured_dictionary(responses, Stft())


@pytest.mark.parametrize("solver", SOLVERS)
def test_every_solver_tells_which_of_four_measured_places_speak(solver):
    room, stft, rng = measured_room(), Stft(), np.random.default_rng(0)
    responses = room.responses[::2]  # three microphones
    audio = add_noise(convolve(responses[:, [1, 3]], speech.draw(2, 1.5, rng)), 40, rng)
    atoms = measured_dictionary(responses, stft)
    unmeasured = stft.frequencies(room.fs) < 100
    atoms[unmeasured] = 0
    found = solve_spectra(SOLVERS[solver], atoms, stft.forward(np.float32(audio)), Frames(2))
    assert not found[unmeasured].any()
    assert {*np.argsort(cell_energies(found))[2:]} == {1, 3}
