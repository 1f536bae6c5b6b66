"""The two kinds of public example, and what happens when a function meets one."""

import contextlib
import copy
import io
import linecache
import traceback
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from lib.selfcheck import values

Function = Callable[..., Any]
# Plain data, so that it can be stored: "value", "error" or "problem", and perhaps "changed".
Outcome = dict[str, Any]


class Problem(AssertionError):
    """What an experiment saw go wrong, as a sentence that follows the function's name."""


@dataclass(frozen=True)
class Example:
    """One call. Its result is compared with the stored one."""

    arguments: dict[str, Any]
    # What is special about the inputs, such as "a constant column".
    about: str = ""
    tolerance: float = 1e-7
    # Draws a wrong result of the right shape: picture(ax, arguments, got, expected).
    picture: Function | None = None

    def run(self, function: Function) -> Outcome:
        given = copy.deepcopy(self.arguments)
        result = function(*given.values())
        outcome = {"value": values.plain(result)}
        if isinstance(result, tuple):
            outcome["parts"] = len(result)
        for name, original in self.arguments.items():
            if not values.close(values.plain(given[name]), values.plain(original), 0):
                outcome.setdefault("changed", name)
        return outcome

    def describe(self, name: str) -> str:
        shown = ", ".join(f"{key}={_argument(value)}" for key, value in self.arguments.items())
        return f"`{name}({shown})`" + (f", with {self.about}," if self.about else "")


@dataclass(frozen=True)
class Experiment:
    """A property, for results that no stored number describes.

    `test(function)` raises `Problem`, or returns None or numbers to compare with the stored ones.
    """

    about: str  # Completes "Tried with ...".
    test: Callable[[Function], Any]
    tolerance: float = 1e-7

    def run(self, function: Function) -> Outcome:
        result = self.test(function)
        return {"value": [] if result is None else values.plain(result)}

    def describe(self, name: str) -> str:
        return f"Tried with {self.about}, `{name}`"


def attempt(example: Example | Experiment, function: Function) -> Outcome:
    """The outcome of one example, whatever the function does."""
    try:
        with quietly():
            return example.run(function)
    except Problem as problem:
        return {"problem": str(problem)}
    except (Exception, SystemExit) as error:
        outcome = {"error": type(error).__name__, "message": str(error)[:300]}
        return outcome | _place(error)


def _place(error: BaseException) -> Outcome:
    """The notebook's own function and line that an error came from."""
    place = {"inside": "", "line": ""}
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals.get("__name__") == "__main__":
            line = linecache.getline(frame.f_code.co_filename, number).strip()
            place = {"inside": frame.f_code.co_name, "line": line}
    return {key: value for key, value in place.items() if value}


def alike(one: Outcome, other: Outcome, tolerance: float) -> bool:
    return all(
        values.close(one.get(key), other.get(key), tolerance)
        for key in ("value", "changed", "problem", "error", "message")
    )


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    """Keeps a function's prints and warnings from burying the verdict."""
    sink = io.StringIO()
    with (
        contextlib.redirect_stdout(sink),
        contextlib.redirect_stderr(sink),
        # Not "ignore": a notebook that turns warnings into errors does so for the grader too.
        warnings.catch_warnings(record=True),
    ):
        yield


def _argument(value: Any) -> str:
    return value.__name__ if callable(value) else values.text(values.plain(value))
