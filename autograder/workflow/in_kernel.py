"""What a check cell runs under nbgrader's own executor: the score from the same hidden tests."""

import json
from functools import cache
from pathlib import Path

from autograder.course.folder import current_course
from autograder.errors import LinlabError
from autograder.grading.judge import grade_notebook
from autograder.grading.kit import course_kit
from autograder.sandbox.confinement import Confinement, obstacle
from autograder.standing import Mark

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
    kit = course_kit(course, lesson, Confinement.NONE if obstacle() else Confinement.FULL)
    content = Path(f"{lesson}.ipynb").read_bytes()
    # Rebuilding puts cells in another order, which may change what they do.
    if digest := json.loads(content)["metadata"].get(ORIGINAL_KEY):
        content = course.kept(digest).read_bytes()
    return {mark.id: mark for mark in grade_notebook(kit, content).marks}
