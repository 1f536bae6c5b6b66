"""pandas tables as plain data. pandas is loaded only once a table crosses."""

import re
from typing import Any

import numpy as np

# Types that are restored from a column's plain values.
RESTORED = re.compile(r"object|str|string|boolean|(Int|Float)\d\d|datetime64\[\w+\]")


def is_table(value: Any) -> bool:
    # Not by `isinstance`: where pandas is off limits, even looking at it trips a wire.
    names = ((each.__module__.partition(".")[0], each.__name__) for each in type(value).__mro__)
    return not {("pandas", "DataFrame"), ("pandas", "Series")}.isdisjoint(names)


def table_parts(table: Any) -> dict[str, Any]:
    is_series = table.ndim == 1
    columns = [table] if is_series else [table.iloc[:, at] for at in range(table.shape[1])]
    return {
        "is_series": is_series,
        "name": table.name if is_series else None,
        "labels": [] if is_series else _index_parts(table.columns),
        "index": _index_parts(table.index),
        "columns": [_column_parts(column) for column in columns],
    }


def table_from(parts: Any) -> Any:
    """Raises some `Exception` unless `parts` are what `table_parts` gives."""
    import pandas

    index = _index_from(parts["index"])
    columns = [_column_from(*each).set_axis(index) for each in parts["columns"]]
    if parts["is_series"]:
        return columns[0].rename(parts["name"]) if not callable(parts["name"]) else columns[0]
    table = pandas.DataFrame({at: each.array for at, each in enumerate(columns)}, index)
    return table.set_axis(_index_from(parts["labels"]), axis=1)


def _index_parts(index: Any) -> list[Any]:
    levels = [index.get_level_values(level) for level in range(index.nlevels)]
    return [[level.name, _column_parts(level.to_series())] for level in levels]


def _index_from(levels: list[Any]) -> Any:
    import pandas

    indexes = [pandas.Index(_column_from(*column), name=name) for name, column in levels]
    return indexes[0] if len(indexes) == 1 else pandas.MultiIndex.from_arrays(indexes)


def _column_parts(column: Any) -> list[Any]:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biufc":
        return ["", column.to_numpy()]
    if column.dtype == "category":
        categories = _column_parts(column.cat.categories.to_series())
        return ["category", column.cat.codes.to_numpy(), categories, bool(column.cat.ordered)]
    values = column.astype(object).where(column.notna(), None)
    # Dates and intervals go as text.
    plain = (int, float, str, np.number, np.bool_, type(None))
    return [str(column.dtype), [x if isinstance(x, plain) else str(x) for x in values]]


def _column_from(dtype: str, values: Any, categories: Any = None, ordered: bool = False) -> Any:
    import pandas

    if not isinstance(values, list | np.ndarray):
        raise TypeError("not a column")
    if dtype == "category":
        labels = pandas.Index(_column_from(*categories))
        return pandas.Series(pandas.Categorical.from_codes(values, labels, ordered))
    return pandas.Series(values, dtype=dtype if RESTORED.fullmatch(dtype) else None)
