"""The claims that need no simulation. Each form of a statement goes through the same rule."""

from collections.abc import Iterator

import numpy as np

from regretlab.evidence.intervals import exactly
from regretlab.evidence.verdicts import EXACT, Claim, Form, Rule, at_least, at_most, equals
from regretlab.parametric.links import logistic_slope
from regretlab.studies.proof_steps import counterexamples as cases

FIGURE = "proof-steps-counterexamples"
ROUNDING = 1e-6
FORMS: tuple[Form, ...] = ("printed", "repaired")


def exact_claims() -> Iterator[Claim]:
    for claim, check, rule, values in _statements():
        for form in FORMS:
            if form in values:
                yield Claim(
                    f"cao-gao/{claim}", check, "small case", form, rule, exactly(values[form]), EXACT, FIGURE
                )


def _statements() -> Iterator[tuple[str, str, Rule, cases.ByForm]]:
    one, covered = equals(1, ROUNDING), at_least(1 - cases.DELTA)
    jero, example, digits = cases.jero_table(), cases.example_4_table(), cases.digits_table().iloc[-1]
    yield (
        "section-2.3",
        "largest gap between JERO's best case and its closed form; the repaired form is (2)",
        at_most(0, ROUNDING),
        {form: np.abs(jero[form] - jero.optimum).max() for form in FORMS},
    )
    yield (
        "example-4",
        "regret a round of the best policy, which the example says is positive",
        at_least(ROUNDING),
        {form: example[form].min() for form in FORMS},
    )
    yield (
        "lemma-3",
        "squared noise norm over its bound, with certainty, for an f that can fit any ±1 noise",
        at_most(1),
        {"printed": digits.value / digits.bound},
    )
    yield "equation-9", "curvature of the set (5) over the stated V̄, logistic link", one, cases.v_bar_ratios()
    slope = logistic_slope(0.0)
    yield (
        "example-3",
        "curvature of the set (5) over the Fisher matrix, with ω² = φ′",
        one,
        {"printed": cases.curvature_of_set_5(slope**0.5) / (2 * slope)},
    )
    yield (
        "remark-1",
        "least weighted eigenvalue over its lower bound, ω = 1/2",
        at_least(1),
        cases.remark_1_ratio(0.5),
    )
    yield (
        "corollary-3",
        "chance that τ₁ rounds reach λ₀ = 1 with ten arms",
        covered,
        cases.every_arm_pulled(10),
    )
    yield (
        "tau-3",
        "information after τ₃ rounds over that needed, gradients of 2",
        at_least(1),
        cases.tau_3_information(),
    )
    yield "lemma-7", "coverage at one round, identity link, σ = 100", covered, cases.lemma_7_coverage(100.0)
    for lemma in ("lemma-8", "lemma-ec6"):
        yield lemma, "sum minus its bound, logistic link, N = τ = 2", at_most(0), cases.weighted_excess(lemma)
    yield (
        "equation-ec7",
        "sum minus its bound, one customer and then three",
        at_most(0),
        cases.batch_excess(3),
    )
    yield (
        "assumption-4",
        "change in the queue's wait over EC.4.2's bound, at a load of 0.9",
        at_most(1),
        cases.queue_slope_over_mu(3.5, (0.89, 0.9)),
    )
    yield (
        "assumption-3",
        "logistic secant over Section 5.1's lower bound, from θ = 0 to θ* = 1",
        at_least(1),
        cases.logistic_secant(),
    )
