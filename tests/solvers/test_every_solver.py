import numpy as np
import pytest

from sparseroom import InputError
from sparseroom.solvers import SOLVERS, Bins, Frames, Harmonics, iht, mfocuss, omp

STRUCTURES = {"frames": Frames(4), "bins": Bins(4), "harmonic": Harmonics(100.0, 100, 100)}
CASES = [(n, s) for n in SOLVERS for s in STRUCTURES if n != "tmsbl" or s == "frames"]
every_case = pytest.mark.parametrize(("name", "structure"), CASES)


def relative_error(found, true):
    return np.linalg.norm(found - true) / np.linalg.norm(true)


@every_case
def test_a_planted_support_is_recovered(planted, name, structure):
    dictionary, true, observed = planted(bins=12, mics=10, frames=8)
    options = {} if name == "iht" else {"lam": 1e-4}
    found = SOLVERS[name](dictionary, observed, STRUCTURES[structure], **options).coefficients
    assert relative_error(found[1:], true[1:]) < 0.02  # bin 0 is in no harmonic group


@every_case
def test_scale_and_phase_change_nothing(planted, name, structure):
    dictionary, _, observed = planted(bins=9, frames=7, noise=0.1)
    factor, lengths = 3e4 * np.exp(1j), np.linspace(0.1, 9, 20)
    plain = SOLVERS[name](dictionary, observed, STRUCTURES[structure])
    scaled = SOLVERS[name](dictionary * lengths, factor * observed, STRUCTURES[structure])
    assert (
        relative_error(scaled.coefficients * lengths[:, None] / factor, plain.coefficients) < 1e-5
    )


@every_case
@pytest.mark.filterwarnings("error")
def test_silence_gives_zero_and_inputs_are_left_alone(planted, name, structure):
    dictionary, _, observed = (a.astype(np.complex64) for a in planted(bins=8, frames=8))
    observed[..., 4:] = 0
    dictionary.flags.writeable = observed.flags.writeable = False
    found = SOLVERS[name](dictionary, observed, STRUCTURES[structure]).coefficients
    assert found.dtype == np.complex64
    assert not found[..., 4:].any()
    assert relative_error(dictionary @ found, observed) < 0.5


@pytest.mark.parametrize("name", SOLVERS)
def test_blocks_are_independent_problems(planted, name):
    dictionary, _, observed = planted(bins=3, frames=7, noise=0.1)
    options = {} if name == "omp" else {"iterations": 6, "tolerance": 0}
    options |= {"beta": 0.3} if name == "bsbl" else {}
    together = SOLVERS[name](dictionary, observed, Frames(3), **options).coefficients
    for frames in (slice(3, 6), slice(6, 7)):
        alone = SOLVERS[name](dictionary[1], observed[1, :, frames], **options).coefficients
        np.testing.assert_allclose(together[1, :, frames], alone, atol=1e-9)


@pytest.mark.parametrize("p", [0.3, 0.8, 1.0])
@pytest.mark.parametrize("structure", STRUCTURES)
def test_mfocuss_never_rises(planted, p, structure):
    dictionary, _, observed = planted(bins=8, frames=4, active=5, noise=0.2)
    objective = mfocuss(dictionary, observed, STRUCTURES[structure], p=p, tolerance=0).objective
    assert np.all(np.diff(objective) <= 1e-9) and objective[-1] < 0.99 * objective[0]


def test_mfocuss_reports_equation_14(planted):
    dictionary, _, observed = planted(bins=1, noise=0.1)
    observed /= np.linalg.norm(observed)
    solution = mfocuss(dictionary, observed, p=0.8, lam=0.05)
    residual = observed - dictionary @ solution.coefficients
    rows = np.linalg.norm(solution.coefficients, axis=-1)
    expected = np.linalg.norm(residual) ** 2 + 0.05 * np.sum(rows**0.8)
    assert solution.objective[-1] == pytest.approx(expected, rel=1e-4)


def test_omp_is_the_textbook_algorithm(planted):
    dictionary, _, observed = (a[0] for a in planted(mics=6, frames=3, active=6))
    support, residual = [], observed
    for _ in range(3):
        support.append(np.linalg.norm(dictionary.conj().T @ residual, axis=1).argmax())
        fit = np.linalg.lstsq(dictionary[:, support], observed)[0]
        residual = observed - dictionary[:, support] @ fit
    found = omp(dictionary, observed, sparsity=3).coefficients
    assert sorted(support) == list(np.flatnonzero(found.any(axis=1)))
    np.testing.assert_allclose(found[support], fit, atol=0.02)


def test_iht_keeps_its_sparsity_and_never_rises(planted):
    dictionary, _, observed = planted(bins=30, active=5)
    solution = iht(dictionary, observed, sparsity=3)
    assert np.all(solution.coefficients.any(axis=2).sum(axis=1) == 3)
    assert np.all(np.diff(solution.objective) <= 0)


def test_rounding_does_not_decide_when_iht_stops(planted):
    for seed in range(20):
        dictionary, _, observed = planted(bins=9, frames=4, noise=0.1, seed=seed)
        plain, turned = (iht(dictionary, z * observed).coefficients / z for z in (1, 3 + 1j))
        assert relative_error(turned, plain) < 1e-6


def test_harmonic_groups_follow_the_first_come_rule():
    groups = Harmonics(10.0, lowest=50, highest=100).groups(31)
    assert groups[0].tolist() == [5, 10, 15, 20, 25, 30]
    assert groups[1].tolist() == [26]  # 5 × 51 Hz is the first harmonic to reach a new bin
    assert sorted(np.concatenate(groups)) == list(range(31))


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("l1l2", {"lam": -1}, "lam"),
        ("msbl", {"lam": np.nan}, "lam"),
        ("mfocuss", {"p": 0}, "p is"),
        ("omp", {"sparsity": 99}, "sparsity"),
        ("bsbl", {"beta": 1.0}, "beta"),
        ("tmsbl", {"structure": Bins(2)}, "frames"),
    ],
)
def test_bad_options_are_refused(planted, name, options, cause):
    dictionary, _, observed = planted()
    with pytest.raises(InputError, match=cause):
        SOLVERS[name](dictionary, observed, **options)
