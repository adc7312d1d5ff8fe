"""Turns a page's blocks into a reader's cells, and MyST's markup into plain Markdown."""

import posixpath
import re
from html import escape
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from sparseroom.course.reader.blocks import Block, text_blocks
from sparseroom.course.reader.checks import without_checks
from sparseroom.course.reader.links import Links
from sparseroom.course.reader.page import EQUATION, FIGURE, NUMBERED, Page
from sparseroom.course.reader.references import References
from sparseroom.errors import InputError

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
BOXES = {*NUMBERED, "proof", "remark", "note", "tip", "warning", "important"}
SIGNPOSTS = {
    "index": "Contents",
    "appendices/run": "Run it yourself",
    "appendices/playground": "Playground",
    "appendices/notation": "Notation",
    "appendices/glossary": "Glossary",
}
HOW_TO_RUN = "*To run this code, copy it into a new cell. It may build on an earlier solution.*"
DEFINED = re.compile(r"^(.+)\n: ", re.MULTILINE)


class Book:
    """The authors' pages in a folder, from which ``notebook`` makes the reader's."""

    def __init__(self, folder: Path) -> None:
        if not (folder / "references.bib").is_file():
            raise InputError(
                f"'{folder}' does not hold the book; work in a clone of the project, "
                "or give the path of its folder 'book' with --book"
            )
        paths = sorted([*folder.glob("**/*.ipynb"), *folder.glob("**/*.md")])
        names = {path: path.relative_to(folder).with_suffix("").as_posix() for path in paths}
        self.pages = {
            name: Page(path, name)
            for path, name in names.items()
            if not re.search(r"(^|/)[._]", name)  # checkpoints, and the site's own folders
        }
        self.references = References(folder / "references.bib")

    def notebook(self, name: str) -> NotebookNode:
        """The reader's notebook for a page, such as ``chapters/01_five_talkers``."""
        page = self.pages[name]
        links = Links(page, self.pages, self.references)
        cells = [self._signposts(links)]
        for block in page.blocks:
            if block.kind in ("code", "folded"):
                cells.append(_code_cell(block))
            elif text := self._markdown(block, links):
                cells.append(new_markdown_cell(text, id=block.cell))
        cells += self._references(links.cited, heading=name != "appendices/bibliography")
        return new_notebook(cells=cells, metadata={"kernelspec": KERNEL})

    def _signposts(self, links: Links) -> NotebookNode:
        names = [name for name in SIGNPOSTS if name in self.pages]
        text = " · ".join(f"[{SIGNPOSTS[name]}]({links.address(name)})" for name in names)
        return new_markdown_cell(text, id="signposts")

    def _references(self, keys: set[str], heading: bool) -> list[NotebookNode]:
        """A cell for each, so that JupyterLab marks the one that a citation leads to."""
        entries = self.references.html.items()
        cells = [new_markdown_cell(text, id=key) for key, text in entries if key in keys]
        if cells and heading:
            cells.insert(0, new_markdown_cell("## References", id="cited-works"))
        return cells

    def _markdown(self, block: Block, links: Links) -> str:
        match block.kind:
            case "prose":
                return links.resolve(DEFINED.sub(r"**\1**: ", _tagged(block.text, links.page)))
            case "code" | "folded":
                return f"```python\n{without_checks(block.text).removeprefix('# Solution\n')}\n```"
            case "solution":
                return self._solution(block, links)
            case "tableofcontents":
                return self._contents(links)
            case "only":  # it speaks of how the site was built
                return ""
            case "bibliography":
                links.cited.update(self.references.html)
                return ""
            case "eval-rst":
                names = re.findall(r"\.\. auto\w+:: (sparseroom\S*)", block.text)
                return "\n".join(f'- For its description, run `help("{name}")`.' for name in names)
        body = "\n\n".join(self._markdown(part, links) for part in text_blocks(block.text))
        return _box(block, body) if block.kind in BOXES else body

    def _solution(self, block: Block, links: Links) -> str:
        exercise = links.page.targets[block.argument].words
        parts = [self._markdown(part, links) for part in block.parts]
        if any(part.kind in ("code", "folded") for part in block.parts):
            parts.append(HOW_TO_RUN)
        summary = f"<summary><b>Solution to {escape(exercise)}</b></summary>"
        return "\n\n".join([f"<details>\n{summary}", *parts, "</details>"])

    def _contents(self, links: Links) -> str:
        """The pages in the folder that is named after this one. The front page has them all."""
        here = links.page.name
        folders = ("chapters", "labs", "appendices") if here == "index" else (here,)
        return "\n".join(
            f"- [{page.chapter and f'Chapter {page.chapter}: '}{page.title}]({links.address(name)})"
            for folder in folders
            for name, page in self.pages.items()
            if posixpath.dirname(name) == folder
        )


def _code_cell(block: Block) -> NotebookNode:
    if block.kind == "code":
        return new_code_cell(block.text, id=block.cell)
    # A folded cell shows its first line.
    what = "the figure" if FIGURE.search(block.text) else "this step"
    source = f"# The code for {what} is folded. Click here to see it.\n{block.text}"
    return new_code_cell(source, id=block.cell, metadata={"jupyter": {"source_hidden": True}})


def _tagged(text: str, page: Page) -> str:
    """Each displayed equation with its number, and on one line, so that a box may hold it."""

    def display(equation: re.Match) -> str:
        label = equation["label"]
        tag = rf" \tag{{{page.targets[label].words.strip('()')}}}" if label else ""
        return f"$${' '.join(equation['maths'].split())}{tag}$$"

    return EQUATION.sub(display, text)


def _box(block: Block, body: str) -> str:
    name = f"{block.kind.title()} {block.number}".strip()
    title = f"**{name}: {block.argument}**" if block.argument else f"**{name}**"
    return "\n".join(f"> {line}".rstrip() for line in f"{title}\n\n{body}".split("\n"))
