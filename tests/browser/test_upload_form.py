"""The upload form in a real JupyterLab. It is one visit, since a server is slow to start."""

from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest
import soundfile
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

FS, SECONDS = 12000, 125  # long enough for the report to play from the files beside it
HOSTILE = "<b id=name>Q&A.wav"

# In place of a separation, each channel is one talker. It stops half way until it is told to go on.
NOTEBOOK = """
import os, time
from sparseroom.course import upload_form
from sparseroom.course.upload import job
from sparseroom.separation.plan import Talker
from sparseroom.separation.result import Result

def separate(recording, setup, talkers, method, options, bar):
    bar.n = 0.5
    bar.set_description_str(f"Separating {talkers}")
    while not os.path.exists("go"):
        time.sleep(0.05)
    found = (Talker(0, 0), Talker(90, 0))
    return Result(found, recording, method, 0.9, (), setup, rest=recording.select([0], 0))

job.separate_recording = separate
upload_form()
"""
# The browser reads no file past its first megabyte until release() is called.
HOLD = """() => {
    const { promise, resolve } = Promise.withResolvers();
    window.release = resolve;
    File.prototype.slice = function (start, stop) {
        const piece = Blob.prototype.slice.call(this, start, stop);
        return start < 1e6 ? piece : {arrayBuffer: () => promise.then(() => piece.arrayBuffer())};
    };
}"""


@pytest.fixture
def files(tmp_path):
    """Two recordings with a tone each, under bursts of noise that show them to be of one time."""
    time = np.arange(SECONDS * FS) / FS
    bursts = np.random.default_rng(0).normal(0, 0.1, len(time)) * (time % 1 < 0.4)
    for name, hertz, subtype in [("large.wav", 500, "DOUBLE"), (HOSTILE, 1000, "PCM_U8")]:
        sound = bursts + 0.02 * np.sin(2 * np.pi * hertz * time)
        soundfile.write(tmp_path / name, sound, FS, subtype)
    (tmp_path / "mics.csv").write_text("0,0,0\n1,0,0")
    (tmp_path / "notes.txt").write_text("not sound")
    return tmp_path


def test_files_survive_a_reload_are_waited_for_and_give_a_report(page, lab, run_code, files):
    def button(name):
        return form.get_by_role("button", name=name, exact=True)

    def add(name, *chosen):
        with page.expect_file_chooser() as chooser:
            button(name).press("Enter")
        chooser.value.set_files([files / file for file in chosen])

    run_code(NOTEBOOK)
    form = page.locator(".upload-form")
    names, status = form.locator(".uf-name"), form.get_by_role("status")

    add("Add a setup", "mics.csv")
    add("Add recordings", HOSTILE, "notes.txt")
    button("Move notes.txt up").press("Enter")
    expect(names).to_have_text(["notes.txt", HOSTILE, "mics.csv"])
    expect(button("Move notes.txt up")).to_be_focused()
    button("Separate").press("Enter")
    expect(form.locator(".uf-error")).to_contain_text("'notes.txt' cannot be used")
    button("Remove notes.txt").press("Space")
    expect(button("Add recordings")).to_be_focused()
    form.get_by_label("Talkers").select_option("2")
    form.get_by_label("Channels").press_sequentially("1,2")

    page.evaluate(HOLD)
    add("Add recordings", "large.wav")  # more than the server takes in one message
    expect(form).to_contain_text("1.0 MB of 12.0 MB")
    page.evaluate("jupyterapp.commands.execute('docmanager:save')")
    page.reload()
    expect(form).to_contain_text("'large.wav' had not all arrived")
    expect(names).to_have_text([HOSTILE, "large.wav", "mics.csv"])
    expect(form.get_by_label("Talkers")).to_have_value("2")
    expect(form.get_by_label("Channels")).to_have_value("1,2")
    assert not Axe().run(page, context=".upload-form").violations_count

    page.evaluate(HOLD)
    add("Add recordings", "large.wav")
    expect(form).to_contain_text("1.0 MB of 12.0 MB")
    button("Move large.wav up").click()
    button("Separate").click()
    expect(status).to_have_text("Waiting for 'large.wav' to arrive…")
    page.evaluate("release()")
    expect(status).to_have_text("Separating 2…")
    expect(form.get_by_label("Progress")).to_have_js_property("value", 0.5)
    (lab.folder / "go").touch()

    report = page.frame_locator("iframe[title='The report']")
    expect(report.locator("h1")).to_have_text("Talkers in large.wav")
    report.get_by_role("button", name="Play", exact=True).click()
    voice = report.locator("audio[aria-label='Talker 2']")
    assert voice.get_attribute("src").startswith("blob:")  # or it would hold on to a connection
    expect(voice).to_have_js_property("paused", False)
    expect(voice).to_have_js_property("duration", SECONDS)
    expect(report.locator(".mt-clock span").first).not_to_have_text("0:00")

    with page.expect_download() as download:
        form.get_by_role("link", name="Download").click()
    assert "/user/x/files/my%20book/sparseroom-voices-1/" in download.value.url
    archive = ZipFile(download.value.path())
    for file, hertz in [("talker_1.wav", 500), ("talker_2.wav", 1000)]:
        sound, _ = soundfile.read(BytesIO(archive.read(file)))
        assert abs(np.fft.rfft(sound[-FS:])).argmax() == hertz
