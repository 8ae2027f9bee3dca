"""Markdown as Typst. Every piece of text becomes a string, so none of it can be read as Typst's markup."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from markdown_it.tree import SyntaxTreeNode

from regretlab.pipeline.report.formulas import formula, quoted
from regretlab.pipeline.report.markup import parser
from regretlab.pipeline.report.typography import scripted

WRAPPERS = {"strong": "strong", "em": "emph", "blockquote": "abstract"}
GROUPS = {"bullet_list": "list", "ordered_list": "enum"}


@dataclass(frozen=True)
class Page:
    """Its title gets the label `name`, and its numbered heading 7 `name-7`. It may link to the `pages`."""

    name: str
    pages: Collection[str]

    def typeset(self, markdown: str) -> str:
        return self._inside(SyntaxTreeNode(parser().parse(markdown)))

    def _inside(self, node: SyntaxTreeNode) -> str:
        return "".join(map(self._typst, node.children))

    def _arguments(self, nodes: list[SyntaxTreeNode]) -> str:
        return ", ".join(f"[{self._inside(node)}]" for node in nodes)

    def _table(self, head: list[SyntaxTreeNode], *rows: list[SyntaxTreeNode]) -> str:
        """A column's width grows with its text. A row with only a first cell heads those below it."""
        lengths = np.array([[len(_words(cell)) for cell in row] for row in rows])
        widths = ", ".join(f"{8 + length**0.8:.1f}fr" for length in lengths.mean(axis=0))
        lines = [
            self._arguments(row)
            if any(length[1:])
            else f"table.header(level: 2, band({len(head)})[{self._inside(row[0])}])"
            for row, length in zip(rows, lengths, strict=True)
        ]
        return f"#table(columns: ({widths},), table.header({self._arguments(head)}), {', '.join(lines)})\n"

    def _typst(self, node: SyntaxTreeNode) -> str:
        match node.type:
            case "text":
                return scripted(node.content, lambda text: f"#{quoted(text)}", "#super[{}]", "#sub[{}]")
            case "softbreak":
                return '#" "'
            case "inline":
                return self._inside(node)
            case "code_inline" | "fence":
                return f"#raw({quoted(node.content)}, block: {str(node.block).lower()})"
            case "math_inline" | "math_inline_double" | "math_block":
                return formula(node.content, is_display=node.type != "math_inline")
            case "paragraph" if re.match(r"\*\*Table \d+\.", node.children[0].content):
                return f"#caption[{self._inside(node)}]\n"
            case "paragraph":
                return self._inside(node) + "\n\n" * (not node.hidden)
            case "heading":
                entry = re.match(r"\d+(?=\. )", node.children[0].content)
                label = f"<{self.name}>" if node.tag == "h1" else f"<{self.name}-{entry[0]}>" if entry else ""
                return f"#heading(depth: {node.tag[1]})[{self._inside(node)}]{label}\n\n"
            case "link":
                page, _, place = str(node.attrs["href"]).rpartition("/")[2].partition(".md")
                label = page + place.replace("#", "-") if re.fullmatch(r"#\d+", place) else page
                return f"#link(<{label}>)[{self._inside(node)}]" if page in self.pages else self._inside(node)
            case "image":
                return f"#plate({quoted(str(node.attrs['src']))})[{self._inside(node)}]"
            case "table":
                return self._table(*(row.children for part in node.children for row in part.children))
            case kind if kind in GROUPS:
                return f"#{GROUPS[kind]}({self._arguments(node.children)})\n"
            case kind if kind in WRAPPERS:
                return f"#{WRAPPERS[kind]}[{self._inside(node)}]"
        raise ValueError(f"the article cannot typeset Markdown's {node.type}, in {self.name}")


def _words(node: SyntaxTreeNode) -> str:
    return "".join(leaf.content for leaf in node.walk() if not leaf.children)
