"""Where the samples lie in a file made of chunks: WAV, RF64, W64, AIFF or CAF.

The header states their size, but cannot be trusted. A writer fills it in last, so it is stale
after a power cut and a placeholder after a pipe, and in a WAV it overflows at 4 GiB. So the
samples are taken to run on until the metadata begins, or the file ends.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import BinaryIO, Literal, NamedTuple

MOST_CHUNKS = 1000
MOST_METADATA_BYTES = 2**22  # searched for at the end of a file whose header is wrong
LARGEST_FRAME = 1024  # bytes: 128 channels in double precision

FORMAT_NAMES = (b"ds64", b"fmt ", b"COMM", b"desc")
METADATA_NAMES = re.compile(
    rb"LIST|list|id3 |ID3[ \2\3\4]|cue |iXML|bext|axml|_PMX|JUNK|junk|PAD |smpl|cart|levl|PEAK"
    rb"|COMM|COMT|ANNO|NAME|MARK|APPL|info|free|pakt|APET"
)
# What SoX, GStreamer, arecord and FFmpeg state for "unknown", rounded to whole frames or not.
PLACEHOLDERS = (0x7F000000, 0x7FFF0000, 0x7FFFF000, 2**31, 2**32, 2**63, 2**64)
FUMA_GUID = bytes.fromhex("2107d3118644c8c1ca000000")  # the end of a .amb file's subformat


class Chunk(NamedTuple):
    """A name, and the offsets of the chunk, of its content, and of the content's stated end."""

    name: bytes
    offset: int
    start: int
    stop: int


@dataclass(frozen=True)
class Framing:
    """How a family of files frames its chunks: each is a name, a size, and then the content."""

    first: int = 12  # the offset of the first chunk
    name_bytes: int = 4
    size_bytes: int = 4
    byteorder: Literal["little", "big"] = "little"
    counted: int = 0  # bytes of a chunk's own header that its size includes
    alignment: int = 2
    sound_name: bytes = b"data"
    preamble: int = 0  # bytes before the samples in their chunk

    def chunks(self, file: BinaryIO, offset: int) -> Iterator[Chunk]:
        """The chunks from ``offset`` on, as their sizes lead from each to the next."""
        width, end = self.name_bytes + self.size_bytes, file.seek(0, os.SEEK_END)
        while offset + width <= end:
            header = _read(file, offset, width)
            size = max(int.from_bytes(header[self.name_bytes :], self.byteorder) - self.counted, 0)
            yield Chunk(header[:4], offset, offset + width, offset + width + size)
            offset = self.aligned(offset + width + size)

    def aligned(self, offset: int) -> int:
        """Where a chunk starts, if the one before it ends at ``offset``."""
        return offset + -offset % self.alignment

    def size_field(self, size: int) -> bytes:
        """How a chunk states that it holds ``size`` bytes."""
        return (size + self.counted).to_bytes(self.size_bytes, self.byteorder)


FRAMINGS = {
    b"RIFF": Framing(),
    b"RF64": Framing(),
    b"BW64": Framing(),
    b"RIFX": Framing(byteorder="big"),
    b"riff": Framing(first=40, name_bytes=16, size_bytes=8, counted=24, alignment=8),
    b"FORM": Framing(byteorder="big", sound_name=b"SSND", preamble=8),
    b"caff": Framing(first=8, size_bytes=8, byteorder="big", alignment=1, preamble=4),
}


@dataclass(frozen=True)
class Sound:
    """The samples of a file.

    Attributes:
        start: The offset of their first byte.
        size: How many bytes of them there really are.
        header: A small file of the same format, from which a decoder can tell their encoding.
        understated: Whether there are more than the file says.
        truncated: Whether the recording goes on beyond them.
    """

    start: int
    size: int
    header: bytes
    understated: bool
    truncated: bool

    @property
    def is_wav(self) -> bool:
        """Whether the file is a WAV, of any size."""
        return self.header[8:12] == b"WAVE"

    @property
    def fuma(self) -> bool:
        """Whether the header says that the channels are B-format."""
        return FUMA_GUID in self.header


def find_sound(file: BinaryIO) -> Sound | None:
    """The samples of a file, or None if it is not made of chunks."""
    framing, end = FRAMINGS.get(_read(file, 0, 4)), file.seek(0, os.SEEK_END)
    if framing is None:
        return None
    chunks: dict[bytes, Chunk] = {}
    for chunk in islice(framing.chunks(file, framing.first), MOST_CHUNKS):
        chunks.setdefault(chunk.name, chunk)
    if framing.sound_name not in chunks:
        return None
    sound = chunks[framing.sound_name]
    start, stated = sound.start + framing.preamble, sound.stop
    if sound.name == b"SSND":  # its preamble says how much padding comes first
        start += int.from_bytes(_read(file, sound.start, 4), "big")
    if b"ds64" in chunks:  # RF64 keeps its 64-bit sizes in a chunk of their own
        stated = start + int.from_bytes(_read(file, chunks[b"ds64"].start + 8, 8), "little")
    unknown = any(abs(stated - start - size) <= LARGEST_FRAME for size in PLACEHOLDERS)
    stop = stated if _ends_at(file, framing, stated, end) else _metadata_start(file, framing, start)
    joined = stop < end and _read(file, framing.aligned(stop), 4) in FRAMINGS
    return Sound(
        start,
        max(stop - start, 0),
        _header(file, framing, chunks),
        understated=stop > stated,
        truncated=(stated > end and not unknown) or joined,
    )


def _ends_at(file: BinaryIO, framing: Framing, offset: int, end: int) -> bool:
    """Whether all that follows ``offset`` is padding or metadata."""
    if offset > end:
        return False
    id3v1 = end - 128 if end > 128 and _read(file, end - 128, 3) == b"TAG" else end
    return any(
        place + framing.name_bytes + framing.size_bytes > id3v1  # no room for a chunk
        or METADATA_NAMES.match(_read(file, place, 4))
        or _leads_to(file, framing, place, id3v1)
        for place in (offset, framing.aligned(offset))  # some writers forget to pad
    )


def _leads_to(file: BinaryIO, framing: Framing, offset: int, end: int) -> bool:
    """Whether chunks lead from ``offset`` to known metadata or exactly to ``end``."""
    for chunk in islice(framing.chunks(file, offset), MOST_CHUNKS):
        if chunk.offset > offset and METADATA_NAMES.match(chunk.name):
            return True
        if not any(chunk.name) or chunk.start == chunk.stop:  # silence reads as empty chunks
            return False
        if end in (chunk.stop, framing.aligned(chunk.stop)):
            return True
    return False


def _metadata_start(file: BinaryIO, framing: Framing, start: int) -> int:
    """Where the chunks that close the file begin; or its end, if there are none."""
    end = file.seek(0, os.SEEK_END)
    tail = min(max(start, end - MOST_METADATA_BYTES), end)
    names = METADATA_NAMES.finditer(_read(file, tail, end - tail))
    places = (tail + name.start() for name in islice(names, MOST_CHUNKS))
    return next((place for place in places if _leads_to(file, framing, place, end)), end)


def _header(file: BinaryIO, framing: Framing, chunks: dict[bytes, Chunk]) -> bytes:
    """The file with only its format's chunks and a little silence, and with true sizes."""

    def rebuilt(chunk: Chunk, content: bytes) -> bytes:
        name = _read(file, chunk.offset, framing.name_bytes)
        padded = content.ljust(framing.aligned(len(content)), b"\0")
        return name + framing.size_field(len(content)) + padded

    body = b"".join(
        rebuilt(chunk, _read(file, chunk.start, min(chunk.stop - chunk.start, LARGEST_FRAME)))
        for chunk in map(chunks.get, FORMAT_NAMES)
        if chunk
    ) + rebuilt(chunks[framing.sound_name], bytes(LARGEST_FRAME))
    opening, width = _read(file, 0, framing.first), framing.name_bytes + framing.size_bytes
    if framing.first < width:  # CAF alone is not itself one chunk
        return opening + body
    return rebuilt(Chunk(opening[:4], 0, width, framing.first), opening[width:] + body)


def _read(file: BinaryIO, offset: int, count: int) -> bytes:
    file.seek(offset)
    return file.read(count)
