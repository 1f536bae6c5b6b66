"""What was learned or decided about a student or a submission, with who said so and when."""

import json
import sqlite3
from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from autograder.records.database import current_user, now


class Kind(StrEnum):
    # About a student. The value is the other student's id.
    JOIN = "join"
    SEPARATE = "separate"
    # About a student and a lesson.
    USE = "use"  # With no submission, the latest counts again.
    EXTENDED_TO = "extended_to"
    REPLACED_BEFORE = "replaced_before"  # An upload that format 1 had replaced, and did not keep.
    # About a student's submission.
    SET_ASIDE = "set_aside"
    REMOVED = "removed"  # With nbgrader's tools. Grading its download again brings it back.
    RESTORED = "restored"
    SUBMITTED_AT = "submitted_at"
    MARKED_LATE = "marked_late"
    DRAFT = "draft"
    DAYS_SET = "days_set"
    DAYS_REPORTED = "days_reported"
    DAYS_CHARGED_BEFORE = "days_charged_before"
    # About a lesson. The value is the title of its column in the LMS's gradebook.
    COLUMN = "column"


@dataclass(frozen=True)
class Note:
    id: int
    kind: Kind
    student: str
    lesson: str
    submission: int | None
    value: Any
    author: str
    time: str


class Notes:
    """A later note of the same kind on the same thing overrules an earlier one. None is erased."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        self.all: list[Note] = []
        self._about: dict[tuple[str, str], list[Note]] = defaultdict(list)
        for id, kind, *about, value, author, time in database.execute("SELECT * FROM linlab_note"):
            student, lesson, submission = about
            self._keep(
                Note(id, Kind(kind), student, lesson, submission, json.loads(value), author, time)
            )

    def about(self, student: str, lesson: str = "") -> list[Note]:
        return self._about.get((student, lesson), [])

    def add(
        self,
        kind: Kind,
        student: str = "",
        lesson: str = "",
        submission: int | None = None,
        value: Any = None,
        author: str = "",
    ) -> None:
        author, time = author or current_user(), now()
        row = [kind, student, lesson, submission, json.dumps(value), author, time]
        added = self.database.execute(
            "INSERT INTO linlab_note VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row
        )
        self._keep(
            Note(added.lastrowid or 0, kind, student, lesson, submission, value, author, time)
        )

    def _keep(self, note: Note) -> None:
        self.all.append(note)
        self._about[note.student, note.lesson].append(note)
