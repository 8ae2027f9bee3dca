"""The tables and columns that docs/study-data.md lists."""

import re

from running import ROOT

_SHARED, _, _TABLES = (ROOT / "docs/study-data.md").read_text("utf-8").partition("\n## `")


def _names(text):
    return set(re.findall(r"`([\w-]+)`", text))


_ROWS = re.findall(r"^\| `(\w+)` \|[^|]*\|([^|]*)\|(.*)\|$", _TABLES, re.MULTILINE)
_EXPLAINED = _names("".join(re.findall(r"^\|[^|]*\|", _SHARED, re.MULTILINE)))
STUDIES_DOCUMENTED = _names("".join(re.findall(r"^## .*", f"## `{_TABLES}", re.MULTILINE)))
DOCUMENTED = {table: _names(shared) & _EXPLAINED | _names(own) for table, shared, own in _ROWS}
