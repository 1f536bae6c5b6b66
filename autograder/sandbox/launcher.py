"""The grader's handle on the warm parent: start a shell, end a shell."""

import contextlib
import json
import multiprocessing
import os
import shutil
import socket
import struct
import subprocess
import sys
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from autograder.runner import ONE_THREAD, Limits
from autograder.sandbox.confinement import Confinement

NUMBER = struct.Struct("<i")
START = 0
# All that student code can see of the grader's environment.
PASSED_ON = "HOME LD_LIBRARY_PATH MPLCONFIGDIR OPENBLAS_CORETYPE OPENBLAS_L2_SIZE PYTHONPATH"
# Otherwise glibc gives each freed array's pages back, and the next array faults them in again.
REUSE_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**22), "MALLOC_TRIM_THRESHOLD_": str(2**24)}


@dataclass(frozen=True)
class Setup:
    # A temporary folder, removed at the end. It holds `lib_home` and `scratch`.
    home: str
    limits: Limits
    confinement: Confinement
    private: tuple[str, ...] = ()
    # Of the lesson's own packages. They are loaded once, and not on each student's time.
    modules: tuple[str, ...] = ()
    # Whether matplotlib and IPython are loaded too, which makes each fork twice as slow.
    with_ipython: bool = False

    @property
    def lib_home(self) -> Path:
        return Path(self.home, "bundle")

    @property
    def scratch(self) -> Path:
        return Path(self.home, "scratch-ipython" if self.with_ipython else "scratch")

    def enter_scratch(self) -> None:
        """Make it the working folder, with `lib` in it as it is beside a student's notebook."""
        os.chdir(self.scratch)
        with contextlib.suppress(OSError):  # A stand-in's process may have made the link already.
            os.symlink(self.lib_home / "lib", "lib")

    @staticmethod
    def from_plain(fields: dict[str, Any]) -> "Setup":
        limits, confinement = Limits(**fields["limits"]), Confinement(fields["confinement"])
        return Setup(**{**fields, "limits": limits, "confinement": confinement})


class Forking:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.control, theirs = socket.socketpair()
        environment = {name: os.environ[name] for name in PASSED_ON.split() if name in os.environ}
        environment |= {
            **ONE_THREAD,
            **REUSE_MEMORY,
            "PYTHONHASHSEED": "0",
            "MALLOC_ARENA_MAX": "1",
        }
        environment |= {"TMPDIR": str(setup.scratch), "IPYTHONDIR": f"{setup.home}/ipython"}
        arguments = [str(theirs.fileno()), json.dumps(asdict(setup))]
        with theirs:
            # In its own session it outlives a Ctrl-C, just long enough to clean up.
            self.parent = subprocess.Popen(
                [sys.executable, "-P", "-m", "autograder.sandbox.parent", *arguments],
                env=environment,
                cwd=os.sep,  # Not in the folder that it removes at the end.
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    def start(self, connection: socket.socket) -> int:
        socket.send_fds(self.control, [NUMBER.pack(START)], [connection.fileno()])
        return self._reply()

    def end(self, pid: int) -> int:
        self.control.sendall(NUMBER.pack(pid))
        return self._reply()

    def close(self) -> None:
        self.control.shutdown(socket.SHUT_RDWR)  # Unlike `close`, it wakes a waiting thread.
        self.parent.wait()

    def _reply(self) -> int:
        reply = self.control.recv(NUMBER.size)
        if not reply:
            raise ConnectionError("the sandbox did not start, or was killed")
        return int(NUMBER.unpack(reply)[0])


class Spawning:
    """For trusted work where there is no `fork` (Windows): a new interpreter per exercise."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.running: dict[int, Any] = {}

    def start(self, connection: socket.socket) -> int:
        context = multiprocessing.get_context("spawn")
        process = context.Process(target=_cold_shell, args=(connection.dup(), self.setup))
        process.start()
        self.running[int(process.pid or 0)] = process
        return int(process.pid or 0)

    def end(self, pid: int) -> int:
        process = self.running.pop(pid)
        process.kill()
        process.join()
        return int(process.exitcode)

    def close(self) -> None:
        for pid in list(self.running):
            self.end(pid)
        shutil.rmtree(self.setup.home, ignore_errors=True)


Launcher = Forking | Spawning


class Sandbox:
    """The warm parents of one lesson. The one with IPython starts only if it is needed."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self._launchers: dict[bool, Launcher] = {}
        for with_ipython in (False, True):
            replace(setup, with_ipython=with_ipython).scratch.mkdir()
        self.launcher(with_ipython=False)

    def launcher(self, with_ipython: bool) -> Launcher:
        current = self._launchers.get(with_ipython)
        killed = isinstance(current, Forking) and current.parent.poll() is not None
        if current is None or killed:
            setup = replace(self.setup, with_ipython=with_ipython)
            self._launchers[with_ipython] = (
                Forking(setup) if hasattr(os, "fork") else Spawning(setup)
            )
        return self._launchers[with_ipython]

    def close(self) -> None:
        for launcher in list(self._launchers.values()):
            launcher.close()


def _cold_shell(connection: socket.socket, setup: Setup) -> None:
    from autograder.sandbox import scratch, shell

    scratch.empty(setup.scratch)
    setup.enter_scratch()
    shell.warm_up(str(setup.lib_home), setup.with_ipython, setup.modules)
    shell.serve(connection, setup.limits)
