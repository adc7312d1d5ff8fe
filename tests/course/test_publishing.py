"""The launch buttons, and the script that fills Binder's cache."""

import ast
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
import yaml
from bs4 import BeautifulSoup

ROOT = Path(__file__).parents[2]
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
ADDRESS = "https://github.com/owner/name"
LAUNCH = "https://mybinder.org/v2/gh/owner/name/main?urlpath=lab/tree/notebooks/index.ipynb"

# Runs the warming script, then lists the types of each kernel's first array.
LIST_COMPILED = """
import runpy
import sys
from numba.extending import is_jitted

runpy.run_path(".binder/warm.py")
print({
    name: sorted({str(types[0].dtype) for types in kernel.signatures})
    for title, module in list(sys.modules.items()) if title.startswith("sparseroom")
    for name, kernel in vars(module).items() if is_jitted(kernel)
})
"""
INNER = {"_subtract_dot", "inner", "set_atom", "update_atom", "_split"}  # cached in callers
ONE_PRECISION = {
    "add_product",
    "echogram",
    "read_at",
    "descend",
    "learn",
    "_associate",
    "forms",
    "_from_forms",
    "_add_to_frames",
}


@pytest.mark.parametrize(("address", "links"), [("", set()), (ADDRESS, {ADDRESS, LAUNCH})])
def test_one_setting_gives_the_launch_buttons(tmp_path, address, links):
    for folder in ("book/_ext", "book/_static"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "book/references.bib").touch()
    config = yaml.safe_load((ROOT / "_config.yml").read_text())
    config["repository"]["url"] = address
    (tmp_path / "_config.yml").write_text(yaml.safe_dump(config))
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: book/index")
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_markdown_cell("# Front")], metadata=KERNEL
    )
    nbformat.write(notebook, tmp_path / "book/index.ipynb")
    command = [sys.executable, "book/_ext/one_page.py", "book/index.ipynb", "_build"]
    subprocess.run(command, cwd=tmp_path, check=True)
    page = BeautifulSoup((tmp_path / "_build/html/book/index.html").read_bytes(), "html.parser")
    buttons = page.select_one(".article-header-buttons")
    assert {link["href"] for link in buttons.select("a[href^=http]")} == links


def test_the_image_compiles_every_kernel_in_both_precisions():
    command = [sys.executable, "-c", LIST_COMPILED]
    compiled = ast.literal_eval(subprocess.check_output(command, cwd=ROOT, text=True))
    counts = {name: len(types) for name, types in compiled.items() if name not in INNER}
    assert "cholesky" in counts
    assert counts == {name: 1 if name in ONE_PRECISION else 2 for name in counts}
