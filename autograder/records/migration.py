"""Brings a gradebook of format 1, with its one record for each student and lesson, to format 2.

A copy is made first, and the change is one transaction, so a killed run is simply repeated.
"""

import json
import sqlite3
import sys
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from typing import Any

from autograder.course.folder import Course
from autograder.files import digest_of
from autograder.formats.ids import identify
from autograder.lms import lms_named
from autograder.people import ANY_ID, CAMPUS_ID, Person
from autograder.records.database import create_tables, now, transaction
from autograder.records.marks import ManualMark
from autograder.records.mirror import Mirror, Shown
from autograder.records.notes import Kind
from autograder.records.results import result_from
from autograder.records.submissions import FOLDER, Submission
from autograder.records.term import Term

BACKUP = "gradebook-format-1.db"
AUTHOR = "format 1"
# A record whose submission was removed with nbgrader's tools did not count, and is left out.
RECORDS = """SELECT r.lesson, r.student, r.record FROM linlab_record r
    JOIN assignment a ON a.name = r.lesson
    JOIN submitted_assignment s ON s.assignment_id = a.id AND s.student_id = r.student
    ORDER BY 1, 2"""
AWAITING_A_MARKER = """SELECT c.name FROM grade g JOIN base_cell c ON c.id = g.cell_id
    JOIN submitted_notebook n ON n.id = g.notebook_id
    JOIN submitted_assignment s ON s.id = n.assignment_id
    WHERE s.assignment_id = ? AND s.student_id = ? AND g.needs_manual_grade"""


def migrate(course: Course, database: sqlite3.Connection) -> None:
    partial = course.root / f".{BACKUP}.partial"
    for leftover in course.root.glob(f"{partial.name}*"):
        leftover.unlink()
    with closing(sqlite3.connect(partial)) as copy:
        database.backup(copy)
    partial.replace(course.root / BACKUP)
    with transaction(database):
        create_tables(database)
        term, mirrors = Term(course, database), {}
        for lesson, student, text in database.execute(RECORDS).fetchall():
            if lesson not in mirrors:
                mirrors[lesson] = Mirror(term, lesson)
            _carry_over(term, mirrors[lesson], student, json.loads(text))
        for mirror in mirrors.values():
            mirror.take_in()
        _join_by_email(term)
        if (columns := course.root / ".columns.json").exists():
            for lesson, title in json.loads(columns.read_bytes() or "{}").items():
                term.notes.add(Kind.COLUMN, lesson=lesson, value=title, author=AUTHOR)
        database.execute("DROP TABLE linlab_record")
    print(f"The gradebook was upgraded. {BACKUP} is a copy of it as it was.", file=sys.stderr)


def upload_key(file_digest: str, problem: str, feedback_name: str) -> str:
    """Return the key by which format 1 knew an upload that it had replaced."""
    return digest_of((file_digest or problem).encode(errors="replace"), feedback_name.encode())


def _carry_over(term: Term, mirror: Mirror, student: str, record: dict[str, Any]) -> None:
    receipt, lesson = record["receipt"], mirror.lesson
    lms, moment = lms_named(receipt["person"]["lms"]), receipt["submitted_at"]
    if student not in term.students.people:
        term.students.add(Person(student))
    term.students.describe(student, _person(receipt["person"], lesson))
    submission = Submission(
        lesson,
        lms.name or FOLDER,
        receipt["file_digest"],
        receipt["problem"],
        tuple(receipt["repairs"]),
        upload_number=lms.upload_number_in(receipt["feedback_name"]),
        submitted_at=datetime.fromisoformat(moment)
        if moment and not lms.numbers_per_assignment
        else None,
        marked_late=receipt["marked_late"],
        recorded_by=AUTHOR,
        members={student: receipt["feedback_name"]},
    )
    submission = term.submissions.add(submission)
    notes: list[tuple[Kind, Any]] = [(Kind.REPLACED_BEFORE, key) for key in receipt["superseded"]]
    if moment and lms.numbers_per_assignment:
        notes.append((Kind.SUBMITTED_AT, moment))
    if receipt["marked_late"] and term.course.settings.percent_per_day:
        notes.append((Kind.DAYS_CHARGED_BEFORE, 1))
    for kind, value in notes:
        term.notes.add(kind, student, lesson, submission.id, value, AUTHOR)
    term.results(lesson).store(submission.file, result_from({**record, "spec_digest": AUTHOR}))
    scores = {mark["id"]: [mark["points"], None] for mark in record["marks"]}
    shown = Shown(submission.file, AUTHOR, scores=scores, marked_late=receipt["marked_late"])
    mirror.remember(student, replace(shown, entered=_outdated_marks(term, mirror, student, record)))


def _outdated_marks(
    term: Term, mirror: Mirror, student: str, record: dict[str, Any]
) -> dict[str, list]:
    """Store the marks that were on an earlier answer and awaited review again, and return them."""
    if not record["unseen"]:
        return {}
    rows = term.database.execute(AWAITING_A_MARKER, [mirror.tables.assignment, student])
    items = {name for (name,) in rows}.intersection(record["unseen"])
    entered = {
        x: fields for x, fields in mirror.tables.entered([student])[student].items() if x in items
    }
    for item, (score, extra, comment) in entered.items():
        earlier = "an earlier file", "an earlier answer"
        mark = ManualMark(
            None, student, mirror.lesson, item, *earlier, score, extra, comment, AUTHOR, now()
        )
        term.marks(mirror.lesson).add(mark)
    return entered


def _person(old: dict[str, Any], lesson: str) -> Person:
    lms = lms_named(old["lms"])
    # Brightspace's own number was stored with the assignment's after it.
    has_lms_number = lms.main_id_kind == lms.name or old["lms_id"].startswith(f"{old['id']}-")
    kind = lms.name if has_lms_number and lms.name else CAMPUS_ID if lms.name else ANY_ID
    given = old["id"] if has_lms_number else old["lms_id"] or old["id"]
    return lms.for_lessons(identify(given, old["name"], old["email"], kind), [lesson])


def _join_by_email(term: Term) -> None:
    """Format 1 joined a student's lessons by their email each time that it exported."""
    for id in list(term.students.people):
        if (person := term.students.people.get(id)) and person.email:
            term.students.enroll(person)
