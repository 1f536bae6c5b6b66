"""Linlab's own table in the gradebook, and reading marks back without loading nbgrader.

A record is written in the same transaction as its grades, so the two cannot disagree.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any

from autograder.course.folder import Course
from autograder.course.roster import completed
from autograder.errors import LinlabError
from autograder.people import Person
from autograder.runner import ANSWER_SUFFIX
from autograder.standing import Loss, Mark, Standing, Status

FORMAT = 1
CREATE = """CREATE TABLE IF NOT EXISTS linlab_record (
    lesson TEXT, student TEXT, record TEXT, PRIMARY KEY (lesson, student))"""
STORE = "INSERT OR REPLACE INTO linlab_record VALUES (:lesson, :student, :record)"
BY_STUDENT_AND_CELL = """
    SELECT s.student_id, c.name, {columns} FROM {table} t
    JOIN base_cell c ON c.id = t.cell_id
    JOIN submitted_notebook n ON n.id = t.notebook_id
    JOIN submitted_assignment s ON s.id = n.assignment_id
    JOIN assignment a ON a.id = s.assignment_id
    WHERE a.name = ? AND ({condition})"""
SECONDS_TO_WAIT = 60


@dataclass(frozen=True)
class Receipt:
    """What was handed in."""

    person: Person
    lesson: str
    file_digest: str = ""
    repairs: tuple[str, ...] = ()
    # Why there is no file to grade.
    problem: str = ""
    submitted_at: datetime | None = None
    marked_late: bool = False
    feedback_name: str = ""
    # Digests of the uploads that this one has taken the place of.
    superseded: tuple[str, ...] = ()


@dataclass(frozen=True)
class Record:
    """What the grader made of it."""

    receipt: Receipt
    # Of all that the result depends on. Empty if a fault calls for another try.
    digest: str
    marks: tuple[Mark, ...]
    repairs: tuple[str, ...]
    answers: dict[str, str]
    # Marks whose answer differs from that of the record before. Never stored.
    changed: tuple[str, ...] = ()
    # Manual marks that were sent back for review, because their answer changed.
    unseen: tuple[str, ...] = ()
    # Faults of the grader, in spite of which an earlier mark stands.
    faults: tuple[str, ...] = ()

    def as_json(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)}, default=datetime.isoformat)


def records(course: Course, lesson: str, student: str | None = None) -> dict[str, Record]:
    """By student. One whose submission was removed with nbgrader's tools is left out."""
    query = """SELECT r.student, r.record FROM linlab_record r
        JOIN assignment a ON a.name = r.lesson
        JOIN submitted_assignment s ON s.assignment_id = a.id AND s.student_id = r.student
        WHERE r.lesson = :lesson AND (:student IS NULL OR r.student = :student) ORDER BY 1"""
    rows = _rows(course, query, {"lesson": lesson, "student": student})
    return {student: _record(json.loads(text)) for student, text in rows}


def standings(course: Course, lesson: str, on_record: dict[str, Record]) -> list[Standing]:
    """The grader's marks with the staff's marks and comments laid over them."""
    columns = "t.manual_score, t.extra_credit, t.needs_manual_grade"
    condition = "t.manual_score IS NOT NULL OR t.extra_credit"
    query = BY_STUDENT_AND_CELL.format(columns=columns, table="grade", condition=condition)
    manual = {(student, cell): rest for student, cell, *rest in _rows(course, query, [lesson])}
    query = BY_STUDENT_AND_CELL.format(
        columns="t.manual_comment", table="comment", condition="t.manual_comment <> ''"
    )
    comments = {
        (student, cell.removesuffix(ANSWER_SUFFIX)): text
        for student, cell, text in _rows(course, query, [lesson])
    }
    everyone = [_standing(record, manual, comments) for record in on_record.values()]
    if not course.roster:
        return everyone
    # The roster may have come after the grading, and extensions may go by its ids.
    rows = course.roster.match(each.person for each in everyone)
    return [replace(x, person=completed(x.person, rows[x.person].member)) for x in everyone]


def _standing(record: Record, manual: dict, comments: dict) -> Standing:
    receipt, marks = record.receipt, []
    for mark in record.marks:
        key = receipt.person.id, mark.id
        if key in manual:
            score, extra, open_for_review = manual[key]
            mark = _overridden(mark, score, extra, open_for_review and mark.id in record.unseen)
        marks.append(replace(mark, comment=comments[key]) if key in comments else mark)
    return Standing(
        receipt.person,
        receipt.lesson,
        tuple(marks),
        record.repairs,
        receipt.submitted_at,
        receipt.marked_late,
        receipt.feedback_name,
    )


def _overridden(mark: Mark, score: float | None, extra: float | None, outdated: bool) -> Mark:
    if outdated and score is not None and mark.status != Status.NEEDS_ATTENTION:
        message = "The answer changed after staff marked it, so they will read it again."
        return replace(mark, status=Status.AWAITING_REVIEW, points=None, message=message)
    base = mark.points if score is None or outdated else score
    if base is None:
        return mark
    points = base + (extra or 0)
    status = Status.PASSED if points >= mark.max_points else Status.WRONG
    if score is None:
        return replace(mark, status=status, points=points)
    message = "Marked by staff." + ("" if mark.written else f" The grader said: {mark.message}")
    return replace(mark, status=status, points=points, message=message, losses=())


def _rows(course: Course, query: str, parameters: Any) -> Iterator[Any]:
    if not course.database.exists():
        return
    with closing(sqlite3.connect(course.database, timeout=SECONDS_TO_WAIT)) as connection:
        if connection.execute("PRAGMA table_info(linlab_record)").fetchall():
            yield from connection.execute(query, parameters).fetchall()


def _record(fields: dict[str, Any]) -> Record:
    if fields.pop("format") > FORMAT:
        raise LinlabError("This gradebook was written by a newer Linlab. Update Linlab to use it.")
    receipt = _tuples(fields["receipt"])
    receipt["person"] = Person(**_tuples(receipt["person"]))
    moment = receipt["submitted_at"]
    receipt["submitted_at"] = moment and datetime.fromisoformat(moment)
    marks = tuple(map(_mark, fields["marks"]))
    return Record(**{**_tuples(fields), "receipt": Receipt(**receipt), "marks": marks})


def _mark(fields: dict[str, Any]) -> Mark:
    losses = tuple(Loss(**loss) for loss in fields["losses"])
    return Mark(**{**fields, "status": Status(fields["status"]), "losses": losses})


def _tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(each) if isinstance(each, list) else each for key, each in fields.items()}
