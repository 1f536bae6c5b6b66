"""The per-submission job, and the trusted processes that carry it out."""

import atexit
import contextlib
import os
import pickle
import subprocess
import sys
import threading
from functools import cache
from typing import Any

from autograder.errors import LinlabError
from autograder.grading.kit import Kit
from autograder.grading.result import Result, ungraded
from autograder.runner import ONE_THREAD
from autograder.sandbox.confinement import Confinement, obstacle

TRIES = 2


class JudgeError(LinlabError):
    """The grader itself failed."""


class Judge:
    """A handle on one workbench process."""

    def __init__(self, kit: Kit) -> None:
        self.key = (kit.digest, kit.confinement)
        environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}
        self.process: Any  # Its pipes are never None.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "autograder.grading.workbench"],
            env={**environment, **ONE_THREAD, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        with contextlib.suppress(OSError):  # The first request reports it.
            pickle.dump(kit, self.process.stdin)

    def ask(self, request: str, *arguments: Any) -> Any:
        with contextlib.suppress(OSError):  # If it has ended, its last reply says why.
            pickle.dump((request, arguments), self.process.stdin)
            self.process.stdin.flush()
        try:
            succeeded, reply = pickle.load(self.process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            raise JudgeError("the grading process ended unexpectedly") from None
        if not succeeded:
            raise JudgeError(reply)
        return reply

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self.process.stdin.close()
        self.process.wait()
        self.process.stdout.close()


class Bench:
    """Keeps judges warm between jobs, one for each job that runs at the same time."""

    def __init__(self) -> None:
        self._idle: list[Judge] = []
        self._lock = threading.Lock()

    def ask(self, kit: Kit, request: str, *arguments: Any) -> Any:
        judge = self._take(kit)
        try:
            reply = judge.ask(request, *arguments)
        except BaseException:
            judge.close()
            raise
        with self._lock:
            self._idle.append(judge)
        return reply

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _take(self, kit: Kit) -> Judge:
        with self._lock:
            self._idle.sort(key=lambda judge: judge.key == (kit.digest, kit.confinement))
            judge = self._idle.pop() if self._idle else None
        if judge and judge.key == (kit.digest, kit.confinement):
            return judge
        if judge:
            judge.close()
        return Judge(kit)


BENCH = Bench()
atexit.register(BENCH.close)


def grade_notebook(kit: Kit, content: bytes, file_repairs: tuple[str, ...] = ()) -> Result:
    """The one job that every way of grading runs: the command, nbgrader, Gradescope, a cluster."""
    if kit.confinement == Confinement.FULL:
        require_confinement()
    for _ in range(TRIES):
        try:
            result: Result = BENCH.ask(kit, "grade", content, file_repairs)
            return result
        except JudgeError as error:
            cause = str(error)
    return ungraded(kit.lesson, f"The grader failed on this notebook: {cause}.")


@cache
def require_confinement() -> None:
    if cause := obstacle():
        raise LinlabError(
            f"Student code cannot be confined here: {cause}. Grade under WSL 2 on Windows, or in "
            "a Linux container or virtual machine. For work that you trust, add --unconfined."
        )


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
