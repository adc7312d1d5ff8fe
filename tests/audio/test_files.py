import shutil
import struct
import tracemalloc
from io import BytesIO
from pathlib import Path

import av
import numpy as np
import pytest
import soundfile

from sparseroom import InputError, limits
from sparseroom.audio import Recording, files

FS = 48000
NOISE = np.random.default_rng(0).integers(-(2**14), 2**14, (4, FS)) / 2**15
DATA_BYTES = 2 * NOISE.size


def tones(channels, seconds=1):
    """A pitch for each channel, low enough to pass through a subwoofer's."""
    pitches = 40 + 10 * np.arange(channels)[:, None]
    return 0.3 * np.sin(2 * np.pi * pitches * np.arange(seconds * FS) / FS)


def written(audio, form="WAV", subtype=None, fs=FS, **options):
    file = BytesIO()
    soundfile.write(file, audio.T, fs, subtype, format=form, **options)
    return file.getvalue()


class Pipe(BytesIO):
    def seekable(self):
        return False


def encoded(audio, form, codec, layout=None, piped=False, **options):
    file, layout = Pipe() if piped else BytesIO(), layout or f"{len(audio)}c"
    with av.open(file, "w", form) as container:
        stream = container.add_stream(codec, FS, layout=layout, options=options)
        frame = av.AudioFrame.from_ndarray(audio.T.astype("f4").reshape(1, -1), "flt", layout)
        frame.rate, frame.pts = FS, 0
        container.mux(stream.encode(frame) + stream.encode())
    return file.getvalue()


def chunk(name, content):
    return name + struct.pack("<I", len(content)) + content + bytes(len(content) % 2)


def wav(data=DATA_BYTES, riff=None, after=b""):
    """The noise as a WAV that states these sizes."""
    plain = written(NOISE)
    riff = len(plain) + len(after) - 8 if riff is None else riff
    sizes = struct.pack("<I", riff), struct.pack("<I", data)
    return plain[:4] + sizes[0] + plain[8:40] + sizes[1] + plain[44:] + after


@pytest.fixture
def opened(tmp_path):
    def open_bytes(content, name="recording"):
        (tmp_path / name).write_bytes(content)
        return Recording.open(tmp_path / name)

    return open_bytes


def assert_whole(recording, audio):
    assert not recording.truncated
    np.testing.assert_array_equal(recording.read(0, recording.length), audio)


def order_of(recording):
    """For each channel, which of the tones it holds."""
    pitches = tones(recording.channels)[:, : FS // 2]
    return (recording.read(0, FS // 2) @ pitches.T).argmax(axis=1).tolist()


@pytest.mark.parametrize(
    ("form", "subtype", "endian"),
    [
        (form, subtype, "FILE")
        for form in ("WAV", "WAVEX", "RF64", "W64", "AIFF", "CAF", "AU")
        for subtype in ("PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE", "ULAW", "ALAW")
        if soundfile.check_format(form, subtype)
    ]
    + [("WAV", "PCM_24", "BIG"), ("WAV", "FLOAT", "BIG"), ("AIFF", "PCM_16", "LITTLE")]
    + [("WAV", "IMA_ADPCM", "FILE"), ("FLAC", "PCM_24", "FILE")],
)
def test_every_format_gives_the_samples_that_libsndfile_gives(opened, form, subtype, endian):
    content = written(NOISE[:2], form, subtype, endian=endian)
    recording = opened(content)
    assert not recording.truncated and recording.fs == FS
    expected = soundfile.read(BytesIO(content))[0].T
    np.testing.assert_allclose(recording.read(0, 2 * FS), expected, atol=1e-7)


def test_floats_keep_any_level_and_their_nans_in_128_channels(opened):
    audio = 1e-200 * tones(128)[:, :999]
    audio[77, 5], audio[3, 9] = np.nan, 1e200
    assert_whole(opened(written(audio, subtype="DOUBLE")), audio)


def test_24_bits_in_four_bytes_are_integers(opened):
    content = written(NOISE / 256, subtype="PCM_32")
    assert_whole(opened(content[:34] + struct.pack("<H", 24) + content[36:]), NOISE / 256)


TRAILERS = {
    "nothing": b"",
    "LIST": chunk(b"LIST", b"INFO" + chunk(b"INAM", b"R\xe9union\0")),
    "several": b"".join(chunk(name, b"x" * 333) for name in (b"id3 ", b"cue ", b"iXML", b"bext")),
}


@pytest.mark.parametrize("after", TRAILERS.values(), ids=TRAILERS)
@pytest.mark.parametrize(
    ("data", "riff"),
    [
        (DATA_BYTES, None),
        (DATA_BYTES // 4, None),
        (DATA_BYTES // 4, DATA_BYTES // 4 + 36),
        (0, 36),
        (0, 0),
        (0xFFFFFFFF, 0xFFFFFFFF),
        (0x7FFFF000, 0x7FFFF024),
    ],
)
def test_a_wav_is_read_whole_whatever_its_header_says(opened, data, riff, after):
    assert_whole(opened(wav(data, riff, after)), NOISE)


@pytest.mark.parametrize(
    "after",
    [chunk(b"Own1", b"x" * 99), TRAILERS["several"][:100], b"TAG" + b"x" * 125, b"ID3\4" * 99],
    ids=["unknown", "cut", "ID3v1", "ID3v2"],
)
def test_odd_metadata_is_not_sound(opened, after):
    assert_whole(opened(wav(after=after)), NOISE)


def test_silence_after_a_stale_size_is_not_metadata(opened):
    audio = np.hstack([NOISE, 0 * NOISE, NOISE])
    assert_whole(opened(wav() + written(audio)[44 + DATA_BYTES :]), audio)


def test_a_wav_past_4_gib_is_read_to_its_end(tmp_path):
    header = written(np.zeros((128, 0)))[:40] + struct.pack("<I", 256)
    with (tmp_path / "long.wav").open("wb") as file:
        file.write(header)
        file.seek(44 + 2**32)  # which leaves a hole, and takes no space
        file.write(np.full(128, 2**14, "<i2").tobytes() + TRAILERS["LIST"])
    recording = Recording.open(tmp_path / "long.wav")
    (last,) = recording.read(2**24, 2**25).T
    (tmp_path / "long.wav").unlink()
    assert set(last) == {0.5} and not recording.truncated


@pytest.mark.parametrize(
    ("form", "codec"),
    [
        ("wav", "pcm_s16le"),
        ("w64", "pcm_s24le"),
        ("aiff", "pcm_s16be"),
        ("caf", "pcm_s16be"),
        ("flac", "flac"),
    ],
)
def test_a_piped_file_is_whole(opened, form, codec):
    assert_whole(opened(encoded(NOISE, form, codec, piped=True)), NOISE)


@pytest.mark.parametrize("step", [1, -1], ids=["loud first", "quiet first"])
def test_a_piped_mp3_of_variable_rate_is_whole(opened, step):
    audio = np.hstack([NOISE[:2], 0 * tones(2, 3)])[:, ::step]
    recording = opened(encoded(audio, "mp3", "libmp3lame", piped=True, abr="1", b="200k"))
    assert recording.seconds == pytest.approx(4, abs=0.06) and not recording.truncated


MAKERS = {
    "flac": lambda audio: written(audio, "FLAC"),
    "piped flac": lambda audio: encoded(audio, "flac", "flac", piped=True),
    "vorbis": lambda audio: written(audio, "OGG"),
    "opus": lambda audio: encoded(audio, "ogg", "libopus"),
    "mp3": lambda audio: encoded(audio, "mp3", "libmp3lame"),
    "webm": lambda audio: encoded(audio, "webm", "libopus"),
}
LONG = np.tile(NOISE[:2], 4)


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_a_compressed_file_is_truncated_only_if_it_is_cut_or_damaged(opened, make):
    content = make(LONG)
    half = len(content) // 2
    assert opened(content).length == 4 * FS and not opened(content).truncated
    for broken in content[:half], content[:half] + bytes(3000) + content[half + 3000 :]:
        recording = opened(broken)
        assert recording.truncated and 0.9 < recording.seconds < 2.1


@pytest.mark.parametrize("form", ["WAV", "RF64", "W64", "AIFF", "CAF", "AU"])
def test_a_cut_file_is_read_as_far_as_it_goes(opened, form):
    recording = opened(written(NOISE, form, "PCM_16")[: -8 * 10000 - 3])
    assert recording.truncated
    np.testing.assert_array_equal(recording.read(0, FS), NOISE[:, :-10001])


def test_two_wavs_joined_end_to_end_are_not_taken_for_one(opened):
    assert opened(wav() + wav()).truncated


@pytest.mark.parametrize(("form", "codec"), [("ogg", "libopus"), ("ipod", "aac"), ("flac", "flac")])
@pytest.mark.parametrize("layout", ["5.1", "7.1"])
def test_ffmpegs_files_come_in_the_order_of_the_wav(opened, form, codec, layout):
    channels = av.AudioLayout(layout).nb_channels
    assert order_of(opened(encoded(tones(channels), form, codec, layout))) == [*range(channels)]


@pytest.mark.parametrize("subtype", ["VORBIS", "OPUS"])
@pytest.mark.parametrize("channels", range(2, 10))
def test_libsndfiles_ogg_comes_in_the_order_given(opened, subtype, channels):
    assert order_of(opened(written(tones(channels), "OGG", subtype))) == [*range(channels)]


def with_vendor(content, vendor):
    """An Ogg Vorbis file whose second page names another writer, with its checksum mended."""
    start = content.index(b"OggS", 4)
    stop, name = content.index(b"OggS", start + 4), content.index(b"Xiph.Org") - start
    page, checksum = bytearray(content[start:stop]), 0
    page[name : name + len(vendor)], page[22:26] = vendor, bytes(4)
    for byte in page:
        checksum ^= byte << 24
        for _ in range(8):
            checksum = checksum << 1 ^ (0x104C11DB7 if checksum >> 31 else 0)
    page[22:26] = struct.pack("<I", checksum)
    return content[:start] + page + content[stop:]


@pytest.mark.parametrize("stored", [[0, 2, 1, 4, 5, 3], [0, 2, 1, 6, 7, 4, 5, 3]])
def test_ffmpegs_vorbis_comes_in_the_order_of_the_wav(opened, stored):
    content = with_vendor(written(tones(len(stored))[stored], "OGG"), b"Lavf")
    assert order_of(opened(content)) == sorted(stored)


@pytest.mark.parametrize("layout", ["5.0", "6.1"])
def test_opus_that_ffmpeg_may_have_mixed_up_is_refused_and_the_mend_works(opened, layout):
    audio = tones(av.AudioLayout(layout).nb_channels)
    with pytest.raises(InputError, match="mapping_family 255"):
        opened(encoded(audio, "ogg", "libopus", layout))
    mended = opened(encoded(audio, "ogg", "libopus", layout, mapping_family="255"))
    assert order_of(mended) == [*range(len(audio))]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("empty.flac", b""),
        ("header.wav", wav()[:30]),
        ("list.m3u8", b"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.mp3\n#EXT-X-ENDLIST\n"),
        ("list.wav", b"ffconcat version 1.0\nfile other.mp3\n"),
    ],
)
def test_what_holds_no_sound_of_its_own_is_refused(opened, name, content):
    opened(MAKERS["mp3"](NOISE[:2]), "other.mp3")
    with pytest.raises(InputError, match=f"{name}.*not audio"):
        opened(content, name)


@pytest.mark.parametrize("name", ["concat:other.flac", "file:other.flac", "100%d?.flac"])
def test_a_name_is_never_a_url(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    Path("other.flac").write_bytes(written(NOISE[::-1], "FLAC"))
    Path(name).write_bytes(written(NOISE, "FLAC"))
    assert_whole(Recording.open(name), NOISE)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: written(np.zeros((129, 9))), "limit of 128"),
        (lambda: written(NOISE, "FLAC", fs=384000), "384000 Hz"),
        (lambda: written(NOISE, fs=5), "limit of 2 hours"),
        (lambda: written(NOISE, "FLAC", fs=5), "limit of 2 hours"),
    ],
)
def test_a_file_past_a_limit_is_refused_before_it_is_decoded(opened, monkeypatch, content, cause):
    monkeypatch.delattr(files, "Spool")
    with pytest.raises(InputError, match=cause):
        opened(content())


def test_decoding_stops_at_the_limit_though_the_packets_misstate_their_length(opened, monkeypatch):
    monkeypatch.setattr(files, "count_seconds", lambda *_: 0)
    monkeypatch.setattr(limits, "LONGEST_SECONDS", 0.5)
    with pytest.raises(InputError, match="past the limit"):
        opened(written(NOISE, "FLAC"))


def test_a_file_that_would_fill_the_disk_is_refused(opened, monkeypatch):
    full = shutil.disk_usage(".")._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
    with pytest.raises(InputError, match="TMPDIR"):
        opened(written(NOISE, "FLAC"))


@pytest.mark.parametrize("form", ["WAV", "FLAC"])
def test_a_file_is_never_held_in_memory(tmp_path, form):
    (tmp_path / "long").write_bytes(written(np.tile(NOISE, 60), form))
    tracemalloc.start()
    peaks = [abs(second).max() for second in Recording.open(tmp_path / "long").stretches(FS)]
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peaks == [abs(NOISE).max()] * 60 and most < 8 * NOISE.nbytes
