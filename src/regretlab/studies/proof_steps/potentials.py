"""The sums and events of Lemmas 6 to 8 along one run. Rounds are indexed from the warm-up's end."""

import numpy as np
from numpy import ndarray as Array

from regretlab.parametric import guarantees, radii
from regretlab.parametric.design import Design, evaluate
from regretlab.parametric.loop import Trace
from regretlab.parametric.model import Instance
from regretlab.studies.proof_steps.cases import link_of


def grams(rows: Array, seen: Array, weights: Array | float = 1.0) -> Array:
    """Σ wggᵀ over the first `seen` rows, for each entry of `seen`."""
    return np.cumsum(np.einsum("ni,nj->nij", (rows.T * weights).T, rows), axis=0)[seen - 1]


def squared_norms(rows: Array, matrices: Array) -> Array:
    return np.einsum("ni,ni->n", np.einsum("nij,nj->ni", matrices, rows), rows)


def potential(terms: Array) -> Array:
    """Σ 1 ∧ term, from each index to the end."""
    return np.cumsum(np.minimum(1, terms)[::-1])[::-1]


def lemma_6(instance: Instance, trace: Trace, at: Array) -> dict[str, Array]:
    """Both sides when τ is each of the rounds `at`. With many observations a round, this is (EC.7).

    The control leaves V as it was when the warm-up ended.
    """
    rows = evaluate(instance.model, instance.theta, Design(trace.contexts, trace.actions)).gradients
    seen, d = trace.seen[instance.warm_up :], instance.theta.size
    matrices, later = grams(rows, seen), rows[seen[0] :]
    inverses = np.repeat(np.linalg.inv(matrices), np.diff(seen, append=len(rows)), axis=0)
    starts, kappa_f = seen[at] - seen[0], instance.constants.kappa_f
    frozen = np.broadcast_to(inverses[0], inverses.shape)
    bounds = [guarantees.lemma_6_bound(len(rows), d, kappa_f, det) for det in np.linalg.det(matrices[at])]
    return {
        "lemma_6_sum": np.append(potential(squared_norms(later, inverses)), 0)[starts],
        "lemma_6_control": np.append(potential(squared_norms(later, frozen)), 0)[starts],
        "lemma_6_bound": np.array(bounds),
        "lambda_min": np.linalg.eigvalsh(matrices[at])[:, 0],
    }


def thresholds(instance: Instance, horizon: int, delta: float) -> dict[str, Array]:
    """Appendix A's radius, as printed and as proved, and the threshold λ̄_n of its event."""
    known, link = instance.constants, link_of(instance)
    d, sigma, low, high = known.dimension, known.sigma, known.slope_low, known.slope_high
    eta = radii.eta_of(high**0.5 * link.beta_a, known.lambda_0)
    rounds = range(instance.warm_up + 1, horizon + 1)
    columns = {
        "printed": [radii.glm_radius_printed(n, horizon, d, delta, sigma, eta, high / low) for n in rounds],
        "repaired": [radii.glm_radius_proof(n, horizon, d, delta, sigma, eta, low) for n in rounds],
        "lambda_bar": [
            guarantees.lambda_bar_printed(n, horizon, d, delta, eta * sigma, link) for n in rounds
        ],
    }
    return {name: np.array(values) for name, values in columns.items()}


def lemmas_7_and_8(instance: Instance, trace: Trace, at: Array, limits: dict[str, Array]) -> dict[str, Array]:
    """For a generalised linear model. Rounds without an estimate are outside the events."""
    truth = evaluate(instance.model, instance.theta, Design(trace.contexts, trace.actions))
    rows, start = truth.gradients, instance.warm_up
    seen, estimates, fitted = trace.seen[start:], trace.estimates[start:], trace.fitted[start:]
    inverses, d = trace.inverses[start:], instance.theta.size
    error, miss = np.zeros(len(seen)), (estimates - instance.theta)[fitted]
    error[fitted] = np.sqrt(squared_norms(miss, np.linalg.inv(inverses[fitted])))
    event = fitted & (np.linalg.eigvalsh(grams(rows, seen))[:, 0] >= limits["lambda_bar"])
    columns = {
        "lambda_bar": limits["lambda_bar"][at],
        "event": event.mean(),
        "error": error.max(),
        **{f"lemma_7_{form}": (event * error / limits[form]).max() for form in ("printed", "repaired")},
    }
    if instance.model.arrivals:
        return columns
    played, link = rows[start:], link_of(instance)
    slopes = np.vectorize(instance.model.link.slope)(np.sum(played * estimates, axis=1))
    terms, frozen = slopes * squared_norms(played, inverses), inverses[fitted.argmax()]
    columns["lemma_8_unconditional"] = potential(terms)[at]
    columns["lemma_8_control"] = potential(slopes * np.sum(played @ frozen * played, axis=1))[at]
    dets = np.linalg.det(grams(rows, seen[at], truth.slopes))
    bounds = {"printed": guarantees.lemma_8_bound_printed, "repaired": guarantees.lemma_8_bound_repaired}
    for form, bound in bounds.items():
        columns[f"lemma_8_sum_{form}"] = potential(terms * event * (error <= limits[form]))[at]
        columns[f"lemma_8_{form}"] = np.array(
            [bound(len(rows), d, link.highest_slope, link.beta_a, v) for v in dets]
        )
    return columns
