"""A page of the book, numbered as the site numbers it, with the places that links may go to."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat.v4 import new_markdown_cell

from sparseroom.course.reader.blocks import Block, page_blocks
from sparseroom.course.reader.invitations import with_invitation

NUMBERED = {"algorithm", "corollary", "definition", "example", "exercise", "lemma", "theorem"}
EQUATION = re.compile(r"\$\$(?P<maths>.+?)\$\$(?: *\((?P<label>[\w-]+)\))?", re.DOTALL)
CELL_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
FIGURE = re.compile(r'label="(fig-[\w-]+)"')


@dataclass(frozen=True)
class Target:
    """Where a label is, and the words by which a link names it."""

    page: str
    cell: str
    words: str = ""


class Page:
    """An author's notebook or Markdown file. Its ``name`` is its path in the book, less suffix."""

    def __init__(self, path: Path, name: str) -> None:
        text = path.read_text("utf-8")
        cells = [new_markdown_cell(text)] if path.suffix == ".md" else nbformat.reads(text, 4).cells
        self.name = name
        self.blocks = page_blocks(with_invitation(name, cells))
        self.title = self.blocks[0].text.partition("\n")[0].lstrip("# ")
        self.chapter = "".join(re.findall(r"^chapters/0*(\d+)_", name))
        self.targets: dict[str, Target] = {}
        self._counts: Counter[str] = Counter()
        for index, block in enumerate(self.blocks):
            # A label outlasts a revision, so links still reach a copy that a reader has kept.
            usable = CELL_ID.fullmatch(block.label) and block.label not in self.targets
            block.cell = block.label if usable else f"block-{index}"
            self._enter(block)

    def _enter(self, whole: Block) -> None:
        """Number one block, and note each label in it."""
        for block in (whole, *whole.parts):
            words = ""
            if block.kind in NUMBERED:
                block.number = self._next_number(block.kind)
                words = f"{block.kind.title()} {block.number}"
            labels = {block.label: words} | dict.fromkeys(FIGURE.findall(block.text), "the figure")
            for equation in EQUATION.finditer(block.text):
                if equation["label"]:
                    labels[equation["label"]] = f"({self._next_number('equation')})"
            for label in filter(None, labels):
                self.targets.setdefault(label, Target(self.name, whole.cell, labels[label]))

    def _next_number(self, kind: str) -> str:
        self._counts[kind] += 1
        return f"{self.chapter}.{self._counts[kind]}".lstrip(".")
