"""Assembles report.html: one file that opens offline."""

import json
import math
import re
from base64 import b64encode
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import pandas as pd

from regretlab.files import replacing
from regretlab.pipeline import overview
from regretlab.pipeline.config import Run
from regretlab.pipeline.layout import FACTS, FIGURES, LIMITS, PAGES
from regretlab.pipeline.origin import mismatch
from regretlab.pipeline.readings import papers, statements
from regretlab.pipeline.report import markup, provenance
from regretlab.pipeline.report.captions import captions
from regretlab.pipeline.report.latex import write_latex
from regretlab.pipeline.report.texts import IN_WORDS, read_figures, texts
from regretlab.pipeline.report.typography import SIGNS, as_html
from regretlab.pipeline.tables import read_claims, read_table, write_table

MOST_ROWS, FIRST_ROWS = 10_000, 60  # of a table that the page holds whole, and of a longer one


class Table(NamedTuple):
    size: int
    shown: pd.DataFrame
    csv: str  # in base 64, if the page holds it whole


def write_report(run: Run) -> None:
    """It first writes the tables of figures and of facts, which the article and the README also draw on."""
    layout, timings, made = run.layout, provenance.job_timings(run), overview.origins(run, run.studies)
    facts = provenance.facts(run, timings, made)
    (layout.results / FACTS).write_text(json.dumps(facts, indent=2) + "\n")
    write_table(captions(run), layout.results / FIGURES)
    claims, figures = read_claims(layout.claims), read_figures(layout.results)
    judged, tested = statements(claims, run.records), papers(claims, run.records)
    write_latex(claims, judged, layout)

    pages = [page for source in tested for page in PAGES.get(source, [])]
    pages += [LIMITS] if pages else []
    names = [page.stem for page in pages]
    tables = {study: _tables(layout.table(study, "").parent) for study in run.studies}
    is_usual = run.has_default_settings and not run.seed
    templates = _templates(pages=names, figures=figures, tables=tables, is_usual=is_usual)
    parts: Any = templates.get_template("parts.html.jinja").module
    shared: Any = texts(layout.results).get_template("findings.md").module
    page = templates.get_template("report.html.jinja").render(
        findings=markup.markdown(shared.abstract(), pages=names) if run.is_whole else "",
        headlines={
            name: b64encode(layout.figure(name).read_bytes()).decode()
            for name in shared.HEADLINES
            if name in figures
        },
        key=markup.markdown(shared.key(), pages=names),
        claims=claims,
        statements=judged,
        papers=tested.values(),
        own=overview.own_claims(claims, judged),
        totals=[
            *overview.totals(claims, judged, run.records),
            *overview.caveats(claims, run.records),
            *mismatch(made),
        ],
        standing=overview.standing(run, claims),
        studies=run.studies,
        notebooks={name: markup.notebook(layout.notebook(name), parts.figure, names) for name in run.studies},
        documents={
            file.stem: markup.markdown(file.read_text("utf-8"), page=file.stem, pages=names) for file in pages
        },
        facts=facts,
        costs=provenance.cost_by_study(timings),
    )
    with replacing(layout.report) as scratch:
        scratch.write_text(page, "utf-8")


def _templates(**shared: Any) -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.globals.update(shared, signs=SIGNS)
    templates.filters.update(IN_WORDS, text=as_html, number=_number, entries=_entries)
    return templates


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
