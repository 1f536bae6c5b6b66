"""The grader's side of one shell: commands go in, plain data or a reason for stopping comes out."""

import contextlib
import signal
import socket
import time
from collections.abc import Callable, Sequence
from typing import Any

from autograder.runner import MEGABYTE, StudentCodeAborted, off_limits_use
from autograder.sandbox.channel import Channel
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.peer import Peer, RemoteError, Reply
from autograder.sandbox.watchdog import TICK, GraderError, Watchdog
from autograder.sandbox.wire import Garbled

# A test may keep all that it is sent, so this bounds the grader's memory.
MAX_RECEIVED = 256 * MEGABYTE
SECONDS_TO_START = 120


class Process(Peer):
    def __init__(self, launcher: Launcher, off_limits: Sequence[str] = ()) -> None:
        self.launcher, self.off_limits = launcher, list(off_limits)
        self.aborted: StudentCodeAborted | None = None
        # Found by a function that a test passed in. Student code could swallow the exception.
        self.mistake: AssertionError | None = None
        # Whether changes to arguments are made on our side too, as they would be in a notebook.
        self.mirrors_changes = False
        # The first function to change an argument, and that argument's place.
        self.first_change: tuple[int, int] | None = None
        self.pid: int | None = None
        # By class name, the first such error that a call raised.
        self.errors: dict[str, RemoteError] = {}
        super().__init__(self._connect(), [])
        self.channel.watch = self._look

    def command(self, name: str, *args: Any) -> Any:
        return self.call(0, (name, *args), {})[0]

    def allow(self, seconds: float) -> float:
        return self.watchdog.used if self.aborted else self.watchdog.allow(seconds)

    def call(self, number: int, args: tuple, kwargs: dict[str, Any]) -> Reply:
        if self.aborted:
            raise self.aborted
        try:
            result, changed = self._call_watched(number, args, kwargs)
        except StudentCodeAborted as aborted:
            self.aborted = aborted
            self.close()
            raise
        except RemoteError as error:
            self.errors.setdefault(type(error).__name__, error)
            raise
        finally:
            if self.mistake and not self.depth:
                mistake, self.mistake = self.mistake, None
                raise mistake
        for place in changed if self.mirrors_changes else ():
            _overwrite(args[place], changed[place])
        if changed and not self.first_change:
            self.first_change = number, min(changed)
        return result, changed

    def first_error_among(self, class_names: Sequence[str]) -> str:
        """The text of an error of one of these classes that a call has raised, or ""."""
        return next((str(self.errors[name]) for name in class_names if name in self.errors), "")

    def invoke(self, function: Callable[..., Any], args: tuple, kwargs: dict[str, Any]) -> Any:
        """Run one of the test's functions for the student, on the student's time."""
        start = time.thread_time()
        try:
            return function(*args, **kwargs)
        except AssertionError as mistake:
            self.mistake = self.mistake or mistake
            raise
        finally:
            self.watchdog.charged += time.thread_time() - start

    def objection_to(self, message: Any) -> BaseException:
        match message:
            case ["stop", "off_limits", int(index)] if 0 <= index < len(self.off_limits):
                return StudentCodeAborted(off_limits_use(self.off_limits[index]))
            case ["stop", "memory" | "output" | "processes" as resource, _]:
                return self.watchdog.over(resource)
        return super().objection_to(message)

    def close(self) -> int:
        """End the shell and all that it started. Returns its exit code."""
        pid, self.pid = self.pid, None
        code = self.launcher.end(pid) if pid else 0
        self.channel.socket.close()
        return code

    def _connect(self) -> Channel:
        ours, theirs = socket.socketpair()
        self.channel = Channel(ours)
        try:
            with theirs:
                self.pid = self.launcher.start(theirs)
            ours.settimeout(SECONDS_TO_START)
            ours.recv(1, socket.MSG_PEEK)
            self.channel.receive()
        except (OSError, EOFError) as error:
            raise GraderError(f"the sandbox could not be started ({error!r})") from error
        ours.settimeout(TICK)
        self.watchdog = Watchdog(self.pid, ours, self.launcher.setup)
        return self.channel

    def _look(self, waited: bool) -> None:
        if self.channel.received > MAX_RECEIVED:
            raise StudentCodeAborted("passed on far more data than the exercise calls for")
        self.watchdog.look(waited)

    def _call_watched(self, number: int, args: tuple, kwargs: dict) -> Reply:
        try:
            return super().call(number, args, kwargs)
        except Garbled:
            raise StudentCodeAborted("sent the grader something that it could not read") from None
        except EOFError:
            raise self._cause_of_death() from None

    def _cause_of_death(self) -> StudentCodeAborted | GraderError:
        while not self.watchdog.ended():
            time.sleep(TICK)
            self.watchdog.charged += TICK / 10  # It may have hung up and gone to sleep.
            self.watchdog.look(False)
        code = self.close()
        cause = signal.Signals(-code).name if -code in set(signal.Signals) else ""
        # Student code cannot send signals, so these came from the system or a person.
        if cause in ("SIGKILL", "SIGTERM"):
            return GraderError("its process was killed from outside")
        if cause == "SIGXFSZ":
            return self.watchdog.over("disk")
        return StudentCodeAborted("crashed Python" if cause else "made Python exit")


def _overwrite(old: Any, new: Any) -> None:
    with contextlib.suppress(TypeError, ValueError):  # Its very shape has changed.
        if isinstance(old, dict):
            old.clear()
            old.update(new)
        else:
            old[:] = new
