"""The output folder: all of a result goes in, or none of it, and nothing else is touched."""

import json
import os
import re
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

import numpy as np
import soundfile

from sparseroom.audio import Recorder, Recording
from sparseroom.display.annotations import audacity_labels, rttm
from sparseroom.display.contents import EXTRAS, LABELS, REPORT, REST, RTTM, SUMMARY, voice_files
from sparseroom.display.report import report
from sparseroom.display.sounds import FILE_PEAK
from sparseroom.errors import InputError
from sparseroom.separation.result import Result

FORMAT = 1
FIRST_FILES = (SUMMARY, REPORT, *EXTRAS.values(), *voice_files(1))  # needed whatever is found
# All that a summary can claim.
LISTABLE = re.compile("|".join([r"talker_[1-9][0-9]*\.wav", *map(re.escape, EXTRAS.values())]))
LOCK = ".sparseroom-lock"


def check_folder(folder: Path, overwrite: bool, recordings: Sequence[Path]) -> bytes | None:
    """Refuse, before any work is done, a folder that cannot take the result.

    Returns:
        The ``result.json`` of the result that may be replaced, for :func:`write_folder`.
    """
    for path in (folder, *folder.parents):
        if path.is_file():
            raise InputError(f"'{path}' is a file; give a folder for the results")
    summary = _summary_in(folder)
    earlier = _listed_files(folder, summary)
    replaced = {(folder / name).resolve() for name in (*earlier, *FIRST_FILES)}
    if not replaced.isdisjoint(path.resolve() for path in recordings):
        raise InputError("the results would replace the recording itself; choose another folder")
    if earlier and not overwrite:
        raise InputError(f"'{folder}' already holds a result; choose another, or add --overwrite")
    _check_free(folder, [name for name in FIRST_FILES if name not in earlier])
    return summary


def write_folder(
    result: Result, folder: Path, recording: Recording, name: str, earlier: bytes | None = None
) -> None:
    """Write all aside first, so that a full disk or Ctrl-C leaves an earlier result whole."""
    nearest = next(path for path in (folder, *folder.parents) if path.is_dir())
    # Not tempfile's folder: on Windows, files that leave one stay readable to their owner alone.
    aside = nearest / f".sparseroom-{secrets.token_hex(8)}"
    try:
        aside.mkdir()
        _write_files(result, aside, recording, name)
        folder.mkdir(parents=True, exist_ok=True)
        _move_in(aside, folder, earlier)
    finally:
        shutil.rmtree(aside, ignore_errors=True)


def _write_files(result: Result, folder: Path, recording: Recording, name: str) -> None:
    files = voice_files(len(result.talkers))
    gain = _write_sounds([result.voices, result.rest], [folder / file for file in (*files, REST)])
    summary = {
        "format": FORMAT,
        "talkers": [{"file": f, **asdict(t)} for f, t in zip(files, result.talkers, strict=True)],
        **EXTRAS,
        "recording": name,
        "recorders": [_numbered_from_one(recorder) for recorder in result.recorders],
        "method": result.method,
        "fit": result.fit,
        "gain": gain,
        "notes": result.notes,
        "warnings": result.warnings,
        "details": result.details,
    }
    (folder / SUMMARY).write_text(_as_json(summary), "utf-8")
    turns = {Path(f).stem: t.turns for f, t in zip(files, result.talkers, strict=True)}
    (folder / RTTM).write_text(rttm(turns, Path(name).stem), "utf-8", errors="replace")
    (folder / LABELS).write_text(audacity_labels(turns), "utf-8")
    (folder / REPORT).write_text(report(result, recording, name), "utf-8", errors="replace")


def _numbered_from_one(recorder: Recorder) -> dict:
    return asdict(recorder) | {"channels": [channel + 1 for channel in recorder.channels]}


def _as_json(summary: dict) -> str:
    """Indented, but with each row of numbers on one line, since a track can have thousands."""
    text = json.dumps(summary, indent=2)
    return re.sub(r"\[\n([-+.,e\d\s]+)\]", lambda row: f"[{' '.join(row[1].split())}]", text) + "\n"


def _move_in(aside: Path, folder: Path, earlier: bytes | None) -> None:
    """Swap the new files for the earlier result, which waits in the lock until all are in."""
    lock, new = folder / LOCK, sorted(os.listdir(aside))
    try:
        lock.mkdir()  # of several runs, only one can succeed in this
    except FileExistsError:
        raise InputError(
            f"another run is writing to '{folder}'; choose another folder, "
            f"or if there is no such run, delete '{lock}'"
        ) from None
    with ExitStack() as undo:
        undo.callback(lock.rmdir)
        if _summary_in(folder) not in (earlier, None):
            raise InputError(f"another run has put its result in '{folder}'; choose another folder")
        for name in _listed_files(folder, _summary_in(folder)):
            _move(folder / name, lock / name, undo)
        _check_free(folder, new)
        for name in new:
            _move(aside / name, folder / name, undo)
        undo.pop_all()
        undo.callback(shutil.rmtree, lock)


def _move(source: Path, target: Path, undo: ExitStack) -> None:
    """The way back is noted first, since an interruption can come between any two steps."""
    undo.callback(lambda: os.path.lexists(source) or target.replace(source))
    source.replace(target)


def _summary_in(folder: Path) -> bytes | None:
    return (folder / SUMMARY).read_bytes() if (folder / SUMMARY).is_file() else None


def _listed_files(folder: Path, summary: bytes | None) -> list[str]:
    """The files of the result that a summary describes: none, if it is not one of ours."""
    try:
        fields = json.loads(summary or b"")
        listed = [talker["file"] for talker in fields["talkers"]] + [*map(fields.get, EXTRAS)]
        if fields["format"] != FORMAT:
            return []
    except ValueError, LookupError, TypeError, RecursionError:
        return []
    return [
        path.name
        for path in folder.iterdir()
        if path.name in (SUMMARY, REPORT) or (path.name in listed and LISTABLE.fullmatch(path.name))
        if not path.is_dir()
    ]


def _check_free(folder: Path, names: list[str]) -> None:
    for name in names:
        if os.path.lexists(folder / name):
            raise InputError(
                f"'{folder / name}' is in the way, and is not part of an earlier result; "
                "move it, or choose another folder"
            )


def _write_sounds(sounds: list[Recording], paths: list[Path]) -> float:
    """A file for each channel, with one gain, which puts the highest peak just under full scale."""
    fs = sounds[0].fs

    def stretches() -> Iterator[np.ndarray]:
        return map(np.vstack, zip(*(sound.stretches(fs) for sound in sounds), strict=True))

    peak = max(abs(stretch).max() for stretch in stretches())
    gain = float(FILE_PEAK / peak) if peak else 1.0
    try:
        with ExitStack() as stack:
            files = [
                stack.enter_context(soundfile.SoundFile(path, "w", fs, 1, "PCM_24"))
                for path in paths
            ]
            for stretch in stretches():
                for file, voice in zip(files, stretch, strict=True):
                    file.write(gain * voice)
    except (soundfile.SoundFileError, AssertionError) as error:  # soundfile asserts a whole write
        raise OSError("the voices could not be written") from error
    return gain
