"""Time the spherical methods on the paper's array: ``python benchmarks/sphere.py``.

Figures are CPU time on one thread, the best of three, and every ratio comes from one run.
scikit-learn has no complex numbers, so it gets each frame's real and imaginary parts stacked.
Both learners get the same few bins, spread over the band; ours is also timed on all of them.
"""

import time
import warnings
from functools import partial

import numpy as np
from sklearn.decomposition import MiniBatchDictionaryLearning
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits
from timing import seconds

import sparseroom
from sparseroom.experiments.varanasi.scenes import make_scene, pair, paper_array
from sparseroom.localisation.odl import harmonic_spectra
from sparseroom.solvers.odl import OnlineDictionary

LENGTHS, ATOMS, LAM = (3.0, 30.0), 10, 0.4
SAMPLE = 8  # bins
cpu_seconds = partial(seconds, clock=time.process_time)


def learn_with_scikit(x: np.ndarray, batch: int) -> None:
    """One pass over each bin, with the same number of atoms and the same relative λ."""
    for frames in x:
        real = np.vstack([frames.real, frames.imag]).T
        real /= np.sqrt(np.mean(np.sum(real**2, axis=1)))
        learner = MiniBatchDictionaryLearning(ATOMS, alpha=LAM, fit_algorithm="cd", random_state=0)
        for start in range(0, len(real), batch):
            learner.partial_fit(real[start : start + batch])


def learn(x: np.ndarray) -> None:
    OnlineDictionary(*x.shape[:2], ATOMS, lam=LAM).learn(x)


def measure(length: float, rng: np.random.Generator) -> None:
    sphere, scene = paper_array(), make_scene(pair(20, rng), rng, seconds=length)
    x, _ = harmonic_spectra(scene.audio, sphere)
    print(f"{length:g} s: {len(x)} bins, {x.shape[1]} harmonics, {x.shape[2]} frames")
    print(
        f"  odl learns {ATOMS} atoms in {cpu_seconds(partial(learn, x)) / length:.4f} of real time"
    )

    few = x[np.linspace(0, len(x) - 1, SAMPLE, dtype=int)]
    ours = cpu_seconds(partial(learn, few))
    for batch, repeats in [(1, 1), (16, 3), (256, 3)]:
        theirs = cpu_seconds(partial(learn_with_scikit, few, batch), repeats)
        print(f"  scikit-learn, updating every {batch} frames: {theirs / ours:.1f} times as long")

    setup = sparseroom.Setup(array={"positions": sphere.positions, "baffle": "rigid-sphere"})
    for method in ["auto", "odl"]:
        taken = cpu_seconds(partial(sparseroom.separate, scene.audio, 16000, setup, None, method))
        print(f"  separate, {method}, counting included: {taken / length:.3f} of real time")


def main() -> None:
    rng = np.random.default_rng(0)
    for length in LENGTHS:
        measure(length, rng)


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    with threadpool_limits(1):
        main()
