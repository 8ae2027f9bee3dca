"""The table of a run's figures: each one's number, question, conclusion, data and command."""

import re
import shlex

import nbformat
import pandas as pd

from regretlab.pipeline.config import Run
from regretlab.pipeline.layout import ARTICLE
from regretlab.pipeline.study import STUDIES, Study

COLUMNS = ["figure", "study", "question", "conclusion", "shows", "data", "command"]


def captions(run: Run) -> pd.DataFrame:
    """The article's figures come first, in its order, so that each has one number everywhere."""
    first = re.findall(r'figure\("([\w-]+)"', (ARTICLE / "article.md").read_text("utf-8"))
    rows = [row for study in run.studies.values() for row in _of_study(run, study)]
    rows.sort(key=lambda row: [*first, row[0]].index(row[0]))
    return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="number"), COLUMNS).reset_index()


def saved_figures(notebook: nbformat.NotebookNode) -> dict[str, dict]:
    """What `Results.save` was told of each."""
    shown = (output.get("metadata", {}) for cell in notebook.cells for output in cell.get("outputs", []))
    return {about["figure"]: about for about in shown if "figure" in about}


def _of_study(run: Run, study: Study) -> list[list[str]]:
    saved, rows = saved_figures(nbformat.read(run.layout.notebook(study.name), 4)), []
    for name, question in study.plan.FIGURES.items():
        about = saved.get(name, {})
        told = about.get("conclusion", ""), about.get("shows", ""), ", ".join(about.get("data", []))
        rows.append([name, study.name, question, *told, _command(study)])
    return rows


def _command(study: Study) -> str:
    if study.name in STUDIES:
        return f"snakemake {study.name} --cores 2"
    return f"regretlab reproduce --studies {shlex.quote(study.folder.source)}"
