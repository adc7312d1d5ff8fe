"""One protocol for every kind of array. The spherical kinds are in ``sparseroom.spherical``."""

from sparseroom.arrays.open import OpenArray
from sparseroom.arrays.protocol import Array
from sparseroom.arrays.unknown import UnknownArray

__all__ = ["Array", "OpenArray", "UnknownArray"]
