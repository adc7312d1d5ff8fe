"""Chromium, cut off from every address but the one under test, and a real JupyterLab."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright
from sphinx_external_toc.parsing import parse_toc_yaml

PATIENCE = 60  # seconds; a chapter may run, and compile its kernels, on a busy machine
LOCAL = ("file:", "data:", "blob:", "http://127.0.0.1:")
ROOT = Path(__file__).parents[2]

# Whatever Web Audio sends to the loudspeakers also reaches an analyser.
LISTEN = """
const connect = AudioNode.prototype.connect;
AudioNode.prototype.connect = function (target) {
    if (target instanceof AudioDestinationNode) {
        window.ear ??= new AnalyserNode(this.context, {smoothingTimeConstant: 0});
        connect.call(this, ear);
    }
    return connect.call(this, target);
};
window.tones = () => {
    const levels = new Float32Array(ear.frequencyBinCount);
    ear.getFloatFrequencyData(levels);
    return [500, 1000, 2000].filter((f) => levels[f * ear.fftSize / ear.context.sampleRate] > -50);
};
"""


def pytest_generate_tests(metafunc):
    """A test that takes ``source`` runs once for each page in the table of contents."""
    if "source" in metafunc.fixturenames:
        contents = parse_toc_yaml(ROOT / "_toc.yml")
        patterns = [f"{name}.*" for name in contents] + list(contents.globs())
        paths = sorted({path for pattern in patterns for path in ROOT.glob(pattern)})
        names = [path.relative_to(ROOT / "book").with_suffix("").as_posix() for path in paths]
        metafunc.parametrize("source", paths, ids=names)


@pytest.fixture(scope="session")
def browser(require):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    require(chromium, "there is no chromium on PATH")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1400, "height": 1100})
    context.set_default_timeout(PATIENCE * 1000)
    context.route(lambda url: not url.startswith(LOCAL), lambda route: route.abort())
    yield context.new_page()
    context.close()


@pytest.fixture
def hear(page):
    """Waits until, of 500, 1000 and 2000 Hz, just these tones sound: ``hear("500,1000")``."""
    page.add_init_script(LISTEN)
    return lambda tones: page.wait_for_function(f"window.ear && tones().join() === '{tones}'")


@pytest.fixture
def lab(tmp_path):
    """A server with its own settings, under a base URL as on Binder.

    Notebooks go in ``lab.folder``, which lies below the folder that the server starts in.
    """
    folder, runtime = tmp_path / "files" / "my book", tmp_path / "runtime"
    folder.mkdir(parents=True)
    token = secrets.token_hex()
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--ServerApp.base_url=/user/x/",
        f"--IdentityProvider.token={token}",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    private = {"JUPYTER_RUNTIME_DIR": str(runtime), "JUPYTER_CONFIG_DIR": str(tmp_path / "config")}
    # An author may have installed this extension. A reader has not.
    (tmp_path / "config/labconfig").mkdir(parents=True)
    disabled = {"disabledExtensions": {"jupyterlab-myst": True}}
    (tmp_path / "config/labconfig/page_config.json").write_text(json.dumps(disabled))
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=folder.parent, env=os.environ | private) as server:
        try:
            deadline = time.monotonic() + PATIENCE
            while not list(runtime.glob("jpserver-*-open.html")):  # written after the .json
                assert server.poll() is None and time.monotonic() < deadline, "no JupyterLab"
                time.sleep(0.2)
            url = json.loads(next(runtime.glob("jpserver-*.json")).read_text())["url"]
            yield SimpleNamespace(folder=folder, url=url, token=token)
        finally:
            server.terminate()


@pytest.fixture
def run_in_lab(page, lab):
    """Opens a copy of a notebook in ``page`` and runs all its cells."""

    def run(path):
        shutil.copy(path, lab.folder)
        page.goto(f"{lab.url}lab/tree/{lab.folder.name}/{path.name}?token={lab.token}")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
            " === 'idle'"
        )
        errors = page.evaluate("""async () => {
            const notebook = jupyterapp.shell.currentWidget.content;
            // Keep cells that are out of sight in the page, where a test can find them.
            notebook.notebookConfig = {...notebook.notebookConfig, windowingMode: "none"};
            await jupyterapp.commands.execute("notebook:run-all-cells");
            const outputs = notebook.model.toJSON().cells.flatMap((cell) => cell.outputs ?? []);
            return outputs.filter((output) => output.output_type === "error");
        }""")
        assert not errors

    return run


@pytest.fixture
def run_code(run_in_lab, tmp_path):
    """Runs each piece of code as a cell of a new notebook."""

    def run(*sources):
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "a.ipynb")
        run_in_lab(tmp_path / "a.ipynb")

    return run
