"""A seccomp filter: the system calls that student code may make."""

import ctypes
import errno
import os
import tempfile
from collections.abc import Callable
from functools import cache
from typing import Any

CLONE_THREAD, SET_SECCOMP, FILTER_MODE, INSTRUCTION_SIZE = 0x10000, 22, 2, 8
# All else fails: sockets, signals, exec, chmod, links, ptrace, shared memory, setsid...
SYSTEM_CALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir ftruncate fsync recvfrom recvmsg sendto
    brk mmap munmap mremap mprotect madvise futex set_robust_list rseq gettid getpid getppid
    getuid geteuid getgid getegid uname sysinfo getrandom getrusage times sched_yield
    sched_getaffinity clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time
    poll ppoll select pselect6 pause rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack
    restart_syscall wait4 waitid exit exit_group
""".split()  # noqa: SIM905
CHANGING_FOLDERS = ("mkdir", "mkdirat", "rmdir", "unlink", "unlinkat", "rename", "renameat")


@cache
def libc() -> ctypes.CDLL:
    return ctypes.CDLL(None)


def filter_loader(may_fork: bool, may_write: bool) -> Callable[[], None]:
    """A function that applies the seccomp filter to its caller.

    Pass `may_write` only if Landlock limits where the process writes.
    """
    return _compiled(_system_call_filter(may_fork, may_write))


def _system_call_filter(may_fork: bool, may_write: bool) -> Any:
    import fcntl

    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg, SyscallFilter

    # "Not implemented" makes the C library fall back on the older calls that are allowed.
    calls = SyscallFilter(ERRNO(errno.ENOSYS))
    for name in [*SYSTEM_CALLS, *(CHANGING_FOLDERS if may_write else ())]:
        calls.add_rule(ALLOW, name)
    # A read-only open can create a file, and before Linux 6.2 Landlock lets it truncate one.
    changing = os.O_TRUNC if may_write else os.O_TRUNC | os.O_CREAT | os.O_ACCMODE
    for name, place in (("open", 1), ("openat", 2)):
        calls.add_rule(ALLOW, name, Arg(place, MASKED_EQ, changing, 0))
        for mode in (os.O_WRONLY, os.O_RDWR) if may_write else ():
            calls.add_rule(ALLOW, name, Arg(place, MASKED_EQ, os.O_ACCMODE, mode))
    # Other commands, such as F_SETOWN, can send signals.
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        calls.add_rule(ALLOW, "fcntl", Arg(1, EQ, command))
    calls.add_rule(ERRNO(errno.ENOTTY), "ioctl")
    calls.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
    calls.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    fork = ALLOW if may_fork else ERRNO(errno.EAGAIN)
    calls.add_rule(fork, "clone", Arg(0, MASKED_EQ, CLONE_THREAD, 0))
    calls.add_rule(fork, "vfork")
    return calls


def _compiled(calls: Any) -> Callable[[], None]:
    """Like `calls.load`, which would compile the filter again in every fork."""
    with tempfile.TemporaryFile() as file:
        calls.export_bpf(file)
        file.seek(0)
        code = file.read()
    prctl = libc().prctl

    def load() -> None:
        if prctl(SET_SECCOMP, FILTER_MODE, ctypes.byref(program), 0, 0):
            raise OSError("the system call filter was refused")

    program = _Program(len(code) // INSTRUCTION_SIZE, code)
    return load


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("code", ctypes.c_char_p))
