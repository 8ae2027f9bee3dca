"""A local policy as two objects that need not trust each other. All that passes between them fits in JSON."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from regretlab.inputs import InputError, validated
from regretlab.pricing.market import Declared, clip, clip_features, sale_of
from regretlab.pricing.policy import PricingSettings
from regretlab.running.messages import PublicModel, Report, Terms, local_policy
from regretlab.running.serving import HoldsState, entry, ranges_of, read_numbers
from regretlab.saving import Saved


class _Side(HoldsState):
    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._state = self._start()

    def _start(self) -> Any:
        return self._terms.start()


class LocalSeller(_Side):
    """Call `publish()`, then `receive(report)`, for at most `horizon` customers. It never sees a sale."""

    def __init__(self, policy: str, declared: Declared, horizon: int, **settings: object) -> None:
        given = {**ranges_of(declared), "horizon": horizon, "policy": policy, "settings": settings}
        terms = validated(Terms, given)
        super().__init__(terms.model_copy(update={"settings": dict(terms.chosen())}))
        self._round = 0

    @cached_property
    def _receive(self) -> Any:
        _, sides = local_policy(self._terms.policy)
        return entry(sides.receive, self._state, 0, np.zeros(1))

    def publish(self) -> dict[str, Any]:
        """The public model, from which the next customer works out their own price."""
        self._terms.require_room(self._round)
        _, sides = local_policy(self._terms.policy)
        arrays = {name: array.tolist() for name, array in sides.public(self._state).items()}
        return {"terms": self._terms.model_dump(mode="json"), "round": self._round, "arrays": arrays}

    def receive(self, report: Mapping[str, Any]) -> None:
        """Learn from the answer to the current model. A report that is refused changes nothing."""
        self._terms.require_room(self._round)
        read, (_, sides) = validated(Report, report, "report"), local_policy(self._terms.policy)
        if read.round != self._round:
            cause = "stale or repeated" if read.round < self._round else "not yet published"
            raise InputError(f"report.round: {read.round} is {cause}, as the seller awaits {self._round}")
        values, size = np.array(read.values), len(sides.blank(self._state))
        if len(values) != size:
            raise InputError(f"report.values: should hold {size} numbers (got {len(values)})")
        if not sides.is_report(self._state, values):
            raise InputError(f"report.values: no customer who runs {self._terms.policy} could send these")
        self._receive(self._state, self._round, values)
        self._round += 1


class LocalCustomer(Saved):
    """Call `offer(model, features)`, then `report(demand)`, for each visit.

    `epsilon` is the budget for all of this customer's visits together. Each report spends the ε of its
    model's terms, whatever else that model holds. `seed` is anything that `numpy.random.default_rng` takes,
    and whoever knows it can remove the noise.
    """

    def __init__(self, epsilon: float, seed: Any = None) -> None:
        self._left = _exact(validated(PricingSettings, {"epsilon": epsilon}))
        self._rng = np.random.default_rng(seed)
        self._visit: _Visit | None = None

    @property
    def epsilon_left(self) -> float:
        return float(self._left)

    def offer(self, model: Mapping[str, Any], features: ArrayLike) -> float:
        """The price, from features that are clipped to [0, 1]. A later offer replaces this one at no cost."""
        read = validated(PublicModel, model, "model")
        read.terms.require_room(read.round)
        if (cost := _exact(read.terms.chosen())) > self._left:
            raise InputError(f"model: asks for ε = {float(cost)}, and {self.epsilon_left} is left")
        if hasattr(features, "keys"):
            raise InputError("features: the model has no names to match, so give a list in the shop's order")
        self._visit = _Visit(read, read_numbers("features", features, read.terms.dimension), self._rng)
        return self._visit.price

    def report(self, demand: float) -> dict[str, Any]:
        """All that may go to the seller. Any demand is clipped, since sending nothing would betray it."""
        if self._visit is None:
            raise InputError("call offer(model, features) before report(demand)")
        bought = read_numbers("demand", demand, 1).item()
        visit, self._visit = self._visit, None
        self._left -= visit.cost
        return visit.report(bought, self._rng)


class _Visit(_Side):
    """Each has a new state, so that nothing of one visit can reach another's report."""

    def __init__(self, model: PublicModel, x: np.ndarray, rng: np.random.Generator) -> None:
        super().__init__(model.terms)
        model.copy_into(self._state)
        clip_features(x, x)
        self._round, self._x, self.cost = model.round, x, _exact(model.terms.chosen())
        self.price = clip(self._kernels.offer(self._state, self._round, x, rng), self._terms.prices)

    @cached_property
    def _kernels(self) -> "_CustomerKernels":
        return _customer_kernels(self._terms.model_dump_json())

    def report(self, demand: float, rng: np.random.Generator) -> dict[str, Any]:
        _, sides = local_policy(self._terms.policy)
        sale, values = sale_of(self._terms.declared(), self.price, demand), sides.blank(self._state).copy()
        self._kernels.report(self._state, self._round, self._x, sale, values, rng)
        return {"round": self._round, "values": values.tolist()}


class _CustomerKernels(NamedTuple):
    offer: Any
    report: Any


@lru_cache(maxsize=16)
def _customer_kernels(terms_as_json: str) -> _CustomerKernels:
    """Customers on the same terms share these, since finding a state's types takes longer than a visit."""
    terms = Terms.model_validate_json(terms_as_json)
    (policy, sides), state, rng = local_policy(terms.policy), terms.start(), np.random.default_rng(0)
    vector, sale = np.zeros(1), sale_of(terms.declared(), 0.0, 0.0)
    return _CustomerKernels(
        entry(policy.offer, state, 0, vector, rng), entry(sides.report, state, 0, vector, sale, vector, rng)
    )


def _exact(settings: PricingSettings) -> Fraction:
    """ε as it was written, so that three visits at 0.1 fit a budget of 0.3."""
    return Fraction(str(settings.epsilon))
