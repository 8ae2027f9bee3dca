import json
import os
import sys
from pathlib import Path

from regretlab.inputs import InputError
from regretlab.pipeline import receipts
from regretlab.pipeline.config import check_ready, load_run
from regretlab.pipeline.layout import ARTICLE, FACTS, FIGURES, LATEX, LIMITS, PAGES, READINGS, REFERENCE
from regretlab.pipeline.overview import conclude
from regretlab.pipeline.study import job_json
from regretlab.sources import PACKAGE, Code, digest

try:
    RUN = load_run(config)
    DRAWN = {study: receipts.of_drawing(RUN, study) for study in RUN.studies}
    if workflow.is_main_process:
        check_ready(RUN)
        receipts.void_stale(RUN)
except InputError as error:
    sys.exit(f"error, before any job started: {error}")

LAYOUT = RUN.layout
STUDIES = RUN.studies

# Jobs use the interpreter that runs Snakemake, whether or not its environment is activated.
os.environ.update(PATH=os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]))


wildcard_constraints:
    study="[a-z0-9-]+",
    job="[A-Za-z0-9_-]+",


def tasks_of(wildcards):
    return job_json(STUDIES[wildcards.study].jobs[wildcards.job])


def source_of(wildcards):
    return STUDIES[wildcards.study].folder.source


def verbatim(value):
    """A function, since Snakemake would take the braces of a string for wildcards."""
    return lambda wildcards: value


def study_outputs(study):
    return [receipts.of_tables(RUN, study), DRAWN[study], *receipts.figures(RUN, study)]


def outdir(wildcards, output):
    """Relative paths start with ./ so that none is taken for an option."""
    return os.path.join(".", LAYOUT.outdir)


def statement_sources():
    return digest(Code("regretlab.pipeline.readings").digest, files=[*READINGS, *RUN.records, REFERENCE])


def text_sources(module):
    pages = [*sum(PAGES.values(), []), LIMITS, LIMITS.with_name("verdicts.md")]
    templates = [*ARTICLE.glob("[!.]*.*"), *(PACKAGE / "pipeline" / "report").glob("[!_.]*.*")]
    return digest(Code(f"regretlab.pipeline.report.{module}").digest, files=[*pages, *sorted(templates)])
