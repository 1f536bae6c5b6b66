"""What a check cell runs under nbgrader's own executor: the score from the same hidden tests."""

import json
from functools import cache
from pathlib import Path

from autograder.course.folder import current_course
from autograder.errors import LinlabError
from autograder.grading.spec import course_spec
from autograder.grading.worker_pool import grade_notebook
from autograder.outcome import Mark
from autograder.sandbox.confinement import Confinement, unavailable_reason

# In the metadata of a rebuilt notebook: the digest of the file that the student handed in.
ORIGINAL_KEY = "linlab_original"


def show_points(lesson: str, exercise: str) -> None:
    from IPython import get_ipython

    mark = _marks(lesson)[exercise]
    if mark.points is None:
        raise LinlabError(mark.message)
    print(mark.message)
    # nbgrader gives full marks to a cell with no result, so this must not rely on echoing.
    get_ipython().displayhook(float(mark.points))


@cache
def _marks(lesson: str) -> dict[str, Mark]:
    # This kernel has run the whole notebook unconfined already.
    course = current_course()
    spec = course_spec(
        course, lesson, Confinement.NONE if unavailable_reason() else Confinement.FULL
    )
    content = Path(f"{lesson}.ipynb").read_bytes()
    # Rebuilding puts cells in another order, which may change what they do.
    if digest := json.loads(content)["metadata"].get(ORIGINAL_KEY):
        content = course.kept(digest).read_bytes()
    return {mark.id: mark for mark in grade_notebook(spec, content).marks}
