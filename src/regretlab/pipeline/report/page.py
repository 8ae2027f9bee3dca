"""Assembles report.html: one file that opens offline."""

import math
from pathlib import Path

import jinja2

from regretlab.evidence.statements import title
from regretlab.files import replacing
from regretlab.pipeline import overview
from regretlab.pipeline.config import Run
from regretlab.pipeline.layout import PAGES
from regretlab.pipeline.origin import mismatch
from regretlab.pipeline.readings import papers, statements
from regretlab.pipeline.report import markup, provenance
from regretlab.pipeline.tables import read_claims, read_table

ROWS_SHOWN = 60


def write_report(run: Run) -> None:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters.update(
        number=_number,
        claim_title=title,
        repair=overview.repair_in_words,
        standing=overview.standing_in_words,
    )
    claims = read_claims(run.layout.claims)
    judged, tested = statements(claims, run.records), papers(claims, run.records)
    pages = [page for source in tested for page in PAGES.get(source, [])]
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
        notebooks={study: markup.notebook(run.layout.notebook(study)) for study in run.studies},
        tables={
            study: {
                file.name: read_table(file)
                for file in sorted(run.layout.table(study, "").parent.glob("[!.]*.csv"))
            }
            for study in run.studies
        },
        rows_shown=ROWS_SHOWN,
        errata=[markup.markdown(file.read_text("utf-8"), formulas=False) for file in pages],
        facts=provenance.facts(run, timings, made),
        costs=provenance.cost_by_study(timings),
    )
    with replacing(run.layout.report) as scratch:
        scratch.write_text(page, "utf-8")


def _number(value: object) -> object:
    if not isinstance(value, float):
        return value
    return "–" if math.isnan(value) else f"{value:.4g}".replace("inf", "∞")
