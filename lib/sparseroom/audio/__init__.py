"""Recordings, which are read a stretch at a time, and the files that they come from."""

from sparseroom.audio.recording import Recorder, Recording
from sparseroom.audio.signals import faded, resample

__all__ = ["Recorder", "Recording", "faded", "resample"]
