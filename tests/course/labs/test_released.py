"""What a notebook that has been handed out, in format 1, relies on."""

import ast

import pytest

from sparseroom.course.labs.catalogue import LABS
from sparseroom.course.labs.copies import master

MARKS = {
    "1_images": {
        "images_on_a_line(length, x, near, far, order)": 2,
        "images_in_a_box(size, source, walls, order)": 2,
        "impulse_response(images, gains, mic, fs, taps)": 3,
        "decay_curve(h)": 1,
        "reverberation_time(h, fs)": 2,
    },
    "2_greedy": {
        "best_atom(atoms, residual, prior)": 1,
        "grow_cholesky(factor, chosen, atom)": 3,
        "omp_until(atoms, observed, prior, share, most)": 3,
        "exact_step(atoms, gradient, support)": 1,
        "normalised_iht(atoms, observed, K, iterations)": 2,
    },
    "3_lasso": {
        "penalised_cost(atoms, observed, S, lam, mu)": 1,
        "shrink(Z, lam, mu)": 3,
        "silencing_penalty(atoms, observed, mu)": 2,
        "safe_step(atoms)": 1,
        "fista(atoms, observed, lam, mu, iterations)": 3,
    },
    "4_bayesian": {
        "evidence_cost(atoms, observed, gamma, noise)": 2,
        "posterior_mean(atoms, observed, gamma, noise)": 1,
        "best_variances(atoms, observed, gamma, noise)": 3,
        "sequential_sbl(atoms, observed, noise, steps)": 2,
        "update_noise(atoms, observed, gamma, noise)": 2,
    },
    "5_sphere": {
        "direction_of(atoms)": 2,
        "code_points(atoms, points, lam)": 2,
        "update_atoms(atoms, memory, points, codes, forget)": 2,
        "first_atoms(points, count, lam)": 2,
        "track(atoms, spectra, lam, forget)": 2,
    },
    "6_contest": {
        "allowed_sites(points, size, seats)": 1,
        "information(H, noise)": 1,
        "added_information(H, candidates, noise)": 3,
        "greedy_sites(candidates, count, noise)": 2,
        "design(room, seats)": 3,
    },
    "7_phones": {
        "onset_envelope(x, hop)": 1,
        "time_offset(reference, other, fs, hop)": 2,
        "mean_drift(X, Y, frames, distance)": 2,
        "rate_offset(drift, span)": 2,
        "to_reference(other, offset, ppm, fs, length)": 3,
    },
}
IMPORTS = [
    "from sparseroom import speech",
    "from sparseroom.acoustics.transfer import transfer_functions",
    "from sparseroom.course import table",
    "from sparseroom.course.labs import check, contest",
    "from sparseroom.course.labs.workbench import Workbench",
    "from sparseroom.display import players, plot_room, show, talker_colour, use_style",
    "from sparseroom.display import play_result",
    "from sparseroom.experiments.phones import Phone, on_phones, phone_conversation",
    "from sparseroom.experiments.scenes import grid_scene, running_scene, simulate",
    "from sparseroom.geometry import angle_between, angles, direction, distances, unit",
    "from sparseroom.metrics import score",
    "from sparseroom.recorders import open_together",
    "from sparseroom.spherical.layouts import em32",
    "from sparseroom.spherical.rigid import RigidSphere",
    "from sparseroom.spherical.simulate import record",
    "from sparseroom.stft import Stft",
]


@pytest.mark.parametrize("lab", MARKS)
def test_the_tasks_keep_their_names_parameters_and_marks(lab):
    code = "\n".join(cell.source for cell in master(lab).cells if cell.cell_type == "code")
    functions = [node for node in ast.parse(code).body if isinstance(node, ast.FunctionDef)]
    calls = {node.name: f"{node.name}({ast.unparse(node.args)})" for node in functions}
    assert {calls[task.name]: task.marks for task in LABS[lab]} == MARKS[lab]


@pytest.mark.parametrize("line", IMPORTS)
def test_the_imports_still_work(line):
    exec(line, {})
