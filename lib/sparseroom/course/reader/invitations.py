"""Where a chapter sends its reader to the playground, in the notebooks and on the site alike."""

import re

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

THINGS_TO_TRY = {
    "chapters/01_five_talkers": "drag the talkers and the microphones about, and hear the result",
    "chapters/03_image_method": "change the room's size and its RT60, and hear what is recovered",
    "chapters/04_arrays": "lay out an array of your own, and see whom it can tell apart",
    "chapters/08_structures": "change the structure and the block size under any solver",
    "chapters/09_greedy": "run OMP and IHT in a room of your own, with any sparsity",
    "chapters/10_convex": "run the group lasso in a room of your own, with any λ",
    "chapters/11_reweighted": "run M-FOCUSS in a room of your own, with any p and λ",
    "chapters/12_bayesian": "run the Bayesian solvers in a room of your own, at any SNR",
    "chapters/14_compared": "compare the solvers on a scene of your own, seed after seed",
    "chapters/18_wideband": "set `auto` against a single pass, and misstate the absorption",
}
INVITATION = "In a running notebook, the [playground](../appendices/playground.ipynb) lets you {}."
HEADING = re.compile(r"^(?=## Further reading$)", re.MULTILINE)


def with_invitation(page: str, cells: list[NotebookNode]) -> list[NotebookNode]:
    """The page's cells, with a sentence on the playground after the summary if it has one."""
    if page not in THINGS_TO_TRY:
        return cells
    sentence = f"\n{INVITATION.format(THINGS_TO_TRY[page])}\n\n"
    return [
        new_markdown_cell(HEADING.sub(sentence, cell.source), id=cell.id, metadata=cell.metadata)
        if cell.cell_type == "markdown" and HEADING.search(cell.source)
        else cell
        for cell in cells
    ]
