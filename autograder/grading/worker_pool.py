"""Grading one notebook, in one of a pool of trusted worker processes."""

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
from autograder.grading.result import GradingResult, ungraded
from autograder.grading.spec import GradingSpec
from autograder.packages import require_packages
from autograder.runner import ONE_THREAD
from autograder.sandbox.confinement import Confinement, unavailable_reason
from autograder.sandbox.launcher import REUSE_MEMORY

TRIES = 2


class WorkerError(LinlabError):
    """The grader itself failed."""


class WorkerClient:
    """Starts one worker process, and sends it requests."""

    def __init__(self, spec: GradingSpec) -> None:
        self.key = spec.key
        environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}
        self.process: Any  # Its pipes are never None.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "autograder.grading.worker"],
            env={
                **environment,
                **ONE_THREAD,
                **REUSE_MEMORY,
                "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            },
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        with contextlib.suppress(OSError):  # The first request reports it.
            pickle.dump(spec, self.process.stdin)

    def ask(self, request: str, *arguments: Any) -> Any:
        with contextlib.suppress(OSError):  # If it has ended, its last reply says why.
            pickle.dump((request, arguments), self.process.stdin)
            self.process.stdin.flush()
        try:
            succeeded, reply = pickle.load(self.process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            raise WorkerError("the grading process ended unexpectedly") from None
        if not succeeded:
            raise WorkerError(reply)
        return reply

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self.process.stdin.close()
        self.process.wait()
        self.process.stdout.close()


class WorkerPool:
    """Keeps workers warm between jobs, one for each job that runs at the same time."""

    def __init__(self) -> None:
        self._idle: list[WorkerClient] = []
        self._lock = threading.Lock()

    def ask(self, spec: GradingSpec, request: str, *arguments: Any) -> Any:
        client = self._take(spec)
        try:
            reply = client.ask(request, *arguments)
        except BaseException:
            client.close()
            raise
        with self._lock:
            self._idle.append(client)
        return reply

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _take(self, spec: GradingSpec) -> WorkerClient:
        with self._lock:
            self._idle.sort(key=lambda client: client.key == spec.key)
            client = self._idle.pop() if self._idle else None
        if client and client.key == spec.key:
            return client
        if client:
            client.close()
        return WorkerClient(spec)


WORKERS = WorkerPool()
atexit.register(WORKERS.close)


def grade_notebook(spec: GradingSpec, content: bytes) -> GradingResult:
    """The one job that every way of grading runs: the command, nbgrader, Gradescope, a cluster."""
    if spec.confinement == Confinement.FULL:
        require_confinement()
    require_packages(spec.lesson.id, *spec.lesson.packages)
    for _ in range(TRIES):
        try:
            result: GradingResult = WORKERS.ask(spec, "grade", content)
            return result
        except WorkerError as error:
            cause = str(error)
    return ungraded(spec.lesson, f"The grader failed on this notebook: {cause}.")


@cache
def require_confinement() -> None:
    if cause := unavailable_reason():
        raise LinlabError(
            f"Student code cannot be confined here: {cause}. Grade under WSL 2 on Windows, or in "
            "a Linux container or virtual machine. For work that you trust, add --unconfined."
        )


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
