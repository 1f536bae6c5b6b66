"""The warm parent: a fresh interpreter that has loaded NumPy, and forks once per exercise.

It never reads a test, a solution or a student's code. A fork gets its code after it is confined.
"""

import contextlib
import gc
import json
import math
import os
import resource
import shutil
import signal
import socket
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import psutil

from autograder.runner import MEGABYTE
from autograder.sandbox import confinement, scratch, shell
from autograder.sandbox.launcher import NUMBER, START, Setup
from autograder.sandbox.system_calls import libc

SET_PARENT_DEATH_SIGNAL, SET_CHILD_SUBREAPER = 1, 36
MAX_OPEN_FILES = 32


def main(control: socket.socket, setup: Setup) -> None:
    """Start and end forks on request. When the grader is gone, leave nothing behind."""
    running: set[int] = set()
    try:
        _serve(control, setup, running)
    finally:
        for pid in running:
            _end(pid)
        with contextlib.suppress(FileNotFoundError):  # The other parent may have been first.
            scratch.empty(setup.scratch)
        shutil.rmtree(setup.home, ignore_errors=True)


def _serve(control: socket.socket, setup: Setup, running: set[int]) -> None:
    shell.warm_up(str(setup.lib_home), setup.with_ipython, setup.modules)
    private = [Path(path) for path in setup.private]
    may_fork = setup.limits.processes > 0
    enter = confinement.prepare(setup.confinement, setup.lib_home, setup.scratch, private, may_fork)
    _prctl(SET_CHILD_SUBREAPER, 1)
    scratch.empty(setup.scratch)  # A parent before this one may have been killed.
    memory = psutil.Process().memory_info().vms + setup.limits.memory_mb * MEGABYTE
    gc.freeze()  # A collection in a fork would otherwise copy most of this process's pages.
    while True:
        request, descriptors, _, _ = socket.recv_fds(control, NUMBER.size, 1)
        if not request:
            return
        (pid,) = NUMBER.unpack(request)
        if pid == START:
            with socket.socket(fileno=descriptors[0]) as connection:
                if (reply := os.fork()) == 0:
                    control.close()
                    _become_shell(connection, setup, memory, enter)
            running.add(reply)
        else:
            running.remove(pid)
            reply = _end(pid)
            if not running:
                scratch.empty(setup.scratch)
        control.sendall(NUMBER.pack(reply))


def _become_shell(
    connection: socket.socket, setup: Setup, memory: int, enter: Callable[[socket.socket], None]
) -> NoReturn:
    try:
        os.setpgid(0, 0)
        setup.enter_scratch()
        nowhere = os.open(os.devnull, os.O_RDWR)
        for descriptor in (0, 1, 2):
            os.dup2(nowhere, descriptor)
        _limit(setup, memory)
        _prctl(SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
        enter(connection)
        shell.serve(connection, setup.limits)
    finally:
        os._exit(0)


def _limit(setup: Setup, memory: int) -> None:
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    bounds = {
        resource.RLIMIT_AS: memory,
        resource.RLIMIT_CORE: 0,
        # The watchdog acts long before this, unless the grader has been killed.
        resource.RLIMIT_CPU: math.ceil(setup.limits.seconds * 20),
        resource.RLIMIT_FSIZE: setup.limits.disk_mb * MEGABYTE,
        resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
    }
    for kind, bound in bounds.items():
        # Refused where a lower limit holds already, and for memory on macOS.
        with contextlib.suppress(ValueError):
            resource.setrlimit(kind, (int(bound), int(bound)))


def _end(pid: int) -> int:
    """Kill a fork and all that it started. Returns its exit code."""
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.kill(pid, signal.SIGKILL)
        os.killpg(pid, signal.SIGKILL)
    _, status = os.waitpid(pid, 0)
    with contextlib.suppress(ChildProcessError):
        while True:
            os.waitpid(-pid, 0)
    return os.waitstatus_to_exitcode(status)


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        libc().prctl(option, value, 0, 0, 0)


if __name__ == "__main__":
    # The grader may be gone before this has started, and the other parent may have cleaned up.
    with contextlib.suppress(ConnectionError, FileNotFoundError):
        main(socket.socket(fileno=int(sys.argv[1])), Setup.from_plain(json.loads(sys.argv[2])))
