"""Counterexamples to Cao & Gao's two regret bounds. In each, the regret is large whatever the noise."""

from collections.abc import Iterator
from functools import cache

from sympy import E, Interval, Rational, Reals, S, ceiling, log, sin, sqrt

from .arms import DELTA, Arms, T, extremes
from .case import AtMost, Counterexample, Exact

ALPHA_F = Rational(1, 16)
BEND, STRAIGHT = Rational(1, 40), S(0)


def cases() -> Iterator[Counterexample]:
    yield unseen_parameter(BEND, 10**14)
    yield unseen_parameter(STRAIGHT, 10**14)
    yield small_rewards(Rational(1, 10**7), 100)


@cache
def _two_arms(bend: Exact) -> tuple[Arms, tuple[Exact, Exact], dict[str, bool]]:
    """The model, the arms' rewards as functions of θ₂, and Theorem 3's hypotheses with μ = ħ = 1, γₙ = ∞."""
    model = Arms((T + bend * sin(T), T), (S(0), S(0)), Interval(-1, 1), S(1))
    rewards = (T**2, Rational(1, 2))
    slopes = [g.diff(T) for g in model.predictors]
    hypotheses = model.hypotheses() | {
        "the rewards lie from 0 to β_r = 1 (Assumption 2′)": all(
            0 <= end <= 1 for r in rewards for end in extremes(r, model.side)
        ),
        "the rewards move by at most ‖θ − θ*‖² (Assumption 4)": all(
            (T**2 - abs(r - r.subs(T, 0))).is_nonnegative for r in rewards
        ),
        "the gradients move by at most 1/16 (Assumption 5 with γₙ = ∞, so ℰₙ is sure)": all(
            abs(end - s.subs(T, 0)) <= ALPHA_F * s.subs(T, 0) for s in slopes for end in extremes(s, Reals)
        ),
        "one pull of each arm gives λ₀ = 1": model.slopes[0] >= 1,
    }
    return model, rewards, hypotheses


def printed_warm_up(horizon: int) -> Exact:
    """τ₃ on the two arms, with γₙ = ∞ and λ₊ = 1.01λ₋."""
    return ceiling(2 * Rational(101, 100) * log(2 * horizon / DELTA) / log(E / 2))


def unseen_parameter(bend: Exact, horizon: int) -> Counterexample:
    """Arm 1 earns θ₂² and reveals only θ₁. Arm 2 earns 1/2 and reveals θ₂, which is 0.

    A bend in arm 1's predictor keeps (14) defined. Without one, ς is 0 and is read as 1.
    """
    model, (hopeful, safe), hypotheses = _two_arms(bend)
    varsigma, kappa = model.varsigma(1) or 1, model.slopes[1]

    def radius(n: Exact) -> Exact:
        logs = 2 * log(n) * log(varsigma * 2 * n * log(2 * n / DELTA) / DELTA)
        return 35 * model.eta(1) * 2 * sqrt(logs) / model.alpha

    # The warm-up alternates the arms. A sum of signs is 0 or at least 1 in size, so after at most
    # one more pull of arm 2, |θ̂₂| ≥ 1/pulls. Arm 1's bound rises with |θ̂₂| and with n.
    tau = printed_warm_up(horizon)
    pulls = ceiling(tau / 2) + 1
    optimism = (hopeful + radius(tau + 1) * abs(hopeful.diff(T)) / sqrt(pulls)).subs(T, 1 / pulls)
    regret = (horizon - tau - 1) * (safe - hopeful.subs(T, 0)) if optimism > safe else S(0)

    constants = 1 + 1 + 1 + hopeful.diff(T, 2)  # β_r + μ + ħγ₀ + ħ_rγ₀, with γ₀ = 1
    root = sqrt(2 * horizon * log(horizon * kappa**2 / 2))
    kind = "nearly linear f" if bend else "linear f, ς read as 1"
    return Counterexample(
        "cao-gao/theorem-3",
        erratum=17,
        instance=f"two arms and an unseen parameter, {kind}",
        hypotheses=hypotheses,
        quantity=f"the least regret in {horizon:.0e} rounds",
        conclusion=AtMost(regret, tau + 3 / (1 - 2 * ALPHA_F) * radius(horizon) * constants * root),
    )


def small_rewards(unit: Exact, horizon: int) -> Counterexample:
    """Two arms with means 3 and 1 and noise ±1, in this unit. The warm-up plays arms 1, 2 and 1.

    The radius is read both with ησ and with (ησ)², and each side takes the reading that favours the paper.
    """
    model, tau = Arms((T, T), (3 * unit, unit), Interval(0, 4 * unit), unit), 3
    gap, beta = model.truth[0] - model.truth[1], model.side.sup
    least, most = sorted((model.eta(1) * unit) ** power for power in (1, 2))

    def radius(n: int, scale: Exact) -> Exact:
        return sqrt(Rational(320, 7) * 2 * scale * log(n) * log(2 * horizon / DELTA))

    worse = 1  # pulls of arm 2, counting only those that no noise can prevent
    for n in range(tau + 1, horizon + 1):
        bonus = radius(n, least) * (1 / sqrt(worse) - 1 / sqrt(n - 1 - worse))
        worse += bool(bonus > gap + 2 * model.sigma)
    hypotheses = model.hypotheses() | {
        "the mean responses are not negative (Assumption 2″)": model.side.inf >= 0,
        "the mean response is linear in θ, so φ″ = 0 and ℰₙ is sure": model.hessian_f == 0,
    }
    root = sqrt(2 * horizon * log(Rational(horizon, 2)))
    return Counterexample(
        "cao-gao/proposition-1",
        erratum=19,
        instance=f"two arms with rewards of size {float(unit):g}",
        hypotheses=hypotheses,
        quantity=f"the least regret in {horizon} rounds",
        conclusion=AtMost(worse * gap, beta * tau + 15 / sqrt(8) * radius(horizon, most) * beta * root),
    )
