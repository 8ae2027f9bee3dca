"""The notebooks' prose, in Markdown, with its numbers taken from the tables."""

import re
from typing import Any

import pandas as pd

from regretlab.plotting import Results
from regretlab.studies.regret.figures import cited, extended, rows_of


def _plain(name: str) -> str:
    """A name that may be a user's, kept from being read as markup."""
    return re.sub(r"[^A-Za-z0-9 -]", lambda character: f"&#{ord(character[0])};", str(name))


def _verdicts(claims: pd.DataFrame) -> str:
    return "\n".join(
        f"- {cited(row.claim)}, {row.form}: the {row.check} is {row.estimate:.2f} "
        f"({row.low:.2f} to {row.high:.2f}), against {row.predicted:g}: **{row.verdict}**."
        for row in claims.itertuples()
    )


def growth(results: Results) -> str:
    regret, local = rows_of(results.table("growth"), part="policies"), extended(results.table("slopes"))
    lines = []
    for instance, table in regret.groupby("instance", sort=False):
        horizon = rows_of(table, series="doo").rounds.max()
        last = rows_of(table, rounds=horizon).sort_values("estimate")
        ranking = ", ".join(f"{_plain(row.series)} {row.estimate:,.1f}" for row in last.itertuples())
        slope = rows_of(local, instance=instance, series="doo").estimate.iloc[-1]
        lines.append(
            f"- **{_plain(str(instance))}**. Mean regret at N = {horizon:,}, least first: {ranking}. "
            f"DOO's last local slope is {slope:.2f}."
        )
    return "\n".join(lines)


def bounds(results: Results) -> str:
    last = results.table("bounds").groupby(["instance", "theorem", "series"], sort=False).tail(1)
    return "\n".join(
        f"- **{_plain(row.instance)}**, {cited(row.theorem)}, σ = {row.sigma:g}, N = {row.rounds:,}: "
        f"regret is {row.estimate:,.0f}. The bound is {row.bound / row.estimate:,.0f} times that, and "
        f"{row.bound / row.trivial:.3g} times the trivial bound. Its event held in {row.event:.0%} of runs."
        for row in last.itertuples()
    )


def slopes(results: Results, **series: Any) -> str:
    table = rows_of(results.table("slopes"), **series)
    listed = ", ".join(f"{value:.2f}" for value in table.estimate)
    return f"The {series['instance']}'s slopes, half a decade at a time, are {listed}." if listed else ""


def gaps(results: Results) -> str:
    table = results.table("gaps")
    if table.empty:
        return ""
    peaks = table.loc[table.groupby("rounds").estimate.idxmax()].itertuples()
    worst = "; ".join(f"{row.estimate:,.0f} at N = {row.rounds:,} (gap {row.level:g})" for row in peaks)
    claims = results.claims[results.claims.figure.str.endswith("-gaps")]
    return f"The worst mean regret is {worst}.\n\n{_verdicts(claims)}"


def dimension(results: Results) -> str:
    return _verdicts(rows_of(results.claims, figure="regret-dimension"))
