"""A study as the workflow sees it: a folder, with validated settings and a seed."""

import json
import re
from ast import parse
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from regretlab import studies
from regretlab.inputs import InputError, unknown, validated
from regretlab.pipeline import values
from regretlab.pipeline.layout import PROJECT, study_name
from regretlab.pipeline.tasks import Task
from regretlab.sources import Code, digest

ANALYSIS = ("analysis", "summary", "claims")  # the modules that may hold `tables` and `claims`
RULES = ("all", "claims", "simulate")  # a study is a rule of its own name
LONGEST_JOB = 100_000  # characters of JSON, which must fit on a command line


_PLANS = sorted(plan for home in studies.__path__ for plan in Path(home).glob("*/plan.py"))
STUDIES = {study_name(plan.parent): plan.parent for plan in _PLANS}


class Folder:
    """A study's files, from one of our names or from a path."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.path = STUDIES.get(source) or Path(source).expanduser().resolve()
        self.name = study_name(self.path)
        if not (self.path / "plan.py").is_file():
            if "/" in source or (source and self.path.is_dir()):
                raise InputError(
                    f"no plan.py in {source}: give a study's path from the folder that you run in"
                )
            raise unknown("study", source, STUDIES)
        if self.name in ("", *RULES) or not (package := studies.mount(self.path, self.name)):
            raise InputError(f"the name of the study {source} is taken: rename its folder")
        self._package = package

    def module(self, name: str) -> ModuleType:
        try:
            return import_module(f"{self._package}.{name}")
        except ModuleNotFoundError as error:
            if not (self.path / f"{error.name}.py").is_file():
                raise
            raise InputError(f"in the study {self.source}, write `from .{error.name} import ...`") from None

    @cached_property
    def plan(self) -> ModuleType:
        plan = self.module("plan")
        if missing := [name for name in ("TITLE", "FIGURES", "Settings", "tasks") if not hasattr(plan, name)]:
            raise InputError(f"{plan.__file__} must define {', '.join(missing)}")
        return plan

    def check(self) -> None:
        """The analysis loads and has its functions, and each figure's name can be that of a file."""
        for name in ("tables", "claims"):
            self.function(name)
        if odd := [name for name in self.plan.FIGURES if set(name) & set("{}")]:
            raise InputError(f"rename the figure {odd[0]} of {self.source}: its name may hold no braces")

    @property
    def analysis(self) -> list[str]:
        if not (found := [name for name in ANALYSIS if (self.path / f"{name}.py").is_file()]):
            raise InputError(f"the study {self.source} needs an analysis.py")
        return found

    def function(self, name: str) -> Callable[..., Any]:
        """`tables` or `claims`."""
        for module in map(self.module, self.analysis):
            if callable(getattr(module, name, None)):
                return getattr(module, name)
        raise InputError(f"the analysis of {self.source} must define {name}(data, settings)")

    @property
    def notebook(self) -> Path:
        for file in (self.path / "notebook.ipynb", PROJECT / "notebooks" / f"{self.name}.ipynb"):
            if file.is_file():
                return file
        raise InputError(f"the study {self.source} needs a notebook.ipynb")

    @property
    def records(self) -> list[Path]:
        """Those of the papers that the study brings."""
        return sorted(self.path.glob("statements/*.yaml"))

    @cached_property
    def analysis_code(self) -> Code:
        modules = [f"{self._package}.{name}" for name in ("plan", *self.analysis)]
        return Code("regretlab.pipeline.aggregate", *modules)

    @cached_property
    def drawing_digest(self) -> str:
        """Of the notebook, and of the code that its cells import."""
        scripts = []
        for cell in json.loads(self.notebook.read_bytes())["cells"]:
            source = re.sub(r"(?m)^[%!].*", "", "".join(cell["source"]))  # IPython's own commands
            with suppress(SyntaxError):  # which the notebook's job will report
                scripts += [source] if cell["cell_type"] == "code" and parse(source) else []
        return digest(Code(scripts=["\n".join(scripts)]).digest, files=[self.notebook])


class Study:
    def __init__(self, folder: Folder, settings: Any, seed: int) -> None:
        self.folder, self.name, self.plan, self.seed = folder, folder.name, folder.plan, seed
        self.settings = validated(self.plan.Settings, settings, self.name)

    @cached_property
    def jobs(self) -> dict[str, dict[str, Task]]:
        """The tasks of each job by their shards' names, in the order of the plan."""
        jobs, planned = {}, set[str]()
        for entry in self.plan.tasks(self.settings):
            together = [entry] if isinstance(entry, Task) else list(entry)
            for task in together:
                task.check()
            named = {task.name(self.seed): task for task in together}
            for tasks in _short_enough({name: task for name, task in named.items() if name not in planned}):
                jobs[f"{next(iter(tasks)).rpartition('-')[0]}-{digest(*tasks)}"] = tasks
                planned.update(tasks)
        return jobs

    @property
    def tasks(self) -> dict[str, Task]:
        return {name: task for job in self.jobs.values() for name, task in job.items()}

    @cached_property
    def headline_tasks(self) -> dict[str, Task]:
        wanted = getattr(self.plan, "HEADLINE_SHARDS", ())
        return {name: task for name, task in self.tasks.items() if task.function in wanted}

    @cached_property
    def settings_json(self) -> str:
        return values.to_json(self.settings)

    @cached_property
    def fingerprint(self) -> str:
        """Of all that the tables depend on: the shards, the settings, their files and the analysis."""
        files = filter(Path.is_file, values.paths_in(self.settings))
        return digest(*sorted(self.tasks), self.settings_json, self.folder.analysis_code.digest, files=files)


def _short_enough(tasks: dict[str, Task]) -> list[dict[str, Task]]:
    """The job, in as many parts as it takes to fit on a command line."""
    if len(job_json(tasks)) <= LONGEST_JOB:
        return [tasks] if tasks else []
    if len(items := list(tasks.items())) == 1:
        raise InputError(
            f"the task {items[0][0]} takes over {LONGEST_JOB:,} characters: pass long data as a Path"
        )
    middle = len(items) // 2
    return _short_enough(dict(items[:middle])) + _short_enough(dict(items[middle:]))


def job_json(tasks: dict[str, Task]) -> str:
    return json.dumps({shard: task.to_json() for shard, task in tasks.items()})
