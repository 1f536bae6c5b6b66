"""The one folder that student code may write to: how full it is, and emptying it."""

import contextlib
import os
import tempfile
from pathlib import Path

SMALLEST_FILE = 4096


def bytes_stored(scratch: Path) -> int:
    """The size of all that is in `scratch`. Each entry counts, even an empty one."""
    total, folders = 0, [str(scratch)]
    while folders:
        # An entry may vanish while it is counted.
        with contextlib.suppress(OSError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                total += max(entry.stat(follow_symlinks=False).st_size, SMALLEST_FILE)
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
    return total


def empty(scratch: Path) -> None:
    """Remove all that is in `scratch`.

    Inner folders are first moved to the top, since `shutil.rmtree` fails on very deep ones.
    """
    while entries := list(os.scandir(scratch)):
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                _dissolve(entry.path, scratch)
            else:
                os.unlink(entry.path)


def _dissolve(folder: str, scratch: Path) -> None:
    os.chmod(folder, 0o700)
    for entry in list(os.scandir(folder)):
        if entry.is_dir(follow_symlinks=False):
            os.chmod(entry.path, 0o700)
            os.replace(entry.path, tempfile.mkdtemp(dir=scratch))
        else:
            os.unlink(entry.path)
    os.rmdir(folder)
