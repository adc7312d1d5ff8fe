"""Refusals of the options that several solvers share."""

import numpy as np
from numpy.typing import ArrayLike

from sparseroom.arguments import as_array, as_count, as_number
from sparseroom.errors import InputError


def check_share(name: str, value: float) -> None:
    """Refuse a relative weight that is negative or not a number."""
    if not 0 <= as_number(name, value) < np.inf:
        raise InputError(f"{name} is {value:g}; give a share of 0 or more, such as 0.01")


def as_problem(dictionary: ArrayLike, observed: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Φ and X as arrays, or a refusal if they do not fit each other."""
    atoms = as_array("dictionary", dictionary, "biufc")
    data = as_array("observed", observed, "biufc")
    leading = zip(atoms.shape[-3::-1], data.shape[-3::-1], strict=False)
    broadcast = all(a == b or 1 in (a, b) for a, b in leading)
    if min(atoms.ndim, data.ndim) < 2 or atoms.shape[-2] != data.shape[-2] or not broadcast:
        raise InputError(
            f"a dictionary {atoms.shape} does not fit data {data.shape}; "
            "give (..., mics, atoms) and (..., mics, frames)"
        )
    return atoms, data


def as_sparsity(sparsity: int, dictionary: np.ndarray) -> int:
    """A number of atoms, or a refusal if the dictionary does not have so many."""
    count = as_count("sparsity", sparsity)
    if count > dictionary.shape[-1]:
        raise InputError(f"sparsity is {count}; give 1 to {dictionary.shape[-1]} atoms")
    return count


def check_beta(beta: ArrayLike | None, observed: np.ndarray) -> None:
    """Refuse a coefficient for which B would not be a covariance, or a wrong number of them."""
    if beta is None:
        return
    values = as_array("beta", beta, "biufc")
    if values.size not in (1, np.prod(observed.shape[:-2])):
        raise InputError(f"there are {values.size} values of beta; give one, or one for each bin")
    if not np.all(abs(values) < 1):
        raise InputError("the AR coefficient beta must lie between -1 and 1, such as 0.3")
