"""Uncompressed samples, which are read from where they lie in their file."""

from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np

from sparseroom.audio.ffmpeg import samples_of
from sparseroom.errors import InputError


@dataclass(frozen=True)
class PcmFile:
    """Frames of ``frame_bytes`` from ``offset`` on, in the encoding that FFmpeg calls ``codec``."""

    path: Path
    offset: int
    frame_bytes: int
    codec: str
    channels: int
    fs: int

    def read(self, start: int, stop: int) -> np.ndarray:
        size = (stop - start) * self.frame_bytes
        if not size:
            return np.zeros((self.channels, 0))
        with self.path.open("rb") as file:
            file.seek(self.offset + start * self.frame_bytes)
            content = file.read(size)
        if len(content) < size:
            raise InputError(f"'{self.path.name}' shrank while it was being read; try again")
        decoder = av.CodecContext.create(self.codec, "r")
        assert isinstance(decoder, av.AudioCodecContext)
        decoder.layout, decoder.sample_rate = av.AudioLayout(f"{self.channels} channels"), self.fs
        (frame,) = decoder.decode(av.Packet(content))
        with np.errstate(invalid="ignore"):  # a NaN is for the caller to report
            return samples_of(frame).astype(float)
