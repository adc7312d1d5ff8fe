"""Several files, or several clocks, as one recording."""

from sparseroom.recorders.merged import without_drift
from sparseroom.recorders.opening import open_together, read

__all__ = ["open_together", "read", "without_drift"]
