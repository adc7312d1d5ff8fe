"""Leads from the site to the reader's notebooks: by download, on Binder, and to the playground.

Binder is offered only once ``repository: url`` is set in ``_config.yml``. Prose that offers it
belongs in an ``{only} binder`` directive.
"""

import json
from functools import cache
from pathlib import Path

import nbformat
from sphinx.application import Sphinx
from sphinx.config import Config

from sparseroom.course.reader import Book
from sparseroom.course.reader.invitations import with_invitation
from sparseroom.display.markup import data_uri

BINDER = {"binderhub_url": "https://mybinder.org", "notebook_interface": "jupyterlab"}

# Through file://, a browser shows a linked file even when told to download it, and will not fetch
# one. It does load a script, and a script can hand over the file.
LOAD = "document.head.append(Object.assign(document.createElement('script'), {{src: '{}'}}))"
SAVE = "Object.assign(document.createElement('a'), {}).click();\n"

read_book = cache(Book)


def offer_binder(app: Sphinx, config: Config) -> None:
    """Without an address the theme would fail on these options, so they cannot be fixed ones."""
    options = config.html_theme_options
    if options["repository_url"]:
        options.update(launch_buttons=BINDER, use_repository_button=True)
        app.tags.add("binder")


def invite_to_playground(app: Sphinx, docname: str, source: list[str]) -> None:
    """Give a chapter the sentence that its reader's notebook has."""
    if Path(app.env.doc2path(docname)).suffix == ".ipynb":
        notebook = nbformat.reads(source[0], as_version=4)
        notebook.cells = with_invitation(docname.removeprefix("book/"), notebook.cells)
        source[0] = nbformat.writes(notebook)


def redirect_buttons(app: Sphinx, page: str, template: str, context: dict, doctree: object) -> None:
    """The theme points its buttons at the authors' file."""
    for group in context.get("header_buttons", []):
        for button in group.get("buttons", []):
            if button.get("label") == "download-source-button":
                script = context["pathto"](write_download(app, page), 1)
                del button["url"]
                button.update(type="javascript", javascript=LOAD.format(script), tooltip="Download")
            elif button.get("text") == "Binder":  # .binder/postBuild fills this folder
                button["url"] = button["url"].replace("lab/tree/book/", "lab/tree/notebooks/")


def write_download(app: Sphinx, page: str) -> str:
    """Write the script that saves a page's notebook, or its Markdown. Returns its address."""
    source = Path(app.env.doc2path(page))
    if source.suffix == ".ipynb":
        notebook = read_book(Path(app.srcdir, "book")).notebook(page.removeprefix("book/"))
        content = nbformat.writes(notebook).encode()
    else:
        content = source.read_bytes()
    link = {"download": source.name, "href": data_uri(content, "application/octet-stream")}
    address = f"_downloads/{page}.js"
    Path(app.outdir, address).parent.mkdir(parents=True, exist_ok=True)
    Path(app.outdir, address).write_text(SAVE.format(json.dumps(link)), "utf-8")
    return address


def setup(app: Sphinx) -> None:
    """Register the extension."""
    app.connect("config-inited", offer_binder, priority=100)
    app.connect("source-read", invite_to_playground, priority=550)  # after the outputs are supplied
    app.connect("html-page-context", redirect_buttons, priority=900)
