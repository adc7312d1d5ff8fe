"""The setup file: its schema, positions from a spreadsheet, and devices by name."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sparseroom.setup.schema import Setup

__all__ = ["Setup"]


def __getattr__(name: str) -> Any:
    """Load the numerical code on first use, so that ``sparseroom devices`` answers at once."""
    if name != "Setup":
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    from sparseroom.setup.schema import Setup

    return Setup
