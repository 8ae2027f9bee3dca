"""A LaTeX formula as one of Typst, by way of the MathML that the report shows."""

import json
from xml.etree.ElementTree import Element, fromstring

from latex2mathml.converter import convert

FORMS = {
    "msub": "attach({}, b: {})",
    "msup": "attach({}, t: {})",
    "msubsup": "attach({}, b: {}, t: {})",
    "munder": "attach({}, b: {})",
    "munderover": "attach({}, b: {}, t: {})",
    "mfrac": "frac({}, {})",
    "mroot": "root({1}, {0})",
}
ACCENTS = {"^": "hat", "~": "tilde", "¯": "macron"}
# Typst would put spaces around a bar, and MathML does not say whether one opens or closes.
SYMBOLS = {"|": r'class("normal", \|)', "‖": 'class("normal", ‖)', "*": "∗", "/": r'class("normal", \/)'}


def quoted(text: str) -> str:
    """A string of Typst, in which nothing is markup."""
    printable = "".join(character if character >= " " else " " for character in text)
    return json.dumps(printable, ensure_ascii=False)


def formula(latex: str, is_display: bool = False) -> str:
    body = _typst(fromstring(convert(latex)))
    return f"$ {body} $" if is_display else f"${body}$"


def _typst(node: Element) -> str:
    tag, text = node.tag.rpartition("}")[2], node.text or ""
    parts = [_typst(child) for child in node]
    if tag in ("math", "mrow", "mstyle"):
        if len(node) > 1 and node[0].get("fence"):
            return f"lr({' '.join(parts)})"
        return " ".join(parts) or '""'
    if tag == "msup" and node[1].text == "′":
        return f"attach({parts[0]}, tr: primes(#1))"
    if tag in FORMS:
        return FORMS[tag].format(*parts)
    if tag == "msqrt":
        return f"sqrt({' '.join(parts)})"
    if tag == "mover" and node[1].text in ACCENTS:
        return f"{ACCENTS[node[1].text]}({parts[0]})"
    if tag == "mspace":
        return f"#h({node.get('width')})"
    if tag in ("mtext", "mn"):
        return f"upright({quoted(text)})"
    if node.get("mathvariant") == "normal" and text.isalpha():  # as strings, the letters would stand apart
        return f"upright({' '.join(text)})"
    if tag in ("mi", "mo") and len(text) > 1 and text.isalpha():
        return f"op({quoted(text)}, limits: #{str(tag == 'mo').lower()})"
    if tag in ("mi", "mo") and len(text) == 1:
        return SYMBOLS.get(text) or (text if text.isalnum() else f"\\u{{{ord(text):x}}}")
    raise ValueError(f"the article cannot typeset <{tag}>{text}")
