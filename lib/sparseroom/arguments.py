"""A caller's arguments as the numbers that they should be, or a refusal that names them."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sparseroom.errors import InputError


def as_array(name: str, values: ArrayLike, kinds: str = "biuf") -> np.ndarray:
    """A rectangular array whose dtype is of one of these kinds: by default, real numbers."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"the rows of {name} differ in length; give all one length") from None
    if array.dtype.kind not in kinds:
        numbers = "numbers" if "c" in kinds else "real numbers"
        raise InputError(f"{name} holds values of type {array.dtype}; give {numbers}")
    return array


def as_number(name: str, value: Any) -> float:
    """One real number."""
    if not isinstance(value, Real) and as_array(name, value).ndim:
        raise InputError(f"{name} is a list; give one number")
    return float(value)


def as_count(name: str, value: Any) -> int:
    """A whole number of 1 or more, whether it is written 2 or 2.0."""
    number = as_number(name, value)
    if number < 1 or not number.is_integer():
        raise InputError(f"{name} is {number:g}; give a whole number, at least 1")
    return int(number)
