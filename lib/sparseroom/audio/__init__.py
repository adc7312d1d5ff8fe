"""Recordings, which are read a stretch at a time, and the files that they come from."""

from sparseroom.audio.recording import Recording
from sparseroom.audio.signals import faded, resample

__all__ = ["Recording", "faded", "resample"]
