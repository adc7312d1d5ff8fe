"""Results go beside the notebook, from where Jupyter's server hands them to the browser."""

import os
import shutil
from itertools import count
from pathlib import Path
from urllib.parse import quote
from zipfile import ZipFile

from sparseroom.audio import Recording
from sparseroom.course.upload.previews import previews_in, write_previews
from sparseroom.display.contents import REPORT
from sparseroom.display.folder import write_folder
from sparseroom.display.multitrack import HELD_SECONDS
from sparseroom.separation.result import Result

PREFIX = "sparseroom-voices-"
ARCHIVE = "voices.zip"


def save(result: Result, recording: Recording, name: str) -> Path:
    """A new folder that holds the command's files, and a ZIP of them."""
    folder = _new_folder()
    try:
        write_folder(result, folder, recording, name)
        paths = sorted(folder.iterdir())
        with ZipFile(folder / ARCHIVE, "w") as archive:  # sound would hardly compress
            for path in paths:
                archive.write(path, path.name)
        if recording.seconds > HELD_SECONDS:
            write_previews(folder)
    except BaseException:
        shutil.rmtree(folder)
        raise
    return folder


def describe(folder: Path, server_root: str) -> dict[str, object]:
    """What a browser needs to show a folder. It has no ``address`` if the server cannot see it."""
    root, address = Path(server_root).expanduser(), ""
    if folder.is_relative_to(root):
        address = f"files/{quote(folder.relative_to(root).as_posix())}/"
    return {
        "name": folder.name,
        "path": str(folder),
        "address": address,
        "report": REPORT,
        "previews": previews_in(folder),
        "archive": ARCHIVE,
        "size": (folder / ARCHIVE).stat().st_size,
    }


def _new_folder() -> Path:
    # Jupyter gives a kernel its notebook's path, which no change of directory affects.
    beside = Path(os.environ.get("JPY_SESSION_NAME", "")).parent.absolute()
    folders = (beside / f"{PREFIX}{n}" for n in count(1))
    folder = next(folder for folder in folders if not os.path.lexists(folder))
    folder.mkdir()
    return folder
