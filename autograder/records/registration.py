"""Enters a released lesson in the gradebook, with nbgrader's own code, which is slow to load."""

import os
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import nbformat
from nbgrader import api
from nbgrader.preprocessors import SaveCells
from sqlalchemy import URL, exc, text

from autograder.course.folder import Course
from autograder.errors import LinlabError
from autograder.records.database import SECONDS_TO_WAIT
from autograder.runner import Json

COURSE_ID = "linlab"
# nbgrader has none of these, so each page of the formgrader would scan whole tables.
INDEXES = [
    ("grade", "notebook_id"),
    ("comment", "notebook_id"),
    ("submitted_notebook", "assignment_id"),
    ("submitted_assignment", "student_id"),
    ("base_cell", "notebook_id"),
]


@contextmanager
def _opened(course: Course) -> Iterator[Any]:
    # To create a gradebook, nbgrader runs the `alembic` program, which it looks for on PATH.
    if not course.database.exists():
        os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ.get("PATH", "")
    try:
        with api.Gradebook(_url(course), COURSE_ID) as book:
            yield book
    except exc.DatabaseError as error:
        message = f"{course.database} could not be written ({error.orig}). It is as it was before."
        raise LinlabError(message) from None


def register(course: Course, lesson: str, notebook: Json) -> None:
    """Enter a released lesson's cells, as `nbgrader generate_assignment` would."""
    with _opened(course) as book:
        book.update_or_create_assignment(lesson)
        for table, column in INDEXES:
            name = f"linlab_{table}_{column}"
            book.db.execute(text(f"CREATE INDEX IF NOT EXISTS {name} ON {table} ({column})"))
        book.db.commit()
        resources = {"nbgrader": {"notebook": lesson, "assignment": lesson, "db_url": _url(course)}}
        try:
            SaveCells().preprocess(nbformat.from_dict(notebook), resources)
        except RuntimeError:
            raise LinlabError(
                f"{lesson} has graded work, so exercises and questions cannot be added or removed. "
                "To drop one, give it `points: 0`."
            ) from None


def _url(course: Course) -> URL:
    """Not as text, in which a `?` or `%` in the folder's name would mean something."""
    return URL.create(
        "sqlite", database=str(course.database), query={"timeout": str(SECONDS_TO_WAIT)}
    )
