"""Assembles report.html: one file that opens offline."""

import math
import re
import shlex
from base64 import b64encode
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import pandas as pd

from regretlab.evidence.statements import title
from regretlab.files import replacing
from regretlab.pipeline import overview
from regretlab.pipeline.config import Run
from regretlab.pipeline.layout import LIMITS, PAGES
from regretlab.pipeline.origin import mismatch
from regretlab.pipeline.readings import papers, statements
from regretlab.pipeline.report import markup, provenance
from regretlab.pipeline.study import STUDIES, Study
from regretlab.pipeline.tables import read_claims, read_table

MOST_ROWS, FIRST_ROWS = 10_000, 60  # of a table that the page holds whole, and of a longer one


class Table(NamedTuple):
    size: int
    shown: pd.DataFrame
    csv: str  # in base 64, if the page holds it whole


def write_report(run: Run) -> None:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters.update(
        number=_number,
        entries=_entries,
        claim_title=title,
        repair=overview.repair_in_words,
        standing=overview.standing_in_words,
    )
    claims = read_claims(run.layout.claims)
    judged, tested = statements(claims, run.records), papers(claims, run.records)
    pages = [page for source in tested for page in PAGES.get(source, [])]
    pages += [LIMITS] if pages else []
    templates.globals["pages"] = names = [page.stem for page in pages]
    tables = {study: _tables(run.layout.table(study, "").parent) for study in run.studies}
    planned = (figure for study in run.studies.values() for figure in study.plan.FIGURES)
    figures = {figure: number for number, figure in enumerate(planned, 1)}
    parts: Any = templates.get_template("parts.html.jinja").module
    is_usual = run.has_default_settings and run.scale == "default" and not run.seed
    timings, made = provenance.job_timings(run), overview.origins(run, run.studies)
    page = templates.get_template("report.html.jinja").render(
        claims=claims,
        statements=judged,
        papers=tested.values(),
        own=overview.own_claims(claims, judged),
        totals=[
            *overview.totals(claims, run.records),
            *overview.caveats(claims, run.records),
            *mismatch(made),
        ],
        standing=overview.standing(run, claims),
        studies=run.studies,
        notebooks={
            name: markup.notebook(
                run.layout.notebook(name),
                partial(parts.figure, study, figures, tables[name], _command(study), is_usual),
            )
            for name, study in run.studies.items()
        },
        figures=figures,
        tables=tables,
        documents={
            file.stem: markup.markdown(file.read_text("utf-8"), page=file.stem, pages=names) for file in pages
        },
        facts=provenance.facts(run, timings, made),
        costs=provenance.cost_by_study(timings),
    )
    with replacing(run.layout.report) as scratch:
        scratch.write_text(page, "utf-8")


def _command(study: Study) -> str:
    if study.name in STUDIES:
        return f"snakemake {study.name} --cores 2"
    return f"regretlab reproduce --studies {shlex.quote(study.folder.source)}"


def _tables(folder: Path) -> dict[str, Table]:
    tables = {}
    for file in sorted(folder.glob("[!.]*.csv")):
        if (size := len(rows := read_table(file))) <= MOST_ROWS:
            tables[file.stem] = Table(size, rows, b64encode(file.read_bytes()).decode())
        else:
            tables[file.stem] = Table(size, rows.head(FIRST_ROWS), "")
    return tables


def _entries(errata: str | float) -> list[str]:
    """A statement lists its errata as text. A check has one number, or NaN."""
    return re.findall(r"\d+", errata if isinstance(errata, str) else f"{errata:g}")


def _number(value: object) -> object:
    if not isinstance(value, float):
        return value
    return "–" if math.isnan(value) else f"{value:.4g}".replace("inf", "∞")
