"""Typesets article.pdf, with no TeX, no network and none of this machine's fonts."""

from pathlib import Path
from typing import Any

import matplotlib
import typst

from regretlab.files import replacing
from regretlab.pipeline.layout import ARTICLE, PAGES, Layout
from regretlab.pipeline.report.texts import texts
from regretlab.pipeline.report.typesetting import Page

APPENDICES = [page for pages in PAGES.values() for page in pages]


def write_article(layout: Layout) -> None:
    names = [page.stem for page in APPENDICES]
    body = texts(layout.results).get_template("article.md").render()
    source = [
        (ARTICLE / "style.typ").read_text("utf-8"),
        Page("article", names).typeset(body),
        "#show: appendices\n",
        *(Page(page.stem, names).typeset(page.read_text("utf-8")) for page in APPENDICES),
    ]
    text: Any = "".join(source).encode()  # typst's annotations would have the root be bytes too
    pdf = typst.compile(
        text,
        root=layout.outdir.resolve(),
        font_paths=[Path(matplotlib.get_data_path(), "fonts", "ttf")],  # for symbols that Typst's own lack
        ignore_system_fonts=True,
    )
    with replacing(layout.article) as scratch:
        scratch.write_bytes(pdf)
