"""The report as a single file, in a real browser."""

import re
import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from regretlab.pipeline.origin import here
from regretlab.pipeline.report.texts import read_figures
from regretlab.pipeline.report.typography import as_html

CHROMIUM = shutil.which("chromium")
pytestmark = [pytest.mark.xdist_group("smoke"), pytest.mark.skipif(not CHROMIUM, reason="needs chromium")]
PHONE, A4_TEXT = {"width": 390, "height": 844}, {"width": 718, "height": 1000}
SHOWN = "tr.check:not([hidden])"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def results(smoke_run):
    return smoke_run[0] / "results"


@pytest.fixture
def page(browser, results, tmp_path):
    """With nothing beside the file, and no error in its script."""
    opened, errors = browser.new_page(offline=True), []
    opened.on("pageerror", errors.append)
    opened.goto((tmp_path / shutil.copy(results / "report.html", tmp_path)).as_uri())
    expect(opened.locator("#shown")).to_contain_text("checks")
    yield opened
    opened.close()
    assert not errors


def each(page, selector, expression):
    return page.eval_on_selector_all(selector, f"all => all.map(item => {expression})")


def test_it_names_its_commit_and_holds_every_check(page, results):
    assert re.match(
        rf"Written on \d{{4}}-\d\d-\d\d, from commit {here().commit},", page.inner_text(".origin")
    )
    assert page.locator(SHOWN).count() == len(pd.read_csv(results / "claims.csv"))


def test_it_opens_with_the_findings_and_the_three_experiments(page, results):
    opening, figures = page.locator(".findings").first, read_figures(results)
    assert opening.bounding_box()["y"] < 400 and "main results survive" in opening.inner_text()
    names = ["coverage-headline", "regret-headline", "exponents-headline"]
    assert each(page, "figure", "item.id")[:3] == [f"headline-{name}" for name in names]
    for name in names:
        assert as_html(figures[name].conclusion).striptags() in opening.inner_text().replace("’", "'")


def test_every_link_and_picture_is_in_the_file(page):
    ids = each(page, "[id]", "item.id")
    links = each(page, "a:not([download])", "item.getAttribute('href')")
    assert len(set(ids)) == len(ids) and set(links) <= {f"#{name}" for name in ids}
    assert all(each(page, "img", "item.naturalWidth > 0 && item.alt > ''"))


def test_each_figure_has_a_number_its_data_and_its_command(page, results):
    captions = each(page, "article figcaption", "item.innerText")
    numbers = [
        re.match(r"Figure (\d+)\..*Data: \S+\.csv.*snakemake", text, re.DOTALL)[1] for text in captions
    ]
    assert sorted(map(int, numbers)) == list(range(1, len(list(results.glob("../figures/*.png"))) + 1))
    page.click("#figure-regret-headline a")
    with page.expect_download() as download:
        page.click("#table-regret-theorems a")
    assert download.value.path().read_bytes() == (results / "tables/regret/theorems.csv").read_bytes()


def test_no_table_is_cut_short(page, results):
    rows = {
        f"table-{f.parent.name}-{f.stem}": len(pd.read_csv(f)) for f in results.glob("tables/*/[!.]*.csv")
    }
    assert max(rows.values()) > 60
    assert dict(each(page, ".stored", "[item.id, item.querySelectorAll('tr').length - 1]")) == rows


def test_a_counterexample_links_to_its_erratum(page):
    page.fill("[name=search]", "Cao, Theorem 2")
    page.select_option("[name=verdict]", "contradicted")
    page.click(f"{SHOWN} a")
    expect(page.locator(":target")).to_contain_text("3. Lemma 4(II), Theorem 2")


def test_no_formula_shows_as_latex(page):
    page.evaluate("document.querySelectorAll('.code').forEach(item => item.remove())")
    assert page.locator("math").count() > 500
    assert re.findall(r".{0,30}(?:\\[A-Za-z]|\$).{0,30}", page.text_content("main")) == []


@pytest.mark.parametrize(("words", "claim"), [("Cao", "Corollary 3"), ("lemma ec3", "Lemma EC.3")])
def test_a_search_finds_papers_and_statements(page, words, claim):
    page.fill("[name=search]", words)
    found = page.locator(".claim:visible > summary > b").all_inner_texts()
    assert claim in found and len(found) < page.locator(".claim").count() / 2


def test_a_search_does_not_match_the_pages_own_words(page):
    page.fill("[name=search]", "near miss")
    assert page.locator(SHOWN).count() == 0


def test_after_back_the_list_agrees_with_the_filters(page):
    page.select_option("[name=verdict]", "contradicted")
    count = page.locator(SHOWN).count()
    page.goto("about:blank")
    page.go_back()
    expect(page.locator("[name=verdict]")).to_have_value("contradicted")
    expect(page.locator(SHOWN)).to_have_count(count)


def test_on_a_phone_nothing_makes_the_page_wider(page):
    page.set_viewport_size(PHONE)
    page.evaluate("document.querySelectorAll('details').forEach(item => item.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert max(each(page, ".chip", "item.getBoundingClientRect().right")) < PHONE["width"]


def test_in_print_the_verdicts_unfold_and_fit(page):
    page.set_viewport_size(A4_TEXT)
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert all(each(page, "tr.check", "item.checkVisibility()"))
    assert max(each(page, "main table", "item.getBoundingClientRect().right")) <= A4_TEXT["width"]
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.locator("details[open]").count() == 0


@pytest.mark.parametrize(("scheme", "is_light"), [("light", True), ("dark", False)])
def test_it_follows_the_readers_theme(page, scheme, is_light):
    page.emulate_media(color_scheme=scheme)
    (colours,) = each(page, "body", "[getComputedStyle(item).backgroundColor, getComputedStyle(item).color]")
    paper, ink = (int(re.search(r"\d+", colour)[0]) for colour in colours)
    assert paper - ink > 150 if is_light else ink - paper > 150
