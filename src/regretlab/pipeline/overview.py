"""The short form of the verdicts, which the terminal shares with the written results."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from rich.console import Console
from rich.table import Table

from regretlab.evidence.statements import title
from regretlab.evidence.words import tally
from regretlab.pipeline import shards
from regretlab.pipeline.config import Run
from regretlab.pipeline.origin import Origin, mismatch
from regretlab.pipeline.readings import papers, statements, write_verdicts
from regretlab.pipeline.reference import Reproduction, reproduction
from regretlab.pipeline.study import STUDIES
from regretlab.pipeline.tables import merged_claims


def standing_in_words(standing: str) -> str:
    """`not-held` could be misread as "does not hold"."""
    return "not in our sources" if standing == "not-held" else standing


def repair_in_words(statement: Any) -> str:
    return f"{statement.repair.removesuffix('.')} ({statement.repair_basis})." if statement.repair else ""


def own_claims(claims: pd.DataFrame, judged: pd.DataFrame) -> pd.DataFrame:
    """All rows but those that name a paper's statement and check its hypotheses."""
    return claims[~claims.claim.isin(judged.statement) | (claims.hypotheses == "")]


def caveats(claims: pd.DataFrame, records: Sequence[Path] = ()) -> list[str]:
    return list(dict.fromkeys(each.caveat for each in papers(claims, records).values() if each.caveat))


def totals(claims: pd.DataFrame, judged: pd.DataFrame, records: Sequence[Path] = ()) -> list[str]:
    """A sentence for each paper with errata, which counts each fault once, and one for all other checks."""
    sentences = []
    for reading in papers(claims, records).values():
        standings = judged.as_printed[judged.paper == reading.paper]
        if faults := sum(erratum.is_fault for erratum in reading.errata.values()):
            sentences.append(
                f"Of {reading.paper}'s {len(standings)} statements, lemmas and passages,"
                f" {tally(map(standing_in_words, standings))}."
                f" Their faults come down to {faults} errors or gaps."
            )
    if len(own := own_claims(claims, judged)):
        verdicts = tally(own.verdict)
        sentences.append(f"Our own claims, which are not the papers', have {len(own)} checks: {verdicts}.")
    return sentences


def standing(run: Run, claims: pd.DataFrame) -> Reproduction:
    """What this run can be taken for."""
    if run.scale == "smoke":
        return Reproduction(
            "at smoke scale, which only exercises the code: its simulations are no evidence", []
        )
    if not run.has_default_settings:
        return Reproduction("not compared with the reference table, which is for the default settings", [])
    return reproduction(claims)


def origins(run: Run, studies: Iterable[str]) -> Counter[Origin]:
    """How many of these studies' shards were made where. Tables may have been copied without theirs."""
    files = [run.layout.shard(study, name) for study in studies for name in run.studies[study].tasks]
    return Counter(Origin(**shards.label(file).get("origin", {})) for file in files if file.exists())


def conclude(run: Run, rules: set[str]) -> None:
    """End a run of these rules with its verdicts."""
    if "claims" in rules:
        _print_overview(run, merged_claims(run.layout, run.studies))
        print(f"Report:     {run.layout.report}")
        if run.is_whole:
            print(f"Article:    {run.layout.article}")
    elif asked_for := [study for study in run.studies if study in rules]:
        built = [study for study in {*STUDIES, *run.studies} if run.layout.table(study, "claims").exists()]
        write_verdicts(merged_claims(run.layout, built), run.records, run.layout)
        _print_overview(run, merged_claims(run.layout, asked_for))


def _print_overview(run: Run, claims: pd.DataFrame) -> None:
    """A whole run shows the main statements, and a part of one the statements that it has checks for."""
    console, judged = Console(markup=False, highlight=False), statements(claims, run.records)
    is_whole = set(claims.study) >= set(STUDIES)
    shown = judged[judged.main if is_whole else judged.statement.isin(claims.claim)]
    for paper, rows in shown.groupby("paper", sort=False):
        table = Table(str(paper), "as printed", "why", box=None)
        for row in rows.itertuples():
            parts = {"": row.short_reason, "Repair: ": repair_in_words(row), "Check: ": row.simulation}
            words = "\n".join(label + text for label, text in parts.items() if text)
            table.add_row(title(row.statement), standing_in_words(row.as_printed), words)
        console.print(table, "")
    summary, differences = standing(run, claims)
    lines = [line for line in totals(claims, judged, run.records) if is_whole or line.startswith("Our own")]
    lines += [*caveats(claims, run.records), f"This run is {summary}."]
    lines += [f"  {difference}" for difference in differences[:10]]
    lines += mismatch(origins(run, set(claims.study)))
    layout = run.layout
    lines += [
        f"Statements: {layout.statements}",
        f"Checks:     {layout.claims}",
        f"Figures:    {layout.figure('*')}",
    ]
    console.print("\n".join(lines), soft_wrap=True)
