"""The kinds of exercise. Each turns its answer into a function, which is what tests call."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .drawings import describing, doubt_on_plot

Function = Callable[..., Any]


def _itself(answer: Any) -> Any:
    return answer


def _no_doubt(result: Any) -> str:
    return ""


@dataclass(frozen=True)
class Kind:
    name: str
    # What the student writes, as messages call it.
    noun: str = "function"
    as_function: Callable[[Any], Function] = _itself
    # Whether the answer is data. Its function then takes nothing, and returns the data.
    is_value: bool = False
    # Whether it starts from supplied code, of which only a whole repair earns points.
    is_supplied: bool = False
    # Whether the right answer may take its place, when another answer builds on a wrong one.
    may_stand_in: bool = True
    # Given what its function returned: why staff should look before it loses points, or "".
    doubt_on: Callable[[Any], str] = _no_doubt

    def accepts(self, value: Any) -> bool:
        return value is not None and value is not ... if self.is_value else callable(value)


def _returning(value: Any) -> Function:
    return lambda: sorted(value, key=str) if isinstance(value, set | frozenset) else value


FUNCTION = Kind("function")
CLASS = Kind("class", "class")
REPAIR = Kind("repair", is_supplied=True)
PLOT = Kind("plot", as_function=describing, may_stand_in=False, doubt_on=doubt_on_plot)
VARIABLE = Kind("variable", "value", _returning, is_value=True)
CONCEPT = Kind("concept", "answer", _returning, is_value=True, may_stand_in=False)
KINDS = {kind.name: kind for kind in (FUNCTION, CLASS, REPAIR, PLOT, VARIABLE, CONCEPT)}
