"""Executes a study's notebook with papermill."""

import tempfile
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from traitlets.config import Config

from regretlab.pipeline.layout import Layout
from regretlab.pipeline.study import Folder

# The garbage collector would otherwise take a fifth of a notebook's time, on imports and at exit.
COLLECT_LESS = "import atexit, gc; gc.set_threshold(200_000); atexit.register(gc.freeze)"


class OwnInterpreter(AsyncKernelManager):
    """Ignores the user's kernelspecs, one of which may be a stale `python3`."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options, kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))

    async def _async_interrupt_kernel(self) -> None:
        """Jupyter interrupts a kernel before it shuts it down, which a finished one may log as an error."""


def execute(study: Folder, layout: Layout, last_tag: str = "") -> nbformat.NotebookNode:
    """Stops after the cell with `last_tag`, if there is one.

    The executed copy gets a relative `outdir`, so it still runs by hand after the folder is moved.
    """
    notebook = nbformat.read(study.notebook, 4)
    tagged = [place for place, cell in enumerate(notebook.cells) if last_tag in cell.metadata.get("tags", [])]
    if tagged:
        del notebook.cells[tagged[0] + 1 :]
    executed = layout.notebook(study.name).resolve()
    mount = f"import regretlab.studies; regretlab.studies.mount({str(study.path)!r}, {study.name!r})"
    with tempfile.TemporaryDirectory() as sockets:  # not TCP, where parallel kernels race for ports
        return papermill.execute_notebook(
            notebook if tagged else study.notebook,
            executed,
            parameters={"study": study.name, "outdir": "../.."},
            kernel_name="python3",
            cwd=executed.parent,
            progress_bar=False,
            request_save_on_cell_execute=False,
            start_timeout=600,
            extra_arguments=[f"--IPKernelApp.exec_lines={line}" for line in (COLLECT_LESS, mount)],
            kernel_manager_class=OwnInterpreter,
            config=Config(KernelManager={"transport": "ipc", "ip": str(Path(sockets, "kernel"))}),
        )
