"""What was handed in. A submission is never changed or removed once it is on record."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime

from autograder.files import digest_of
from autograder.records.database import current_user, now

# Sources, beside an LMS's name.
FOLDER, STAFF, IN_PLACE = "folder", "staff", "submitted"


@dataclass(frozen=True)
class Submission:
    lesson: str
    source: str
    # Of the notebook in `.kept`. If there is none, `problem` says why.
    file_digest: str = ""
    problem: str = ""
    repairs: tuple[str, ...] = ()
    # It has no file, or only work on other lessons. It counts only if there is nothing else.
    is_stopgap: bool = False
    # As far as the download itself tells.
    upload_number: int | None = None
    submitted_at: datetime | None = None
    marked_late: bool = False
    group: str = ""
    # The submission whose file staff replaced by this one. Its time and its place in order hold.
    mends: int | None = None
    recorded_by: str = ""
    recorded_at: str = ""
    id: int = 0
    # Those whose work it was when it came, each with the name of their feedback in the LMS.
    members: Mapping[str, str] = field(default_factory=dict)

    @property
    def file(self) -> str:
        """Return the key of its result: its file's digest, or a digest of its problem."""
        return self.file_digest or "problem-" + digest_of(self.problem.encode(errors="replace"))


class Submissions:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        self.by_id: dict[int, Submission] = {}
        # By student, and by lesson and group, in the order of their arrival.
        self._by_student: dict[str, list[Submission]] = defaultdict(list)
        self._by_group: dict[tuple[str, str], list[Submission]] = defaultdict(list)
        members: dict[int, dict[str, str]] = defaultdict(dict)
        for id, student, feedback_name in database.execute("SELECT * FROM linlab_member"):
            members[id][student] = feedback_name
        for id, lesson, text in database.execute("SELECT * FROM linlab_submission ORDER BY id"):
            details = json.loads(text)
            moment = details["submitted_at"] and datetime.fromisoformat(details["submitted_at"])
            details.update(submitted_at=moment, repairs=tuple(details["repairs"]))
            self._keep(Submission(lesson, id=id, members=members[id], **details))

    @property
    def lessons(self) -> set[str]:
        return {each.lesson for each in self.by_id.values()}

    def of_student(self, student: str) -> list[Submission]:
        return self._by_student.get(student, [])

    def of_group(self, lesson: str, group: str) -> list[Submission]:
        return self._by_group.get((lesson, group), [])

    def add(self, submission: Submission) -> Submission:
        submission = replace(
            submission, recorded_by=submission.recorded_by or current_user(), recorded_at=now()
        )
        details = {
            k: v for k, v in asdict(submission).items() if k not in ("id", "lesson", "members")
        }
        row = [submission.lesson, json.dumps(details, default=datetime.isoformat)]
        id = self.database.execute(
            "INSERT INTO linlab_submission VALUES (NULL, ?, ?)", row
        ).lastrowid
        rows = [(id, *member) for member in submission.members.items()]
        self.database.executemany("INSERT INTO linlab_member VALUES (?, ?, ?)", rows)
        return self._keep(replace(submission, id=id or 0))

    def has_seen_download(self, lesson: str, digest: str) -> bool:
        query = "SELECT 1 FROM linlab_download WHERE lesson = ? AND digest = ?"
        return bool(self.database.execute(query, [lesson, digest]).fetchall())

    def add_download(self, lesson: str, digest: str) -> None:
        self.database.execute(
            "INSERT OR IGNORE INTO linlab_download VALUES (?, ?)", [lesson, digest]
        )

    def _keep(self, submission: Submission) -> Submission:
        self.by_id[submission.id] = submission
        for student in submission.members:
            self._by_student[student].append(submission)
        if submission.group:
            self._by_group[submission.lesson, submission.group].append(submission)
        return submission
