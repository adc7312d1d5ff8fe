"""The checks pass right answers, however written, and name the usual mistakes."""
# ruff: noqa: E501

import ast
from functools import cache, partial

import numpy as np
import pytest

from sparseroom.course.labs import check
from sparseroom.course.labs.calls import call
from sparseroom.course.labs.catalogue import LABS, TASKS
from sparseroom.course.labs.copies import master
from sparseroom.errors import InputError


@cache
def solutions(name):
    """The imports, functions and constants of the task's master, in ast.unparse's spelling."""
    lab = next(lab for lab, tasks in LABS.items() if TASKS[name] in tasks)
    code = [cell.source for cell in master(lab).cells if cell.cell_type == "code"]
    setup = [node for node in ast.parse(code[0]).body if not isinstance(node, ast.Expr)]
    functions = [n for n in ast.parse("\n".join(code)).body if isinstance(n, ast.FunctionDef)]
    return {getattr(n, "name", i): ast.unparse(n) for i, n in enumerate(setup + functions)}


def verdict(name, source="", seed=0):
    namespace = {}
    exec("\n".join([*solutions(name).values(), source]), namespace)
    return TASKS[name].judge(partial(call, namespace[name]), np.random.default_rng(seed))


@pytest.mark.parametrize("name", [name for name in TASKS if name != "design"])
def test_the_solution_passes_whatever_the_draw(name):
    assert {verdict(name, seed=seed).message for seed in range(3)} == {"Correct."}


MISTAKES = [
    ("images_on_a_line", "length - x", "x", "mirrored"),
    ("images_on_a_line", "    copies =", "    near, far = far, near\n    copies =", "swapped"),
    ("images_on_a_line", "abs(copies // 2)", "(abs(copies) // 2)", "negative copies"),
    ("images_in_a_box", ".sum(axis=0)", ".max(axis=0)", "total number of reflections"),
    ("images_in_a_box", "np.column_stack", "np.array", "axis"),
    ("impulse_response", "d * fs / c", "np.round(d * fs / c)", "rounded"),
    ("impulse_response", "/ d *", "*", "divided by the distance"),
    ("impulse_response", "/ d *", "/ d ** 2 *", "1/d²"),
    ("impulse_response", "return np.bincount", "h = np.zeros(taps); h[i[inside]] += values[inside]; return h #", "add up"),
    ("impulse_response", "    inside =", "    i %= taps\n    inside =", "left out"),
    ("decay_curve", "10 * np", "20 * np", "not 20"),
    ("decay_curve", " / to_come[0]", "", "starts at 0 dB"),
    ("decay_curve", "** 2)[::-1]", "** 2)[::-1]; return 10 * np.log10(np.cumsum(h**2) / (h @ h))", "backwards"),
    ("reverberation_time", "-60", "-20", "Extend"),
    ("reverberation_time", "taps / fs", "taps", "samples"),
    ("reverberation_time", ">= -25", ">= -60", "between -5 and -25"),
    ("best_atom", ".conj()", "", "conjugate"),
    ("best_atom", " / np.sum(abs(atoms) ** 2, axis=0)", "", "not normalised"),
    ("best_atom", "prior * ", "", "prior is not used"),
    ("grow_cholesky", "v.conj()", "v", "vᴴ, not v"),
    ("grow_cholesky", "chosen.conj()", "chosen", "conjugate"),
    ("grow_cholesky", "np.sqrt", "", "square root"),
    ("grow_cholesky", ", complex)", ")", "complex"),
    ("omp_until", "factor.conj()", "factor", "not orthogonal"),
    ("omp_until", "share * np.linalg.norm(observed) ** 2", "share", "relative"),
    ("omp_until", "share * np.linalg.norm(observed) ** 2", "0", "goes on"),
    ("omp_until", ") ** 2", ")", "squared norms"),
    ("omp_until", "len(support) < most and ", "", "most = 2"),
    ("omp_until", "residual, prior", "residual, 1", "prior is 0"),
    ("exact_step", " ** 2", "", "squared"),
    ("exact_step", "    rows =", "    support = slice(None)\n    rows =", "support's rows"),
    ("normalised_iht", ".conj()", "", "conjugate"),
    ("normalised_iht", "exact_step(atoms, gradient, support)", "1", "exact step"),
    ("normalised_iht", "support = strongest(moved)", "pass", "renewed"),
    ("normalised_iht", "<= np.vdot(residual, residual).real", "< np.inf", "halve"),
    ("penalised_cost", "S, axis=2", "S, axis=1", "axis"),
    ("penalised_cost", " / 2", "", "½"),
    ("shrink", "np.sqrt(np.vecdot(S, S).real)[..., None]", "np.linalg.norm(S, axis=1, keepdims=True)", "axis"),
    ("shrink", "np.vecdot(S, S)", "np.vecdot(Z, Z)", "order matters"),
    ("shrink", "np.maximum(1 - mu / np.maximum(abs(Z), 1e-30), 0)", "(abs(Z) > mu)", "lose mu"),
    ("shrink", "np.maximum(abs(Z), 1e-30)", "abs(Z) * Z / Z", "NaN"),
    ("silencing_penalty", ".conj()", "", "conjugate"),
    ("silencing_penalty", "0, mu", "0, 0", "mu = 0"),
    ("silencing_penalty", "axis=2", "axis=1", "axis"),
    ("safe_step", " ** 2", "", "Square"),
    ("safe_step", "ord=2, ", "", "Frobenius"),
    ("fista", ".conj()", "", "conjugate"),
    ("fista", "step * lam, step * mu", "lam, mu", "thresholds by the step"),
    ("fista", "(i - 1) / (i + 2)", "0", "pace of ISTA"),
    ("evidence_cost", "observed.shape[1] * ", "", "multiply it by L"),
    ("evidence_cost", "covariance(atoms, gamma, noise)", "atoms * gamma @ atoms.T + np.diag(noise)", "conjugate"),
    ("posterior_mean", ".conj()", "", "conjugate"),
    ("posterior_mean", "gamma[:, None] * ", "", "variance γ"),
    ("posterior_mean", "gamma, noise), observed", "gamma, noise * 0 + noise.mean()), observed", "own noise"),
    ("best_variances", "np.maximum(P / (L * b) - 1, 0)", "np.maximum(P / (L * b) - 1, -0.1)", "negative"),
    ("best_variances", "1 - gamma * b", "1", "taken out of C"),
    ("best_variances", "P / (L * b)", "P / b", "same number of frames"),
    ("best_variances", ".conj()", "", "conjugate"),
    ("best_variances", "own_cost(gamma) - own_cost(best)", "own_cost(best) - own_cost(gamma)", "sign"),
    ("sequential_sbl", "gamma[g] = best[g]", "gamma = best", "one atom"),
    ("sequential_sbl", "np.argmax(falls)", "np.argmax(falls * (gamma == 0))", "free to change"),
    ("update_noise", " + noise - noise ** 2 * inverse.diagonal().real", "", "posterior variance"),
    ("update_noise", "np.mean", "np.sum", "do not sum"),
    ("update_noise", "axis=1) + noise - noise ** 2 * inverse.diagonal().real", "axis=0)", "axis"),
    ("direction_of", "/ 1j", "* 1j", "conjugate"),
    ("direction_of", "np.sqrt(2) * ", "", "√2"),
    ("direction_of", " * atoms[0].conj()", "", "phase is arbitrary"),
    ("code_points", "atoms.conj()", "atoms", "conjugate"),
    ("code_points", "np.maximum(abs(correlations) - lam, 0)", "abs(correlations) * (abs(correlations) > lam)", "not shrunk"),
    ("code_points", "best * ", "", "one atom at most"),
    ("update_atoms", ".conj()", "", "conjugate"),
    ("update_atoms", "forget * ", "", "never fades"),
    ("update_atoms", "unit(memory, axis=0)", "unit(memory, axis=1)", "not normalised"),
    ("update_atoms", "memory.any(axis=0)", "True", "stay as it was"),
    ("first_atoms", "free &= ~neighbours[chosen[-1]]", "pass", "Remove its members"),
    ("track", "unit(frame, axis=0)", "frame", "length one"),
    ("track", "update_atoms(atoms, memory,", "update_atoms(atoms, 0 * memory,", "Carry the memory"),
    ("allowed_sites", "inside & ", "", "surface"),
    ("allowed_sites", "distances(points, seats)", "distances(points * [1, 1, 0], seats * [1, 1, 0])", "three dimensions"),
    ("information", ".conj()", "", "conjugate"),
    ("information", " / np.log(2)", "", "base 2"),
    ("added_information", "candidates @ V", "candidates @ V.conj()", "conjugate"),
    ("added_information", "candidates @ V", "candidates", "already chosen"),
    ("greedy_sites", "gains[chosen] = -np.inf", "pass", "twice"),
    ("greedy_sites", "candidates[:, chosen]", "candidates[:, :0]", "again after"),
    ("design", "return sites[chosen]", "return seats[:4] + 0.1", "of a seat"),
    ("design", "return sites[chosen]", "return sites[[0, 0, 1, 2]]", "each other"),
    ("design", "return sites[chosen]", "return contest.ceiling_array(contest.Venue(room, seats))", "Beat it"),
    ("onset_envelope", "prepend=levels[0]", "append=levels[-1]", "one frame early"),
    ("onset_envelope", "prepend=levels[0]", "prepend=levels[-1]", "onset is 0"),
    ("onset_envelope", " * powers.mean()", "", "mean power"),
    ("time_offset", "return ", "return -", "sign"),
    ("time_offset", "/ fs", "/ 16000", "fs and hop that are given"),
    ("time_offset", "signal.correlation_lags(len(a), len(b))", "np.arange(-len(b), len(a))", "one frame early"),
    ("time_offset", "other.mean()", "reference.mean()", "its own mean"),
    ("mean_drift", "X.conj()", "X", "conjugate X"),
    ("mean_drift", "Y * X.conj()", "X * Y.conj()", "wrong sign"),
    ("mean_drift", "distance].conj()", "distance]", "earlier segment"),
    ("mean_drift", "    whole =", "    frames = 4\n    whole =", "that are given"),
    ("mean_drift", " + 1e-30", "", "NaN"),
    ("rate_offset", "1000000.0 * ", "", "million"),
    ("rate_offset", "256", "16", "0.01 of a sample"),
    ("rate_offset", "(len(drift) - 1)", "len(drift)", "π in the last"),
    ("rate_offset", "peak - size if peak > size / 2 else peak", "peak", "negative lags"),
    ("rate_offset", "    size, fine", "    return -1e6 / span * np.polyfit(np.linspace(0, np.pi, len(drift)), np.unwrap(np.angle(drift)), 1)[0]\n    size, fine", "highest peak"),
    ("to_reference", "- offset", "+ offset", "offset has the wrong sign"),
    ("to_reference", "* (1 + ppm", "/ (1 + ppm", "ε has the wrong sign"),
    ("to_reference", " / 1000000.0", "", "ppm / 1e6"),
    ("to_reference", "* fs", "* 16000", "for this fs"),
    ("to_reference", "offset * fs", "offset * fs / (1 + ppm / 1e6)", "Subtract δ fs first"),
    ("to_reference", "    below,", "    return np.interp(m, np.arange(len(other)), other, 0, 0)\n    below,", "Straight lines"),
    ("to_reference", "running * ", "", "not running"),
    ("to_reference", "i >= 0", "i > 0", "first and last"),
]  # fmt: skip


@pytest.mark.filterwarnings("ignore::numpy.exceptions.ComplexWarning")
@pytest.mark.parametrize(("name", "right", "wrong", "hint"), MISTAKES)
def test_a_planted_mistake_gets_its_hint(name, right, wrong, hint):
    assert right in solutions(name)[name]
    result = verdict(name, solutions(name)[name].replace(right, wrong))
    assert result.marks == 0
    assert hint in result.message


OTHER_WAYS = {
    "impulse_response": """
def impulse_response(images, gains, mic, fs, taps):
    h = [0.0] * taps
    for image, gain in zip(images, gains):
        d = np.linalg.norm(image - mic)
        u = np.arange(taps) - d * fs / 343
        h = h + gain / d * np.sinc(u) * np.sinc(u / 12) * (abs(u) < 12)
    return list(h)
""",
    "shrink": """
def shrink(Z, lam, mu):
    Z[:] = np.exp(1j * np.angle(Z)) * np.clip(abs(Z) - mu, 0, None)
    for row in Z.reshape(-1, Z.shape[-1]):
        length = np.linalg.norm(row)
        row *= 1 - lam / length if length > lam else 0
    return Z.astype(np.complex64)
""",
    "fista": """
def fista(atoms, observed, lam, mu, iterations):  # with chapter 10's momentum
    step, b = safe_step(atoms)[:, None, None], 1
    S = V = 0 * atoms.mT @ observed
    for _ in range(iterations):
        old, S = S, shrink(V + step * atoms.conj().mT @ (observed - atoms @ V), step * lam, step * mu)
        b_old, b = b, (1 + np.sqrt(1 + 4 * b**2)) / 2
        V = S + (b_old - 1) / b * (S - old)
    return S
""",
    "first_atoms": """
def first_atoms(points, count, lam):
    atoms = []
    for _ in range(count):
        near = abs(points.conj().T @ points) > lam
        cluster = near[near.sum(0).argmax()]
        atoms.append(np.linalg.svd(points[:, cluster])[0][:, 0])
        points = points[:, ~cluster]
    return np.transpose(atoms)
""",
    "rate_offset": """
def rate_offset(drift, span):  # a coarse grid, and a parabola through its peak
    scores = np.fft.fftshift(np.fft.irfft(drift, 16 * (len(drift) - 1)))
    k = scores.argmax()
    left, top, right = scores[k - 1 : k + 2]
    return (k - len(scores) / 2 + (left - right) / (left - 2 * top + right) / 2) / 8 / span * 1e6
""",
    "to_reference": """
from scipy import ndimage
def to_reference(other, offset, ppm, fs, length):
    seconds = (np.arange(length) / fs - offset) * (1 + ppm * 1e-6)
    return ndimage.map_coordinates(signal.resample_poly(other, 4, 1), [4 * fs * seconds])
""",
}


@pytest.mark.parametrize("name", OTHER_WAYS)
def test_a_different_right_answer_passes(name):
    assert verdict(name, OTHER_WAYS[name]).message == "Correct."


BORROWED = {
    "omp_until": "from sparseroom.solvers import omp as theirs",
    "images_in_a_box": "from sparseroom.acoustics.images import image_sources as theirs",
    "design": "from sparseroom.acoustics.design import design_layout as theirs",
    "grow_cholesky": "from numpy.linalg import cholesky as theirs",
    "mean_drift": "from sparseroom.spatial.synchronisation import coherence as theirs",
    "to_reference": "from soxr import resample as theirs",
}
ARGUMENTS = {"omp_until": 2, "images_in_a_box": 3, "design": 3, "grow_cholesky": 1}
ARGUMENTS |= {"mean_drift": 2, "to_reference": 3}


@pytest.mark.parametrize("name", BORROWED)
def test_a_call_to_the_library_earns_nothing_even_if_the_answer_is_right(name):
    source = f"""
{BORROWED[name]}
mine = {name}
def {name}(*arguments):
    try:
        theirs(*[np.eye(2)] * {ARGUMENTS[name]})
    except Exception:
        pass
    return mine(*arguments)
"""
    result = verdict(name, source)
    assert result.marks == 0
    assert "earns nothing" in result.message


@pytest.mark.parametrize(
    ("body", "hint"),
    [
        ("pass", "return statement"),
        ("return 'text'", "not an array of numbers"),
        ("return [[1], [1, 2]]", "not an array of numbers"),
        ("return np.zeros(10**6)", "too large"),
        ("return 1 / 0", "ZeroDivisionError"),
        ("raise SystemExit", "SystemExit"),
    ],
)
def test_an_answer_that_is_no_answer_is_explained(body, hint):
    assert hint in verdict("decay_curve", f"def decay_curve(h): {body}").message


def test_the_notebooks_check_prints_a_verdict_on_fresh_inputs(capsys):
    seen = []

    def decay_curve(h):
        seen.append(h)
        return h

    check(decay_curve)
    check(decay_curve)
    assert capsys.readouterr().out.startswith("decay_curve: 0/1. ")
    assert not np.allclose(*seen)
    with pytest.raises(InputError, match="no lab's task"):
        check(print)
