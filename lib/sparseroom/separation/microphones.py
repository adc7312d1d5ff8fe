"""From the channels that a recorder wrote to those that the setup describes."""

from sparseroom.audio import Recording
from sparseroom.separation.notes import Note
from sparseroom.separation.refusals import check_shape
from sparseroom.setup import Setup


def microphones(recording: Recording, setup: Setup) -> tuple[Recording, tuple[Note, ...]]:
    """The microphones' channels, and what was amiss. A recording that cannot be used is refused."""
    check_shape(recording, setup)
    return recording, ()
