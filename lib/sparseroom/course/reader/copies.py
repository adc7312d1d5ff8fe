"""Keeps a folder of the reader's notebooks up to date, but never at the cost of their edits."""

import json
from hashlib import sha256
from pathlib import Path

import nbformat

from sparseroom.course.reader.book import Book


def write_copies(book: Book, folder: Path) -> list[Path]:
    """Write each notebook that is missing, or that is out of date and has not been edited.

    Returns:
        The notebooks that were kept for their edits, although the book has changed since.
    """
    behind = []
    for name in book.pages:
        path, notebook = folder / f"{name}.ipynb", book.notebook(name)
        latest = _fingerprint(notebook)
        if path.exists():
            written, present = _fingerprints(path)
            if written == latest:
                continue
            if written != present:
                behind.append(path)
                continue
        notebook.metadata["sparseroom"] = {"written": latest}
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}")  # half a file would pass for a reader's work
        nbformat.write(notebook, draft)
        draft.replace(path)
    return behind


def _fingerprint(notebook: dict) -> str:
    """Of the cells' text alone: to run a notebook is not to edit it."""
    sources = ["".join(cell["source"]) for cell in notebook["cells"]]
    return sha256(json.dumps(sources).encode()).hexdigest()


def _fingerprints(path: Path) -> tuple[str | None, str]:
    """The file's fingerprint when it was written here, if it was, and now."""
    try:
        notebook = json.loads(path.read_bytes())
        return notebook["metadata"]["sparseroom"]["written"], _fingerprint(notebook)
    except ValueError, KeyError, TypeError:
        return None, ""
