"""Several files, or several clocks, as one recording."""

from sparseroom.recorders.opening import open_together

__all__ = ["open_together"]
