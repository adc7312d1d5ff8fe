"""The reader's notebooks, made from the authors' pages.

They are in the plain Markdown that JupyterLab shows with no extension. Solutions are closed and
are not cells, so that nothing runs them, and the book's checks are left out.
"""

from sparseroom.course.reader.book import Book
from sparseroom.course.reader.copies import write_copies

__all__ = ["Book", "write_copies"]
