"""Markdown and executed notebooks as HTML that needs no network: formulas become MathML."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

HEADING_DEPTH = 2  # a document's headings sit under the report's title and its own section


def _mathml(latex: str, options: dict[str, Any]) -> str:
    return convert(latex, display="block" if options["display_mode"] else "inline")


def markdown(text: str, formulas: bool = True) -> Markup:
    """Raw HTML and images are off, so that text from a user's data stays text."""
    parser = MarkdownIt("js-default").disable("image")
    if formulas:
        parser.use(dollarmath_plugin, renderer=_mathml, double_inline=True)
    tokens = parser.parse(text)
    for token in tokens:
        if token.type.startswith("heading"):
            token.tag = f"h{min(int(token.tag[1]) + HEADING_DEPTH, 6)}"
        if token.children:  # a link to another page of the manual would lead nowhere from the report
            token.children = [child for child in token.children if not child.type.startswith("link_")]
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def notebook(file: Path) -> Markup:
    """The prose and outputs in order, with the code folded away."""
    return Markup("\n").join(piece for cell in nbformat.read(file, 4).cells for piece in _cell(cell))


def _cell(cell: Any) -> Iterator[Markup]:
    if cell.cell_type == "markdown":
        yield markdown(cell.source)
        return
    yield Markup('<pre class="code">{}</pre>').format(cell.source)
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        if "image/png" in data:
            figure = '<figure id="figure-{0}"><img alt="{0}" src="data:image/png;base64,{1}"></figure>'
            yield Markup(figure).format(output.metadata.get("figure", ""), data["image/png"])
        elif "text/markdown" in data:
            yield markdown(data["text/markdown"], formulas=False)
        elif "text/html" in data:  # a table, which pandas has escaped
            yield Markup('<details class="scroll"><summary>Table</summary>{}</details>').format(
                Markup(data["text/html"])
            )
        else:
            yield Markup("<pre>{}</pre>").format(output.get("text") or data.get("text/plain", ""))
