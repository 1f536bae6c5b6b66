"""Landlock rules: which files student code may read, and the one folder that it may write."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import Any

SYSTEM_READABLE = "/lib /lib64 /usr/lib /usr/lib64 /usr/share/fonts /usr/share/zoneinfo "
SYSTEM_READABLE += "/etc/ld.so.cache /dev/urandom /sys/devices/system/cpu"


def file_rules(lib_home: Path, scratch: Path, private: list[Path]) -> Any:
    from py_landlock import AccessFs, abi, landlock_sys

    handled = abi.get_supported_fs(landlock_sys.get_abi_version())
    rules = landlock_sys.create_ruleset(landlock_sys.RulesetAttr(handled_access_fs=handled))

    def allow(path: Path, access: int) -> None:
        descriptor = os.open(path, os.O_PATH)
        landlock_sys.add_rule(rules, landlock_sys.PathBeneathAttr(access & handled, descriptor))
        os.close(descriptor)

    read = AccessFs.READ_FILE | AccessFs.READ_DIR
    for path in [*_readable(private), lib_home]:
        allow(path, read if path.is_dir() else AccessFs.READ_FILE)
    write = AccessFs.WRITE_FILE | AccessFs.TRUNCATE
    entries = AccessFs.MAKE_REG | AccessFs.REMOVE_FILE | AccessFs.MAKE_DIR | AccessFs.REMOVE_DIR
    allow(scratch, read | write | entries | AccessFs.REFER)
    allow(Path(os.devnull), AccessFs.READ_FILE | write)
    # Importing needs to list site-packages, even where only some of its entries may be read.
    for folder in _python_folders():
        if folder.is_dir():
            allow(folder, AccessFs.READ_DIR)
    return rules


def _python_folders() -> set[Path]:
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    # On clusters, NumPy often comes by PYTHONPATH.
    return {Path(folder).resolve() for folder in [*folders, *sys.modules["numpy"].__path__]}


def _readable(private: list[Path]) -> Iterator[Path]:
    """Python and the system's libraries, without the course or any installed copy of it."""
    system = [*SYSTEM_READABLE.split(), f"{sys.base_prefix}/lib"]
    roots = _python_folders() | {Path(name).resolve() for name in system}
    hidden = [path.resolve() for path in [*private, Path(__file__).parents[2] / "solutions"]]
    for root in roots:
        hidden += [root / "linlab_course", *root.glob("python3*/*-packages/linlab_course")]
    hidden = [path for path in hidden if path.exists()]
    for root in roots:
        if root.exists():
            yield from _around(root, hidden)


def _around(path: Path, hidden: list[Path]) -> Iterator[Path]:
    """Paths that together cover `path` except for `hidden`. Landlock can only allow, not deny."""
    if not any(each.is_relative_to(path) for each in hidden):
        yield path
    elif path not in hidden:
        for entry in path.iterdir():
            if not entry.is_symlink():
                yield from _around(entry, hidden)
