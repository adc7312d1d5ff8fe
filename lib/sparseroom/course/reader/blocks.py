"""Cuts a page into blocks: code, prose and MyST directives. Each will be one cell."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode

from sparseroom.course.reader.checks import without_checks

PARSER = MarkdownIt().use(colon_fence_plugin).use(dollarmath_plugin).use(anchors_plugin, 1, 6)
DIRECTIVE = re.compile(r"\{(?:prf:)?([\w-]+)\}\s*(.*)")
OPTIONS = re.compile(r"(?::[\w-]+:.*\n)*")
FOLDED = {"hide-cell", "hide-input", "remove-input"}


@dataclass
class Block:
    """A piece of a page."""

    kind: str  # "code", "folded" for code that is out of sight, "prose", or a directive's name
    text: str
    argument: str = ""  # what follows a directive's name
    label: str = ""  # a directive's label, or a heading's slug
    number: str = ""
    cell: str = ""  # the id of its cell, to which JupyterLab can follow a link
    parts: list[Block] = field(default_factory=list)  # of a solution


def page_blocks(cells: list[NotebookNode]) -> list[Block]:
    """The blocks of a page, with each solution gathered into one."""
    stream = (block for cell in cells for block in _cell_blocks(cell))
    blocks = []
    for block in stream:
        if block.kind == "solution-start":
            parts = list(takewhile(lambda part: part.kind != "solution-end", stream))
            block = Block("solution", "", block.argument, parts=parts)
        elif block.kind == "solution":
            block = Block("solution", "", block.argument, parts=list(text_blocks(block.text)))
        blocks.append(block)
    return blocks


def text_blocks(text: str) -> Iterator[Block]:
    """Each directive, and the prose between, cut before each heading and numbered equation."""
    lines, tokens = text.split("\n"), PARSER.parse(text)
    start, slug = 0, ""
    for token in tokens:
        directive = _directive(token)
        cuts = directive or token.type in ("heading_open", "math_block_label")
        if cuts and token.map and token.level == 0:
            yield from _prose(lines[start : token.map[0]], slug)
            start, slug = token.map[1 if directive else 0], str(token.attrGet("id") or "")
            if directive:
                yield directive
    yield from _prose(lines[start:], slug)


def _cell_blocks(cell: NotebookNode) -> Iterator[Block]:
    tags = set(cell.metadata.get("tags", []))
    if "remove-cell" in tags:
        return
    if cell.cell_type == "markdown":
        yield from text_blocks(cell.source)
    elif tags & FOLDED:
        yield Block("folded", without_checks(cell.source))
    else:
        yield Block("code", cell.source)


def _directive(token: Token) -> Block | None:
    if token.type in ("fence", "colon_fence") and (name := DIRECTIVE.fullmatch(token.info.strip())):
        label = re.search(r"^:label: *(\S+)", token.content, re.MULTILINE)
        body = OPTIONS.sub("", token.content, count=1).strip()
        return Block(name[1], body, name[2], label[1] if label else "")
    return None


def _prose(lines: list[str], slug: str) -> Iterator[Block]:
    if text := "\n".join(lines).strip("\n"):
        yield Block("prose", text, label=slug)
