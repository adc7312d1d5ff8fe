"""The files that a form holds on disk. No uploaded name is ever used as a path."""

import os
import re
import shutil
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Literal

import av
import psutil

from sparseroom.audio.decoding import count_seconds
from sparseroom.audio.ffmpeg import open_container
from sparseroom.errors import InputError

MOST_BYTES = 10**9  # of all files together: half an hour of six channels in 16 bits at 44.1 kHz
LONGEST_MINUTES = 30  # a talker's file at 48 kHz is then 260 MB, and as much again in the ZIP
INSTEAD = "or use the command 'sparseroom separate'"
PREFIX = "sparseroom-uploads-"

type Role = Literal["recording", "setup", "sheet"]


@dataclass
class Upload:
    """One file.

    Attributes:
        name: The user's name for it, which is only ever shown.
        path: Where its ``received`` bytes lie.
        problem: Why it cannot be used, if it cannot.
    """

    key: str
    role: Role
    name: str
    size: int
    path: Path
    received: int = 0
    problem: str = ""

    @property
    def is_arriving(self) -> bool:
        """Whether more of it is to come."""
        return self.received < self.size and not self.problem

    def refuse(self, problem: str) -> None:
        """Free its space. It stays listed, so that the rest are not separated without it."""
        self.problem = f"'{self.name}' {problem}"
        self.path.unlink(missing_ok=True)


class Inbox:
    """Uploads in the user's order, in a folder that lasts no longer than this object."""

    def __init__(self) -> None:
        self.uploads: list[Upload] = []
        _remove_orphans()
        self._folder = TemporaryDirectory(prefix=f"{PREFIX}{os.getpid()}-")
        self._paths = (Path(self._folder.name, str(n)) for n in count())

    def add(self, key: str, field: str, name: str, size: int) -> None:
        """Expect a file. A second TOML file or sheet takes the place of the first."""
        role = _role(field, name)
        for earlier in self.with_role(role):
            if role != "recording" or (earlier.problem and earlier.name == name):
                self.remove(earlier.key)
        held = sum(upload.size for upload in self.uploads if not upload.problem)
        upload = Upload(key, role, self._distinct(name), size, next(self._paths))
        self.uploads.append(upload)
        if not size:
            upload.refuse("is empty; choose another file")
        elif held + size > MOST_BYTES:
            upload.refuse(
                f"takes the files past the form's limit of {MOST_BYTES / 1e9:g} GB; "
                f"save it as FLAC, cut it shorter, {INSTEAD}"
            )

    def append(self, key: str, start: int, piece: memoryview) -> None:
        """Write a file's next piece. Any other is ignored, and the browser sends it in its turn."""
        upload = self._find(key)
        if not (upload and upload.is_arriving and start == upload.received):
            return
        try:
            with upload.path.open("ab") as file:
                upload.received += file.write(piece[: upload.size - start])
        except OSError as error:
            upload.refuse(f"could not be stored ({error.strerror}); free some space")
            return
        if upload.received == upload.size and upload.role == "recording":
            _check_length(upload)

    def move(self, key: str, step: int) -> None:
        """Swap a recording with the one before it (-1) or after it (1)."""
        places = [n for n, upload in enumerate(self.uploads) if upload.role == "recording"]
        for rank, here in enumerate(places):
            if self.uploads[here].key == key and 0 <= rank + step < len(places):
                there = places[rank + step]
                self.uploads[here], self.uploads[there] = self.uploads[there], self.uploads[here]
                return

    def remove(self, key: str) -> None:
        """Forget a file, and delete it."""
        if upload := self._find(key):
            self.uploads.remove(upload)
            upload.path.unlink(missing_ok=True)

    def abandon(self, key: str) -> None:
        """Give up on a file that the browser cannot read."""
        if upload := self._find(key):
            upload.refuse("could not be read, or changed while it was sent; add it again")

    def abandon_arriving(self) -> None:
        """Give up on the files that are still arriving, since their page has gone."""
        for upload in self.uploads:
            if upload.is_arriving:
                upload.refuse("had not all arrived when the page was reloaded; add it again")

    def check(self) -> None:
        """Refuse files that will not do, even when all have arrived."""
        if not self.with_role("recording"):
            raise InputError("there is no recording; add one or more")
        for upload in self.uploads:
            if upload.problem:
                raise InputError(upload.problem)

    def with_role(self, role: Role) -> list[Upload]:
        """Those uploads, in order."""
        return [upload for upload in self.uploads if upload.role == role]

    def close(self) -> None:
        """Delete every file."""
        self._folder.cleanup()

    def _find(self, key: str) -> Upload | None:
        return next((upload for upload in self.uploads if upload.key == key), None)

    def _distinct(self, name: str) -> str:
        """Phones give their files the same names, yet a message must say which is meant."""
        taken, distinct, copies = {upload.name for upload in self.uploads}, name, count(2)
        while distinct in taken:
            distinct = f"{name} ({next(copies)})"
        return distinct


def _remove_orphans() -> None:
    """A kernel that is killed cannot delete its uploads, so the next form does."""
    for folder in Path(gettempdir()).iterdir():
        owner = re.match(rf"{PREFIX}(\d+)-", folder.name)
        if owner and not psutil.pid_exists(int(owner[1])):
            shutil.rmtree(folder, ignore_errors=True)  # it may be another user's


def _role(field: str, name: str) -> Role:
    if field == "recordings":
        return "recording"
    return "setup" if ".toml" in name.lower() else "sheet"  # Notepad may add ".txt"


def _check_length(upload: Upload) -> None:
    """From the packets alone, which is far quicker than decoding them."""
    longest = 60 * LONGEST_MINUTES
    try:
        with open_container(upload.path) as container:
            too_long = container.streams.audio and count_seconds(container, longest) > longest
    except av.FFmpegError:  # opening it as a recording will say what is wrong
        return
    if too_long:
        upload.refuse(
            f"is past the form's limit of {LONGEST_MINUTES} minutes; cut it shorter, {INSTEAD}"
        )
