"""Central and local privacy. A sampled row is supported when no violation is found and its leak is caught."""

from collections.abc import Iterator

import pandas as pd

from regretlab.evidence.intervals import exactly
from regretlab.evidence.verdicts import EXACT, Claim, Form, at_most
from regretlab.studies.audit.plan import Settings
from regretlab.studies.audit.shard import HALF_NOISE, SOUND, exact_losses

FORMS: dict[str, Form] = {"central": "repaired", "local": "reconstructed"}
ROUNDING = 1e-12


def claims(data: dict[str, pd.DataFrame], settings: Settings) -> Iterator[Claim]:
    yield from _exact(max(settings.tree_horizons))
    yield from _tiny_tree(data["tree_audits"], min(settings.tree_horizons))
    yield from _sampled(pd.concat([data["report_audits"], data["table_audits"]]))


def _exact(horizon: int) -> Iterator[Claim]:
    for row in exact_losses([horizon], 1.0).itertuples():
        yield Claim(
            "chen-miao-wang/central-privacy",
            "exact privacy loss of the released revenue and count sums, over ε",
            f"T = {horizon:,}, each tree indexed by {row.clock}",
            row.form,
            rule=at_most(1.0, ROUNDING),
            measured=exactly(row.loss),
            control=EXACT,
            figure="audit-tree",
            departures="the main text, which we do not hold, may halve ε" if row.form == "printed" else "",
        )


def _tiny_tree(audits: pd.DataFrame, horizon: int) -> Iterator[Claim]:
    for epsilon, rows in audits[audits.horizon == horizon].groupby("epsilon"):
        bounds = rows.set_index("flaw").bound
        yield Claim(
            "chen-miao-wang/central-privacy",
            f"audited lower bound on ε from the tree (control: {HALF_NOISE}, which is the printed noise)",
            f"T = {horizon:,}, ε = {epsilon:g}",
            "repaired",
            rule=at_most(epsilon),
            measured=exactly(bounds[SOUND]),
            control=exactly(bounds[HALF_NOISE]),
            figure="audit-tree",
        )


def _sampled(audits: pd.DataFrame) -> Iterator[Claim]:
    """A price table keeps too little of a release for halved noise to show, so that is not its control."""
    for (policy, release, change, epsilon), rows in audits.groupby(
        ["policy", "release", "change", "epsilon"]
    ):
        bounds = rows.set_index("flaw").bound
        for flaw in bounds.index.drop(
            [SOUND, HALF_NOISE] if release == "price table" else [SOUND], errors="ignore"
        ):
            yield Claim(
                f"chen-miao-wang/{policy}-privacy",
                f"audited lower bound on ε from {release} (control: {flaw})",
                f"a customer {change}, ε = {epsilon:g}",
                FORMS[policy],
                rule=at_most(epsilon),
                measured=exactly(bounds[SOUND]),
                control=exactly(bounds[flaw]),
                figure="audit-leaks",
                departures="practical constants, so that prices move" if release == "price table" else "",
            )
