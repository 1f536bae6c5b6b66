"""The student's side: a notebook's namespace, which runs the code that it is sent.

Nothing here is trusted. Student code can tamper with all of it, and gains no verdict by that.
"""

import builtins
import importlib
import importlib.util
import inspect
import os
import sys
import threading
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from multiprocessing.context import BaseContext
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from .absent import AbsentPackages
from .helper_files import unpacked
from .kinds import CLASS, FUNCTION, KINDS
from .offlimits import forbid

# Jupyter allows 3,000. The rest is room for the frames of whatever calls the answer.
RECURSION_LIMIT = 10_000
# These say more about the computer than about the code.
ENVIRONMENT_ERRORS = (ModuleNotFoundError, OSError, MemoryError)
Function = Callable[..., Any]


def prepare_interpreter() -> None:
    """Disarm what waits for a person. For a process that does nothing but run notebooks."""
    os.environ.update(MPLBACKEND="agg", PYTHONBREAKPOINT="0")
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(RECURSION_LIMIT)
    sys.dont_write_bytecode = True
    vars(importlib.import_module("pdb")).update(set_trace=_nothing)
    vars(builtins).setdefault("display", _nothing)
    # A `ThreadPool` asks for a lock that processes can share, which needs shared memory.
    BaseContext.Lock = lambda context: threading.Lock()  # type: ignore[assignment,method-assign,return-value]


@cache
def ipython_shell() -> Any:
    """Starting it takes most of a second, so a parent process can do that once for its forks."""
    from . import ipython

    return ipython.start()


class Session:
    """Its public methods are the commands that a `Runner` sends, in the order that they stand."""

    def __init__(self, on_off_limits: Callable[[int], NoReturn]) -> None:
        self.on_off_limits = on_off_limits
        self.stand_ins: dict[str, tuple[Function, list[str]]] = {}
        self.forwarders: dict[str, Function] = {}
        # By protected name, the last function or module that it stood for.
        self.last_code: dict[str, Any] = {}
        self.off_limits: list[str] = []
        # By name, the off-limits package that it was imported from.
        self.withdrawn: dict[str, str] = {}

    def stand_in(self, name: str, solution: Function, parameters: list[str]) -> None:
        """Have `solution` do the work of whatever the notebook calls `name`."""
        self.stand_ins[name] = solution, parameters

    def begin(
        self,
        in_ipython: bool,
        exercises: dict[str, str],
        protected: list[str],
        files: dict[str, str],
        absent: list[str],
        figures: bool = False,
    ) -> None:
        """`exercises` have their kinds. `restore` looks after the `protected` names."""
        self.shell = ipython_shell() if in_ipython else None
        main = sys.modules["__main__"] = (
            self.shell.user_module if self.shell else ModuleType("__main__")
        )
        self.namespace, self.protected = vars(main), protected
        self.exercises = {name: KINDS[kind] for name, kind in exercises.items()}
        self.folder = os.getcwd()
        sys.path.insert(0, self.folder)
        for name, content in unpacked(files).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)
        if absent:
            sys.meta_path.append(AbsentPackages(absent))
        if in_ipython:
            _quiet_the_course(figures)
        vars(builtins).update(input=_nobody_is_there)
        self.last_code = {x: getattr(builtins, x) for x in protected if hasattr(builtins, x)}
        self._place_stand_ins()

    def run(self, source: str, number: int, unfinished: list[str]) -> tuple[str, bool, list[str]]:
        """Run one step. If it binds an `unfinished` name, that does not count as a definition.

        Returns its error, whether that is due to this computer, and the exercises that it defined.
        """
        before = {name: self.namespace.get(name) for name in self.protected}
        error = self.shell.run(source, number) if self.shell else self._execute(source)
        self._place_stand_ins()
        defined = []
        for name, old in before.items():
            new = self.namespace.get(name)
            if new is not old and name not in unfinished and self._counts_as_code(name, new):
                self.last_code[name] = new
                defined += [name] if name in self.exercises else []
        if not error:
            return "", False, defined
        from_outside = any(isinstance(x, ENVIRONMENT_ERRORS) for x in (error, error.__cause__))
        return _in_words(error), from_outside, defined

    def accidents(self, modules: list[str]) -> tuple[list[str], list[str]]:
        """The names that `restore` would change, and those of `modules` that do not exist here."""
        importlib.invalidate_caches()
        missing = [x for x in modules if x not in sys.modules and not importlib.util.find_spec(x)]
        return self._lost_names(), missing

    def restore(self) -> list[str]:
        """Give names their function or module back. Returns those that had lost it."""
        lost = self._lost_names()
        self.namespace.update({name: self.last_code[name] for name in lost})
        return lost

    def finish(self, name: str, off_limits: list[str], imported: dict[str, str]) -> Function | None:
        """Set the tripwires, and return the answer. `imported` gives each import's package."""
        vars(builtins).update(input=lambda prompt="": "")
        self.off_limits = off_limits
        for names in [self.namespace, *self._helper_namespaces()]:
            for each, value in list(names.items()):
                package = self._package_of(value, imported.get(each, ""))
                if package in off_limits:
                    self.withdrawn[each] = package
                    del names[each]
        forbid(off_limits, self.on_off_limits)
        if name in self.withdrawn:
            return lambda *given: self.on_off_limits(off_limits.index(self.withdrawn[name]))
        answer, kind = self.namespace.get(name), self.exercises[name]
        return kind.as_function(answer) if kind.accepts(answer) else None

    def is_own(self, value: Any) -> bool:
        """Return whether the value's class is one that the notebook or its helper files define."""
        return self._is_own_module(sys.modules.get(type(value).__module__))

    def notice(self, error: BaseException) -> None:
        """Trip the wire, if the answer failed because something off limits was taken away."""
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
        packages = [str(frame.f_globals.get("__name__")).partition(".")[0] for frame in frames]
        if isinstance(error, NameError):
            packages.append(self.withdrawn.get(error.name or "", ""))
        for package in packages:
            if package in self.off_limits:
                self.on_off_limits(self.off_limits.index(package))

    def _execute(self, source: str) -> BaseException | None:
        try:
            exec(source, self.namespace)
        except Exception as error:
            return error
        return None

    def _lost_names(self) -> list[str]:
        return [
            name
            for name, code in self.last_code.items()
            if self.namespace.get(name, getattr(builtins, name, None)) is not code
        ]

    def _counts_as_code(self, name: str, value: Any) -> bool:
        """A library's function of the same name, imported to compare, replaces no answer."""
        if kind := self.exercises.get(name):
            return kind.accepts(value) and (kind.is_value or not self._is_from_library(value))
        return callable(value) or isinstance(value, ModuleType)

    def _helper_namespaces(self) -> list[dict[str, Any]]:
        homes = [] if not self.shell else [getattr(x, "__dict__", {}) for x in sys.modules.values()]
        return [names for names in homes if str(names.get("__file__")).startswith(self.folder)]

    def _package_of(self, value: Any, imported_from: str) -> str:
        """Compiled functions may not tell, and then the notebook's import does."""
        with suppress(Exception):
            if isinstance(value, ModuleType):
                return value.__name__.partition(".")[0]
            if callable(value):
                return str(getattr(value, "__module__", imported_from)).partition(".")[0]
        return ""

    def _is_from_library(self, value: Any) -> bool:
        with suppress(Exception):  # A student's object may do anything when it is looked at.
            if isinstance(value, ModuleType):
                return True
            home = sys.modules[getattr(value, "__module__", None) or type(value).__module__]
            return not self._is_own_module(home) and getattr(home, value.__name__, value) is value
        return False

    def _is_own_module(self, module: ModuleType | None) -> bool:
        names = vars(module) if module else {}
        file = str(names.get("__file__"))
        return names.get("__name__") == "__main__" or file.startswith(self.folder)

    def _place_stand_ins(self) -> None:
        for name, (solution, parameters) in self.stand_ins.items():
            own, kind = self.namespace.get(name), self.exercises.get(name, FUNCTION)
            is_reused = not kind.is_value and not callable(own)
            if name in self.forwarders and (own is self.forwarders[name] or is_reused):
                continue
            if kind.is_value:
                self.namespace[name] = self.forwarders[name] = self.last_code[name] = solution()
                continue
            forwarder: Any = (
                _forwarder(own, solution, parameters) if kind != CLASS else partial(solution)
            )
            forwarder.__name__ = name
            self.namespace[name] = self.forwarders[name] = self.last_code[name] = forwarder
            # It may have other names too, also in the helper module that it came from.
            for names in (self.namespace, getattr(own, "__globals__", {})) if own else ():
                names.update({each: forwarder for each, value in names.items() if value is own})


def _forwarder(own: Any, solution: Function, wanted: list[str]) -> Function:
    """A function that is called as `own` would be, and passes the `wanted` arguments on."""
    try:
        signature = inspect.signature(own)
    except (TypeError, ValueError):
        signature = inspect.Signature()
    names = list(signature.parameters)
    if len(names) < len(wanted):
        parameters = [inspect.Parameter(x, inspect.Parameter.POSITIONAL_OR_KEYWORD) for x in wanted]
        signature, names = inspect.Signature(parameters), wanted
    passed = wanted if set(wanted) <= set(names) else names[: len(wanted)]

    def forward(*args: Any, **kwargs: Any) -> Any:
        given = signature.bind_partial(*args, **kwargs)
        given.apply_defaults()
        return solution(*(given.arguments[name] for name in passed))

    return forward


def _quiet_the_course(figures: bool) -> None:
    """The last cell would run the notebook again, and usually nobody looks at figures."""
    vars(importlib.import_module("lib")).update(hand_in=_nothing)
    if not figures:
        vars(importlib.import_module("lib.plots")).update(show=_nothing, slider=_nothing)


def _in_words(error: BaseException) -> str:
    detail = ""
    with suppress(Exception):
        detail = str(error)
    if isinstance(error, SyntaxError) and error.text:
        detail = f"{error.msg}, in `{error.text.strip()[:100]}`"
    return f"{type(error).__name__}: {detail[:300]}".rstrip(":. ")


def _nobody_is_there(prompt: str = "") -> str:
    raise EOFError("nobody is there to type an answer")


def _nothing(*given: Any, **options: Any) -> None:
    pass
