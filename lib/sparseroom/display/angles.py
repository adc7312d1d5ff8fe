"""Angles as text."""

from math import fmod


def format_angle(degrees: float, decimals: int = 0) -> str:
    """An azimuth or an elevation, rounded, and never written as 360 or as -0."""
    return f"{fmod(round(degrees, decimals), 360):z.{decimals}f}"
