"""A process on the student's own computer that runs their code within the grader's limits."""

import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any, NoReturn

import psutil

from lib.runner import (
    MEGABYTE,
    Limits,
    Session,
    StudentCodeAborted,
    off_limits_use,
    out_of_time,
    prepare_interpreter,
)
from lib.selfcheck.commands import verdict_for
from lib.selfcheck.verdict import diagnose

SECONDS_BETWEEN_LOOKS, SECONDS_TO_START = 0.01, 60
# What the grader's sandbox refuses, as Python's audit hooks name it.
REFUSED = {
    "os.exec",
    "os.fork",
    "os.posix_spawn",
    "os.system",
    "socket.connect",
    "subprocess.Popen",
}


class Child:
    """The `Process` that `hand_in` gives to the grader's `Runner`."""

    def __init__(self, start_method: str, folder: str, limits: Limits, with_ipython: bool) -> None:
        context: Any = multiprocessing.get_context(start_method)
        self.limits = limits
        self.aborted: StudentCodeAborted | None = None
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, folder, with_ipython))
        self.process.start()
        theirs.close()
        self.handle = psutil.Process(self.process.pid)
        self.connection.poll(SECONDS_TO_START)
        self.connection.recv()
        self.memory_at_start, self.peak_mb = self.handle.memory_info().rss, 0.0
        self.started, self.allowed = time.monotonic(), limits.seconds

    def allow(self, seconds: float) -> float:
        used, self.started, self.allowed = (
            time.monotonic() - self.started,
            time.monotonic(),
            seconds,
        )
        return used

    def command(self, name: str, *arguments: Any) -> Any:
        try:
            self.connection.send((name, arguments))
            while not self.connection.poll(SECONDS_BETWEEN_LOOKS):
                self._look()
            reason, reply = self.connection.recv()
            self._weigh()
        except (EOFError, OSError):
            self._abort("made Python exit or crash")
        return self._abort(reason) if reason else reply

    def close(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()

    def _weigh(self) -> None:
        with suppress(psutil.Error):
            grown = (self.handle.memory_info().rss - self.memory_at_start) / MEGABYTE
            self.peak_mb = max(self.peak_mb, grown)

    def _look(self) -> None:
        self._weigh()
        if self.peak_mb > self.limits.memory_mb:
            self._abort(self.limits.exceeded("memory"), by_limit=True)
        if time.monotonic() > self.started + self.allowed:
            self._abort(out_of_time(self.allowed), by_limit=True)

    def _abort(self, reason: str, by_limit: bool = False) -> NoReturn:
        self.process.kill()
        self.aborted = StudentCodeAborted(reason, by_limit)
        raise self.aborted


class CheckingSession(Session):
    """It keeps the answer, since a function cannot be sent back, and tries it on the examples."""

    def finish(self, *given: Any) -> Any:
        self.answer = super().finish(*given)
        return True if self.answer else None

    def check(self, lesson: str, exercise: str) -> tuple[str, str]:
        verdict = diagnose(self._watched(self.answer), lesson, exercise)
        return verdict.state, verdict.message

    def check_live(self, exercise: str) -> tuple[str, str]:
        """For a fork of the kernel, which has the kernel's variables."""
        verdict = verdict_for(exercise, exercise)
        return verdict.state, verdict.message

    def _watched(self, function: Any) -> Callable[..., Any]:
        @wraps(function, updated=())
        def call(*args: Any, **kwargs: Any) -> Any:
            try:
                result = function(*args, **kwargs)
            except Exception as error:
                self.notice(error)
                raise
            return self._watched(result) if callable(result) else result

        return call


def _serve(connection: Any, folder: str, with_ipython: bool) -> NoReturn:
    def trip(index: int) -> NoReturn:
        connection.send((off_limits_use(session.off_limits[index]), None))
        os._exit(0)

    try:
        threading.Thread(target=_end_with_parent, daemon=True).start()
        os.chdir(folder)
        sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
        for descriptor in (1, 2):
            os.dup2(sys.stdout.fileno(), descriptor)
        warm_up(with_ipython)
        sys.addaudithook(_refuse)
        session = CheckingSession(trip)
        connection.send("ready")
        while True:
            name, arguments = connection.recv()
            connection.send(("", getattr(session, name)(*arguments)))
    finally:
        os._exit(1)


def warm_up(with_ipython: bool) -> None:
    """Load what the grader has loaded before its clock starts."""
    if with_ipython:
        import lib.plots  # noqa: F401
        from lib.runner import ipython_shell

        ipython_shell()
    prepare_interpreter()


def _refuse(event: str, arguments: Any) -> None:
    if event in REFUSED:
        raise PermissionError("the grader has no network, and runs no other programs")


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
