"""Points a page's links at the cells of the reader's notebooks."""

import posixpath
import re
from collections.abc import Mapping
from html import escape

from sparseroom.course.reader.page import Page, Target
from sparseroom.course.reader.references import References

# Code and maths are matched first, so that no bracket in them is taken for a link.
MARKUP = re.compile(
    r"```.*?```|`[^`]*`|\$\$.*?\$\$|\$[^$]*\$"
    r"|\{(?:prf:ref|ref|eq|numref)\}`(?P<label>[\w-]+)`"
    r"|\[(?P<words>[^][]*)\]\((?P<path>[\w./-]*)(?:#(?P<fragment>[\w-]+))?\)",
    re.DOTALL,
)


class Links:
    """The links of one page. The keys of the references that they name gather in ``cited``."""

    def __init__(self, page: Page, pages: Mapping[str, Page], references: References) -> None:
        self.page, self.pages, self.references = page, pages, references
        self.cited: set[str] = set()

    def resolve(self, text: str) -> str:
        """The text with its links and roles as JupyterLab can follow them."""
        return MARKUP.sub(self._link, text)

    def address(self, page: str, cell: str = "") -> str:
        """The way from this page to another, or to a cell of either."""
        fragment = f"#cell-id={cell}" if cell else ""
        if page == self.page.name and cell:
            return fragment
        folder = posixpath.dirname(f"/{self.page.name}")
        return f"{posixpath.relpath(f'/{page}', folder)}.ipynb{fragment}"

    def _link(self, match: re.Match) -> str:
        words, path, label = match["words"], match["path"], match["label"] or match["fragment"]
        if not (path or label):
            return match[0]
        if path and path.endswith("bibliography.md") and label in self.references.text:
            self.cited.add(label)
            tip = escape(self.references.text[label]).replace("|", "&#124;")
            return f'[{words}]({self.address(self.page.name, label)} "{tip}")'
        if target := self._find(path, label):
            return f"[{words or target.words}]({self.address(target.page, target.cell)})"
        return words or label  # a file that only the site has

    def _find(self, path: str, label: str) -> Target | None:
        pages = [self.page, *self.pages.values()]
        if path:
            joined = posixpath.join(posixpath.dirname(self.page.name), path)
            page = self.pages.get(posixpath.splitext(posixpath.normpath(joined))[0])
            if page and not label:
                return Target(page.name, "", page.title)
            pages = [page] if page else []
        return next((page.targets[label] for page in pages if label in page.targets), None)
