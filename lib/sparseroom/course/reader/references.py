"""The entries of the book's bibliography, in the site's style."""

from pathlib import Path

from pybtex.backends import html, plaintext
from pybtex.database import parse_file
from pybtex.style.formatting.plain import Style


class References:
    """Each entry of a BibTeX file, in order of author: as ``html``, and as plain ``text``."""

    def __init__(self, path: Path) -> None:
        entries = Style().format_bibliography(parse_file(path, encoding="utf-8"))
        self.html = {entry.key: _one_line(entry.text.render(html.Backend())) for entry in entries}
        self.text = {
            entry.key: _one_line(entry.text.render(plaintext.Backend())) for entry in entries
        }


def _one_line(text: str) -> str:
    return " ".join(text.split())
