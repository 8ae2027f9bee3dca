"""Fits an uncertainty set to arrays: the oracle (8), the matrix of (7), and a radius."""

import math
from dataclasses import replace
from itertools import pairwise
from logging import getLogger
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray as Array
from numpy.typing import ArrayLike
from scipy.special import fdtri

from regretlab.catalogue.instances import make_instance
from regretlab.columns import names_of
from regretlab.extras.likelihood.sets import LikelihoodSet, advice_on
from regretlab.inputs import InputError, Positive, Probability, Strict, validated
from regretlab.parametric import oracle, radii, theorems
from regretlab.parametric.design import Design, Values, evaluate
from regretlab.parametric.links import LOGISTIC, Link
from regretlab.parametric.model import Instance, Region
from regretlab.parametric.numerics.arrays import checked, rows, shape_of
from regretlab.parametric.oracle import FitStatus
from regretlab.parametric.robust import UncertaintySet
from regretlab.parametric.sets import Ellipsoid
from regretlab.parametric.settings import MOST_DIMENSIONS, Scale
from regretlab.registry import Registry

MOST_ROWS = 10**6
NEARLY_SINGULAR = 1e-7  # an eigenvalue of V, at a unit diagonal, below which rounding can stall the oracle
REMEDIES = {
    FitStatus.SINGULAR: "add rows, drop a collinear column, or centre one that is far from 0, such as a year",
    FitStatus.NO_ROOT: "add rows",
}


class NoEstimate(InputError):
    """Data that give no uncertainty set. `outcome` says why, so that a simulation can count them."""

    def __init__(self, outcome: FitStatus, message: str | None = None) -> None:
        super().__init__(message or outcome.name)
        self.outcome = outcome

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.outcome, str(self))


class _Choices(Strict):
    radius: Positive = 1.0
    delta: Probability
    sigma: Positive | None
    bound: Scale | None


class _Fitted(NamedTuple):
    """What a radius for a fixed design may depend on."""

    instance: Instance
    values: Values  # at θ̂
    responses: Array
    weights: Array | None
    sigma: float | None  # None if it is unknown


def fit_set(
    model: str | Path | Instance,
    actions: ArrayLike,
    responses: ArrayLike,
    contexts: ArrayLike | None = None,
    *,
    radius: str | float = "chi2",
    delta: float = 0.05,
    sigma: float | None = None,
    weights: ArrayLike | None = None,
    bound: float | None = None,
) -> UncertaintySet:
    """The set that holds θ* with probability 1 − δ, from a row per observation. It never reads θ*.

    `model` is a built-in's name, a model file or an instance. The noise of row i has scale σωᵢ, where ω is
    `weights`: by default 1, or √φ′ for binary responses. A name with no `sigma` has σ estimated from the
    residuals. `radius` is `chi2` (exact for a linear model with Gaussian noise, and otherwise asymptotic),
    `paper` (Corollary 1 with Remark 1), or a number. It may also be `likelihood`, a set that is no ellipsoid
    and is proved for any model and design. That one lies within Θ, which `bound` makes a ball of that radius.
    """
    named = RADII.find(radius) if isinstance(radius, str) else None
    given_choices = {"delta": delta, "sigma": sigma, "bound": bound}
    choices = validated(_Choices, given_choices | ({} if named else {"radius": radius}))
    instance = model if isinstance(model, Instance) else _sized(model, shape_of(actions))
    design, y = _observations(instance, contexts, actions, responses)
    if model == "arms" and design.actions.shape[1] == 1 and np.any(design.actions != 1):
        raise InputError(
            "actions: arms takes a column for each arm, with a 1 for the arm pulled. For arms numbered "
            "from 0 give np.eye(number_of_arms)[arms], and for one feature use the model linear"
        )
    _warn_of_row_order(actions=actions, responses=responses, contexts=contexts, weights=weights)
    given = None if weights is None else checked("weights", weights, y.size)
    if given is not None and given.min() <= 0:
        raise InputError("weights: each is a standard deviation up to a common factor, so should be positive")
    has_own_sigma = instance.model.link.is_variance or not isinstance(model, str)
    known = choices.sigma or (instance.constants.sigma if has_own_sigma else None)
    names: dict[str, Any] = {"action_names": names_of(actions, 2), "context_names": names_of(contexts, 2)}
    if named is _likelihood_set:
        return replace(_likelihood_set(instance, design, y, given, known, choices), **names)
    if bound is not None:
        raise InputError("bound: only the likelihood set is held within Θ, so leave this out")

    fit = oracle.fit(instance, *design, y)
    if fit.outcome in (FitStatus.SINGULAR, FitStatus.NO_ROOT):
        is_singular = fit.outcome == FitStatus.SINGULAR or _is_nearly_singular(instance, design)
        failure = FitStatus.SINGULAR if is_singular else FitStatus.NO_ROOT
        raise NoEstimate(failure, f"{cause_of(failure, instance.model.link)}: {REMEDIES[failure]}")
    values = evaluate(instance.model, fit.estimate, design)
    matrix = values.gram(values.slopes)
    if given is not None:
        matrix = matrix @ np.linalg.solve(values.gram(given**2), matrix)

    rho = named(_Fitted(instance, values, y, given, known), choices.delta) if named else choices.radius
    return UncertaintySet(instance, Ellipsoid(fit.estimate, matrix, rho), fit.outcome, **names)


def _likelihood_set(
    instance: Instance,
    design: Design,
    y: Array,
    weights: Array | None,
    sigma: float | None,
    choices: _Choices,
) -> LikelihoodSet:
    if weights is not None:
        raise InputError("weights: the likelihood set takes its weights from the model, so leave these out")
    if sigma is None:
        raise InputError("sigma: the likelihood set needs the sub-Gaussian constant of the noise")
    region = Region(choices.bound) if choices.bound else instance.region
    instance = replace(instance, region=region, constants=instance.constants._replace(sigma=sigma))
    found = LikelihoodSet.of_data(instance, design, y, choices.delta)
    if found is None:
        raise NoEstimate(
            FitStatus.OUTSIDE,
            f"no θ in Θ was found to fit these data, so the likelihood set seems empty. {advice_on(region)}. "
            "Otherwise doubt the model, sigma, or the rows' order, which should be that in which they came",
        )
    if not oracle.contains(Region(*np.add(region, [-1e-9, 1e-9, -1e-9])), found.estimate):
        getLogger(__name__).warning(f"warning: the best fit lies on the edge of Θ. {advice_on(region)}")
    return found


def _is_nearly_singular(instance: Instance, design: Design) -> bool:
    """Columns that are all but collinear keep the search from settling, though there is a root."""
    values = evaluate(instance.model, instance.start, design)
    matrix = values.gram(values.slopes)
    scale = np.sqrt(np.diag(matrix))
    return bool(np.linalg.eigvalsh(matrix / np.outer(scale, scale))[0] < NEARLY_SINGULAR)


def cause_of(failure: FitStatus, link: Link) -> str:
    """Why there is no estimate, in words."""
    if failure == FitStatus.SINGULAR:
        return "V is singular, or too nearly so for rounding, so the data do not identify θ"
    separated = ", as when a plane separates the responses of 0 from the others"
    return "the oracle found no root" + (separated if link.is_variance else " from where its search starts")


def _warn_of_row_order(**tables: Any) -> None:
    """Rows are paired by position, where pandas would pair them by label."""
    indexes = {name: table.axes[0] for name, table in tables.items() if hasattr(table, "axes")}
    for (one, first), (other, second) in pairwise(indexes.items()):
        if first.nlevels == second.nlevels and not first.equals(second) and first.isin(second).all():
            getLogger(__name__).warning(
                f"warning: {one} and {other} have the same row labels in different orders. Rows are "
                "paired by position: to pair them by label, call sort_index() on both"
            )


def _sized(model: str | Path, shape: tuple[int, ...]) -> Instance:
    """Where a built-in's θ has the length of an action, the data set that length."""
    instance = make_instance(model)
    if isinstance(model, Path) or instance.actions.shape[1] != instance.start.size:
        return instance
    width = shape[1] if len(shape) > 1 else 1
    if not 1 <= width <= MOST_DIMENSIONS:
        raise InputError(f"actions: should have a row per observation and 1 to {MOST_DIMENSIONS} columns")
    return make_instance(model, theta=np.resize(instance.theta, width).tolist())


def _observations(
    instance: Instance, contexts: ArrayLike | None, actions: ArrayLike, responses: ArrayLike
) -> tuple[Design, Array]:
    y = checked("responses", responses, None)
    if y.size > MOST_ROWS:
        raise InputError(f"responses: at most {MOST_ROWS:,} rows")
    if instance.model.link == LOGISTIC and not 0 <= y.min() <= y.max() <= 1:
        raise InputError(f"responses: those of {instance.name} should be 0 or 1")
    if contexts is None:
        if instance.model.arrivals or (instance.redraws and instance.context.size):
            raise InputError(f"contexts: {instance.name} needs a row for each observation")
        contexts = np.tile(instance.context, (y.size, 1))
    x = rows("contexts", contexts, instance.observation_size, y.size)
    return Design(x, rows("actions", actions, instance.actions.shape[1], y.size)), y


def _paper_radius(fitted: _Fitted, delta: float) -> float:
    """(11) is for the matrix (9), and the matrix of (7) is at most sup (φ′/ω)² times that one."""
    instance, values, _, weights, sigma = fitted
    constants = instance.constants
    if sigma is None:
        raise InputError("sigma: the paper's radius needs the sub-Gaussian constant of the noise")
    kappa_f = max(constants.kappa_f, float(np.linalg.norm(values.gradients, axis=1).max()))
    is_linear = constants.hessian_f == 0 and constants.slope_low == constants.slope_high
    if kappa_f > constants.kappa_f * (1 + 1e-9) and not is_linear:  # α holds only within the declared κ_f
        raise InputError(f"the paper's radius assumes ‖∇f‖ ≤ {constants.kappa_f:g}: scale the features down")
    known, n = constants._replace(sigma=sigma, kappa_f=kappa_f), len(values.gradients) + 1
    # (11) collapses for small gradients, so it is never taken below the radius that is proved.
    radius = max(theorems.theorem_1(known, n, delta, printed) for printed in (True, False))
    highest = constants.slope_high if weights is None else float(np.max(values.slopes / weights)) ** 2
    return radii.weighted_radius_repaired(radius, highest)


def _chi2_radius(fitted: _Fitted, delta: float) -> float:
    """With σ unknown it is Scheffé's s√(d F_{d, n−d}), which tends to the χ² radius."""
    instance, values, responses, weights, sigma = fitted
    n, d = values.gradients.shape
    if instance.model.link.is_variance:  # the variance is φ′, so the least σ that covers every row is known
        sigma = 1.0 if weights is None else float(np.max(np.sqrt(values.slopes) / weights))
    if sigma:
        return radii.chi2_radius(d, delta, sigma)
    if n <= d:
        raise InputError(f"sigma: give it, or use more than {d} rows so that it can be estimated")
    residuals = (responses - values.means) / (1 if weights is None else weights)
    return math.sqrt(residuals @ residuals / (n - d) * d * fdtri(d, n - d, 1 - delta))


RADII: Registry[Any] = Registry(
    "radius", {"chi2": _chi2_radius, "paper": _paper_radius, "likelihood": _likelihood_set}
)
