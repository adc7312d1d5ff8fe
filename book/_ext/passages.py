"""Writes the text of every section for ``search.js``, since Sphinx's index knows only of pages."""

import json
from collections.abc import Iterator
from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

UNSEARCHED = (nodes.raw, nodes.comment, nodes.system_message, nodes.math_block)
UNSEARCHED_CLASSES = {"cell_input", "output", "solution"}  # a search must not give an answer away


def is_passage(node: nodes.Node) -> bool:
    """A section, or the entry of a function or class, which has an address too."""
    if isinstance(node, addnodes.desc):
        return bool(node[0]["ids"])
    return isinstance(node, nodes.section) and isinstance(node[0], nodes.title)


def pieces(node: nodes.Node) -> Iterator[str]:
    """The text under a node, as far as the next passage, with formulae marked for MathJax."""
    if isinstance(node, nodes.Text):
        yield node.astext()
    elif isinstance(node, nodes.math):
        yield rf"\({node.astext()}\)"
    elif is_searched(node) and not is_passage(node):
        for child in node.children:
            yield from pieces(child)
        if not isinstance(node, nodes.Inline):
            yield " "


def is_searched(node: nodes.Element) -> bool:
    """Prose and captions are. A notebook's code and what it prints are not."""
    if isinstance(node, nodes.figure):
        return True
    return not isinstance(node, UNSEARCHED) and not UNSEARCHED_CLASSES & {*node["classes"]}


def text_of(*parts: nodes.Node) -> str:
    """One line."""
    return " ".join("".join(piece for part in parts for piece in pieces(part)).split())


def passages(app: Sphinx, name: str) -> Iterator[dict[str, str]]:
    """Each passage of a page, with its address from the site's root."""
    page = text_of(*app.env.titles[name])
    for node in app.env.get_doctree(name).findall(is_passage):
        heading, *body = node.children
        if isinstance(node, addnodes.desc):
            anchor = title = heading["ids"][0]
        else:
            anchor, title = node["ids"][0], text_of(heading)
        address = f"{app.builder.get_target_uri(name)}#{anchor}"
        yield {"address": address, "page": page, "title": title, "text": text_of(*body)}


def equip_search_page(app: Sphinx, page: str, template: str, context: dict, tree: object) -> None:
    """As a script, since a page that is opened as a file may not fetch data."""
    if page == "search":
        found = [one for name in sorted(app.env.found_docs) for one in passages(app, name)]
        script = f"const PASSAGES = {json.dumps(found, ensure_ascii=False)};"
        Path(app.outdir, "_static", "passages.js").write_text(script, "utf-8")
        for name in ("passages.js", "search.js", app.config.mathjax_path):
            app.add_js_file(name, loading_method="defer")


def setup(app: Sphinx) -> None:
    """Register the extension."""
    app.connect("html-page-context", equip_search_page)
