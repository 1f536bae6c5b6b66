"""Holds one shell to its limits, from outside.

Time is what the code computed plus what it slept. Waiting for a busy processor is not counted.
"""

import contextlib
import itertools
import os
import select
import socket
import sys
import time

import psutil

from autograder.runner import MEGABYTE, StudentCodeAborted, out_of_time
from autograder.sandbox.confinement import Confinement
from autograder.sandbox.launcher import Setup
from autograder.sandbox.scratch import bytes_stored

TICK, BETWEEN_LOOKS = 0.01, 0.05
MAX_THREADS = 64
# Code that takes this many times a notebook's limit by the clock, yet is within its own limit by
# use, is left to staff.
PATIENCE = 10


class GraderError(BaseException):
    """The grader or its machine failed. This is never charged to the student."""


class Watchdog:
    def __init__(self, pid: int, connection: socket.socket, setup: Setup) -> None:
        self.process = psutil.Process(pid)
        self.connection, self.setup = connection, setup
        self.started = self.looked = time.monotonic()
        self.allowed = setup.limits.seconds
        # Time that counts beyond the process's own computing, and the total at the last look.
        self.charged = self.used = 0.0

    def allow(self, seconds: float) -> float:
        """Start a new time limit. Returns the time used under the last, or 0 if it was a moment."""
        self.allowed = seconds
        if time.monotonic() < self.started + TICK:
            return 0
        with contextlib.suppress(psutil.Error):
            computed = _computed(self.process)
            self.used, self.charged = self.charged + computed, -computed
        self.started = time.monotonic()
        return self.used

    def look(self, waited: bool) -> None:
        """Raise if a limit is passed. `waited` says that a tick went by with no message."""
        # Forks can multiply, so where they are allowed they are counted on every tick.
        due = self.looked + (TICK if self.setup.limits.processes else BETWEEN_LOOKS)
        if not waited and time.monotonic() < due:
            return
        with contextlib.suppress(psutil.Error):
            group = self._group()
            if waited and self._asleep(group):
                self.charged += TICK
            if time.monotonic() >= due:
                self.looked = time.monotonic()
                self._enforce(group)
        if self.looked > self.started + PATIENCE * self.setup.limits.notebook_seconds:
            raise GraderError("the machine was too busy to finish it")

    def computed(self) -> float:
        return _computed(self.process)

    def ended(self) -> bool:
        try:
            return bool(self.process.status() == psutil.STATUS_ZOMBIE)
        except psutil.NoSuchProcess:
            return True

    def _enforce(self, group: list[psutil.Process]) -> None:
        limits = self.setup.limits
        threads = sum(process.num_threads() for process in group)
        ours = 2 if self.setup.confinement == Confinement.OTHER_USER else 1  # With the broker.
        if len(group) - ours > limits.processes or threads > MAX_THREADS + limits.processes:
            raise self.over("processes")
        self.used = self.charged + sum(map(_computed, group))
        if self.used > self.allowed:
            raise StudentCodeAborted(out_of_time(self.allowed), by_limit=True)
        grown = sum(process.memory_full_info().uss for process in group) if group[1:] else 0
        if grown > limits.memory_mb * MEGABYTE:
            raise self.over("memory")
        if bytes_stored(self.setup.scratch) > limits.disk_mb * MEGABYTE:
            raise self.over("disk")
        # This also counts files that were deleted while open, and writes that go around `print`.
        if sys.platform == "linux":
            written = sum(process.io_counters().write_chars for process in group)
            if written > (limits.disk_mb + limits.output_mb) * MEGABYTE:
                raise self.over("disk")

    def over(self, resource: str) -> StudentCodeAborted:
        return StudentCodeAborted(self.setup.limits.exceeded(resource), by_limit=True)

    def _group(self) -> list[psutil.Process]:
        group = [self.process]
        if self.setup.limits.processes and hasattr(os, "getpgid"):
            for pid in psutil.pids():
                with contextlib.suppress(OSError, psutil.Error):
                    if pid != self.process.pid and os.getpgid(pid) == self.process.pid:
                        group.append(psutil.Process(pid))
        return group

    def _asleep(self, group: list[psutil.Process]) -> bool:
        if sys.platform != "linux":  # Elsewhere a status does not tell sleep from work.
            return True
        threads = (psutil.Process(thread.id) for each in group for thread in each.threads())
        working = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        if any(task.status() in working for task in itertools.chain(group, threads)):
            return False
        # A shell that has just replied is waiting for us.
        return not select.select([self.connection], [], [], 0)[0]


def _computed(process: psutil.Process) -> float:
    return float(sum(process.cpu_times()[:4]))
