"""The upload form, sent the messages that its other half would send from a browser."""

import json
import subprocess
import sys
import tempfile
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest
import soundfile
from bs4 import BeautifulSoup

from sparseroom import speech
from sparseroom.acoustics import Room, record
from sparseroom.course import upload_form
from sparseroom.course.explorer import STATIC_VARIABLE
from sparseroom.course.upload import job, results
from sparseroom.course.upload.inbox import MOST_BYTES, PREFIX
from sparseroom.course.upload.previews import previews_in, write_previews
from sparseroom.errors import InputError
from sparseroom.geometry import direction

CENTRE = np.array([2.0, 1.5, 1.0])
MICS = CENTRE + 0.05 * direction([0, 90, 180, 270])
INLINE = f"[array]\npositions = {MICS.tolist()}".encode()
CSV = "\n".join(",".join(map(str, row)) for row in MICS).encode()


def wav(audio, fs=16000):
    file = BytesIO()
    soundfile.write(file, audio.T, fs, format="WAV", subtype="FLOAT")
    return file.getvalue()


def ask(form, do, *pieces, **request):
    form._handle_custom_msg({"do": do, **request}, [memoryview(piece) for piece in pieces])


def send(form, field, name, content, size=None, key=None):
    """Announce a file of ``size``, and send ``content``, which may be only its start."""
    ask(form, "add", key=key or name, field=field, name=name, size=size or len(content))
    for start in range(0, len(content), 100_000):
        ask(form, "append", content[start : start + 100_000], key=key or name, start=start)


def press(form, root="/"):
    ask(form, "separate", server_root=str(root))
    return form.state


def refusal(form):
    state = press(form)
    assert not (state["result"] or state["waiting"] or state["progress"])
    return state["error"]


def names(form):
    return [file["name"] for file in form.state["files"]]


def stored(tmp_path):
    return [path.read_bytes() for path in tmp_path.glob("temporary/*/*")]


@pytest.fixture(scope="module")
def audio():
    dry = speech.talkers(["f1_en_allison"], 2.0)
    return record(dry, Room((4, 3, 3), 0.6), [CENTRE + direction(60, 20)], MICS, 16000)


@pytest.fixture
def form(monkeypatch, tmp_path):
    for name in ("temporary", "my book"):
        (tmp_path / name).mkdir()
    monkeypatch.delenv(STATIC_VARIABLE, raising=False)
    monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / "my book/chapter.ipynb"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    form = upload_form()
    yield form
    form.close()


@pytest.fixture
def calls(monkeypatch):
    """The recording, setup and count that each separation is given. None is carried out."""
    given = []

    def note(recording, setup, talkers, *_):
        given.append((recording.read(0, recording.length), setup, talkers))
        raise InputError("noted")

    monkeypatch.setattr(job, "separate_recording", note)
    return given


def test_a_recording_gives_progress_and_a_new_folder_with_its_zip(
    form, audio, tmp_path, monkeypatch
):
    name, states = '"></main><b id=name>Q&A.wav', []
    (tmp_path / "my book/sparseroom-voices-1").write_text("mine")
    form.observe(lambda change: states.append(change.new), "state")
    send(form, "recordings", name, wav(np.vstack([0 * audio[0], audio])))
    send(form, "setup", "ring.toml", INLINE)
    ask(form, "choose", field="channels", value="2-5")
    monkeypatch.setenv("HOME", str(tmp_path.parent))
    address = press(form, f"~/{tmp_path.name}")["result"]["address"]
    assert address == "files/my%20book/sparseroom-voices-2/"
    assert (tmp_path / "my book/sparseroom-voices-1").read_text() == "mine"

    folder = tmp_path / "my book/sparseroom-voices-2"
    files = ZipFile(folder / "voices.zip")
    page = BeautifulSoup(files.read("report.html"), "html.parser")
    linked = [link["href"] for link in page.select(".files a")]
    assert sorted(files.namelist()) == sorted(["report.html", *linked])
    assert name in page.h1.text and not page.select("#name")
    assert "of 4 channels" in page.text
    (talker,) = json.loads(files.read("result.json"))["talkers"]
    assert talker["azimuth"] == pytest.approx(60, abs=5)

    steps = [state["progress"] for state in states if state["progress"]]
    assert {"Reading the files", "Separating", "Writing the results"} <= {s["step"] for s in steps}
    assert max(len(json.dumps(state)) for state in states) < 2000
    assert not results.describe(folder, str(tmp_path / "temporary"))["address"]

    send(form, "setup", "ring.toml", b"[array")
    assert "ring.toml is not valid TOML" in refusal(form)  # and the earlier result is not shown


def test_recordings_go_in_the_order_shown(form, audio, calls):
    for n, name in enumerate(["a.wav", "a.wav", "b.wav", "c.wav"]):
        send(form, "recordings", name, wav(audio[n]), key=str(n))
        send(form, "setup", "mics.csv", CSV, key=f"sheet {n}")
    for key, step in [("3", -1), ("0", -1), ("0", 1), ("2", 1)]:
        ask(form, "move", key=key, step=step)
    assert names(form) == ["a.wav (2)", "a.wav", "c.wav", "b.wav", "mics.csv"]
    ask(form, "choose", field="talkers", value="3")
    press(form)
    ((heard, setup, talkers),) = calls
    assert heard == pytest.approx(audio[[1, 0, 3, 2]], abs=1e-6)
    assert setup.mics == pytest.approx(MICS) and talkers == 3


def test_a_device_and_channels_reach_the_setup(form, audio, calls):
    send(form, "recordings", "a.wav", wav(audio))
    press(form)
    assert "respeaker-usb" in dict(form.offered["device"])
    ask(form, "choose", field="device", value="respeaker-usb")
    ask(form, "choose", field="channels", value="4, 3,2,1")
    press(form)
    (_, bare, count), (_, device, _) = calls
    assert not bare.array.has_geometry and count is None
    assert len(device.mics) == 4 and device.array.channels == (4, 3, 2, 1)
    ask(form, "choose", field="channels", value="left")
    assert "left" in refusal(form)


def test_a_setup_reads_the_uploaded_sheet_and_no_name_is_a_path(form, audio, calls, tmp_path):
    (tmp_path / "ring.csv").write_bytes(b"0,0,0\n1,0,0")
    send(form, "recordings", str(tmp_path / "a.wav"), wav(audio))
    toml = f"[Array]\nPositions = '{tmp_path / 'ring.csv'}'"
    send(form, "setup", str(tmp_path / "a.TOML"), toml.encode())
    assert "a.TOML' names the sheet" in refusal(form)
    send(form, "setup", "../../mine.csv", b"1,2\nthree")
    assert "mine.csv" in refusal(form)
    send(form, "setup", "../../mine.csv", CSV)
    press(form)
    assert calls[0][1].mics == pytest.approx(MICS)
    assert {path.name for path in tmp_path.iterdir()} == {"my book", "ring.csv", "temporary"}

    send(form, "setup", "inline.toml", INLINE)
    assert "'inline.toml' names no sheet" in refusal(form)


def test_separate_waits_for_a_file_whose_pieces_may_be_lost_or_repeated(form, audio, calls):
    content = wav(audio)
    send(form, "recordings", "a.wav", content[:1000], size=len(content))
    assert press(form)["waiting"]
    for start, stop in [(0, 1000), (2000, None), (1000, 2000)]:
        ask(form, "append", content[start:stop], key="a.wav", start=start)
    assert not calls
    for _ in range(2):
        ask(form, "append", content[2000:], key="a.wav", start=2000)
    assert len(calls) == 1 and calls[0][0] == pytest.approx(audio, abs=1e-6)


@pytest.mark.parametrize("event", ["remove", "open", "abandon"])
def test_nothing_is_separated_without_a_file_that_was_waited_for(form, audio, calls, event):
    send(form, "recordings", "a.wav", wav(audio))
    send(form, "recordings", "b.wav", b"RIFF", size=1000)
    press(form)
    ask(form, event, key="b.wav")
    assert not calls and not form.state["waiting"]
    assert event == "remove" or "'b.wav'" in form.state["error"]


@pytest.mark.parametrize(
    ("field", "file", "cause"),
    [
        ("recordings", ("b.wav", b""), "'b.wav' is empty"),
        ("recordings", ("b.wav", INLINE), "'b.wav' cannot be used"),
        ("recordings", ("b.wav", b"", MOST_BYTES - 1000), "'b.wav' takes the files past"),
        ("recordings", ("b.wav", wav(np.ones(18_010), fs=10)), "'b.wav' is past the form's limit"),
        ("setup", ("b.toml", "[array]".encode("utf-16")), "b.toml is not UTF-8"),
        ("setup", ("b.csv", b"0,0,0\n1,0,0"), "4 channels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gives_a_message(form, audio, field, file, cause):
    send(form, "recordings", "a.wav", wav(audio))
    send(form, field, *file)
    assert cause in refusal(form)


def test_uploads_are_deleted_when_removed_replaced_refused_or_closed(form, tmp_path):
    assert "there is no recording" in refusal(form)
    send(form, "recordings", "removed", b"1")
    send(form, "recordings", "cut", b"2", size=2)
    send(form, "setup", "old.csv", b"3")
    send(form, "setup", "new.csv", b"4")
    ask(form, "remove", key="removed")
    ask(form, "open")
    assert stored(tmp_path) == [b"4"]
    form.close()
    assert not list(tmp_path.glob("temporary/*"))


def test_a_new_form_deletes_the_uploads_of_dead_kernels_only(form, tmp_path):
    send(form, "recordings", "a.wav", b"live")
    with subprocess.Popen([sys.executable, "-c", ""]) as kernel:
        orphan = tmp_path / f"temporary/{PREFIX}{kernel.pid}-abc"
    orphan.mkdir()
    (orphan / "0").write_bytes(b"dead")
    upload_form().close()
    assert stored(tmp_path) == [b"live"]


def test_a_bar_starts_no_process_that_would_keep_a_kernel_from_tidying_up():
    code = (
        "import psutil; from sparseroom.separation.progress import RelayedBar, new_bar\n"
        "new_bar(False), RelayedBar(lambda *_: None); print(psutil.Process().children())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_a_preview_keeps_its_sounds_time_and_level(tmp_path):
    def tone(fs):
        return 0.9 * np.sin(2 * np.pi * 440 * np.arange(2 * fs) / fs)

    soundfile.write(tmp_path / "rest.wav", tone(44100), 44100)
    write_previews(tmp_path)
    copy, fs = soundfile.read(tmp_path / previews_in(tmp_path)["rest.wav"])
    assert copy[100:-100] == pytest.approx(tone(fs)[100:-100], abs=1e-3)


def test_a_full_disk_gives_a_message_and_leaves_no_folder(form, audio, monkeypatch, tmp_path):
    def full(*_):
        raise OSError("no space")

    monkeypatch.setattr(job, "separate_recording", lambda *_: None)
    monkeypatch.setattr(results, "write_folder", full)
    send(form, "recordings", "a.wav", wav(audio))
    assert "OSError: no space" in refusal(form)
    assert not list(tmp_path.glob("my book/*"))


def test_the_static_site_gets_a_sentence(monkeypatch):
    monkeypatch.setenv(STATIC_VARIABLE, "1")
    assert "needs a running kernel" in upload_form().text
