"""The main tables as LaTeX, to be included in a document that loads booktabs, longtable and amssymb."""

import re
from collections.abc import Iterable, Mapping

import pandas as pd
from pylatexenc.latexencode import RULE_REGEX, UnicodeToLatexConversionRule, UnicodeToLatexEncoder

from regretlab.evidence.statements import title
from regretlab.files import replacing
from regretlab.pipeline.layout import LATEX, Layout
from regretlab.pipeline.overview import repair_in_words, standing_in_words
from regretlab.pipeline.report.typography import SIGNS, scripted

STATEMENTS = {"statement": 0.16, "what it says": 0.34, "as printed": 0.15, "repair": 0.35}  # shares of width
CHECKS = {
    "claim": 0.17,
    "check": 0.27,
    "instance": 0.17,
    "predicted": 0.11,
    "measured": 0.14,
    "verdict": 0.14,
}

OUR_SYMBOLS = [  # which pylatexenc lacks, or takes from a further package
    (re.compile(r"\|"), r"\\textbar{}"),
    (re.compile("ℰ"), r"\\ensuremath{\\mathcal{E}}"),
    (re.compile("(.)\u0302"), lambda accented: rf"\^{{{as_latex(accented[1])}}}"),
    (re.compile("(.)\u0304"), lambda accented: rf"\={{{as_latex(accented[1])}}}"),
]
ENCODER = UnicodeToLatexEncoder(
    conversion_rules=[UnicodeToLatexConversionRule(RULE_REGEX, OUR_SYMBOLS), "defaults"],
    unknown_char_policy="unihex",
    unknown_char_warning=False,
)


def as_latex(text: str) -> str:
    return scripted(text, ENCODER.unicode_to_latex, r"\textsuperscript{{{}}}", r"\textsubscript{{{}}}")


def write_latex(claims: pd.DataFrame, judged: pd.DataFrame, layout: Layout) -> None:
    paper_of = dict(zip(judged.statement, judged.paper, strict=True))
    tables = (
        _longtable(STATEMENTS, map(_statement, judged[judged.main].itertuples())),
        _longtable(STATEMENTS, map(_statement, judged.itertuples())),
        _longtable(CHECKS, (_check(row, paper_of.get(row.claim)) for row in claims.itertuples())),
    )
    for name, table in zip(LATEX, tables, strict=True):
        layout.latex(name).parent.mkdir(exist_ok=True)
        with replacing(layout.latex(name)) as scratch:
            scratch.write_text(table, "ascii")


def _statement(row: pd.Series) -> list[str]:
    name = f"{row.paper}, {title(row.statement)}"
    return [name, row.says, standing_in_words(row.as_printed), repair_in_words(row)]


def _check(row: pd.Series, paper: str | None) -> list[str]:
    interval = f" ({row.low:.3g} to {row.high:.3g})" if row.low < row.high else ""
    return [
        f"{paper}, {title(row.claim)}" if paper else title(row.claim),
        f"{row.check}, as {row.form}",
        str(row.instance),
        f"{SIGNS[row.relation]} {row.predicted:.3g}" + f" within {row.tolerance:.2g}" * bool(row.tolerance),
        "–" if pd.isna(row.estimate) else f"{row.estimate:.3g}{interval}".replace("inf", "∞"),
        row.verdict,
    ]


def _longtable(widths: Mapping[str, float], rows: Iterable[list[str]]) -> str:
    def line(cells: Iterable[str]) -> str:  # the braces keep a leading [ or * from the command before them
        return " & ".join(rf"\raggedright{{}}{as_latex(cell)}" for cell in cells) + r" \tabularnewline"

    columns = "".join(rf"p{{\dimexpr{share}\linewidth-2\tabcolsep}}" for share in widths.values())
    head = [rf"\begin{{longtable}}{{{columns}}}", r"\toprule", line(widths), r"\midrule\endhead"]
    return "\n".join([*head, r"\bottomrule\endfoot", *map(line, rows), r"\end{longtable}", ""])
