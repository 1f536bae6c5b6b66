"""Scratch files on a kernel without Landlock.

There, file modes alone would let student code write to /tmp and to all else that is open to
everyone. So seccomp refuses it every system call that changes a file or folder. Python's own file
functions ask a second process instead, which runs no student code and writes only in the scratch
folder. Code that goes around those functions cannot write at all.
"""

import builtins
import errno
import io
import json
import os
import socket
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
MAX_REQUEST = 2**16
# Each operation, with the number of paths that it takes.
OPERATIONS = {"open": 1, "mkdir": 1, "rmdir": 1, "unlink": 1, "rename": 2}


def start(scratch: Path, inherited: socket.socket) -> None:
    """Fork the broker, and send this process's writes to it. The broker closes `inherited`."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    if os.fork() == 0:
        ours.close()
        inherited.close()
        _serve(theirs, scratch.resolve())
    theirs.close()
    _redirect_writes(_Client(ours).ask)


def _serve(connection: socket.socket, scratch: Path) -> NoReturn:
    try:
        while request := connection.recv(MAX_REQUEST):
            try:
                error, opened = 0, _carry_out(scratch, *json.loads(request))
            except OSError as failure:
                error, opened = failure.errno or errno.EIO, []
            socket.send_fds(connection, [str(error).encode()], opened)
            for descriptor in opened:
                os.close(descriptor)
    finally:
        os._exit(0)


def _carry_out(scratch: Path, operation: str, paths: list[str], flags: int) -> list[int]:
    """Returns the descriptors that it opened. Only this process can change what a path means."""
    targets = [Path(path).resolve() for path in paths]
    allowed = all(scratch in each.parents or each == Path(os.devnull) for each in targets)
    if not allowed or OPERATIONS[operation] != len(targets):
        raise PermissionError(errno.EACCES, "")
    if operation == "open":
        return [os.open(targets[0], flags & (WRITING | os.O_APPEND | os.O_EXCL), 0o600)]
    getattr(os, operation)(*targets)
    return []


class _Client:
    def __init__(self, connection: socket.socket) -> None:
        self.connection, self.turn = connection, threading.Lock()

    def ask(self, operation: str, paths: tuple[Any, ...], flags: int = 0) -> Any:
        absolute = [os.path.abspath(os.fsdecode(path)) for path in paths]
        with self.turn:
            self.connection.send(json.dumps([operation, absolute, flags]).encode())
            reply, opened, _, _ = socket.recv_fds(self.connection, 16, 1)
        if error := int(reply):
            raise OSError(error, os.strerror(error), paths[0])
        return opened[0] if opened else None


def _redirect_writes(ask: Callable[..., Any]) -> None:
    plain_os_open = os.open
    plain_open: Callable[..., Any] = io.open

    def os_open(path: Any, flags: int, *more: Any, **options: Any) -> int:
        if flags & WRITING:
            return int(ask("open", (path,), flags))
        return plain_os_open(path, flags, *more, **options)

    def open_file(*given: Any, opener: Any = None, **options: Any) -> Any:
        return plain_open(*given, opener=opener or os_open, **options)

    def brokered(operation: str) -> Callable[..., None]:
        return lambda *given, **options: ask(operation, given[: OPERATIONS[operation]])

    vars(os).update({name: brokered(name) for name in OPERATIONS}, open=os_open)
    vars(os).update(remove=os.unlink, replace=os.rename)
    vars(io)["open"] = vars(builtins)["open"] = open_file
