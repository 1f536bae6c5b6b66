"""Writes to nbgrader's gradebook, through nbgrader's own models. Importing this takes seconds."""

import os
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC
from typing import Any

import nbformat
from nbgrader import api
from nbgrader.preprocessors import SaveCells
from sqlalchemy import exc, text
from sqlalchemy.orm import selectinload

from autograder.course.folder import Course
from autograder.errors import LinlabError
from autograder.people import Person
from autograder.records import ledger
from autograder.records.ledger import Record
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
# The formgrader puts names into its pages unescaped.
LOOK_ALIKES = str.maketrans("<>\"'&\\", "‹›”’＆＼")


@contextmanager
def opened(course: Course) -> Iterator[Any]:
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
    with opened(course) as book:
        book.update_or_create_assignment(lesson)
        book.db.execute(text(ledger.CREATE))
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


def save(book: Any, lesson: str, records: Sequence[Record]) -> None:
    """Enter these results in one transaction. Staff's marks and comments are never touched."""
    try:
        notebook = book.find_notebook(lesson, lesson)
    except api.MissingEntry:
        raise LinlabError(f"The gradebook lacks {lesson}. Run `linlab release {lesson}`.") from None
    ids = [record.receipt.person.id for record in records]
    students = {
        each.id: each for each in book.db.query(api.Student).filter(api.Student.id.in_(ids))
    }
    submissions = _submissions(book, notebook, ids)
    cells = {cell.name: cell.id for cell in notebook.grade_cells}
    commented = [cell.id for cell in notebook.solution_cells]
    rows = []
    with book.db.no_autoflush:
        for student, record in zip(ids, records, strict=True):
            book.db.add(_named(students.get(student), record.receipt.person))
            if student not in submissions:
                submissions[student] = _new(notebook, student, list(cells.values()), commented)
                book.db.add(submissions[student])
            stored = _enter(submissions[student], cells, record)
            rows.append({"lesson": lesson, "student": student, "record": stored.as_json()})
    book.db.execute(text(ledger.STORE), rows)
    book.db.commit()


def _submissions(book: Any, notebook: Any, ids: list[str]) -> dict[str, Any]:
    model = api.SubmittedAssignment
    grades = selectinload(model.notebooks).selectinload(api.SubmittedNotebook.grades)
    query = book.db.query(model).options(grades)
    query = query.filter(model.assignment_id == notebook.assignment_id, model.student_id.in_(ids))
    return {each.student_id: each for each in query}


def _new(notebook: Any, student: str, graded: list[str], commented: list[str]) -> Any:
    """As `Gradebook.add_submission`, without its commit. Ready-made ids let inserts be batched."""
    submitted = api.SubmittedNotebook(
        id=api.new_uuid(),
        notebook_id=notebook.id,
        grades=[api.Grade(id=api.new_uuid(), cell_id=cell) for cell in graded],
        comments=[api.Comment(id=api.new_uuid(), cell_id=cell) for cell in commented],
    )
    return api.SubmittedAssignment(
        id=api.new_uuid(),
        assignment_id=notebook.assignment_id,
        student_id=student,
        notebooks=[submitted],
    )


def _enter(submission: Any, cells: dict[str, str], record: Record) -> Record:
    """Set the grades. Returns the record with only the changes that still await staff."""
    moment = record.receipt.submitted_at
    submission.timestamp = moment and moment.astimezone(UTC).replace(tzinfo=None)
    grades = {grade.cell_id: grade for grade in submission.notebooks[0].grades}
    waiting = []
    for mark in record.marks:
        grade = grades[cells[mark.id]]
        grade.auto_score = mark.points
        if grade.manual_score is None:
            grade.needs_manual_grade = mark.points is None
        elif mark.id in record.changed or (mark.id in record.unseen and grade.needs_manual_grade):
            grade.needs_manual_grade = True
            waiting.append(mark.id)
    return replace(record, changed=(), unseen=tuple(waiting))


def _named(student: Any, person: Person) -> Any:
    student = student or api.Student(id=person.id)
    if person.name:
        first, _, last = person.name.translate(LOOK_ALIKES).rpartition(" ")
        student.first_name, student.last_name = first, last
    student.email = person.email.translate(LOOK_ALIKES) or student.email
    return student


def _url(course: Course) -> str:
    return f"sqlite:///{course.database}?timeout={ledger.SECONDS_TO_WAIT}"
