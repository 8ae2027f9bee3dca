"""A claim, the rule that judges it, and the verdict that follows from the data."""

import math
from dataclasses import dataclass
from typing import Final, Literal

from regretlab.evidence.intervals import Interval

VERDICTS = ("supported", "contradicted", "vacuous", "inconclusive", "unavailable")
Form = Literal["printed", "repaired", "reconstructed", "practical"]
EXACT: Final = "exact"  # the control of an identity or a counterexample, which needs none
NOT_MEASURED = Interval(math.nan, math.nan, math.nan)


@dataclass(frozen=True)
class Rule:
    """The values that agree with a prediction, tolerance included."""

    kind: Literal["at-most", "at-least", "equals"]
    predicted: float
    tolerance: float

    def accepts(self, interval: Interval) -> bool:
        least, most = self._allowed()
        return least <= interval.low and interval.high <= most

    def rejects(self, interval: Interval) -> bool:
        least, most = self._allowed()
        return interval.high < least or interval.low > most

    def _allowed(self) -> tuple[float, float]:
        return (
            -math.inf if self.kind == "at-most" else self.predicted - self.tolerance,
            math.inf if self.kind == "at-least" else self.predicted + self.tolerance,
        )


def at_most(predicted: float, tolerance: float = 0.0) -> Rule:
    return Rule("at-most", predicted, tolerance)


def at_least(predicted: float, tolerance: float = 0.0) -> Rule:
    return Rule("at-least", predicted, tolerance)


def equals(predicted: float, tolerance: float) -> Rule:
    return Rule("equals", predicted, tolerance)


@dataclass(frozen=True)
class Claim:
    """One row of the claims table."""

    claim: str  # such as cao-gao/theorem-1
    check: str  # the quantity measured, in plain words
    instance: str
    form: Form
    rule: Rule
    measured: Interval | None  # None where the check needs a definition that the sources lack
    control: Interval | Literal["exact"]  # the same measurement where the claim is false by construction
    figure: str
    departures: str = ""  # whatever else differs from the paper
    slack: float = math.nan  # the bound over what it bounds
    vacuous: bool = False  # the bound is weaker than the trivial one, or its event never occurs
    asymptotic: bool = True  # False where a rate is still drifting, so that the claim predicts nothing yet

    @property
    def control_outcome(self) -> str:
        if isinstance(self.control, str):
            return self.control
        return "caught" if self.rule.rejects(self.control) else "missed"

    @property
    def verdict(self) -> str:
        if self.measured is None:
            return "unavailable"
        if self.asymptotic and self.rule.rejects(self.measured):
            return "contradicted"
        if self.vacuous:
            return "vacuous"
        if self.asymptotic and self.rule.accepts(self.measured) and self.control_outcome != "missed":
            return "supported"
        return "inconclusive"

    def row(self) -> dict[str, str | float]:
        return {
            "claim": self.claim,
            "check": self.check,
            "instance": self.instance,
            "form": self.form,
            "verdict": self.verdict,
            "kind": EXACT if self.control == EXACT else self.rule.kind,
            "relation": self.rule.kind,
            "predicted": float(self.rule.predicted),
            "tolerance": float(self.rule.tolerance),
            **(self.measured or NOT_MEASURED)._asdict(),
            "slack": float(self.slack),
            "control": self.control_outcome,
            "control_estimate": math.nan if isinstance(self.control, str) else self.control.estimate,
            "departures": self.departures,
            "figure": self.figure,
        }
