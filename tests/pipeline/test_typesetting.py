"""Plain text, Markdown and formulas, as the article, the report, the README and LaTeX get them."""

import io
import unicodedata

import pytest
import typst
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

from regretlab.pipeline.layout import REFERENCE
from regretlab.pipeline.readings import statements
from regretlab.pipeline.report.formulas import formula
from regretlab.pipeline.report.latex import as_latex
from regretlab.pipeline.report.markup import markdown
from regretlab.pipeline.report.typesetting import Page
from regretlab.pipeline.report.typography import as_html, as_readme, escaped_markdown
from regretlab.pipeline.tables import read_claims


def printed(source):
    pdf = typst.compile(f"#set page(width: auto)\n{source}".encode(), ignore_system_fonts=True)
    return unicodedata.normalize("NFKC", PdfReader(io.BytesIO(pdf)).pages[0].extract_text())


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("N^0.51.", "N<sup>0.51</sup>."),
        ("T^((d+2)/(d+4)) + T^(d/(d+4))/ε", "T<sup>(d+2)/(d+4)</sup> + T<sup>d/(d+4)</sup>/ε"),
        ("from 6.2e-09 to 1e+12", "from 6.2×10<sup>−9</sup> to 10<sup>12</sup>"),
        ("C_H⁴ and λ₀", "C<sub>H</sub><sup>4</sup> and λ<sub>0</sub>"),
        ("my_model, run-1e-05 and <b>", "my_model, run-1e-05 and &lt;b&gt;"),
    ],
)
def test_powers_are_raised_and_names_are_not(text, html):
    assert as_html(text) == html


def test_the_readme_and_latex_raise_them_too():
    assert as_readme("|θ*| ≤ N^(2/3)") == r"\|θ\*\| ≤ N<sup>2/3</sup>"
    assert as_latex("5% & N^2 #_|") == r"5\% \& N\textsuperscript{2} \#\_\textbar{}"
    assert as_latex("V̂ and ℰₙ") == r"\^{V} and \ensuremath{\mathcal{E}}\textsubscript{n}"


def test_latex_has_every_symbol_of_the_published_tables():
    claims = read_claims(REFERENCE)
    judged = statements(claims)
    encoded = as_latex(" ".join([*claims.check, *claims.instance, *judged.says, *judged.repair]))
    assert encoded.isascii() and "U+" not in encoded


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.text("a1\\`*_[]()<>|$#~&;!=@/{}+-", max_size=20))
def test_any_text_stays_text(text):
    cell = escaped_markdown(f"({text})")
    assert markdown(cell) == f"<p>{as_html(f'({text})')}</p>\n"
    assert printed(Page("page", []).typeset(cell)) == f"({text})"


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\frac{a}{b_i^2}", 'frac(a, attach(b, b: i, t: upright("2")))'),
        (r"\sqrt{\ln \hat\theta}", 'sqrt(op("ln", limits: #false) hat(θ))'),
        (r"\left( a, b \right]", r"lr(\u{28} a \u{2c} b \u{5d})"),
        (r"\mathrm{Lap}", "upright(L) upright(a) upright(p)"),
        (r"\sqrt[3]{x}", 'root(upright("3"), x)'),
    ],
)
def test_a_formula_keeps_its_structure(latex, expected):
    assert formula(latex) == f"${expected}$" and printed(formula(latex))


@pytest.mark.parametrize("text", [r"$\nosuchsign$", r"$\begin{matrix} a \end{matrix}$", "~~struck~~"])
def test_what_cannot_be_typeset_is_refused_and_not_dropped(text):
    with pytest.raises(ValueError, match="cannot typeset"):
        Page("page", []).typeset(text)
