"""Sound in a room: layouts, image sources, sweeps, dictionaries and simulated recordings."""

from sparseroom.acoustics import arrays
from sparseroom.acoustics.conditioning import band_means, bark_edges, coherence, condition_number
from sparseroom.acoustics.images import image_sources
from sparseroom.acoustics.measured import measured_dictionary
from sparseroom.acoustics.model import RoomModel
from sparseroom.acoustics.room import Room
from sparseroom.acoustics.simulate import (
    add_noise,
    add_scatter,
    convolve,
    impulse_responses,
    record,
)
from sparseroom.acoustics.sweep import Sweep
from sparseroom.acoustics.transfer import dictionary, transfer_functions

__all__ = [
    "Room",
    "RoomModel",
    "Sweep",
    "add_noise",
    "add_scatter",
    "arrays",
    "band_means",
    "bark_edges",
    "coherence",
    "condition_number",
    "convolve",
    "dictionary",
    "image_sources",
    "impulse_responses",
    "measured_dictionary",
    "record",
    "transfer_functions",
]
