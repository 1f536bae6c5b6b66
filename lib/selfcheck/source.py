"""What can be told from a function's code without running it."""

import dis
import inspect
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

READS_A_GLOBAL = ("LOAD_GLOBAL", "LOAD_NAME")


def banned_call(function: Any, off_limits: list[str]) -> str:
    """The first off-limits name that `function` or its helpers mention, or ""."""
    mentioned = set(_mentions(function, set()))
    return next((name for name in off_limits if name.rpartition(".")[2] in mentioned), "")


def functions_called(function: Any) -> dict[str, Any]:
    """The notebook's functions that `function` mentions, by name."""
    if not isinstance(function, FunctionType):
        return {}
    return {name: value for name, value in _globals_used(function).items() if callable(value)}


def is_unwritten(answer: Any) -> bool:
    """Whether the function, or a method of the class, still raises `NotImplementedError`."""
    parts = vars(answer).values() if isinstance(answer, type) else [answer]
    functions = (part for part in parts if isinstance(part, FunctionType))
    return any("NotImplementedError" in each.__code__.co_names for each in functions)


def unused_argument(function: Any) -> str:
    if not isinstance(function, FunctionType):
        return ""
    used = set(function.__code__.co_cellvars)
    for step in dis.get_instructions(function):
        if "LOAD_FAST" in step.opname:
            used.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
    return next((name for name in inspect.signature(function).parameters if name not in used), "")


def _mentions(value: Any, seen: set[int]) -> Iterator[str]:
    if id(value) in seen:
        return
    seen.add(id(value))
    if isinstance(value, ModuleType):
        yield value.__name__.partition(".")[0]
    elif isinstance(value, type) and value.__module__ == "__main__":
        for each in vars(value).values():
            yield from _mentions(each, seen)
    elif isinstance(value, FunctionType) and value.__module__ == "__main__":
        for each in _globals_used(value).values():
            yield from _mentions(each, seen)
        for step in _steps(value.__code__):
            if step.opcode in dis.hasname and step.opname not in READS_A_GLOBAL:
                yield step.argval.partition(".")[0]
    elif callable(value):
        yield getattr(value, "__name__", "")
        yield (getattr(value, "__module__", None) or "").partition(".")[0]


def _globals_used(function: FunctionType) -> dict[str, Any]:
    """The notebook's variables that `function` reads. The `comb` of `math.comb` is not one."""
    names = (step.argval for step in _steps(function.__code__) if step.opname in READS_A_GLOBAL)
    return {name: function.__globals__.get(name) for name in names}


def _steps(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _steps(constant)
