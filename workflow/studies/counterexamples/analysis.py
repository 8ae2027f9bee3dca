"""A case contradicts a statement only if it meets every hypothesis and breaks the conclusion."""

from collections.abc import Iterator

import pandas as pd

from regretlab.evidence.intervals import exactly, share
from regretlab.evidence.runs import rows_of
from regretlab.evidence.verdicts import EXACT, Bound, Claim, Rule, at_most

from .plan import Settings

THEOREM_3, FIGURE = "cao-gao/theorem-3", "counterexamples-regret"


def tables(data: dict[str, pd.DataFrame], settings: Settings) -> dict[str, pd.DataFrame]:
    runs = data["both_warm_ups"].groupby(["form", "horizon"], as_index=False)
    return {"theorem-3": runs[["warm_up", "regret", "bound", "trivial"]].mean()}


def claims(data: dict[str, pd.DataFrame], settings: Settings) -> Iterator[Claim]:
    yield from exact_claims(data["checked_cases"])
    yield repaired_theorem_3(data["both_warm_ups"], rows_of(data["checked_cases"], statement=THEOREM_3))


def exact_claims(cases: pd.DataFrame) -> Iterator[Claim]:
    for _, rows in cases.groupby(["statement", "quantity", "instance"], sort=False):
        case = rows.iloc[0]
        hypotheses = dict(zip(rows.hypothesis, rows.met, strict=True))
        if not case.broken:  # exact arithmetic decides, not the rounded values
            hypotheses["it breaks the conclusion"] = False
        yield Claim(
            claim=case.statement,
            check=case.quantity,
            instance=case.instance,
            form="printed",
            rule=Rule(case.relation, case.promised, tolerance=0),
            measured=exactly(case.value),
            control=EXACT,
            figure=FIGURE if case.statement == THEOREM_3 else "",
            hypotheses=hypotheses,
            erratum=int(case.erratum),
        )


def repaired_theorem_3(runs: pd.DataFrame, cases: pd.DataFrame) -> Claim:
    """The row is random, so it names no erratum and is no ground of a statement's standing."""
    repaired, printed = (rows_of(runs, form=f, horizon=runs.horizon.max()) for f in ("repaired", "printed"))
    stated = repaired.iloc[0]
    hypotheses = cases.groupby("hypothesis", sort=False).met.all().to_dict() | {
        "the warm-up is the theorem's own, and ends before the horizon": stated.warm_up < stated.horizon,
        "the oracle (8) is solved at every decision": not (repaired.singular + repaired.no_root).any(),
    }
    return Claim(
        claim=THEOREM_3,
        check=f"share of runs whose regret in {stated.horizon:.0e} rounds passes the repaired bound",
        instance="two arms and an unseen parameter, linear f",
        form="repaired",
        rule=at_most(stated.failure),
        measured=share(repaired.regret > stated.bound),
        control=share(printed.regret > stated.bound),
        near_miss="the printed warm-up",
        slack=stated.bound / repaired.regret.quantile(1 - stated.failure),
        bound=Bound(stated.bound, stated.trivial, "the most that any policy can lose"),
        hypotheses=hypotheses,
        departures="the policy leaps, and a long leap's noise is scaled up from a sample of its signs",
        figure=FIGURE,
    )
