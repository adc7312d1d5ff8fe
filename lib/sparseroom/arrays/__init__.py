"""One protocol for every kind of array. The spherical kinds are in ``sparseroom.spherical``."""

from sparseroom.arrays.open import OpenArray
from sparseroom.arrays.protocol import Array

__all__ = ["Array", "OpenArray"]
