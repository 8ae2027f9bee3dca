"""Tries a policy on a market, so that a plan can refuse the pair before any job starts."""

import re
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from regretlab.catalogue.loading import explained
from regretlab.inputs import InputError
from regretlab.pricing.market import Market
from regretlab.registry import label

from .yardsticks import experiment_of

CUSTOMERS = 100
ADVICE = re.compile(r": (set|lower) .*")  # on settings that `regretlab simulate` has and a study lacks


def try_out(market: str | Path | Market, policy: str | Path, horizon: int, **settings: Any) -> None:
    """Start the policy as a job will. With a user's file, also serve a few customers."""
    files = [name for name in (market, policy) if isinstance(name, Path)]
    try:
        with ExitStack() as user_code:
            for file in files:
                user_code.enter_context(explained(file))
            whole = experiment_of(market, policy, horizon, **settings)
            whole.policy.start(whole.market(0).declared.in_floats(), horizon, whole.settings)
            if files:
                experiment_of(market, policy, min(horizon, CUSTOMERS), **settings).run(0)
    except InputError as error:
        named = "this market" if isinstance(market, Market) else label(market)
        case = f"{label(policy)} cannot serve {horizon:,} customers of {named}"
        advice = ": use fewer features, a shorter horizon, a smaller ε or another policy"
        raise InputError(f"{case}: {ADVICE.sub(advice, str(error))}") from None
