"""The texts in article/, as Markdown that holds a run's own numbers."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jinja2

from regretlab.evidence.statements import title
from regretlab.pipeline import overview
from regretlab.pipeline.layout import ARTICLE, FACTS, FIGURES, PROJECT
from regretlab.pipeline.readings import statements
from regretlab.pipeline.report.typography import escaped_markdown
from regretlab.pipeline.study import STUDIES, Folder
from regretlab.pipeline.tables import read_claims, read_table

IN_WORDS: dict[str, Callable[..., str]] = {  # the filters that every template has
    "claim_title": title,
    "repair": overview.repair_in_words,
    "standing": overview.standing_in_words,
}


def texts(results: Path, text: Callable[[str], str] = escaped_markdown) -> jinja2.Environment:
    """Of our own studies, in a run's results or the published copy. `text` makes Markdown of plain text."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(ARTICLE),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(IN_WORDS, text=text)
    claims = read_claims(results / "claims.csv")
    claims = claims[claims.study.isin(list(STUDIES))]
    judged = statements(claims)
    templates.globals.update(
        claims=claims,
        statements=judged,
        totals=overview.totals(claims, judged),
        figures=read_figures(results),
        facts=json.loads((results / FACTS).read_bytes()),
        from_docs=from_docs,
        from_notebook=from_notebook,
    )
    return templates


def read_figures(results: Path) -> dict[str, Any]:
    table = read_table(results / FIGURES, dtype=str).fillna("")  # a study's name may be all digits
    return {row.figure: row for row in table.itertuples()}


def from_docs(page: str, heading: str) -> str:
    """What stands under a heading, down to the next one."""
    _, *parts = re.split(r"(?m)^#+ (.*)\n", (PROJECT / "docs" / f"{page}.md").read_text("utf-8"))
    return parts[parts.index(heading) + 1].strip()


def from_notebook(study: str) -> str:
    """The cells that are tagged `article`."""
    cells = json.loads(Folder(study).notebook.read_bytes())["cells"]
    return "\n\n".join("".join(c["source"]) for c in cells if "article" in c["metadata"].get("tags", []))
