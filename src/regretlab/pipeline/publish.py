"""Makes a default run the published one: the reference table, and the README's copy of its verdicts."""

import re
import shutil
from pathlib import Path

import pandas as pd

from regretlab.inputs import InputError
from regretlab.pipeline.layout import PROJECT, REFERENCE, Layout
from regretlab.pipeline.overview import in_words, main_verdicts
from regretlab.pipeline.study import STUDIES
from regretlab.pipeline.tables import read_table

README = PROJECT / "README.md"
SECTION = re.compile(r"(?<=<!-- verdicts -->\n).*(?=<!-- /verdicts -->)", re.DOTALL)


def readme_verdicts(claims: pd.DataFrame) -> str:
    table = main_verdicts(claims)
    rows = [list(table.columns), ["---"] * table.shape[1], *table.to_numpy().tolist()]
    lines = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    total = f"Of all {len(claims)} checks, the lemmas' and our own included: {in_words(claims.verdict)}."
    return f"{lines}\n{total}\n"


def publish() -> None:
    source = Layout(Path()).claims
    claims = read_table(source)
    if set(claims.study) != set(STUDIES) or set(zip(claims.scale, claims.seed, strict=True)) != {
        ("default", 0)
    }:
        raise InputError(f"{source} is not from a whole default run: run `make figures` first")
    shutil.copyfile(source, REFERENCE)
    README.write_text(SECTION.sub(lambda _: readme_verdicts(claims), README.read_text("utf-8")), "utf-8")
