"""Markdown and executed notebooks as HTML that needs no network: formulas become MathML."""

import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

import nbformat
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

HEADING_DEPTH = 2  # a document's headings sit under the report's title and its own section

DrawFigure = Callable[[str, str, list[str]], Markup]  # from its name, its PNG in base 64 and its tables


def _mathml(latex: str, options: dict[str, Any]) -> str:
    return convert(latex, display="block" if options["display_mode"] else "inline")


def markdown(text: str, formulas: bool = True, page: str = "", pages: Collection[str] = ()) -> Markup:
    """Raw HTML and images are off, so that text from a user's data stays text.

    The numbered heading 7 of a `page` gets the id `page-7`. Only links to one of `pages` are kept.
    """
    parser = MarkdownIt("js-default").disable("image")
    if formulas:
        parser.use(dollarmath_plugin, renderer=_mathml, double_inline=True)
    tokens = parser.parse(text)
    for place, token in enumerate(tokens):
        if token.type.startswith("heading"):
            token.tag = f"h{min(int(token.tag[1]) + HEADING_DEPTH, 6)}"
        if (
            page
            and token.type == "heading_open"
            and (entry := re.match(r"(\d+)\. ", tokens[place + 1].content))
        ):
            token.attrSet("id", f"{page}-{entry[1]}")
        if token.children:
            token.children = list(_linked_within(token.children, pages))
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def _linked_within(tokens: list[Token], pages: Collection[str]) -> Iterator[Token]:
    kept = False
    for token in tokens:
        if token.type == "link_open":
            target = str(token.attrGet("href")).partition(".md")[0]
            token.attrSet("href", f"#{target}")
            kept = target in pages
        if kept or not token.type.startswith("link_"):
            yield token


def notebook(file: Path, figure: DrawFigure) -> Markup:
    """The prose and outputs in order, with the code folded away."""
    return Markup("\n").join(piece for cell in nbformat.read(file, 4).cells for piece in _cell(cell, figure))


def _cell(cell: Any, figure: DrawFigure) -> Iterator[Markup]:
    if cell.cell_type == "markdown":
        yield markdown(cell.source)
        return
    yield Markup('<pre class="code">{}</pre>').format(cell.source)
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        if "image/png" in data:
            yield figure(
                output.metadata.get("figure", ""), data["image/png"], output.metadata.get("data", [])
            )
        elif "text/markdown" in data:
            yield markdown(data["text/markdown"], formulas=False)
        elif "text/html" in data:  # a table, which pandas has escaped
            yield Markup('<details class="scroll"><summary>Table</summary>{}</details>').format(
                Markup(data["text/html"])
            )
        else:
            yield Markup("<pre>{}</pre>").format(output.get("text") or data.get("text/plain", ""))
