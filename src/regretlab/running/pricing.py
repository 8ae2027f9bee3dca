"""A market, a policy and a horizon, with validated settings, ready to run on named random streams."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np

from regretlab.catalogue.markets import MARKETS, POLICIES
from regretlab.catalogue.python_sellers import stepper
from regretlab.inputs import InputError, Strict, unknown, validated, within
from regretlab.pricing.engines import leap
from regretlab.pricing.engines.step import Stepper, score
from regretlab.pricing.market import Market, Outcome, without_settings
from regretlab.pricing.policy import Policy
from regretlab.pricing.search import SearchPolicy
from regretlab.streams import stream
from regretlab.stretches import Advance, unwatched


class EngineSettings(Strict):
    engine: Literal["step", "leap"] = "step"
    placebo: bool = False


class _Horizon(Strict):
    horizon: Annotated[int, within(1, leap.LONGEST_HORIZON)]


class Experiment:
    """Each raw setting goes to whichever of the market, the policy and the engine has a key of that name.

    The `names` of a run pick its streams. Its market and customers are the same for every policy and ε; each
    policy has a noise stream of its own, which it shares with its placebo.
    """

    def __init__(
        self, market: str | Path | Market, policy: str | Path | Policy, horizon: int, /, **settings: object
    ) -> None:
        self.horizon = validated(_Horizon, {"horizon": horizon}).horizon
        self.policy = policy if isinstance(policy, Policy) else POLICIES.find(policy)
        market_settings = without_settings(market) if isinstance(market, Market) else MARKETS.find(market)
        if settings.get("engine") == "leap" and isinstance(self.policy, SearchPolicy):
            settings.setdefault("test_growth", leap.USUAL_GROWTH)
        models: tuple[Any, ...] = (market_settings, self.policy.settings, EngineSettings)
        known = dict.fromkeys(key for model in models for key in model.model_fields)
        for key in settings:
            if key not in known:
                raise unknown("setting", key, known)
        self._market_settings, self.settings, self.options = (
            validated(model, {key: settings[key] for key in settings if key in model.model_fields})
            for model in models
        )

    def market(self, seed: int, *names: object) -> Market:
        return self._market_settings.build(self.horizon, stream(seed, *names, "market"))

    def streams(self, seed: int, *names: object) -> tuple[np.random.Generator, np.random.Generator]:
        """The customers' and the policy's."""
        return stream(seed, *names, "customers"), stream(seed, *names, "noise", self.policy.name)

    def run(self, seed: int, *names: object, advance: Advance = unwatched) -> Outcome:
        if self.options.engine == "leap":
            return self.leaper(seed, *names).run(*self.streams(seed, *names))
        return self.step(seed, *names, advance=advance)[0]

    def step(self, seed: int, *names: object, advance: Advance = unwatched) -> tuple[Outcome, Any]:
        """A run of the step engine, and the policy's final state."""
        return self._stepper.run(self.market(seed, *names), *self.streams(seed, *names), advance)

    def curve(
        self, names: tuple[Any, ...], rounds: Sequence[int], advance: Advance = unwatched
    ) -> tuple[np.ndarray, Outcome]:
        """The regret of one run up to each of these increasing rounds, and the run's outcome."""
        if list(rounds) == [self.horizon]:
            outcome = self.run(*names, advance=advance)
            return np.array([outcome.regret]), outcome
        if self.options.engine == "leap":
            raise InputError(
                "rounds: in a market, engine=leap plays one cube at a time and gives only the regret at the "
                "horizon: leave rounds out, or use engine=step"
            )
        market, stops, lost = self.market(*names), np.array(rounds), np.zeros(len(rounds) + 1)

        def served(first: int, customers: np.ndarray, prices: np.ndarray) -> None:
            count = len(prices)
            passed, reached = np.searchsorted(stops, [first, first + count], "right")
            cuts = [0, *(stops[passed:reached] - first), count]
            for k, part in enumerate(map(slice, cuts, cuts[1:]), passed):
                lost[k] += score(market, customers[part], prices[part]).regret

        outcome, _ = self._stepper.run(market, *self.streams(*names), advance, served)
        return lost[:-1].cumsum(), outcome

    def leaper(self, seed: int, *names: object) -> leap.Leaper:
        market = self.market(seed, *names)
        return leap.Leaper(market, self.policy, self.horizon, self.settings, self.options.placebo)

    @cached_property
    def _stepper(self) -> Stepper:
        return stepper(self.policy, self.horizon, self.settings, self.options.placebo)
