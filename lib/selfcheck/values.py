"""Results as nested lists: comparing them, and putting a difference into words."""

import math
from numbers import Real
from typing import Any

import numpy as np

ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth"]
# Values nearer to zero than this are compared as if they had this size.
SMALLEST_SCALE = 0.01
MAX_NUMBERS_SHOWN = 16


def plain(value: Any) -> Any:
    """`value` as None, text, a float, nested lists or a table; all else as its type's name."""
    if type(value).__name__ == "DataFrame":
        cells = value.astype(object).where(value.notna(), None).to_numpy().tolist()
        rows = [[x if isinstance(x, Real | None) else str(x) for x in row] for row in cells]
        return {"type": "DataFrame", "columns": list(map(str, value.columns)), "rows": plain(rows)}
    if hasattr(value, "__array__"):
        value = np.asarray(value).tolist()
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    if isinstance(value, Real):
        return float(value)
    if value is None or isinstance(value, str):
        return value
    name = getattr(value, "type_name", type(value).__name__)
    return {"type": "function" if callable(value) else name}


def close(got: Any, expected: Any, tolerance: float) -> bool:
    if isinstance(got, list) and isinstance(expected, list):
        return len(got) == len(expected) and all(
            close(one, other, tolerance) for one, other in zip(got, expected, strict=True)
        )
    if _is_table(got) and _is_table(expected):
        return all(close(got[part], expected[part], tolerance) for part in ("columns", "rows"))
    if isinstance(got, float) and isinstance(expected, float):
        if not math.isfinite(expected):
            return str(got) == str(expected)
        return abs(got - expected) <= tolerance * max(abs(expected), SMALLEST_SCALE)
    return bool(got == expected)


def shape(value: Any) -> tuple[int, ...] | None:
    """The shape of a number or array, or None for anything else."""
    if isinstance(value, float):
        return ()
    if not isinstance(value, list):
        return None
    inner = {shape(item) for item in value} or {()}
    only = inner.pop()
    return None if inner or only is None else (len(value), *only)


def form(value: Any) -> str:
    """What kind of thing `value` is, such as "a number" or "shape (3, 1)"."""
    if value is None:
        return "nothing"
    if isinstance(value, str):
        return "text"
    if _is_table(value):
        return f"a table of {len(value['rows'])} rows with the columns {value['columns']}"
    if isinstance(value, dict):
        return f"a `{value['type']}`"
    if shape(value) is None:
        return f"{len(value)} items that do not make an array"
    return f"shape {shape(value)}" if shape(value) else "a number"


def text(value: Any, digits: int = 5) -> str:
    """`value` as one would type it, or its form if that would be long."""
    if isinstance(value, float):
        return f"{value + 0.0:.{digits}g}"
    if isinstance(value, list):
        if math.prod(shape(value) or [len(value)]) > MAX_NUMBERS_SHOWN:
            return f"<{form(value)}>"
        return f"[{', '.join(text(item, digits) for item in value)}]"
    if _is_table(value):
        return f"DataFrame({text(value['rows'], digits)}, columns={value['columns']})"
    return f"<{value['type']}>" if isinstance(value, dict) else repr(value)


def difference(got: Any, expected: Any, parts: int, tolerance: float) -> str:
    """How a result differs from the expected one, or "". `parts` counts a returned tuple."""
    if got is None:
        return "returned nothing. Does it end with `return`? Printing a value does not return it."
    if not parts:
        pairs = [("", got, expected)]
    elif isinstance(got, list) and len(got) == parts:
        places = [f" as its {ordinal} result" for ordinal in ORDINALS]
        pairs = list(zip(places, got, expected, strict=False))
    else:
        return f"returned {form(got)}; expected {parts} results, separated by commas."
    for place, one, other in pairs:
        if form(one) != form(other):
            return f"returned {form(one)}{place}; expected {form(other)}."
    for place, one, other in pairs:
        if not close(one, other, tolerance):
            return _values_differ(one, other, place, tolerance)
    return ""


def _is_table(value: Any) -> bool:
    return isinstance(value, dict) and "rows" in value


def _values_differ(got: Any, expected: Any, place: str, tolerance: float) -> str:
    if _is_table(got):
        rows = enumerate(zip(got["rows"], expected["rows"], strict=True))
        row, (got, expected) = next(x for x in rows if not close(*x[1], tolerance))
        place = f" in row {row}{place}"
    if math.prod(shape(got) or ()) > MAX_NUMBERS_SHOWN:
        got, expected = np.array(got), np.array(expected)
        index = next(
            index
            for index in np.ndindex(got.shape)
            if not close(float(got[index]), float(expected[index]), tolerance)
        )
        got, expected, place = got[index], expected[index], f" at index {list(index)}{place}"
    digits = next((count for count in (5, 9) if text(got, count) != text(expected, count)), 15)
    return f"returned {text(got, digits)}{place}; expected {text(expected, digits)}."
