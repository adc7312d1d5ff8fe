import numpy as np
import pytest

from sparseroom.spatial import synchronisation as sync

OMEGA = np.linspace(0, np.pi, 513)[:, None]
HOP = 8192


def rooms(rng, count):
    """Unrelated phases for each of some talkers."""
    return np.exp(2j * np.pi * rng.random((len(OMEGA), count)))


def drifting(responses, epsilon):
    return responses * np.exp(-1j * OMEGA * epsilon * HOP * np.arange(responses.shape[1]))


@pytest.mark.parametrize("epsilon", [0, 3e-6, -90e-6, 700e-6])
def test_a_planted_drift_is_found_through_changes_of_talker(epsilon):
    turns = rooms(np.random.default_rng(0), 10).repeat(5, axis=1)
    found = sync.sample_rate_offset(drifting(turns, epsilon), HOP)
    assert found.value == pytest.approx(epsilon, abs=1e-9)


def test_a_shift_in_a_seat_is_not_drift():
    """The direct sound comes half a sample later each turn, which a line would call 12 ppm."""
    direct = np.exp(-0.5j * OMEGA * np.arange(10))
    turns = (direct + rooms(np.random.default_rng(0), 10)).repeat(5, axis=1) / 2
    assert abs(sync.sample_rate_offset(turns, HOP).value) < 0.5e-6


def test_the_standard_error_is_of_the_size_of_the_scatter():
    rng, found = np.random.default_rng(0), []
    for _ in range(30):
        turns = rooms(rng, 12).repeat(5, axis=1) + 0.7 * rooms(rng, 60)
        found.append(sync.sample_rate_offset(drifting(turns, 20e-6), HOP))
    values, errors = np.transpose(found)
    assert 0.7 < errors.mean() / np.sqrt(np.mean((values - 20e-6) ** 2)) < 2.5


def test_silence_has_no_drift_to_be_sure_of():
    assert sync.sample_rate_offset(np.zeros((513, 20), complex), HOP).error == np.inf


def test_coherence_has_the_closed_form_for_a_delay_in_noise():
    rng = np.random.default_rng(0)
    x, noise = rng.standard_normal((2, 513, 2000)) + 1j * rng.standard_normal((2, 513, 2000))
    found = sync.coherence(x, 5 * (x * np.exp(-3j * OMEGA) + noise), 1000)
    assert abs(found - np.exp(-3j * OMEGA) / np.sqrt(2)).mean() < 0.03
    assert sync.delays(found)[0].tolist() == [3, 3]
    assert sync.delays(sync.advanced(-found, np.array([3, 10])))[0].tolist() == [0, -7]


def test_onsets_match_at_the_planted_lag_and_strangers_do_not():
    rng = np.random.default_rng(0)
    sound, other = rng.standard_normal((2, 128_000)) * rng.random((2, 200)).repeat(640, axis=1)
    ours = sync.onset_strength(sound[12_800:], 64)
    lag, score = sync.sample_time_offset(ours, sync.onset_strength(1e-3 * sound[:64_000], 64))
    assert lag == -200
    assert score > 1.5 * sync.sample_time_offset(ours, sync.onset_strength(other, 64))[1]
