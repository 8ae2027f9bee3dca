"""A simulation job: the tasks that share a process, each stored as a shard of the code that really ran."""

import sys
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from importlib import import_module
from logging import getLogger
from pathlib import Path

from regretlab.catalogue.loading import explained
from regretlab.inputs import InputError
from regretlab.kernel_cache import Cached
from regretlab.pipeline import shards
from regretlab.pipeline.layout import Layout
from regretlab.pipeline.tables import tidy
from regretlab.pipeline.tasks import Task
from regretlab.pipeline.timing import recorded
from regretlab.registry import Registry
from regretlab.sources import STUDIES, stamp


def simulate(tasks: Mapping[str, Task], study: str, seed: int, layout: Layout) -> None:
    """Run each task, by its shard's name, unless that shard is there already."""
    missing = {name: task for name, task in tasks.items() if not layout.shard(study, name).exists()}
    stamps = {file: stamp(file) for task in missing.values() for file in (*task.files, *task.data_files)}
    # Of finished tasks too, since naming their functions has loaded their modules.
    hashed = {module.name for task in tasks.values() for module in task.code.modules}
    for module in sorted(hashed - {""}):
        with suppress(ImportError):  # which the code may expect
            import_module(module)  # now, so that no later edit can reach this process
    for name, task in missing.items():
        if task.code.edited() or task.name(seed) != name:
            raise InputError(f"the sources of the shard {name} changed after this run began: run it again")

    for name, task in missing.items():
        Registry.looked_up.clear()
        compiled_before = Cached.compile_seconds
        with recorded(layout.timing("simulate", f"{study}/{name}")) as record, ExitStack() as user_code:
            for script in task.scripts:
                user_code.enter_context(explained(script))
            table = tidy(task.run(seed), f"the result of {task.function.__name__}")
            record.update(compile_seconds=Cached.compile_seconds - compiled_before)
        if edited := [file for file in (*task.files, *task.data_files) if stamp(file) != stamps[file]]:
            raise InputError(f"{edited[0]} was edited while the shard {name} was using it: run it again")
        _refuse_unhashed_modules(task, hashed)
        for unnamed in sorted(Registry.looked_up - task.code.names):
            getLogger(__name__).warning(
                f"warning: editing '{unnamed}' will not rerun the shard {name}: name it in its settings"
            )
        shards.write(table, task, seed, layout.shard(study, name))


def _refuse_unhashed_modules(task: Task, hashed: set[str]) -> None:
    """An edit of a study's module that was loaded by other means than `import` would rerun nothing."""
    if not task.function.__module__.startswith(STUDIES):
        return
    (folder,) = sys.modules[".".join(task.function.__module__.split(".")[:3])].__path__
    for name, module in list(sys.modules.items()):
        file = Path(getattr(getattr(module, "__spec__", None), "origin", None) or "")
        if file.parent == Path(folder) and name not in hashed:
            raise InputError(f"edits of {file} would go unnoticed: write `from . import {file.stem}`")
