import json
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile

from sparseroom import metrics
from sparseroom.cli import main
from sparseroom.display import folder as folder_module
from sparseroom.experiments.scenes import running_scene

QUICK = ["--method", "omp", "--talkers", "2"]


@pytest.fixture(scope="module")
def scene():
    return running_scene(2, seconds=1.5)


@pytest.fixture
def run(scene, tmp_path, monkeypatch):
    """Saves the scene under a name, unless that exists, and runs the command on it."""
    monkeypatch.chdir(tmp_path)
    scene.setup.save("setup.toml")

    def command(*options, name="mix.wav", subtype=None, out="out"):
        if not Path(name).exists():
            soundfile.write(name, 0.9 * scene.audio.T / abs(scene.audio).max(), scene.fs, subtype)
        return main(["separate", name, "--setup", "setup.toml", "--out", out, *options])

    return command


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.parametrize(
    ("name", "subtype"),
    [("a.wav", s) for s in ("PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE", "ULAW")]
    + [("Réunion 1.FLAC", "PCM_24"), ("a.ogg", "VORBIS")],
)
def test_every_format_gives_the_talkers(run, scene, name, subtype):
    assert run(*QUICK, name=name, subtype=subtype) == 0
    summary = json.loads(Path("out/result.json").read_text())
    voices = np.array([soundfile.read(Path("out", t["file"]))[0] for t in summary["talkers"]])
    assert summary["format"] == 1
    assert voices.shape == scene.dry.shape and abs(voices).max() == pytest.approx(0.9, abs=1e-3)
    scores = metrics.score(scene.dry, voices, scene.fs)
    assert [summary["talkers"][i]["position"] for i in scores.order] == scene.sources.tolist()
    assert scores.sir.min() > 12


def test_a_result_is_replaced_only_on_request_and_other_files_stay(run, capsys):
    run("--method", "omp", "--talkers", "3")
    Path("out/notes.txt").write_text("mine")
    before = contents("out")
    assert run(*QUICK) == 2 and "--overwrite" in capsys.readouterr().err
    assert contents("out") == before
    assert run(*QUICK, "--overwrite") == 0
    assert set(contents("out")) == set(before) - {"talker_3.wav"}


def test_overwrite_deletes_only_the_voices_that_the_earlier_result_lists(run):
    run("--method", "omp", "--talkers", "1")
    mine = [
        "out/Talker_7.wav",
        "out/talker_01.wav",
        "out/talker_9.wav",
        "out/a.txt",
        "talker_1.wav",
    ]
    for name in (*mine, "out/rest.wav"):
        Path(name).write_text("mine")
    summary = json.loads(Path("out/result.json").read_text()) | {"rest": "rest.wav"}
    claims = ["a.txt", "../talker_1.wav", str(Path("talker_1.wav").resolve()), ".", 7, []]
    summary["talkers"] += [{"file": name} for name in claims]
    Path("out/result.json").write_text(json.dumps(summary))
    assert run(*QUICK, "--overwrite") == 0
    assert [Path(name).read_text() for name in mine] == ["mine"] * 5
    assert contents("out").get("rest.wav") != b"mine"


@pytest.mark.parametrize(
    "name",
    [
        "talker_1.wav",
        "talker_2.wav",
        "rest.wav",
        "labels.txt",
        "talkers.rttm",
        "report.html",
        "result.json",
    ],
)
def test_a_file_of_the_users_is_never_replaced(run, capsys, name):
    Path("out").mkdir()
    Path("out", name).write_text("{}")
    assert run(*QUICK, "--overwrite") == 2 and f"{name}' is in the way" in capsys.readouterr().err
    assert contents("out") == {name: b"{}"}


@pytest.mark.parametrize("options", [[], ["--overwrite"]])
def test_of_two_runs_into_one_new_folder_the_later_is_refused(run, monkeypatch, capsys, options):
    report, first = folder_module.report, {}

    def overtaken(*arguments):
        monkeypatch.setattr(folder_module, "report", report)
        assert run("--method", "omp", "--talkers", "1") == 0
        first.update(contents("out"))
        return report(*arguments)

    monkeypatch.setattr(folder_module, "report", overtaken)
    assert run(*QUICK, *options) == 2 and "another run" in capsys.readouterr().err
    assert contents("out") == first and not list(Path().glob(".*"))


def test_a_folder_that_another_run_is_filling_is_left_alone(run, capsys):
    Path("out", folder_module.LOCK).mkdir(parents=True)
    assert run(*QUICK) == 2 and "another run is writing" in capsys.readouterr().err
    assert [path.name for path in Path("out").iterdir()] == [folder_module.LOCK]


def test_sigterm_leaves_nothing(run, monkeypatch):
    monkeypatch.setattr(folder_module, "report", lambda *_: signal.raise_signal(signal.SIGTERM))
    with pytest.raises(SystemExit, match="143"):
        run(*QUICK)
    assert {path.name for path in Path().iterdir()} == {"mix.wav", "setup.toml"}


@pytest.mark.parametrize(("convention", "status"), [("ambix", 2), ("fuma", 0)])
def test_a_b_format_header_must_agree_with_the_setup(run, capsys, convention, status):
    soundfile.write("a.amb", np.zeros((16000, 4)), 16000, format="WAVEX")
    plain, b_format = map(bytes.fromhex, ["00001000800000aa00389b71", "2107d3118644c8c1ca000000"])
    Path("a.amb").write_bytes(Path("a.amb").read_bytes().replace(plain, b_format))
    Path("setup.toml").write_text(f"[array]\nambisonics = '{convention}'")
    assert run(name="a.amb") == status
    assert ("FuMa" in capsys.readouterr().err) == bool(status)


def test_the_recording_itself_is_never_replaced(run, capsys):
    assert run(*QUICK, "--overwrite", name="talker_1.wav", out=".") == 2
    assert "recording itself" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("trouble", "status"), [(KeyboardInterrupt, 130), (OSError(28, "Full"), 2)]
)
@pytest.mark.parametrize("stage", ["writing", "moving"])
def test_an_interruption_or_a_full_disk_leaves_the_earlier_result(
    run, monkeypatch, trouble, status, stage
):
    run("--method", "omp", "--talkers", "1")
    before, move = contents("out"), Path.replace

    def fail(*arguments):
        if stage == "moving" and arguments[1] != Path("out/talker_2.wav"):
            return move(*arguments)
        raise trouble

    monkeypatch.setattr(
        *((Path, "replace") if stage == "moving" else (folder_module, "report")), fail
    )
    assert run(*QUICK, "--overwrite") == status
    assert contents("out") == before


def test_a_truncated_wav_is_used_as_far_as_it_goes_and_named(run, caplog):
    run(*QUICK)
    Path("cut.wav").write_bytes(Path("mix.wav").read_bytes()[:-30001])
    assert run(*QUICK, name="cut.wav", out="cut") == 0
    assert "truncated" in caplog.text


@pytest.mark.parametrize("kept", [0, 30, 400])
def test_a_damaged_flac_gets_one_line_and_leaves_nothing(run, capsys, kept):
    run("--talkers", "0", name="mix.flac")
    Path("mix.flac").write_bytes(Path("mix.flac").read_bytes()[:kept])
    capsys.readouterr()
    assert run(*QUICK, name="mix.flac") == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "truncated" in line and not Path("out").exists()


def test_a_mistyped_option_gets_one_line(run, capsys):
    assert run("--talkers", "many") == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "--talkers" in line


def test_a_files_name_stays_text_in_a_report_that_needs_no_other_file(run):
    run(*QUICK, name="<script>a&b$^$.wav")
    page = Path("out/report.html").read_text("utf-8")
    assert "&lt;script&gt;a&amp;b" in page and "<script>a" not in page
    assert page.count("<audio ") == 4 and page.count('src="') == page.count('src="data:')


def test_silence_gives_no_talkers_and_no_error(run):
    soundfile.write("quiet.wav", np.zeros((16000, 4)), 16000)
    assert run(name="quiet.wav") == 0
    assert json.loads(Path("out/result.json").read_text())["talkers"] == []


def test_the_installed_demo_separates_its_own_recording(tmp_path):
    command = [Path(sys.executable).with_name("sparseroom"), "demo"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert len(list(tmp_path.glob("sparseroom-demo/separated/talker_*.wav"))) == 5
    meeting = tmp_path / "sparseroom-demo/meeting"
    assert (meeting / "CREDITS.txt").read_text("utf-8").count(". Licence: ") == 3
    assert "Redistributions in binary" in (meeting.parent / "CREDITS.txt").read_text("utf-8")
    assert len(list(meeting.glob("separated/talker_*.wav"))) == 3
    again = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert again.returncode == 2 and "--overwrite" in again.stderr


def test_the_demo_writes_nothing_if_a_meeting_of_ones_own_is_in_the_way(tmp_path):
    (tmp_path / "meeting").mkdir()
    (tmp_path / "meeting/recording.wav").write_bytes(b"mine")
    assert main(["demo", str(tmp_path)]) == 2
    assert [path.name for path in tmp_path.rglob("*")] == ["meeting", "recording.wav"]
