"""The form's half in the kernel. It holds all the state, and a browser only asks and shows."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets

from sparseroom.course.explorer import is_static
from sparseroom.course.upload import job, results
from sparseroom.course.upload.inbox import LONGEST_MINUTES, MOST_BYTES, Inbox
from sparseroom.display.markup import Html
from sparseroom.errors import InputError
from sparseroom.limits import MOST_TALKERS
from sparseroom.setup.devices import devices

HERE = Path(__file__).parent
SCRIPTS = ("sender.js", "file_list.js", "result_view.js", "form.js")
SHOWN = ("key", "role", "name", "size", "received", "problem")  # of each upload


def upload_form() -> Html | ipywidgets.Widget:
    """The form in a running notebook, and a sentence on the static site."""
    if is_static():
        return Html(
            "<p><em>The upload form needs a running kernel: open this chapter in JupyterLab "
            "and run its cells, and the form appears here.</em></p>"
        )
    return UploadForm()


class UploadForm(anywidget.AnyWidget):
    """Files and choices go in. The report comes out, with a link to the voices."""

    _esm = "".join((HERE / name).read_text("utf-8") for name in SCRIPTS)
    _css = HERE / "form.css"
    offered: traitlets.Dict = traitlets.Dict().tag(sync=True)
    state: traitlets.Dict = traitlets.Dict().tag(sync=True)

    def __init__(self) -> None:
        self.inbox, self.choices = Inbox(), job.Choices()
        super().__init__(offered=_offered())
        self._server_root = ""
        self._show(waiting=False, progress=None, error="", result=None, ping=None)
        self.on_msg(self._receive)

    def close(self) -> None:
        """Delete the uploads too."""
        self.inbox.close()
        super().close()

    def _receive(self, _widget: object, request: dict, pieces: Sequence[memoryview]) -> None:
        news: dict[str, Any] = {}
        match request:
            case {"do": "add", "key": key, "field": field, "name": name, "size": size}:
                self.inbox.add(key, field, name, size)
                news = {"error": ""}
            case {"do": "append", "key": key, "start": start}:
                self.inbox.append(key, start, pieces[0])
            case {"do": "move", "key": key, "step": step}:
                self.inbox.move(key, step)
            case {"do": "remove", "key": key}:
                self.inbox.remove(key)
                news = {"waiting": False, "error": ""}  # or what is left would be run unasked
            case {"do": "choose", "field": field, "value": value}:
                self.choices = replace(self.choices, **{field: value})
            case {"do": "separate", "server_root": root}:
                self._server_root = root
                news = {"waiting": True, "error": "", "result": None}
            case {"do": "open"}:
                self.inbox.abandon_arriving()
            case {"do": "abandon", "key": key}:
                self.inbox.abandon(key)
            case {"do": "ping", "ping": ping}:
                news = {"ping": ping}
        self._show(**news)
        if self.state["waiting"]:
            self._separate_when_ready()

    def _separate_when_ready(self) -> None:
        outcome: dict[str, Any] = {"error": "The separation was interrupted."}
        try:
            self.inbox.check()
            if any(upload.is_arriving for upload in self.inbox.uploads):
                outcome = {"waiting": True}
                return
            folder = job.run(self.inbox, self.choices, self._show_progress)
            outcome = {"result": results.describe(folder, self._server_root)}
        except InputError as error:
            outcome = {"error": f"This cannot be separated: {error}."}
        except Exception as error:  # a widget's errors go to a log that few readers open
            outcome = {"error": f"The separation failed. {type(error).__name__}: {error}"}
        finally:
            self._show(**{"waiting": False, "progress": None} | outcome)

    def _show_progress(self, step: str, share: float | None) -> None:
        self._show(progress={"step": step, "share": share})

    def _show(self, **news: Any) -> None:
        """The state goes as a whole, so that a message that is lost is made good by the next."""
        files = [{key: getattr(upload, key) for key in SHOWN} for upload in self.inbox.uploads]
        self.state = self.state | news | {"files": files, "choices": asdict(self.choices)}


def _offered() -> dict[str, Any]:
    """The menus, as values and their labels, and the limits."""
    counts = [str(n) for n in range(1, MOST_TALKERS + 1)]
    return {
        "device": [("", "none"), *((device.name, device.title) for device in devices())],
        "talkers": [("", "count them"), *zip(counts, counts, strict=True)],
        "limits": f"Up to {LONGEST_MINUTES} minutes each, and {MOST_BYTES / 1e9:g} GB in all.",
    }
