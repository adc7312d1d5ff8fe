"""The loops under ``Rows``, compiled. The problems lie along the last axis, as in ``kernels``."""

import numpy as np

from sparseroom.kernels import kernel


@kernel
def strongest_rows(full: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The ``count`` strongest rows of each problem in ``(rows, columns, problems)``.

    Returns:
        Their indices, ``(count, problems)``, and their values, ``(count, columns, problems)``.
    """
    rows, columns, problems = full.shape
    energy = np.zeros((rows, problems), full.real.dtype)
    for row in range(rows):
        for column in range(columns):
            v, total = full[row, column], energy[row]
            for n in range(problems):
                total[n] += v[n].real * v[n].real + v[n].imag * v[n].imag
    indices = np.zeros((count, problems), np.int32)
    values = np.empty((count, columns, problems), full.dtype)
    for k in range(count):
        best, most = indices[k], np.empty(problems, energy.dtype)
        for n in range(problems):
            most[n] = -1
        for row in range(rows):
            total = energy[row]
            for n in range(problems):
                best[n] = np.int32(row) if total[n] > most[n] else best[n]
                most[n] = max(most[n], total[n])
        for n in range(problems):
            energy[best[n], n] = -1
        for column in range(columns):
            for n in range(problems):
                values[k, column, n] = full[best[n], column, n]
    return indices, values


@kernel
def add_rows(full: np.ndarray, indices: np.ndarray, values: np.ndarray) -> None:
    """Add to ``full`` some rows such as ``strongest_rows`` returns."""
    count, columns, problems = values.shape
    for column in range(columns):
        for n in range(problems):
            for k in range(count):
                full[indices[k, n], column, n] += values[k, column, n]


@kernel
def mix_rows(atoms: np.ndarray, indices: np.ndarray, values: np.ndarray) -> np.ndarray:
    """ΦS, touching only the atoms that S uses. The shapes are those of ``Batch`` and ``Rows``."""
    count, frames, bins, groups, times = values.shape
    mixed = np.zeros((len(atoms), frames, bins, groups, times), values.dtype)
    for b in range(bins):
        for g in range(groups):
            for k in range(count):
                for m in range(len(atoms)):
                    for f in range(frames):
                        for t in range(times):
                            atom = atoms[m, b, g, indices[k, g, t]]
                            mixed[m, f, b, g, t] += atom * values[k, f, b, g, t]
    return mixed
