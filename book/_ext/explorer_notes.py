"""Says under each explorer that its results are stored, and links to how to run it for real."""

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

GUIDE = "/book/appendices/run"


def note(page: str) -> nodes.paragraph:
    """The line, with a link that Sphinx checks and resolves."""
    link = addnodes.pending_xref(
        refdoc=page, refdomain="std", reftype="doc", reftarget=GUIDE, refexplicit=True, refwarn=True
    )
    link += nodes.inline(text="Run it yourself")
    line = nodes.paragraph(text="These results were computed beforehand. ")
    line["classes"].append("explorer-note")
    line += [link, nodes.Text(" to try other values, or to change the code.")]
    return line


def add_notes(app: Sphinx, doctree: nodes.document) -> None:
    """Put one at the end of each cell that shows an explorer."""
    for output in doctree.findall(nodes.container):
        markup = (raw.astext() for raw in output.findall(nodes.raw))
        if "cell_output" in output["classes"] and any('class="explorer"' in m for m in markup):
            output += note(app.env.docname)


def setup(app: Sphinx) -> None:
    """Register the extension."""
    app.connect("doctree-read", add_notes)
