"""Open a user's audio file: whole and right, or marked as truncated, or refused with the cause."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

import av
import numpy as np
from av.container import InputContainer

from sparseroom import limits
from sparseroom.audio import ogg
from sparseroom.audio.chunks import Sound, find_sound
from sparseroom.audio.decoding import Decoding, count_seconds, stated_seconds
from sparseroom.audio.ffmpeg import open_container
from sparseroom.audio.pcm import PcmFile
from sparseroom.audio.stores import Spool, Store, check_space
from sparseroom.errors import InputError

UNREADABLE = "it is damaged, truncated or not audio; export it as WAV or FLAC"
PADDING_SECONDS = 0.1  # a stated length may include the encoder's delay: up to 80 ms in Opus
PLAIN_PCM = re.compile(r"pcm_(?:(?:[su]|f(?=32|64))(?P<bits>\d+)(?:le|be)?|alaw|mulaw)")


class Opened(NamedTuple):
    """The fields of a ``Recording``."""

    store: Store
    channels: int
    length: int
    fs: int
    truncated: bool
    fuma: bool = False


def open_audio(path: Path, name: str) -> Opened:
    """Uncompressed samples stay in their file. Others are decoded once, into a temporary one."""
    if not path.is_file():
        raise InputError(f"there is no recording '{path}'; check the name and the folder")
    with path.open("rb") as file:
        try:
            sound = find_sound(file)
            return (sound and _in_place(path, sound)) or _decoded(path, file, sound)
        except (av.FFmpegError, InputError) as error:
            cause = error if isinstance(error, InputError) else UNREADABLE
            raise InputError(f"'{name}' cannot be used: {cause}") from None


def _in_place(path: Path, sound: Sound) -> Opened | None:
    """The samples where they lie, or None if they are compressed."""
    try:
        with open_container(sound.header) as container:
            codec = _codec(container)
            name, channels, fs = codec.name, codec.channels, codec.sample_rate
    except av.FFmpegError:  # a compressed format may need more than this header
        return None
    name = name.replace("f24", "s32")  # arecord puts 24-bit integers in four bytes, not floats
    if not (pcm := PLAIN_PCM.fullmatch(name)):
        return None
    if sound.header.startswith(b"RIFX"):  # FFmpeg overlooks that these samples are big-endian
        name = name.replace("le", "be")
    frame_bytes = channels * int(pcm["bits"] or 8) // 8
    length = sound.size // frame_bytes
    _check_limits(channels, fs, length / fs)
    store = PcmFile(path.resolve(), sound.start, frame_bytes, name, channels, fs)
    return Opened(store, channels, length, fs, sound.truncated, sound.fuma)


def _decoded(path: Path, file: BinaryIO, sound: Sound | None) -> Opened:
    """Measure the stream first, so that one past the limits is refused before it fills the disk."""
    options = {"ignore_length": "1"} if sound and sound.understated and sound.is_wav else {}
    with open_container(path, **options) as container:
        codec, is_ogg = _codec(container), container.format.name == "ogg"
        channels, fs = codec.channels, codec.sample_rate
        stated = stated_seconds(container)
        seconds = count_seconds(container, limits.LONGEST_SECONDS)
        _check_limits(channels, fs, seconds)
        check_space(channels * fs * seconds, "decoding it")
        order = ogg.channel_order(file, codec) if is_ogg else list(range(channels))
    with open_container(path, **options) as container:
        decoding = Decoding(container)
        spool = Spool((block[order] for block in _within_limits(decoding, fs)), channels)
    if not spool.length:
        raise InputError(UNREADABLE)
    if sound:
        cut = sound.truncated or (sound.understated and not options)
    else:
        cut = spool.length / fs + PADDING_SECONDS < stated or (is_ogg and not ogg.is_whole(file))
    return Opened(spool, channels, spool.length, fs, cut or not decoding.intact)


def _codec(container: InputContainer) -> av.AudioCodecContext:
    """The decoder of the first audio stream."""
    codec = container.streams.audio[0].codec_context if container.streams.audio else None
    if not (codec and codec.channels and codec.sample_rate):
        raise InputError(UNREADABLE)
    return codec


def _within_limits(decoding: Decoding, fs: int) -> Iterator[np.ndarray]:
    """The blocks, checked as they come, since packets can misstate their lengths."""
    length = 0
    for block in decoding:
        length += block.shape[1]
        _check_limits(len(block), fs, length / fs)
        yield block


def _check_limits(channels: int, fs: int, seconds: float) -> None:
    if channels > limits.MOST_CHANNELS:
        raise InputError(
            f"{channels} channels are past the limit of {limits.MOST_CHANNELS}; use fewer"
        )
    if fs > limits.HIGHEST_RATE:
        raise InputError(
            f"the sample rate is {fs} Hz; resample to {limits.HIGHEST_RATE} Hz or less"
        )
    if seconds > limits.LONGEST_SECONDS:
        raise InputError(
            f"it is past the limit of {limits.LONGEST_SECONDS / 3600:g} hours; split it"
        )
