"""The setup file: its schema, and positions from a spreadsheet."""

from sparseroom.setup.schema import Setup

__all__ = ["Setup"]
