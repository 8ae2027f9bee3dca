"""The article, of a run at smoke scale and as published, and the headline figures on their own."""

import re
import unicodedata

import pytest
from pypdf import PdfReader
from running import ROOT, contents, shard_times, snakemake

from regretlab.evidence.statements import title
from regretlab.pipeline.layout import REFERENCE
from regretlab.pipeline.overview import standing_in_words
from regretlab.pipeline.readings import readings, statements
from regretlab.pipeline.report.texts import read_figures
from regretlab.pipeline.tables import read_claims

pytestmark = pytest.mark.xdist_group("smoke")
HEADLINES = ["coverage-headline", "regret-headline", "exponents-headline"]


def letters(text):
    """Without what line breaks, hyphens and superscripts change."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text)))


@pytest.fixture(scope="module", params=["smoke", "published"])
def article(request):
    """Its pages, and the folder of the tables that it was made from."""
    results = request.getfixturevalue("smoke_run")[0] / "results" if request.param == "smoke" else None
    pdf = PdfReader((results or ROOT / "docs") / "article.pdf")
    return [page.extract_text() for page in pdf.pages], results or REFERENCE.parent


def test_the_first_page_has_each_main_statements_fate_and_the_three_conclusions(article):
    pages, results = article
    judged, first = statements(read_claims(results / "claims.csv")), letters(pages[0])
    for row in judged[judged.main].itertuples():
        repair = row.repair + row.repair_basis or row.short_reason
        cells = [title(row.statement), row.says, standing_in_words(row.as_printed), repair, row.verdict]
        assert letters("".join(cells)) in first
    for name in HEADLINES:
        assert letters(read_figures(results)[name].conclusion) in first
    assert ("noevidence" in first) == (results != REFERENCE.parent)


@pytest.mark.parametrize(
    ("name", "claim", "check", "words"),
    [
        ("regret-headline", "cao-gao/theorem-3", "exponent in N", "as the paper says"),
        ("exponents-headline", "chen-miao-wang/theorem-1", "exponent in T", "leaves a trusted seller"),
    ],
)
def test_a_headline_confirms_a_rate_only_if_its_checks_do(article, name, claim, check, words):
    results = article[1]
    claims = read_claims(results / "claims.csv")
    is_drawn = ~claims.instance.str.contains("d = [2-9]")
    verdicts = claims.verdict[(claims.claim == claim) & claims.check.str.startswith(check) & is_drawn]
    answer = read_figures(results)[name].conclusion.partition(". ")[0]
    assert len(verdicts) and (words if set(verdicts) == {"supported"} else "does not confirm") in answer


def test_the_coverage_headline_confirms_the_repair_only_if_every_interval_does(article):
    results = article[1]
    claims = read_claims(results / "claims.csv")
    rows = claims[(claims.figure == "coverage-headline") & claims.claim.str.startswith("cao-gao/")]
    words = "large enough" if (rows.low >= rows.predicted).all() else "does not confirm"
    assert len(rows) and words in read_figures(results)["coverage-headline"].conclusion.partition(". ")[0]


def test_figures_have_the_numbers_and_captions_of_the_runs_table(article):
    pages, results = article
    figures, text = list(read_figures(results).values()), letters("".join(pages))
    assert {figure.figure for figure in figures[:4]} > set(HEADLINES)
    assert all(figure.conclusion and figure.shows and figure.data for figure in figures)
    for figure in figures[: text.count("Thecommandis")]:
        assert letters(f"Figure {figure.number}. {figure.shows}") in text
    assert text.count("Thecommandis") == 8


def test_every_erratum_is_there_and_no_formula_shows_as_source(article):
    text = "\n".join(article[0])
    _, *appendices = re.split(r"(?m)^Appendix I+\. ", text)
    for appendix, reading in zip(appendices[1:], readings().values(), strict=True):
        assert set(map(str, reading.errata)) <= set(re.findall(r"(?m)^(\d+)\. ", appendix))
    assert re.findall(r".*(?:[\\$^]|\de[+-]\d\d).*", text) == []


def test_the_headline_target_draws_the_same_figures_from_a_few_jobs(smoke_run, tmp_path):
    whole, _ = smoke_run
    config = ["--cores", 2, "--config", "scale=smoke", "seed=1", "outdir=."]
    printed = snakemake(tmp_path, "headline", *config)
    assert contents(tmp_path, "figures/*") == contents(whole, "figures/*-headline.*")
    assert all(read_figures(whole / "results")[name].conclusion in printed for name in HEADLINES)
    assert set(shard_times(tmp_path)) < set(shard_times(whole))
    assert {folder.name for folder in tmp_path.glob("results/raw/*")} == {"coverage", "regret", "exponents"}
