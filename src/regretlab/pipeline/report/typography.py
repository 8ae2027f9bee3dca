"""Plain text such as N^(2/3), C_H or 6.2e-09, as the tables store it, in the markup of each output."""

import re
from collections.abc import Callable

from markupsafe import Markup, escape

SIGNS = {"at-most": "≤", "at-least": "≥", "equals": "="}  # of a claim's relation
SCIENTIFIC = re.compile(r"(?<![\w.-])(\d(?:\.\d+)?)e([+-]\d\d)\b")
SCRIPT = re.compile(
    r"\^\((?P<group>(?:[^()]|\([^()]*\))+)\)|\^(?P<power>[−-]?\d+(?:\.\d+)?|[A-Za-z]\b)"
    r"|(?<=\b[A-Zα-ωħ])_(?P<index>[A-Za-z0-9])(?![A-Za-z0-9_])|(?P<raised>[⁻⁰¹²³⁴-⁹]+)|(?P<lowered>[₀-₉₊₋ₙᵢⱼ]+)"
)
ON_THE_LINE = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉₊₋ₙᵢⱼ", "−01234567890123456789+−nij")


def scripted(text: str, plain: Callable[[str], str], above: str, below: str) -> str:
    """`plain` escapes a stretch of text, and the two formats take an escaped superscript or subscript."""
    text = SCIENTIFIC.sub(lambda number: f"{number[1]}×10^{int(number[2])}".removeprefix("1×"), str(text))
    pieces, start = [], 0
    for script in SCRIPT.finditer(text):
        kind = str(script.lastgroup)
        form = below if kind in ("index", "lowered") else above
        content = script[kind].translate(ON_THE_LINE).replace("-", "−")
        pieces += [plain(text[start : script.start()]), form.format(plain(content))]
        start = script.end()
    return "".join([*pieces, plain(text[start:])])


def escaped_markdown(text: str) -> str:
    """On one line, so that it can stand in a table's cell."""
    return re.sub(r"[\\`*\[\]<>|$#~]|(?<!\w)_|_(?!\w)|&(?=\S)", r"\\\g<0>", " ".join(str(text).split("\n")))


def as_html(text: str) -> Markup:
    return Markup(scripted(text, escape, "<sup>{}</sup>", "<sub>{}</sub>"))


def as_readme(text: str) -> str:
    return scripted(text, escaped_markdown, "<sup>{}</sup>", "<sub>{}</sub>")
