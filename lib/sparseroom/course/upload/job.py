"""What the command does with its arguments, done with a form's files and fields."""

from dataclasses import dataclass
from pathlib import Path

from sparseroom.course.upload.inbox import Inbox
from sparseroom.course.upload.results import save
from sparseroom.errors import InputError
from sparseroom.recorders import open_together
from sparseroom.separation.api import separate_recording
from sparseroom.separation.microphones import microphones
from sparseroom.separation.progress import Listener, RelayedBar
from sparseroom.setup import Setup


@dataclass(frozen=True)
class Choices:
    """The text of the form's fields. An empty one is an option left out."""

    device: str = ""
    channels: str = ""
    talkers: str = ""


def run(inbox: Inbox, choices: Choices, tell: Listener) -> Path:
    """Separate the recordings, and give the folder of results."""
    tell("Reading the files", None)
    setup, uploads = _setup(inbox, choices), inbox.with_role("recording")
    recording = open_together(
        [upload.path for upload in uploads], [upload.name for upload in uploads]
    )
    talkers = int(choices.talkers) if choices.talkers else None
    result = separate_recording(recording, setup, talkers, "auto", {}, RelayedBar(tell))
    tell("Writing the results", None)
    heard, _ = microphones(recording, setup)  # so that the report plays no playback channel
    return save(result, heard, uploads[0].name)


def _setup(inbox: Inbox, choices: Choices) -> Setup:
    """Whatever sheet a TOML file names, the uploaded one is read in its place."""
    files = [*inbox.with_role("setup"), *inbox.with_role("sheet")]
    unread = files[1:]

    def uploaded(stated: str) -> Path:
        if not unread:
            raise InputError(f"'{files[0].name}' names the sheet '{stated}'; add that to the setup")
        return unread.pop().path

    setup = Setup.from_options(
        files[0].path if files else None,
        choices.device or None,
        choices.channels.strip() or None,
        find=uploaded,
        names={file.path: file.name for file in files},
    )
    if unread:
        raise InputError(
            f"'{files[0].name}' names no sheet, so '{unread[0].name}' would go unused; remove one, "
            f'or write positions = "{unread[0].name}" under [array]'
        )
    return setup
