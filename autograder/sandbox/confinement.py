"""The walls around student code: Landlock for files, seccomp for everything else."""

import ctypes
import os
import socket
import sys
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path

from autograder.sandbox import write_broker
from autograder.sandbox.file_access import file_rules
from autograder.sandbox.system_calls import filter_loader, libc

NOBODY = 65534
CAPABILITIES_VERSION, READ_ANY_FILE = 0x20080522, 1 << 2


class Confinement(StrEnum):
    FULL = "full"
    # For root on a kernel without Landlock: file modes limit reading, and a broker writing.
    OTHER_USER = "other_user"
    NONE = "none"


def unavailable_reason() -> str:
    """Why this machine cannot confine code fully, or ""."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    from py_landlock import LandlockError, landlock_sys

    try:
        landlock_sys.get_abi_version()
    except LandlockError:
        return "this kernel or container does not offer Landlock (Linux 5.13 and later)"
    try:
        import pyseccomp  # noqa: F401
    except (RuntimeError, OSError):
        return "the libseccomp library is not installed"
    return ""


def prepare(
    kind: Confinement, lib_home: Path, scratch: Path, private: list[Path], may_fork: bool
) -> Callable[[socket.socket], None]:
    """Compile the sandbox's rules once, and return a function that confines its caller by them.

    That function takes the calling process's connection to the grader.
    """
    if kind == Confinement.NONE:
        return lambda connection: None
    from py_landlock import landlock_sys, prctl

    prctl.set_no_new_privs()
    load_filter = filter_loader(may_fork, may_write=kind == Confinement.FULL)
    files = file_rules(lib_home, scratch, private) if kind == Confinement.FULL else None
    if files is None:
        os.chown(scratch, NOBODY, NOBODY)

    def enter(connection: socket.socket) -> None:
        if files is None:
            os.setgroups([])
            os.setgid(NOBODY)
            os.setuid(NOBODY)
            write_broker.start(scratch, connection)
        else:
            landlock_sys.restrict_self(files, None)
            os.close(files)
            _give_up_privileges()
        load_filter()

    return enter


def _give_up_privileges() -> None:
    """Root keeps only the right to read past file modes, as far as Landlock lets it."""
    if os.geteuid() == 0:
        header = (ctypes.c_uint32 * 2)(CAPABILITIES_VERSION, 0)
        # In a container root may lack even that one, and then keeps none.
        for kept in (READ_ANY_FILE, 0):
            if libc().capset(header, (ctypes.c_uint32 * 6)(kept, kept)) == 0:
                return
        raise OSError("root's privileges could not be given up")
