"""What Gradescope's `run_autograder` runs: grades one submission into `results.json`."""

import json
import os
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.course.folder import Course
from autograder.errors import LinlabError
from autograder.files import write
from autograder.grading.spec import course_spec
from autograder.grading.worker_pool import grade_notebook
from autograder.intake.download import open_download
from autograder.intake.handin import HandIn
from autograder.intake.identify import open_upload
from autograder.intake.selection import identified
from autograder.outcome import Mark, Status
from autograder.people import Person
from autograder.sandbox.confinement import Confinement, unavailable_reason

# Of Gradescope's 768 MB, the grader's three processes take about 250.
MAX_MEMORY_MB = 400
# Made by setup.sh. Student code needs to read them.
PYTHON_FOLDERS = ("python", "venv")
FOR_STAFF = "The grader could not score this by itself. That is not a zero: please tell the staff."


def main(root: Path) -> int:
    results = root / "results" / "results.json"
    # With no score, Gradescope flags an autograder error instead of recording a zero.
    write(results, json.dumps({"output": FOR_STAFF}))
    # Among these is submission_metadata.json, which holds the results of earlier uploads.
    for private in root.iterdir():
        if private.name not in PYTHON_FOLDERS and not private.is_symlink():
            private.chmod(private.stat().st_mode & 0o700)
    started = time.monotonic()
    report = _grade(root)
    write(results, json.dumps({**report, "execution_time": round(time.monotonic() - started, 1)}))
    return 0 if "score" in report else 1


def _grade(root: Path) -> dict[str, Any]:
    course = Course(root / "source" / "course")
    (lesson,) = course.lessons
    try:
        found = open_download(root / "submission", course.settings).hand_ins
    except LinlabError as error:
        return _unreadable(str(error))
    uploads = tuple(upload for hand_in in found for upload in hand_in.uploads)
    hand_in = HandIn(Person("you"), uploads, " ".join(each.problem for each in found).strip())
    choice = identified(hand_in, course.lessons, {}).attempts(course.lessons[lesson])[-1]
    if choice.problem or not choice.upload:
        return _unreadable(choice.problem)
    spec = course_spec(course, lesson, _confinement())
    limits = replace(spec.limits, memory_mb=min(spec.limits.memory_mb, MAX_MEMORY_MB))
    content = open_upload(choice.upload).content
    result = grade_notebook(replace(spec, limits=limits), content)
    visible = json.loads((root / "source" / "options.json").read_bytes())["visible"]
    return _report(
        [mark for mark in result.marks if not mark.written],
        (*choice.repairs, *result.repairs),
        visible,
    )


def _confinement() -> Confinement:
    return (
        Confinement.OTHER_USER if unavailable_reason() and os.geteuid() == 0 else Confinement.FULL
    )


def _unreadable(cause: str) -> dict[str, Any]:
    """Gradescope needs a score to show the student a message, while they can still upload again."""
    output = f"Nothing was graded. {cause} Upload the lesson's .ipynb file."
    status = {"status": Status.NEEDS_ATTENTION}
    return {"score": 0, "output": output, "output_format": "text", "extra_data": status}


def _report(marks: list[Mark], repairs: tuple[str, ...], visible: bool) -> dict[str, Any]:
    if faults := [mark.message for mark in marks if mark.points is None]:
        return {"output": "\n".join([FOR_STAFF, *faults]), "output_format": "text"}
    return {
        "score": round(sum(mark.points or 0 for mark in marks), 4),
        "output": "\n".join(["Your notebook was read. Staff mark the written answers.", *repairs]),
        "output_format": "text",
        "tests": [_test(number, mark, visible) for number, mark in enumerate(marks, 1)],
    }


def _test(number: int, mark: Mark, visible: bool) -> dict[str, Any]:
    losses = [f"-{loss.points:g}: {loss.reason}" for loss in mark.losses]
    return {
        "name": mark.id,
        "number": str(number),
        "score": mark.points,
        "max_score": mark.max_points,
        "status": "passed" if mark.status == Status.PASSED else "failed",
        "output": "\n".join([mark.message, *losses]),
        "output_format": "text",
        "visibility": "visible" if visible else "after_published",
    }


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
