"""A claim, the rule that judges it, and the verdict that follows from the data."""

import math
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Final, Literal, NamedTuple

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

    def is_attained_by(self, interval: Interval) -> bool:
        """Whether the measurement sits on the line, so that any stronger prediction would have failed."""
        return equals(self.predicted, self.tolerance).accepts(interval)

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


def about(value: float) -> str:
    """Two significant digits, written out where that is short."""
    return f"{float(f'{value:.2g}'):,.9g}"


def magnitude(value: float) -> str:
    """A large number to two digits, such as 2.5×10¹⁰ or 10³⁰."""
    if not math.isfinite(value):
        return "∞" if value > 0 else "–"
    if 1 <= value < 1000:
        return about(value)
    digits, power = f"{value:.1e}".split("e")
    raised = str(int(power)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"{float(digits):g}×10{raised}".removeprefix("1×")


class Bound(NamedTuple):
    """What a statement guarantees, beside what holds without it. Of the two, the smaller says more."""

    value: float
    trivial: float
    trivial_is: str  # in words, such as "the radius at which the set holds all of Θ"


@dataclass(frozen=True)
class Claim:
    """One row of the claims table."""

    claim: str  # such as cao-gao/theorem-1
    check: str  # the quantity measured, in plain words
    instance: str
    form: Form
    rule: Rule
    measured: Interval | None  # None where the check needs a definition that the sources lack
    control: Interval | Literal["exact"]  # the same measurement, made on a near miss
    figure: str = ""
    departures: str = ""  # whatever else differs from the paper
    slack: float = math.nan  # the bound over what it bounds
    vacuous: bool = False  # for a study that gives no `bound` or `event` from which to compute this
    asymptotic: bool = True  # False where a rate is still drifting, so that the claim predicts nothing yet
    _: KW_ONLY
    near_miss: str = ""  # what the control is, in words
    hypotheses: Mapping[str, bool] = field(default_factory=dict)  # each in words, and whether it is met
    bound: Bound | None = None
    event: float = 1.0  # the share of runs in which the event that the statement assumes occurred
    erratum: int | None = None  # the entry of the paper's errata that this row is a counterexample for

    @property
    def control_outcome(self) -> str:
        if isinstance(self.control, str):
            return self.control
        return "caught" if self.rule.rejects(self.control) else "missed"

    @property
    def verdict(self) -> str:
        return self._judged()[0]

    def _judged(self) -> tuple[str, str]:
        """The first verdict that applies, and why if it decides nothing."""
        if self.measured is None:
            return "unavailable", "The check needs a definition that our sources lack."
        if unmet := [name for name, is_met in self.hypotheses.items() if not is_met]:
            return "inconclusive", f"The case does not meet these hypotheses: {'; '.join(unmet)}."
        if self.asymptotic and self.rule.rejects(self.measured):
            return "contradicted", ""
        if reason := self._why_vacuous():
            return "vacuous", reason
        if reason := self._why_undecided(self.measured):
            return "inconclusive", reason
        return "supported", ""

    def _why_vacuous(self) -> str:
        if self.bound and self.bound.value >= self.bound.trivial:
            value, trivial, meaning = self.bound
            return f"The bound is {about(value)}, and {meaning} is {about(trivial)}."
        if not self.event:
            return "The event that the statement assumes occurred in no run."
        return "The study marks the statement as saying nothing here." if self.vacuous else ""

    def _why_undecided(self, measured: Interval) -> str:
        if not self.asymptotic:
            return "The rate is still drifting at these sizes."
        if math.isnan(measured.estimate):
            return "The data give no estimate."
        if not self.rule.accepts(measured):
            return "The interval lies on both sides of the line."
        if self.control_outcome == "missed":
            return f"The near miss ({self.near_miss or 'the control'}) is not ruled out."
        if self.control == EXACT and not self.rule.is_attained_by(measured):
            return "No near miss was run and the bound is not attained, so a wrong bound could pass too."
        return ""

    def row(self) -> dict[str, str | float]:
        (verdict, reason), measured = self._judged(), self.measured or NOT_MEASURED
        is_exact = self.control == EXACT or all(m.low == m.high for m in (measured, self.control))  # type: ignore[union-attr]
        return {
            "claim": self.claim,
            "check": self.check,
            "instance": self.instance,
            "form": self.form,
            "verdict": verdict,
            "reason": reason,
            "kind": EXACT if is_exact else self.rule.kind,
            "relation": self.rule.kind,
            "predicted": float(self.rule.predicted),
            "tolerance": float(self.rule.tolerance),
            **measured._asdict(),
            "slack": float(self.slack),
            "control": self.control_outcome,
            "control_estimate": math.nan if isinstance(self.control, str) else self.control.estimate,
            "near_miss": self.near_miss,
            "hypotheses": "; ".join(self.hypotheses),
            "erratum": self.erratum or math.nan,
            "departures": self.departures,
            "figure": self.figure,
        }
