"""Runs the book's notebooks afresh on every build, two at a time, and records what they cost."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import nbformat
import psutil
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from traitlets.config import Config

from sparseroom.course.explorer import STATIC_VARIABLE

AT_ONCE = 2
CELL_TIMEOUT = 900  # seconds; only there to end a cell that hangs
SAMPLING_PERIOD = 0.2  # seconds between looks at a kernel's memory
ONE_THREAD = {f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "OPENBLAS", "MKL", "NUMBA", "PRA")}
# As in .binder/start, so that the memory measured is what Binder would need.
FREE_ARRAYS = {"MALLOC_MMAP_THRESHOLD_": "4000000", "MALLOC_TRIM_THRESHOLD_": "32000000"}

logger = logging.getLogger(__name__)


class Run:
    """One notebook's execution, with the time and memory of its kernel and any child processes."""

    def __init__(self, path: Path) -> None:
        self.notebook = nbformat.read(path, as_version=4)
        self.client = NotebookClient(
            self.notebook,
            timeout=CELL_TIMEOUT,
            record_timing=False,
            config=Config(KernelManager={"transport_encryption": "auto"}),
            resources={"metadata": {"path": path.parent}},
            on_notebook_start=self._find_kernel,
        )
        self.kernel: psutil.Process | None = None
        self.error: Exception | None = None
        self.cost = {"seconds": 0.0, "cpu_seconds": 0.0, "megabytes": 0.0}

    def _find_kernel(self, notebook: nbformat.NotebookNode) -> None:
        self.kernel = psutil.Process(self.client.km.provisioner.pid)

    def execute(self) -> None:
        """Fill the notebook's outputs, as far as its first error."""
        start = time.perf_counter()
        try:
            self.client.execute(env=os.environ | ONE_THREAD | FREE_ARRAYS | {STATIC_VARIABLE: "1"})
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            self.error = error
        self.kernel = None
        self.cost["seconds"] = time.perf_counter() - start

    def sample(self) -> None:
        """Note the kernel's use of the machine, if it is running."""
        if kernel := self.kernel:
            with suppress(psutil.NoSuchProcess):
                family = [kernel, *kernel.children(recursive=True)]
                megabytes = sum(process.memory_info().rss for process in family) / 1e6
                self.cost["megabytes"] = max(self.cost["megabytes"], megabytes)
                self.cost["cpu_seconds"] = sum(kernel.cpu_times()[:4])  # its children's too


class Execution:
    """The event handlers, and the runs that they share."""

    def __init__(self) -> None:
        self.runs: dict[str, Run] = {}

    def run_notebooks(self, app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
        """Run even the unchanged notebooks, because the library under them may have changed."""
        wanted = [app.config.only_page] if app.config.only_page else sorted(env.found_docs)
        paths = {name: Path(env.doc2path(name)) for name in wanted}
        self.runs = {name: Run(path) for name, path in paths.items() if path.suffix == ".ipynb"}
        docnames[:] = sorted({*docnames, *self.runs})
        logger.info("running %d notebooks, %d at a time", len(self.runs), AT_ONCE)
        pool = ThreadPoolExecutor(AT_ONCE)
        try:
            futures = [pool.submit(run.execute) for run in self.runs.values()]
            while wait(futures, timeout=SAMPLING_PERIOD).not_done:
                for run in self.runs.values():
                    run.sample()
        finally:
            pool.shutdown(cancel_futures=True)
        for future, (name, run) in zip(futures, self.runs.items(), strict=True):
            future.result()
            if run.error:
                logger.warning("the notebook failed: %s", run.error, location=name)

    def supply_outputs(self, app: Sphinx, docname: str, source: list[str]) -> None:
        """Hand Sphinx the executed notebook in place of the stored one."""
        if docname in self.runs:
            source[0] = nbformat.writes(self.runs[docname].notebook)

    def report(self, app: Sphinx, exception: Exception | None) -> None:
        """Print the costs, and store them beside the site for the tests."""
        costs = {name: run.cost for name, run in self.runs.items()}
        record = Path(app.outdir).with_name("costs.json")
        earlier = json.loads(record.read_text()) if record.exists() else {}  # pages built singly
        record.write_text(json.dumps(earlier | costs, indent=1))
        print(f"\n{'notebook':<44}{'time (s)':>10}{'CPU (s)':>10}{'peak (MB)':>11}")
        for name, cost in costs.items():
            print(
                "{:<44}{seconds:>10.1f}{cpu_seconds:>10.1f}{megabytes:>11.0f}".format(name, **cost)
            )


def setup(app: Sphinx) -> None:
    """Register the extension."""
    execution = Execution()
    app.add_config_value("only_page", "", "")
    app.connect("env-before-read-docs", execution.run_notebooks)
    app.connect("source-read", execution.supply_outputs)
    app.connect("build-finished", execution.report)
