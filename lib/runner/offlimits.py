"""Tripwires on the modules and functions that an exercise puts off limits.

They are set after the notebook has run, so comparing with a library in another cell is fine.
"""

import builtins
import inspect
import pkgutil
import sys
from collections.abc import Callable
from types import FunctionType
from typing import Any

# The contents of emptied modules. Freeing them could crash compiled code.
_kept_alive: list[dict[str, Any]] = []


def forbid(names: list[str], trip: Callable[[int], Any]) -> None:
    """Call `trip(i)` when `names[i]`, a top-level module or a function's full name, is used."""

    class Guard:
        @staticmethod
        def find_spec(module: str, *_: Any) -> None:
            if module in names:
                trip(names.index(module))

    vars(builtins)["_off_limits"] = trip
    for index, name in enumerate(names):
        wire = eval(f"lambda *args, **kwargs: _off_limits({index})", {})
        if "." in name:
            _wire_function(name, wire)
        elif name in sys.stdlib_module_names:  # NumPy itself may be using it.
            sys.modules.pop(name, None)
        else:
            _wire_package(name, wire)
    sys.meta_path.insert(0, Guard)


def _wire_function(name: str, wire: FunctionType) -> None:
    home, _, attribute = name.rpartition(".")
    module = pkgutil.resolve_name(home)
    if not _replace_body(getattr(module, attribute), wire):
        setattr(module, attribute, wire)


def _wire_package(package: str, wire: FunctionType) -> None:
    """Empty its modules, so that whatever the notebook took from them stops working too."""
    for name in [each for each in sys.modules if each.partition(".")[0] == package]:
        contents = getattr(sys.modules.pop(name), "__dict__", {})
        _kept_alive.append(dict(contents))
        contents.clear()
        contents.update(__name__=name, __getattr__=wire)


def _replace_body(function: Any, wire: FunctionType) -> bool:
    """This catches every alias, whichever way it was imported."""
    function = inspect.unwrap(function)
    if isinstance(function, FunctionType) and not function.__closure__:
        function.__code__ = wire.__code__
        return True
    return False
