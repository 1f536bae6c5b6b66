"""The student's side of the channel: passes the grader's commands to a `Session`.

Nothing here is trusted. Student code can tamper with all of it, and gains no verdict by that.
"""

import importlib
import io
import os
import pkgutil
import socket
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NoReturn

import numpy as np

from autograder.runner import MEGABYTE, Limits, Session, prepare_interpreter
from autograder.sandbox.channel import Channel
from autograder.sandbox.peer import Peer
from autograder.sandbox.wire import Attributes


class Shell(Peer):
    def __init__(self, connection: socket.socket) -> None:
        super().__init__(Channel(connection), [self.command])
        self.session = Session(lambda index: self.stop("off_limits", index))
        self._objects: dict[int, Attributes] = {}

    def attributes_of(self, value: Any) -> Attributes | None:
        if not self.session.is_own(value):
            return None
        return self._objects.setdefault(id(value), Attributes(value))

    def command(self, name: str, *args: Any) -> Any:
        if name == "draw":
            from autograder.sandbox.drawing import run_cell

            return run_cell(*args)
        return getattr(self.session, name)(*args)

    def invoke(self, function: Callable[..., Any], args: tuple, kwargs: dict[str, Any]) -> Any:
        try:
            return function(*args, **kwargs)
        except MemoryError:
            self.stop("memory")
        except BlockingIOError:  # What a refused fork raises.
            self.stop("processes")
        except (SystemExit, KeyboardInterrupt, GeneratorExit) as error:
            raise RuntimeError(f"the code raised {type(error).__name__}") from None
        except Exception as error:
            self.session.notice(error)
            raise

    def stop(self, reason: str, index: int = 0) -> NoReturn:
        """Tell the grader, and end: an exception could be swallowed by a bare `except`."""
        self.channel.send(["stop", reason, index])
        os._exit(0)


class CountedOutput(io.TextIOBase):
    """Takes the place of stdout: discards text, up to the limit."""

    def __init__(self, shell: Shell, room: float) -> None:
        self.shell, self.room = shell, room

    def write(self, text: str) -> int:
        self.room -= len(text)
        if self.room < 0:
            self.shell.stop("output")
        return len(text)


def warm_up(lib_home: str, with_ipython: bool, modules: Sequence[str]) -> None:
    """Load what answers use, so that no fork has to."""
    prepare_interpreter()
    sys.path.insert(0, lib_home)
    for module in ("numpy.ma", "numpy.polynomial", "numpy.random"):
        importlib.import_module(module)
    for module in modules:
        with suppress(Exception):  # A package may have parts that need more than it declares.
            importlib.import_module(module)
    np.linalg.solve(np.eye(2) @ np.eye(2), np.ones(2))  # BLAS sets its buffers aside on first use.
    pkgutil.resolve_name("numpy")  # It compiles a pattern on first use.
    np.random.default_rng(0).permutation(2)
    np.random.seed(0)
    if with_ipython:
        importlib.import_module("autograder.sandbox.drawing").start()


def serve(connection: socket.socket, limits: Limits) -> None:
    shell = Shell(connection)
    sys.stdout = sys.stderr = CountedOutput(shell, limits.output_mb * MEGABYTE)
    shell.channel.send(["ready"])
    shell.serve()
