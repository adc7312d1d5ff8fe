"""Decode a compressed stream from its start, for as long as it is sound."""

from collections.abc import Iterator

import av
import numpy as np
from av.container import InputContainer

from sparseroom.audio.ffmpeg import samples_of


class Decoding:
    """The blocks ``(channels, samples)`` of the first audio stream, up to the first damage.

    Attributes:
        intact: Whether the blocks came to the end of the stream, with no damage on the way.
    """

    def __init__(self, container: InputContainer) -> None:
        self.container, self.stream, self.intact = container, container.streams.audio[0], False

    def __iter__(self) -> Iterator[np.ndarray]:
        codec = self.stream.codec_context
        codec.options = {"err_detect": "crccheck+explode"}
        shape, longest, due = (codec.channels, codec.sample_rate), 0, np.nan
        try:
            for frame in self.container.decode(self.stream):
                longest = max(longest, frame.samples)
                start = due if frame.time is None else round(frame.time * frame.rate)
                # Timestamps jitter, but a jump of a whole frame means that one is lost.
                if start - due >= longest or (frame.layout.nb_channels, frame.rate) != shape:
                    return
                yield samples_of(frame)
                due = start + frame.samples
        except av.FFmpegError:
            return
        self.intact = True


def stated_seconds(container: InputContainer) -> float:
    """The length of the first audio stream according to the header, or 0 if that does not say."""
    stream, name = container.streams.audio[0], container.format.name
    # FFmpeg guesses from the bit rate for bare AAC, and for an MP3 with no header to set its start.
    if name == "aac" or (name == "mp3" and not stream.start_time):
        return 0.0
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return (container.duration or 0) / av.time_base if len(container.streams) == 1 else 0.0


def count_seconds(container: InputContainer, most: float) -> float:
    """The length of the first audio stream, or just over ``most``, from its packets undecoded."""
    seconds = 0.0
    try:
        for packet in container.demux(container.streams.audio[0]):
            seconds += (packet.duration or 0) * float(packet.time_base or 0)
            if seconds > most:
                break
    except av.FFmpegError:  # decoding will stop at the same place
        pass
    return seconds
