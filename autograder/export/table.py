"""Writing CSV in which nobody's text can become a spreadsheet formula."""

import csv
import io
from collections.abc import Iterable

FORMULA_STARTS = ("=", "+", "-", "@")

Value = str | float | None


def to_csv(rows: Iterable[Iterable[Value]]) -> bytes:
    """The rows as UTF-8. None is an empty cell; pass numbers as numbers, so -1 stays one."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_written, row) for row in rows)
    return text.getvalue().encode(errors="replace")


def _written(cell: Value) -> str:
    if cell is None:
        return ""
    if not isinstance(cell, str):
        return f"{round(cell, 4):.12g}"
    risky = cell.lstrip().startswith(FORMULA_STARTS) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if risky else cell
