"""Makes a default run the published one: the reference tables, the article, and the README's findings."""

import re
import shutil
from pathlib import Path

from regretlab.inputs import InputError
from regretlab.pipeline.layout import FACTS, FIGURES, PROJECT, REFERENCE, Layout
from regretlab.pipeline.report.texts import texts
from regretlab.pipeline.report.typography import as_readme
from regretlab.pipeline.study import STUDIES
from regretlab.pipeline.tables import read_claims

README = PROJECT / "README.md"
GENERATED = re.compile(r"(?<=<!-- )(\w+) -->\n.*?(?=<!-- /\1 -->)", re.DOTALL)


def with_findings(readme: str) -> str:
    """Between each pair of markers stands the macro of that name, filled from the reference tables."""
    macros = texts(REFERENCE.parent, text=as_readme).get_template("readme.md").module
    return GENERATED.sub(lambda block: f"{block[1]} -->\n{getattr(macros, block[1])().strip()}\n", readme)


def publish() -> None:
    layout = Layout(Path())
    claims = read_claims(layout.claims)
    settings = set(zip(claims.scale, claims.seed, strict=True))
    if set(claims.study) != set(STUDIES) or settings != {("default", 0)} or not layout.article.exists():
        raise InputError(f"{layout.claims} is not from a whole default run: run `make figures` first")
    for table in (layout.claims.name, layout.statements.name, FIGURES, FACTS):
        shutil.copyfile(layout.results / table, REFERENCE.with_name(table))
    shutil.copyfile(layout.article, PROJECT / "docs" / layout.article.name)
    README.write_text(with_findings(README.read_text("utf-8")), "utf-8")
