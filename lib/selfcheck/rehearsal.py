"""Does with a notebook what the grader will do, with the public examples in place of hidden tests.

`hand_in` runs this file as a program of its own, so nothing here can touch the kernel's variables.
"""

import json
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, cast

from lib.runner import (
    Attempt,
    Limits,
    Notebook,
    Plan,
    Run,
    Runner,
    StudentCodeAborted,
    cells_of,
    files_beside,
    flaw_in_form,
)
from lib.selfcheck.child import Child, warm_up
from lib.selfcheck.keys import lesson_keys
from lib.selfcheck.release import LIB, course_limits, handouts

# On macOS a fork can crash in the system's libraries, and Windows has none.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
# Hidden tests use more data than the examples, and the grader's computer may be slower.
WARNING_SHARE = 0.5


@dataclass
class Finding:
    """What the grader will find for one exercise."""

    state: str  # As of a `Verdict`.
    message: str = ""
    # The code that defines the answer.
    definition: str = ""
    is_flawed: bool = False
    repairs: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def read_notebook(path: Path, lesson: str) -> Notebook:
    cells = cells_of(json.loads(path.read_bytes()))
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    return Notebook(cells, handouts()[lesson], files_beside(path, code))


def rehearse(notebook: Notebook, lesson: str) -> Iterator[Finding]:
    limits, keys = course_limits(), lesson_keys(lesson)

    @contextmanager
    def start(plan: Plan) -> Iterator[Child]:
        if START_METHOD == "fork":
            warm_up(plan.in_ipython)
        # A folder of its own, so that the notebook writes over none of the student's files.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            with suppress(OSError):  # Windows may not allow links.
                os.symlink(LIB, Path(folder, "lib"), target_is_directory=True)
            with closing(Child(START_METHOD, folder, limits, plan.in_ipython)) as child:
                yield child

    def test(run: Run) -> tuple[float, Finding]:
        finding = try_examples(cast(Child, run.process), "check", lesson, run.plan.exercise)
        return finding.state in ("passed", "unchecked"), finding

    runner = Runner(
        notebook, start, limits, {name: key["off_limits"] for name, key in keys.items()}
    )
    for exercise in keys:
        yield _finding(runner.best(exercise, test), limits)


def try_examples(child: Child, command: str, *arguments: Any) -> Finding:
    limits = child.limits
    child.allow(limits.seconds)
    try:
        state, message = child.command(command, *arguments)
    except StudentCodeAborted as cause:
        return Finding("wrong", f"It {cause}." + " The grader stops it there." * cause.by_limit)
    finding, seconds = Finding(state, message), child.allow(0)
    if seconds > WARNING_SHARE * limits.seconds:
        finding.warnings.append(
            f"Its examples took {seconds:.1f} seconds. The grader allows {limits.seconds:g} for "
            "all its hidden tests, so make it faster."
        )
    if child.peak_mb > WARNING_SHARE * limits.memory_mb:
        finding.warnings.append(
            f"It used {child.peak_mb:.0f} MB of memory. The grader allows {limits.memory_mb} MB, "
            "and its hidden tests may use more rows, so build smaller arrays."
        )
    return finding


def _finding(attempt: Attempt, limits: Limits) -> Finding:
    run, finding = attempt.run, attempt.details or Finding("not_attempted")
    if not attempt.share and (flaw := flaw_in_form(run)):
        finding = Finding("wrong", f"It {flaw}")
    elif not attempt.was_attempted:
        finding = Finding("not_attempted")
    finding.definition = run.definition.statement.source if run.definition else ""
    finding.repairs, finding.is_flawed = run.repairs, attempt.is_flawed
    if doubt := attempt.doubt or run.doubt:
        finding.warnings.append(f"The grader may have to leave it to staff, since {doubt}.")
    elif run.seconds_used > WARNING_SHARE * limits.notebook_seconds:
        finding.warnings.append(
            f"The notebook's cells took {run.seconds_used:.0f} seconds, and the grader allows "
            f"{limits.notebook_seconds:g}. After a slow search, type its result into your answer."
        )
    return finding


def main(path: str, lesson: str) -> None:
    """Prints one line of JSON for each exercise."""
    for finding in rehearse(read_notebook(Path(path), lesson), lesson):
        print(json.dumps(asdict(finding)), flush=True)
