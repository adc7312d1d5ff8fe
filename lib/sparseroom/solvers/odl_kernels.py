"""The loops of online dictionary learning, compiled. Here atoms are rows, ``(atoms, length)``.

Each frame depends on the one before, and touches few atoms, so NumPy has nothing to vectorise.
"""

import numpy as np

from sparseroom.kernels import kernel


@kernel
def inner(first: np.ndarray, second: np.ndarray) -> complex:
    """firstᴴ second."""
    total = 0j
    for i in range(len(first)):
        total += first[i].conjugate() * second[i]
    return total


@kernel
def descend(gram: np.ndarray, match: np.ndarray, lam: float, tolerance: float) -> np.ndarray:
    """Minimise ½‖x - Dα‖² + λ‖α‖₁, one coefficient at a time, given DᴴD and Dᴴx.

    ``match`` is kept equal to Dᴴ(x - Dα). A complex coefficient shrinks in size and keeps its
    phase. It stops when no coefficient moves by more than ``tolerance``.
    """
    alpha = np.zeros(len(match), np.complex128)
    for _ in range(10_000):
        moved = False
        for j in range(len(alpha)):
            target = match[j] + gram[j, j].real * alpha[j]
            size = np.sqrt(target.real**2 + target.imag**2)
            new = target * ((1 - lam / size) / gram[j, j].real) if size > lam else 0j
            step = new - alpha[j]
            if step != 0:
                alpha[j] = new
                for k in range(len(alpha)):
                    match[k] -= gram[k, j] * step
                moved |= step.real**2 + step.imag**2 > tolerance**2
        if not moved:
            break
    return alpha


@kernel
def set_atom(atoms: np.ndarray, gram: np.ndarray, j: int, u: np.ndarray) -> None:
    """dⱼ = u / ‖u‖ (equation 18), keeping DᴴD up to date."""
    scale = 1 / np.sqrt(inner(u, u).real)
    for i in range(len(u)):
        atoms[j, i] = u[i] * scale
    for k in range(len(atoms)):
        gram[j, k] = inner(atoms[j], atoms[k])
        gram[k, j] = gram[j, k].conjugate()


@kernel
def update_atom(atoms: np.ndarray, gram: np.ndarray, A: np.ndarray, B: np.ndarray, j: int) -> None:
    """The best atom j given the others: u = bⱼ - Σ dₖ Aₖⱼ over k ≠ j, scaled to length one.

    That is equation 17 times Aⱼⱼ, which leaves nothing to divide by.
    """
    u = B[j].copy()
    for k in range(len(atoms)):
        if k != j and A[k, j] != 0:
            weight = A[k, j]
            for i in range(len(u)):
                u[i] -= atoms[k, i] * weight
    set_atom(atoms, gram, j, u)


@kernel
def learn(
    frames: np.ndarray,
    atoms: np.ndarray,
    gram: np.ndarray,
    A: np.ndarray,
    B: np.ndarray,
    heard: np.ndarray,
    lam: float,
) -> None:
    """Lines 7 to 17 of Algorithm 1 for one bin, in place. ``heard`` is (energy, frames) so far."""
    match = np.empty(len(atoms), np.complex128)
    for x in frames:
        energy = inner(x, x).real
        if energy == 0:  # digital silence teaches nothing
            continue
        heard[0] += energy
        heard[1] += 1
        threshold = lam * np.sqrt(heard[0] / heard[1])
        if energy <= threshold**2:  # no atom of length one can match it by more than λ
            continue

        for j in range(len(atoms)):
            match[j] = inner(atoms[j], x)
        idlest = int(np.argmin(np.diag(A).real))
        unexplained = energy - np.max(match.real**2 + match.imag**2)
        if unexplained > A[idlest, idlest].real + 0.5 * energy:
            # The frame is mostly new, and worth more than the idlest atom's whole past.
            A[idlest], A[:, idlest], B[idlest] = 0, 0, 0
            set_atom(atoms, gram, idlest, x)
            match[idlest] = np.sqrt(energy)

        alpha = descend(gram, match, threshold, 0.02 * threshold)  # equation 14
        used = [j for j in range(len(alpha)) if alpha[j] != 0]
        for j in used:
            weight = alpha[j].conjugate()
            for k in used:
                A[k, j] += alpha[k] * weight  # equation 15: A += α αᴴ
            for i in range(len(x)):
                B[j, i] += x[i] * weight  # equation 16: B += x αᴴ
        for j in used:
            update_atom(atoms, gram, A, B, j)
