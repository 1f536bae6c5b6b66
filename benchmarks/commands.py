"""Each command, on a small class and a large one."""

import shutil
from pathlib import Path

from benchmarks import marking
from benchmarks.common import heading, row, simulate, timed

LESSON = "02_least_squares_line"
SMALL, LARGE = 250, 2000


def run(template: Path, scratch: Path, lessons: list[str]) -> None:
    heading("Command", "Time")
    for command in ["--help", "demo", "init fresh"]:
        _report(scratch, command)
    for command in ["release 02", "release", "build 02", "gradescope 02", "site"]:
        _report(scratch / "fresh", command)
    courses = {size: shutil.copytree(template, scratch / f"of-{size}") for size in (SMALL, LARGE)}
    for size, course in courses.items():
        simulate(course / "class", LESSON, size)
        cost = timed(course, "linlab grade class", weigh=True)
        row(f"`grade`, {size:,} students", f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB")
        _report(course, "grade class", "the same again")
        shutil.copytree(course / "class" / "s0-0000", course / "class" / "late")
        _report(course, "grade class", "the same with one late submission")
        _report(course, "export")
        _report(course, "student late")
        marking.run(course)


def _report(folder: Path, command: str, label: str = "") -> None:
    row(label or f"`{command}`", f"{timed(folder, f'linlab {command}').seconds:.2f} s")
