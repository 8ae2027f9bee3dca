"""A market or a pricing policy from a user's own file."""

from functools import cache
from pathlib import Path
from typing import Any

from regretlab.catalogue.loading import UserFile, adopt, explained, load
from regretlab.catalogue.pricing_checks import BrokenContract, market_checks, policy_checks
from regretlab.catalogue.python_policies import LEARNER, SELLER, defines, maker_in
from regretlab.catalogue.python_sellers import python_policy
from regretlab.compiled import guarded
from regretlab.inputs import InputError, validated
from regretlab.pricing.market import Declared, Demand, Market, MarketSettings, Ranges, without_settings
from regretlab.pricing.policy import Policy, PricingSettings
from regretlab.registry import label

MARKET_CONSTANTS = ("DIMENSION", "PRICES", "DEMAND", "REVENUE")
MARKET_FUNCTIONS = ("customers", "mean_demand", "demand", "best_price")
POLICY_FUNCTIONS = ("start", "offer", "observe")


def is_market(file: Path) -> bool:
    return any(hasattr(load(file), name) for name in ("PRICES", "customers", "mean_demand", "best_price"))


def is_policy(file: Path) -> bool:
    return hasattr(load(file), "offer") or (defines(load(file), SELLER) and not is_market(file))


def checked_market(file: Path) -> type[MarketSettings]:
    market = _market(load(file))
    check(file)
    return market


def checked_policy(file: Path) -> Policy:
    policy = unchecked_policy(file)
    check(file)
    return policy


def unchecked_policy(file: Path) -> Policy:
    if is_policy(file) and not hasattr(load(file), "offer"):
        return python_policy(maker_in(load(file), "offer"))
    return policy_of(load(file), label(file))


def check(file: Path) -> list[str]:
    """The checks passed. They run once for each version of the file."""
    return _passed(load(file), file)


@cache
def _passed(module: UserFile, file: Path) -> list[str]:
    try:
        with explained(file):
            if is_policy(file):
                return list(policy_checks(unchecked_policy(file), module))
            return list(market_checks(_market(module)))
    except BrokenContract as failure:
        raise InputError(f"{file}: {failure}") from None


@cache
def _market(module: UserFile) -> type[MarketSettings]:
    _must_define(module, "market", (*MARKET_CONSTANTS, *MARKET_FUNCTIONS))
    constants = {name.lower(): getattr(module, name) for name in MARKET_CONSTANTS}
    declared = validated(Ranges, constants, Path(str(module.__file__)).stem).declared()
    demand = Demand(module.mean_demand, module.demand, module.best_price)
    return without_settings(Market(declared, module.customers, demand))


@cache
def policy_of(module: UserFile, name: str) -> Policy:
    if not hasattr(module, "offer") and defines(module, SELLER):
        raise InputError(f"{module.__file__} has its own offer and observe: import it, and call those")
    if defines(module, LEARNER) and not hasattr(module, "offer"):
        raise InputError(f"{module.__file__} is a policy for a model: in a market, one has offer and observe")
    _must_define(module, "pricing policy", POLICY_FUNCTIONS)

    def start(declared: Declared, horizon: int, settings: PricingSettings) -> Any:
        return module.start(declared, horizon, settings.epsilon)

    return Policy(name, PricingSettings, start, guarded(module.offer), guarded(module.observe))


def _must_define(module: UserFile, kind: str, names: tuple[str, ...]) -> None:
    if missing := [name for name in names if not hasattr(module, name)]:
        raise InputError(f"{module.__file__}: a {kind} must define {', '.join(missing)}")
    adopt(module, (*MARKET_CONSTANTS, *MARKET_FUNCTIONS, *POLICY_FUNCTIONS))
