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

from regretlab.pipeline.report.typography import as_html

HEADING_DEPTH = 2  # a document's headings sit under the report's title and its own section

DrawFigure = Callable[[str, str], Markup]  # from its name and its PNG in base 64


def _mathml(latex: str, options: dict[str, Any]) -> str:
    """As an identifier, a name such as ln would touch its neighbours."""
    mathml = convert(latex, display="block" if options["display_mode"] else "inline")
    return re.sub(r"<mi>([a-z]{2,})</mi>", r'<mo lspace="0.15em" rspace="0.15em">\1</mo>', mathml)


def parser() -> MarkdownIt:
    """Raw HTML is off, so that text from a user's data stays text."""
    plain = MarkdownIt("js-default", {"typographer": True}).disable("replacements")
    return plain.use(dollarmath_plugin, renderer=_mathml, double_inline=True)


def markdown(text: str, formulas: bool = True, page: str = "", pages: Collection[str] = ()) -> Markup:
    """The numbered heading 7 of a `page` gets the id `page-7`. Only links to one of `pages` are kept."""
    reader = parser().disable(["image", *(() if formulas else ("math_inline", "math_block"))])
    reader.add_render_rule("text", lambda _, tokens, place, *rest: str(as_html(tokens[place].content)))
    tokens = reader.parse(text)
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
    return Markup(reader.renderer.render(tokens, reader.options, {}))


def _linked_within(tokens: list[Token], pages: Collection[str]) -> Iterator[Token]:
    kept = False
    for token in tokens:
        if token.type == "link_open":
            target = str(token.attrGet("href")).rpartition("/")[2].partition(".md")[0]
            token.attrSet("href", f"#{target}")
            kept = target in pages
        if kept or not token.type.startswith("link_"):
            yield token


def notebook(file: Path, figure: DrawFigure, pages: Collection[str]) -> Markup:
    """The prose and outputs in order, with the code folded away."""
    cells = nbformat.read(file, 4).cells
    return Markup("\n").join(piece for cell in cells for piece in _cell(cell, figure, pages))


def _cell(cell: Any, figure: DrawFigure, pages: Collection[str]) -> Iterator[Markup]:
    if cell.cell_type == "markdown":
        yield markdown(cell.source, pages=pages)
        return
    yield Markup('<pre class="code">{}</pre>').format(cell.source)
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        if "image/png" in data:
            yield figure(output.metadata.get("figure", ""), data["image/png"])
        elif output.get("metadata", {}).get("caption"):  # the figure has shown it
            continue
        elif "text/markdown" in data:
            yield markdown(data["text/markdown"], formulas=False)
        elif "text/html" in data:  # a table, which pandas has escaped
            yield Markup('<details class="scroll"><summary>Table</summary>{}</details>').format(
                Markup(data["text/html"])
            )
        else:
            yield Markup("<pre>{}</pre>").format(output.get("text") or data.get("text/plain", ""))
