"""A form that separates a reader's own recording. No uploaded name is ever used as a path."""

import shutil
from collections.abc import Sequence
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

import anywidget
import ipywidgets
import traitlets

from sparseroom.audio import Recording
from sparseroom.course.explorer import is_static
from sparseroom.course.frames import message
from sparseroom.display.folder import write_folder
from sparseroom.display.markup import Html, data_uri
from sparseroom.errors import InputError
from sparseroom.limits import MOST_TALKERS
from sparseroom.separation.api import separate_recording
from sparseroom.separation.progress import new_bar
from sparseroom.setup import Setup
from sparseroom.setup.tables import read_tables

MOST_MEGABYTES = 100
LONGEST_SECONDS = 120  # the voices travel back inside the page
INSTEAD = "cut it shorter, or use the command 'sparseroom separate'"


def upload_form() -> Html | ipywidgets.Widget:
    """The form in a running notebook, and a sentence on the static site."""
    if is_static():
        return Html(
            "<p><em>The upload form needs a running kernel: open this chapter in JupyterLab or "
            "Binder and run its cells, and the form appears here.</em></p>"
        )
    return UploadForm()


class FilePicker(anywidget.AnyWidget):
    """Receives one file: first its ``name`` and ``size``, then its content a piece at a time."""

    _esm = Path(__file__).with_name("file_picker.js")
    label = traitlets.Unicode().tag(sync=True)
    most_bytes = traitlets.Int(MOST_MEGABYTES * 10**6).tag(sync=True)

    def __init__(self, label: str) -> None:
        super().__init__(label=label)
        self.name, self.size, self.received = "", 0, bytearray()
        self.on_msg(self._receive)

    def _receive(self, _widget: object, header: dict, pieces: Sequence[memoryview]) -> None:
        if header:
            self.name, self.size, self.received = header["name"], header["size"], bytearray()
        self.received += b"".join(pieces)

    def save(self, path: Path) -> None:
        """Write the file to a path of the caller's choosing, or say why it cannot be used."""
        if not self.name:
            raise InputError(f"no file is chosen for '{self.label}'; choose one")
        if self.size > self.most_bytes:
            raise InputError(f"'{self.name}' is over {MOST_MEGABYTES} MB; {INSTEAD}")
        if len(self.received) != self.size:
            raise InputError(f"'{self.name}' has not all arrived; wait, or choose it again")
        path.write_bytes(self.received)


class UploadForm(ipywidgets.VBox):
    """Three files and a count go in. The report, with links to the results, comes out."""

    def __init__(self) -> None:
        self.recording = FilePicker("Recording")
        self.setup = FilePicker("Setup file")
        self.positions = FilePicker("Positions CSV")
        counts = [("count them", 0), *((str(n), n) for n in range(1, MOST_TALKERS + 1))]
        self.talkers = ipywidgets.Dropdown(options=counts, description="Talkers")
        self.button = ipywidgets.Button(description="Separate", button_style="primary")
        self.view = ipywidgets.HTML().add_class("upload-view")
        self.button.on_click(self._run)
        super().__init__(
            [self.recording, self.setup, self.positions, self.talkers, self.button, self.view]
        )

    def _run(self, _button: object) -> None:
        self.button.disabled = True
        self.view.value = '<p role="status">Working…</p>'
        outcome = message("The separation was interrupted.")
        try:
            with TemporaryDirectory(prefix="sparseroom-") as folder:
                outcome = self._separate(Path(folder))
        except InputError as error:
            outcome = message(f"This cannot be separated: {error}.")
        except Exception as error:  # a widget's errors go to a log that few readers open
            outcome = message(f"The separation failed. {type(error).__name__}: {error}")
        finally:
            self.view.value = outcome
            self.button.disabled = False

    def _separate(self, folder: Path) -> str:
        self.recording.save(folder / "recording")
        recording, setup = Recording.open(folder / "recording"), self._load_setup(folder)
        if recording.seconds > LONGEST_SECONDS:
            raise InputError(f"the recording lasts over {LONGEST_SECONDS} s; {INSTEAD}")
        result = separate_recording(
            recording, setup, self.talkers.value or None, "auto", {}, new_bar(False)
        )
        write_folder(result, folder / "results", recording, self.recording.name)
        return _present(folder / "results")

    def _load_setup(self, folder: Path) -> Setup:
        """Whatever positions file the setup names, the uploaded one is read in its place."""

        def uploaded(_name: str) -> Path:
            self.positions.save(folder / "positions.csv")
            return folder / "positions.csv"

        self.setup.save(folder / "setup.toml")
        return Setup(**read_tables(folder / "setup.toml", uploaded))


def _present(results: Path) -> str:
    """Links that download the command's folder and its report, above the report itself."""
    archive = Path(shutil.make_archive(str(results), "zip", results))
    report = results / "report.html"
    links = " · ".join(
        f'<a download="{path.name}" href="{data_uri(path.read_bytes(), kind)}">{text}</a>'
        for path, kind, text in [
            (archive, "application/zip", "Download the voices and the report (ZIP)"),
            (report, "text/html", "Download the report alone"),
        ]
    )
    # A widget runs no scripts, but a frame inside one does. No files lie beside it to link to.
    page = report.read_text("utf-8").replace("</style>", ".files { display: none; }</style>", 1)
    return (
        f'<div class="jp-RenderedHTMLCommon" style="line-height:1.4"><p>{links}</p></div>'
        '<iframe title="The report" sandbox="allow-scripts" '
        f'style="width:100%;height:80vh;border:0" srcdoc="{escape(page)}"></iframe>'
    )
