"""FFmpeg, through PyAV: a container that reads only the one file, and its frames as arrays."""

from io import BytesIO
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

# Only formats that hold their own sound: a playlist would name other files, or addresses.
FORMATS = "wav,w64,aiff,caf,au,flac,ogg,mp3,aac,mov,matroska,wv,nistsphere,ircam,voc,avr,pvf,sox"


def open_container(source: Path | bytes, **options: str) -> InputContainer:
    """The container in a file or in memory. Whatever its name, a file is not taken for a URL."""
    file = f"file:{source.resolve()}" if isinstance(source, Path) else BytesIO(source)
    allowed = {"format_whitelist": FORMATS, "protocol_whitelist": "file"}
    return av.open(file, "r", container_options=allowed | options)


def samples_of(frame: av.AudioFrame) -> np.ndarray:
    """A frame as ``(channels, samples)``, with the full scale of integers at 1."""
    samples = frame.to_ndarray()
    if not frame.format.is_planar:
        samples = samples.reshape(-1, frame.layout.nb_channels).T
    if samples.dtype.kind == "f":
        return samples
    full_scale = 2.0 ** (frame.format.bits - 1)
    return samples / full_scale - (samples.dtype.kind == "u")  # unsigned silence is half way up
