"""What FFmpeg does not tell of an Ogg file: the order of its channels, and whether it is whole."""

import os
import re
from typing import BinaryIO

import av

from sparseroom.errors import InputError

LARGEST_PAGE = 65_307  # bytes
END_OF_STREAM = 4  # a flag in a page's header

# Ogg stores up to eight channels in an order of its own (Vorbis I, section 4.3.9). For each
# stored channel, this is its place in WAV's order, to which FFmpeg's decoders move it.
WAV_PLACES = {
    3: [0, 2, 1],
    5: [0, 2, 1, 3, 4],
    6: [0, 2, 1, 4, 5, 3],
    7: [0, 2, 1, 5, 6, 4, 3],
    8: [0, 2, 1, 6, 7, 4, 5, 3],
}
BY_FFMPEG = re.compile(rb"(\x03vorbis|OpusTags).{4}(Lavf|ffmpeg)", re.DOTALL)  # the vendor string
BY_XIPH_TOOLS = re.compile(rb"ENCODER=(oggenc|opusenc)")


def channel_order(file: BinaryIO, codec: av.AudioCodecContext) -> list[int]:
    """Which decoded channel was each of the channels that the file's writer was given.

    FFmpeg and Xiph's tools move the channels into Ogg's order, and decoding moves them back.
    Others, such as libsndfile and SoX, store them as they come, so that move must be undone.
    """
    as_decoded = list(range(codec.channels))
    surround_opus = codec.name == "opus" and (codec.extradata or b"")[18:19] == b"\1"
    if not (codec.name == "vorbis" or surround_opus):
        return as_decoded
    file.seek(0)
    head = file.read(LARGEST_PAGE)
    if BY_FFMPEG.search(head) and surround_opus and codec.channels in (5, 7):
        raise InputError(
            f"FFmpeg can mix up {codec.channels} channels when it writes Opus, and the file does "
            "not say whether it did; export FLAC, or encode with -mapping_family 255"
        )
    if BY_FFMPEG.search(head) or BY_XIPH_TOOLS.search(head):
        return as_decoded
    return WAV_PLACES.get(codec.channels, as_decoded)


def is_whole(file: BinaryIO) -> bool:
    """Whether the last page is all there, and says that it is the last."""
    file.seek(max(file.seek(0, os.SEEK_END) - LARGEST_PAGE, 0))
    tail = file.read()
    page = tail[tail.rfind(b"OggS\0") :]
    if len(page) < 27:  # the fixed part of the header, which ends with the number of segments
        return False
    content = 27 + page[26]
    return bool(page[5] & END_OF_STREAM) and len(page) >= content + sum(page[27:content])
