"""Refusals of the options that several solvers share."""

import numpy as np
from numpy.typing import ArrayLike

from sparseroom.errors import InputError


def check_share(name: str, value: float) -> None:
    """Refuse a relative weight that is negative or not a number."""
    if not 0 <= value < np.inf:
        raise InputError(f"{name} is {value:g}; give a share of 0 or more, such as 0.01")


def check_sparsity(sparsity: int, dictionary: np.ndarray) -> None:
    """Refuse a number of atoms that the dictionary does not have."""
    if not 1 <= sparsity <= dictionary.shape[-1]:
        raise InputError(f"sparsity is {sparsity}; give 1 to {dictionary.shape[-1]} atoms")


def check_beta(beta: ArrayLike | None, observed: np.ndarray) -> None:
    """Refuse a coefficient for which B would not be a covariance, or a wrong number of them."""
    if beta is not None and np.size(beta) not in (1, np.prod(observed.shape[:-2])):
        raise InputError(f"there are {np.size(beta)} values of beta; give one, or one for each bin")
    if beta is not None and not np.all(np.abs(beta) < 1):
        raise InputError("the AR coefficient beta must lie between -1 and 1, such as 0.3")
