"""Time the solvers on the paper's problems: ``python benchmarks/solvers.py``.

cvxpy and celer solve a random sample of the recording's own blocks, and their time is scaled up.
The tables are in CPU time. An iteration costs the difference between a run of 30 and a run of 1,
over 29: that leaves the setting-up out, and BSBL's search for β in.
"""

import time
import tracemalloc
import warnings
from contextlib import suppress
from functools import partial
from itertools import product

import celer
import cvxpy as cp
import numpy as np
from timing import seconds

from sparseroom import separate
from sparseroom.acoustics import arrays, dictionary
from sparseroom.errors import InputError
from sparseroom.experiments.scenes import HEIGHT, PAPER_ROOM, grid_scene
from sparseroom.geometry import unit
from sparseroom.separation.single_pass import STFT, structure_named
from sparseroom.solvers import SOLVERS, Frames, l1l2

LAM, SAMPLE = 0.01, 60
STRUCTURES, LARGER_BLOCKS = ("frames", "bins", "harmonic"), (4, 8, 16, 64)
PATCH = np.s_[128:384, :, :64]  # for larger blocks: 0.5 to 1.5 kHz, and 8 s
PATIENCE = 3.0  # seconds; a longer run is steady enough not to be repeated


def recording(layout, length, rng):
    """Five talkers, the grid's unit atoms, and the spectra."""
    scene = grid_scene(5, layout, rng, seconds=length)
    atoms = unit(dictionary(scene.room, scene.cells, scene.mics, STFT, scene.fs), axis=1)
    return scene, atoms, STFT.forward(scene.audio.astype(np.float32))


def cost(atoms, block, rows, penalty):
    misfit = np.linalg.norm(block - atoms @ rows) ** 2 / 2
    return misfit + penalty * np.linalg.norm(rows, axis=1).sum()


def as_real(atoms, block):
    """The same problem for celer: each atom becomes a group of four real columns."""
    parts = np.block([[atoms.real, -atoms.imag], [atoms.imag, atoms.real]])
    design = np.kron(parts.reshape(8, 2, -1).swapaxes(1, 2).reshape(8, -1), np.eye(2))
    return np.asfortranarray(design), np.vstack([block.real, block.imag]).ravel()


def beside_general_solvers(atoms, spectra, rng):
    ours = seconds(lambda: l1l2(atoms, spectra, Frames(2), lam=LAM))
    found = l1l2(atoms, spectra, Frames(2), lam=LAM).coefficients
    phi, x = cp.Parameter((4, 36), complex=True), cp.Parameter((4, 2), complex=True)
    rows, weight = cp.Variable((36, 2), complex=True), cp.Parameter(nonneg=True)
    penalty = weight * cp.sum(cp.norm(rows, 2, axis=1))
    problem = cp.Problem(cp.Minimize(cp.sum_squares(x - phi @ rows) / 2 + penalty))
    times, costs = {"cvxpy": [], "celer": []}, {"ours": [], "cvxpy": [], "celer": []}
    for f, t in rng.integers([1, 0], [len(spectra), spectra.shape[2] // 2], (SAMPLE, 2)):
        block = np.s_[f, :, 2 * t : 2 * t + 2]
        level = np.linalg.norm(spectra[block])
        phi.value, x.value = atoms[f], spectra[block] / level
        weight.value = LAM * np.linalg.norm(phi.value.conj().T @ x.value, axis=1).max()
        model = celer.GroupLasso(4, alpha=weight.value / 16, fit_intercept=False, tol=1e-3)
        times["cvxpy"].append(seconds(problem.solve, 1))
        times["celer"].append(seconds(partial(model.fit, *as_real(phi.value, x.value)), 1))
        real, imaginary = model.coef_.reshape(36, 2, 2).swapaxes(0, 1)
        answers = found[block] / level, rows.value, real + 1j * imaginary
        for name, answer in zip(costs, answers, strict=True):
            costs[name].append(cost(phi.value, x.value, answer, weight.value))
    excess = {name: np.sum(values) / np.sum(costs["cvxpy"]) - 1 for name, values in costs.items()}
    print(f"  l1l2: {ours:.2f} s, {excess['ours']:.2%} above cvxpy's objective")
    for name, values in times.items():
        ratio = np.median(values) * len(spectra) * spectra.shape[2] / 2 / ours
        print(f"  {name}: {ratio:.0f} times as long, {excess[name]:.2%} above")


def run(name, problem, iterations):
    """Exactly so many iterations. OMP takes an atom at each."""
    if name == "omp":
        return SOLVERS[name](*problem, sparsity=iterations)
    return SOLVERS[name](*problem, iterations=iterations, tolerance=0)


def able_solvers(problem):
    """Those that accept the problem. Asking also loads their compiled code."""
    for name in SOLVERS:
        with suppress(InputError):
            run(name, problem, 1)
            yield name


def per_iteration(problem, repeats):
    """Seconds, by solver. The solvers take turns, so that a slow spell falls on them all."""
    times = {name: {1: [], 30: []} for name in able_solvers(problem)}
    for _, name, count in product(range(repeats), times, (1, 30)):
        runs = times[name][count]
        if min(runs, default=0) < PATIENCE:
            runs.append(seconds(partial(run, name, problem, count), 1, time.process_time))
    return {name: (min(runs[30]) - min(runs[1])) / 29 for name, runs in times.items()}


def peak_megabytes(name, problem):
    """Over three iterations, of which the last searches for β."""
    tracemalloc.start()
    run(name, problem, 3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def print_row(label, figures, style):
    cells = (format(figures[name], style) if name in figures else "-" for name in SOLVERS)
    print(f"  {label:22}", *(f"{cell:>8}" for cell in cells), flush=True)


def print_title(title):
    print(title)
    print_row("", {name: name for name in SOLVERS}, "")


def print_ratios(label, times):
    ratios = {name: taken / times["l1l2"] for name, taken in times.items()}
    print_row(label, ratios | {"l1l2": 1000 * times["l1l2"]}, ".1f")


def blocks_of_two(rng):
    print_title("Blocks of 2: an iteration over one of l1l2, whose own column is in ms")
    for length, repeats in [(2, 5), (10, 3)]:
        _, atoms, spectra = recording("large", length, rng)
        for name in STRUCTURES:
            problem = atoms, spectra, structure_named(name)
            print_ratios(f"{length} s, {name}", per_iteration(problem, repeats))


def larger_blocks(rng):
    problems = {}
    for mics in (4, 8):
        _, atoms, spectra = recording(arrays.scattered(PAPER_ROOM, HEIGHT, rng, count=mics), 9, rng)
        for name, size in product(STRUCTURES[:2], LARGER_BLOCKS):
            problem = atoms[PATCH[0]], spectra[PATCH], structure_named(name, size)
            problems[f"{mics} mics, {size} {name}"] = problem
    print_title("Larger blocks, on 256 bins and 64 frames: the same")
    for label, problem in problems.items():
        print_ratios(label, per_iteration(problem, 3))
    print_title("Larger blocks: peak memory in MB")
    for label, problem in problems.items():
        peaks = {name: peak_megabytes(name, problem) for name in able_solvers(problem)}
        print_row(label, peaks, ".0f")


def whole_passes(rng):
    print_title("separate, with blocks of 2 frames: seconds on the clock")
    for length in (2, 4):
        scene = grid_scene(5, "large", rng, seconds=length)
        job = partial(separate, scene.audio, scene.fs, scene.setup, 5)
        print_row(f"{length} s", {name: seconds(partial(job, name)) for name in SOLVERS}, ".2f")


def main():
    rng = np.random.default_rng(7)
    for length in (20, 2):
        print(f"{length} s of audio")
        beside_general_solvers(*recording("large", length, rng)[1:], rng)
    blocks_of_two(rng)
    larger_blocks(rng)
    whole_passes(rng)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main()
