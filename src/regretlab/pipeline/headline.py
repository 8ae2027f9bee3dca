"""The main figures alone. A plan's HEADLINE_SHARDS are the functions behind its notebook's first figure."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from regretlab.pipeline.aggregate import summarise
from regretlab.pipeline.config import Run
from regretlab.pipeline.finished import joined
from regretlab.pipeline.layout import Layout
from regretlab.pipeline.notebooks import execute
from regretlab.pipeline.report.captions import saved_figures


def draw_headlines(run: Run) -> Iterator[str]:
    """Yields what to print. The tables are of part of a study, so they are kept from those in results/."""
    for study in run.studies.values():
        if not (tasks := study.headline_tasks):
            continue
        listing = [(task.function.__name__, name) for name, task in tasks.items()]
        with TemporaryDirectory() as scratch:
            apart = Layout(Path(scratch))
            apart.notebook(study.name).parent.mkdir(parents=True)
            summarise(study, joined(run.layout, study.name, listing), run.scale, apart)
            drawn = saved_figures(execute(study.folder, apart, last_tag="headline"))
            shutil.copytree(apart.figure("").parent, run.layout.figure("").parent, dirs_exist_ok=True)
        for name, about in drawn.items():
            yield f"{study.plan.FIGURES[name]}\n{about.get('conclusion', '')}\n{run.layout.figure(name)}\n"
