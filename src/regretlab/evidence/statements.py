"""One verdict for each statement of a paper, from our reading of its proofs and from the claims table."""

import re
from collections.abc import Mapping
from typing import Any, Literal, Self

import pandas as pd
from pydantic import model_validator

from regretlab.evidence.verdicts import about
from regretlab.evidence.words import listed
from regretlab.inputs import Strict

COLUMNS = [
    "statement",
    "says",
    "as_printed",
    "reason",
    "repair",
    "repair_basis",
    "evidence",
    "erratum",
    "figure",
]
NO_FAULT = "We found no fault."
RELATIONS = {"at-most": "at most ", "at-least": "at least ", "equals": ""}
BEST_FIRST = (
    "contradicted",
    "supported",
    "inconclusive",
    "vacuous",
    "unavailable",
)  # bad news is never hidden


class Erratum(Strict):
    kind: Literal["error", "gap", "misprint", "slip"]
    reason: str

    @property
    def is_fault(self) -> bool:
        """Whether it undermines what rests on it. After a misprint or a slip, what was meant holds."""
        return self.kind in ("error", "gap")


class Statement(Strict):
    says: str
    main: bool = False
    held: bool = True
    note: str = ""
    errata: list[int] = []
    rests_on: list[str] = []
    repair: str = ""
    repair_basis: Literal["proved", "cited", "unproved", ""] = ""


class Reading(Strict):
    """What we make of one paper's proofs. Nothing in it can call a statement false."""

    paper: str  # its short name
    title: str = ""
    caveat: str = ""  # shown with every verdict, such as who read the proofs
    errata: dict[int, Erratum] = {}
    statements: dict[str, Statement]

    @model_validator(mode="after")
    def _references_exist(self) -> Self:
        for name, statement in self.statements.items():
            if absent := {*statement.errata, *statement.rests_on} - {*self.errata, *self.statements}:
                raise ValueError(f"{name} refers to {absent.pop()}, which is no erratum or statement here")
        return self

    def faults(self, name: str) -> set[int]:
        """The errors and gaps in a statement, and in all that it rests on."""
        statement = self.statements[name]
        own = {number for number in statement.errata if self.errata[number].is_fault}
        return own.union(*map(self.faults, statement.rests_on))


def title(claim: str) -> str:
    """`chen-miao-wang/lemma-ec1` reads as `Lemma EC.1`."""
    words = claim.rpartition("/")[2].replace("-", " ").capitalize()
    return re.sub(r"(?<=\d) (?=\d)", ".", re.sub(r"\b[Ee]c ?(?=\d)", "EC.", words))


def counterexamples(claims: pd.DataFrame) -> pd.DataFrame:
    """The exact rows that met a printed statement's stated hypotheses, and broke its conclusion."""
    is_exact_case = (claims.form == "printed") & (claims.kind == "exact") & claims.erratum.notna()
    return claims[is_exact_case & (claims.verdict == "contradicted") & (claims.hypotheses != "")]


def judge(readings: Mapping[str, Reading], claims: pd.DataFrame) -> pd.DataFrame:
    """A row for each statement of these papers, with COLUMNS and the parts of the short forms."""
    rows = (
        {
            "statement": f"{source}/{name}",
            **_judged(name, reading, claims[claims.claim == f"{source}/{name}"]),
        }
        for source, reading in readings.items()
        for name in reading.statements
    )
    short_forms = ["paper", "main", "short_reason", "simulation", "verdict"]
    return pd.DataFrame(rows, columns=[*COLUMNS, *short_forms]).astype({"main": bool})


def _judged(name: str, reading: Reading, rows: pd.DataFrame) -> dict[str, Any]:
    statement, cases = reading.statements[name], counterexamples(rows)
    cases = cases[cases.erratum.isin([n for n, erratum in reading.errata.items() if erratum.kind == "error"])]
    own = {int(number): reading.errata[number] for number in [*cases.erratum, *statement.errata]}
    faults = reading.faults(name) | {number for number in own if own[number].is_fault}
    if not statement.held:
        standing = "not-held"
    elif len(cases):
        standing = "false"
    elif any(map(reading.faults, statement.rests_on)):
        standing = "unproved"
    elif any(erratum.kind == "misprint" for erratum in own.values()):
        standing = "misprint"
    else:
        standing = "unproved" if faults else "stands"

    shaky = [title(other) for other in statement.rests_on if reading.faults(other) - set(own)]
    inherited = f"It rests on {listed(shaky)}, which need{'s' * (len(shaky) == 1)} repair." if shaky else ""
    reason = _joined(statement.note, *(erratum.reason for erratum in own.values()), inherited)
    decisive = _joined(statement.note, *(own[n].reason for n in own if n in faults or standing == "misprint"))
    simulation, verdict, figure = _best_evidence(rows[rows.erratum.isna() & (rows.hypotheses != "")])
    return {
        **statement.model_dump(include={"says", "repair", "repair_basis", "main"}),
        "paper": reading.paper,
        "as_printed": standing,
        "reason": reason or NO_FAULT,
        "short_reason": decisive or reason or NO_FAULT,
        "evidence": _joined(*map(_in_words, cases.itertuples()), simulation)
        or "This run has no check of it.",
        "simulation": simulation,
        "verdict": verdict,
        "erratum": ", ".join(map(str, sorted({*own, *faults}))),
        "figure": next(filter(None, [*cases.figure, figure]), ""),
    }


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def _in_words(case: Any) -> str:
    promised = f"{RELATIONS[case.relation]}{case.predicted:.3g}"
    return f"Counterexample ({case.instance}): {case.check} is {case.estimate:.3g}, not {promised}."


def _best_evidence(rows: pd.DataFrame) -> tuple[str, str, str]:
    """The most decisive check in words, its verdict and its figure. Ties go to a headline, then by slack."""
    if rows.empty:
        return "", "", ""
    ranks = {"rank": rows.verdict.map(BEST_FIRST.index), "minor": ~rows.figure.str.endswith("-headline")}
    best = rows.assign(**ranks).sort_values([*ranks, "slack"]).iloc[0]
    outcome = f"{best.verdict.capitalize()}, as {best.form}: {best.check} ({best.instance})."
    slack = "" if pd.isna(best.slack) else f"The slack is {about(best.slack)}."
    caught = f"The near miss ({best.near_miss}) fails." if best.near_miss else ""
    words = _joined(outcome, slack, caught if best.verdict == "supported" else best.reason)
    return words, best.verdict, best.figure
