"""One row for each audit. It is supported where it finds no leak, and would find a doubled budget."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from regretlab.evidence.intervals import exactly
from regretlab.evidence.runs import interval_in
from regretlab.evidence.verdicts import Claim, at_most
from regretlab.pricing.audit.rule import NEAR_MISS, within_budget

from ..common.pricing_rows import audited
from .plan import Settings
from .shard import ALL_ROUNDS, OWN_ROUNDS, SHORT_RUN, SOUND, TWICE, exact_losses, hypotheses

ROUNDING = 1e-12
AUDITED = "log likelihood ratio of the most telling event in {}, over ε"

_central = partial(Claim, claim="chen-miao-wang/central-privacy", form="repaired")
_local = partial(
    Claim,
    claim="regretlab/local-privacy",
    form="reconstructed",
    departures="the report is our reconstruction of the main text, and the cut test is our own",
)


def tables(data: dict[str, pd.DataFrame], settings: Settings) -> dict[str, pd.DataFrame]:
    """Losses are multiples of the promised ε."""
    spread = np.geomspace(2, max(settings.tree_horizons), 40).astype(int).tolist()
    return {
        "audits": pd.concat([data["report_audits"], data["table_audits"]]),
        "trees": data["tree_audits"],
        "exact": exact_losses(sorted({*spread, *settings.tree_horizons}), 1.0),
    }


def claims(data: dict[str, pd.DataFrame], settings: Settings) -> Iterator[Claim]:
    ends = min(settings.tree_horizons), max(settings.tree_horizons)
    yield _exact(ends[1])
    for (horizon, epsilon), rows in data["tree_audits"].groupby(["horizon", "epsilon"]):
        if horizon in ends:
            yield _tree(int(horizon), epsilon, rows)
    releases = pd.concat([data["report_audits"], data["table_audits"]])
    for (policy, release, epsilon), rows in releases.groupby(["policy", "release", "epsilon"]):
        yield _release(policy, release, epsilon, rows)


def _exact(horizon: int) -> Claim:
    """A tree indexed by all rounds is the supplement's, and loses at least as much as ours."""
    loss = exact_losses([horizon], 1.0).set_index(["clock", "form"]).loss[ALL_ROUNDS]
    return _central(
        check="exact privacy loss of the released revenue and count sums, over ε",
        instance=f"T = {horizon:,}, each tree indexed by {ALL_ROUNDS}",
        rule=at_most(1.0, ROUNDING),
        measured=exactly(loss["repaired"]),
        control=exactly(loss["printed"]),
        near_miss="the printed noise",
        slack=1 / loss["repaired"],
        hypotheses=hypotheses(horizon, 1.0),
    )


def _tree(horizon: int, epsilon: float, rows: pd.DataFrame) -> Claim:
    """Our trees spend less than ε, so the near miss lies nearer to the promise than 2ε."""
    loss = exact_losses([horizon], 1.0).set_index(["clock", "form"]).loss[OWN_ROUNDS, "repaired"]
    return _central(
        check=AUDITED.format("the tree's releases"),
        instance=f"a customer changes cube, T = {horizon:,}, ε = {epsilon:g}",
        rule=within_budget(near_miss_loss=2 * loss),
        measured=interval_in(rows, flaw=SOUND),
        control=interval_in(rows, flaw=TWICE),
        near_miss=NEAR_MISS,
        slack=1 / loss,
        hypotheses=hypotheses(horizon, epsilon),
        departures=f"each tree is indexed by {OWN_ROUNDS}",
    )


def _release(policy: str, release: str, epsilon: float, rows: pd.DataFrame) -> Claim:
    constants = "practical constants, so that prices move; privacy does not depend on them"
    central = partial(_central, hypotheses=hypotheses(SHORT_RUN, epsilon), departures=constants)
    return (central if policy == "central" else _local)(
        check=AUDITED.format(release),
        instance=f"a customer changes cube, ε = {epsilon:g}",
        **audited(interval_in(rows, flaw=SOUND), interval_in(rows, flaw=TWICE)),
        figure="audit-leaks",
    )
