"""What the study runs: on the apple survey, or on the log that the config names."""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from regretlab.catalogue.markets import POLICIES
from regretlab.extras.saleslog.fit import fit_log
from regretlab.extras.saleslog.options import Options
from regretlab.extras.saleslog.reading import read_log
from regretlab.inputs import InputError, Strict, unknown, within
from regretlab.pipeline.tasks import Task, blocks
from regretlab.pricing.policy import Epsilon

from ..common.jobs import CUSTOMERS_A_JOB, in_jobs
from ..common.pricing_rows import SEARCHES
from ..common.rehearsal import try_out
from ..common.yardsticks import ONE_CUBE
from . import apple
from .selling import flat_prices, market_in, selling
from .shard import fitted, redrawn

TITLE = "Robust and private prices on a real sales log"
FIGURES = {
    "sales-prices": "What does the robust price change, and what does it promise?",
    "sales-privacy": "What does privacy cost on the market fitted to the log?",
}
REDRAWS_A_SHARD = 2000
RUNS_A_SHARD = 16
Distinct = AfterValidator(lambda values: list(dict.fromkeys(values)))


class OwnLog(Options):
    """A user's log, with the options of `regretlab price` as keys."""

    file: Annotated[Path, AfterValidator(Path.expanduser)]

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        for key in ("trials", "cluster", "demand", "prices"):  # the redraws and the market have none of these
            if getattr(self, key) != Options.model_fields[key].default:
                raise InputError(f"the study does not take '{key}', which only `regretlab price` does")
        try:
            fit_log(read_log(self.file, self).offers, self)
        except InputError as error:
            message = str(error).replace("--slope-by", "--slope_by")
            flags = rf"(?<!\S)--({'|'.join(Options.model_fields)})\b"
            raise InputError(re.sub(flags, r"sales.log.\1", message)) from None
        return self


class Settings(Strict):
    log: OwnLog | None
    redraws: Annotated[int, within(2, 10**6)]
    policies: Annotated[list[str], Field(min_length=1), Distinct]
    epsilons: Annotated[list[Epsilon], Field(min_length=1), Distinct]
    customers: Annotated[
        list[Annotated[int, within(100, 10**7)]], Field(min_length=1, max_length=4), Distinct
    ]
    runs: Annotated[int, within(2, 10**4)]

    @field_validator("policies")
    @classmethod
    def _known_policies(cls, names: list[str]) -> list[str]:
        for name in names:
            if name not in POLICIES:
                raise unknown("policy", name, POLICIES)
        return names

    @property
    def options(self) -> Options:
        return self.log or apple.OPTIONS


def _source(settings: Settings) -> dict[str, Any]:
    log = settings.log.file if settings.log else apple.source()
    return {"log": log, "options": settings.options.model_dump(exclude={"file"})}


def rehearse(settings: Settings) -> None:
    for policy in settings.policies:
        market = market_in(**_source(settings), policy=policy)
        for horizon, epsilon in product(settings.customers, settings.epsilons):
            try_out(market, policy, horizon, epsilon=epsilon)


def tasks(settings: Settings) -> Iterator[list[Task]]:
    source = _source(settings)
    first, *later = (
        Task(redrawn, **source, replicates=block) for block in blocks(settings.redraws, REDRAWS_A_SHARD)
    )
    few = range(min(settings.runs, RUNS_A_SHARD))
    yield [Task(fitted, **source), first, Task(flat_prices, **source, replicates=few)]
    yield from ([task] for task in later)
    policies = settings.policies + [search + ONE_CUBE for search in SEARCHES if search in settings.policies]
    sold = (
        Task(selling, **source, policy=name, epsilon=epsilon, customers=settings.customers, replicates=block)
        for epsilon, name, block in product(settings.epsilons, policies, blocks(settings.runs, RUNS_A_SHARD))
    )
    yield from in_jobs(sold, CUSTOMERS_A_JOB / sum(settings.customers))
