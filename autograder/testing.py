"""What hidden tests import.

Students read the message of a `Mistake`, and of no other failure. So a message never holds a
hidden input, an expected value or anything that the student's code returned, beyond a row number
that the test has checked.
"""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Mistake(AssertionError):
    """A failure whose message is fit for the student's feedback."""


def require(condition: object, message: str) -> None:
    __tracebackhide__ = True
    if not condition:
        raise Mistake(message)


def as_array(
    value: Any, shape: tuple[int | None, ...], what: str = "The result"
) -> NDArray[np.float64]:
    """`value` as finite floats of exactly this shape. None stands for any length."""
    __tracebackhide__ = True
    require(value is not None, f"{what} was `None`.")
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.asarray(None)
    require(array.dtype.kind in "biuf", f"{what} was not made of real numbers.")
    fits = array.ndim == len(shape) and all(
        wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=True)
    )
    require(fits, f"{what} had the wrong shape." if shape else f"{what} was not a single number.")
    require(np.isfinite(array).all(), f"{what} held `nan` or `inf`.")
    return array.astype(float)


def as_number(value: Any, what: str = "The result") -> float:
    __tracebackhide__ = True
    return float(as_array(value, (), what))


def as_indices(value: Any, below: int, what: str = "The result") -> NDArray[np.int_]:
    """`value` as a vector of integers from 0 up to `below`."""
    __tracebackhide__ = True
    array = as_array(value, (None,), what)
    require(np.asarray(value).dtype.kind in "iu" or not len(array), f"{what} was not integers.")
    require(((array >= 0) & (array < below)).all(), f"{what} held an index out of range.")
    return array.astype(int)


def as_parts(value: Any, count: int, what: str = "The result") -> list[Any]:
    """`value` as `count` things, from a tuple, a list or the rows of an array."""
    __tracebackhide__ = True
    sized = isinstance(value, tuple | list) or (isinstance(value, np.ndarray) and value.ndim > 0)
    require(sized and len(value) == count, f"{what} did not have the right number of parts.")
    return list(value)


def as_function(value: Any, what: str = "The result") -> Callable[..., Any]:
    __tracebackhide__ = True
    require(callable(value), f"{what} was not a function.")
    return value


def require_same_table(
    value: Any, expected: Any, any_order: bool = False, what: str = "The result"
) -> None:
    """`value` is a pandas table with the labels, gaps and nearly the values of `expected`.

    Its columns may come in any order. With `any_order`, so may its rows, which go by their labels.
    """
    __tracebackhide__ = True
    import pandas

    require(isinstance(value, type(expected)), f"{what} was not a `{type(expected).__name__}`.")
    ours, theirs = (x if x.ndim == 2 else x.to_frame("only") for x in (expected, value))
    require(Counter(theirs.columns) == Counter(ours.columns), f"{what} had the wrong columns.")
    require(Counter(theirs.index) == Counter(ours.index), f"{what} had the wrong rows.")
    if any_order:
        ours, theirs = (table.sort_index(kind="stable") for table in (ours, theirs))
    require(list(theirs.index) == list(ours.index), f"{what} had its rows in the wrong order.")
    for label in ours.columns:
        wanted, given = ours[label], theirs[label]
        if pandas.api.types.is_datetime64_any_dtype(wanted):
            given = pandas.to_datetime(given, errors="coerce")
        known = wanted.notna().to_numpy()
        require((given.notna().to_numpy() == known).all(), f"{what} had gaps in the wrong places.")
        if pandas.api.types.is_numeric_dtype(wanted):
            require_close(given[known].tolist(), wanted[known].tolist(), what=what)
        else:
            require(list(given[known]) == list(wanted[known]), f"{what} had the wrong value.")


def require_close(
    value: Any, expected: ArrayLike, tolerance: ArrayLike = 1e-9, what: str = "The result"
) -> None:
    """`value` has the shape of `expected`, and each entry is within `tolerance` of it.

    One number is a share of the largest expected entry. An array gives each entry's own margin.
    It must have `nan` just where `expected` does.
    """
    __tracebackhide__ = True
    target = np.asarray(expected, dtype=float)
    if (gaps := np.isnan(target)).any():
        value, target = _without_gaps(value, gaps, what), np.where(gaps, 0, target)
    margin = np.asarray(tolerance, dtype=float)
    if margin.ndim == 0:
        margin = margin * (np.abs(target).max(initial=0) or 1)
    error = np.abs(as_array(value, target.shape, what) - target)
    require((error <= margin).all(), f"{what} had the wrong value.")


def _without_gaps(value: Any, gaps: NDArray[np.bool_], what: str) -> Any:
    __tracebackhide__ = True
    try:
        found = np.isnan(np.asarray(value, dtype=float))
    except (TypeError, ValueError):
        return value
    require(found.shape == gaps.shape, f"{what} had the wrong shape.")
    require((found == gaps).all(), f"{what} did not have `nan` in the right places.")
    return np.where(gaps, 0, np.asarray(value, dtype=float))
