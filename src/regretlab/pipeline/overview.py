"""The short form of the verdicts, for the terminal, the report and the README."""

import re

import pandas as pd
from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.table import Table

from regretlab.evidence.verdicts import VERDICTS
from regretlab.pipeline.config import Run
from regretlab.pipeline.reference import Reproduction, reproduction
from regretlab.pipeline.study import STUDIES
from regretlab.pipeline.tables import merged_claims, write_table

SOURCES = {"cao-gao": "Cao & Gao", "chen-miao-wang": "Chen, Miao & Wang", "regretlab": "regretlab's own"}
LEADING = ("theorem", "proposition", "central", "local", "corollary", "lemma")
MAIN_RESULT = r"^(?:cao-gao/(?:theorem|proposition|corollary)-\d$|chen-miao-wang/(?:theorem|local|central)-)"


def title(claim: str) -> str:
    """`chen-miao-wang/lemma-ec1` reads as `Lemma EC.1`."""
    words = claim.partition("/")[2].replace("-", " ").capitalize().replace("Appendix a", "Appendix A")
    return re.sub(r"(?<=\d) (?=\d)", ".", re.sub(r"\b[Ee]c ?(?=\d)", "EC.", words))


def in_reading_order(claims: pd.DataFrame) -> pd.DataFrame:
    """By source, with the theorems first and the steps of their proofs last."""
    source, _, name = claims.claim.str.partition("/").T.to_numpy()
    kinds = {kind: rank for rank, kind in enumerate(LEADING)}
    rank = [kinds.get(words.partition("-")[0], len(LEADING)) for words in name]
    return claims.assign(source=source, rank=rank).sort_values(["source", "rank"], kind="stable")


def tally(verdicts: pd.Series) -> dict[str, int]:
    return {verdict: count for verdict in VERDICTS if (count := int((verdicts == verdict).sum()))}


def in_words(verdicts: pd.Series) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in tally(verdicts).items())


def main_verdicts(claims: pd.DataFrame) -> pd.DataFrame:
    """How the checks of each main result came out, with the printed form apart from the others."""
    claims = in_reading_order(claims)
    main = claims[claims.claim.str.contains(MAIN_RESULT)]
    return pd.DataFrame(
        {
            "result": f"{SOURCES[claim.partition('/')[0]]}: {title(claim)}",
            "as printed": in_words(rows.verdict[rows.form == "printed"]),
            "repaired, reconstructed or tuned": in_words(rows.verdict[rows.form != "printed"]),
        }
        for claim, rows in (claims if main.empty else main).groupby("claim", sort=False)
    )


def standing(run: Run, claims: pd.DataFrame) -> Reproduction:
    """What this run can be taken for."""
    if run.scale == "smoke":
        return Reproduction("at smoke scale, which only exercises the code: its verdicts are no evidence", [])
    if not run.has_default_settings:
        return Reproduction("not compared with the reference table, which is for the default settings", [])
    return reproduction(claims)


def conclude(run: Run, rules: set[str]) -> None:
    """End a run of these rules with its verdicts."""
    if "claims" in rules:
        _print_overview(run, merged_claims(run.layout, run.studies))
        print(f"Report:  {run.layout.report}")
    elif asked_for := [study for study in run.studies if study in rules]:
        built = [study for study in STUDIES if run.layout.table(study, "claims").exists()]
        write_table(merged_claims(run.layout, built), run.layout.claims)
        _print_overview(run, merged_claims(run.layout, asked_for))


def _print_overview(run: Run, claims: pd.DataFrame) -> None:
    verdicts = main_verdicts(claims)
    table = Table(*verdicts.columns, box=SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
    for source, rows in verdicts.groupby(verdicts.result.str.partition(": ")[0], sort=False):
        table.add_row(source, style="bold")
        for result, *tallies in rows.itertuples(index=False):
            table.add_row(result.removeprefix(f"{source}:"), *tallies)
    console = Console(markup=False, highlight=False)
    console.print(table)
    summary, differences = standing(run, claims)
    lines = [f"All {len(claims)} checks: {in_words(claims.verdict)}.", f"This run is {summary}."]
    lines += [f"  {difference}" for difference in differences[:10]]
    lines += [f"Claims:  {run.layout.claims}", f"Figures: {run.layout.figure('*')}"]
    console.print("\n".join(lines), soft_wrap=True)
