"""Sound that no simulator made: a measured room, a measured sphere, and two true recordings.

All are at 16 kHz, and keep their makers' licences: see :doc:`/book/appendices/credits`.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from sparseroom.errors import InputError
from sparseroom.geometry import direction
from sparseroom.setup import Setup

__all__ = ["Measurement", "measured_room", "measured_sphere", "true_recording"]

_FOLDER = Path(__file__).parent
_ARRAYS: dict[str, dict[str, Any]] = {
    "ambisonic": {"ambisonics": "n3d"},
    "kinect": {"positions": [[x, 0, 0] for x in (-0.113, 0.036, 0.076, 0.113)]},
}


@dataclass(frozen=True, eq=False)
class Measurement:
    """Measured impulse responses, through which ``acoustics.convolve`` can play speech.

    Args:
        responses: ``(mics, sources, taps)``.
        fs: The sample rate.
        sources: Where the makers say that the loudspeakers stood, ``(sources, 3)``.
        setup: The array, for :func:`~sparseroom.separate`. ``setup.mics`` holds its positions.
    """

    responses: np.ndarray
    fs: int
    sources: np.ndarray
    setup: Setup


def measured_room(*, damped: bool = False) -> Measurement:
    """Four loudspeakers and a line of five microphones, from dEchorate (Di Carlo et al., 2021).

    The room measures 5.705 by 5.965 by 2.355 m, and its RT60 is about 0.24 s. As measured, the
    first microphone has inverted polarity, and two loudspeakers make the same angle with the line.
    The responses hold next to nothing below 100 Hz.

    Args:
        damped: The same loudspeakers and microphones, in the same places and order, with the wall
            panels set to absorb more. The RT60 is then about 0.16 s.
    """
    with np.load(_FOLDER / ("room_damped.npz" if damped else "room.npz")) as data:
        setup = Setup(array={"positions": data["mics"].tolist()}, speed_of_sound=float(data["c"]))
        responses = data["rir"].swapaxes(0, 1).astype(float)
        return Measurement(responses, int(data["fs"]), data["sources"], setup)


def measured_sphere() -> Measurement:
    """Four loudspeakers and 110 points on a rigid sphere, in an anechoic room (Bernschütz, 2011).

    The sphere is centred on the origin, and its radius is 8.75 cm. The loudspeakers are 2.5 m away
    on the horizon, at azimuths of 45°, 15°, 345° and 315°. The responses give 2° more.
    """
    with np.load(_FOLDER / "sphere.npz") as data:
        azimuth, polar = np.degrees(data["mic_az_colat_rad"]).T
        mics = data["radius"] * direction(azimuth, 90 - polar)
        sources = data["source_distance"] * direction(data["source_az_deg"])
        setup = Setup(array={"positions": mics.tolist(), "baffle": "rigid-sphere"})
        return Measurement(data["ir"].swapaxes(0, 1).astype(float), int(data["fs"]), sources, setup)


def true_recording(name: str) -> tuple[np.ndarray, int, Setup]:
    """People recorded in a room, as the three arguments of :func:`~sparseroom.separate`.

    Args:
        name: ``"kinect"`` is one talker at an azimuth of about 75°, and a click, on a Kinect's line
            of four microphones (Kenichi Kumatani). ``"ambisonic"`` is speech near the horizon in
            first-order Ambisonics, from an Eigenmike (Archontis Politis). Its number of talkers is
            not known, and its convention, ACN with N3D, is assumed.

    Returns:
        The audio ``(channels, samples)``, its sample rate, and the setup.
    """
    if name not in _ARRAYS:
        raise InputError(f"no recording is called {name!r}; choose from {', '.join(_ARRAYS)}")
    audio, fs = soundfile.read(_FOLDER / f"{name}.flac")
    return audio.T, fs, Setup(array=_ARRAYS[name])
