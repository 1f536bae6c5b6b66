"""One student's submissions for one lesson: which of them counts, and when it came."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from autograder.course.policy import Timing
from autograder.people import Person
from autograder.records.notes import Kind, Note
from autograder.records.submissions import Submission

PRESENCE = (Kind.SET_ASIDE, Kind.REMOVED, Kind.RESTORED, Kind.USE)


@dataclass(frozen=True)
class History:
    person: Person
    lesson: str
    # Both in the order in which they were recorded.
    submissions: Sequence[Submission]
    notes: Sequence[Note]

    @cached_property
    def active(self) -> list[Submission]:
        """The submissions that are not set aside."""
        return [each for each in self.submissions if not self.set_aside_by(each)]

    @cached_property
    def chosen(self) -> Submission | None:
        """The submission that staff chose, if they did."""
        note = self.last_note([Kind.USE])
        return next((each for each in self.active if note and each.id == note.submission), None)

    @cached_property
    def latest(self) -> Submission | None:
        return self.latest_of(self.active)

    @property
    def counted(self) -> Submission | None:
        return self.chosen or self.latest

    def latest_of(self, submissions: Sequence[Submission]) -> Submission | None:
        """Go by the LMS's own order where there is one, and else by the order of grading."""
        pool = [each for each in submissions if not each.is_stopgap] or submissions
        if not pool:
            return None
        for order in (self._upload_number, self.submitted_at):
            if order(pool[-1]) is not None:
                # Of equals, `max` takes the first that it meets.
                return max((each for each in reversed(pool) if order(each) is not None), key=order)
        return pool[-1]

    def set_aside_by(self, submission: Submission) -> Note | None:
        note = self.last_note(PRESENCE, submission.id)
        return note if note and note.kind in (Kind.SET_ASIDE, Kind.REMOVED) else None

    def original(self, submission: Submission) -> Submission:
        """Return the student's own upload, if staff gave this file in its place."""
        return next((x for x in self.submissions if x.id == submission.mends), submission)

    def value(self, kind: Kind, submission: Submission, default: Any = None) -> Any:
        note = self.last_note([kind], self.original(submission).id)
        return note.value if note else default

    def submitted_at(self, submission: Submission) -> Any:
        noted = self.value(Kind.SUBMITTED_AT, submission)
        return datetime.fromisoformat(noted) if noted else self.original(submission).submitted_at

    def timing(self, submission: Submission) -> Timing:
        extension = self.last_note([Kind.EXTENDED_TO])
        return Timing(
            self.submitted_at(submission),
            self.value(Kind.MARKED_LATE, submission, self.original(submission).marked_late),
            datetime.fromisoformat(extension.value) if extension else None,
            self.value(Kind.DAYS_SET, submission),
            self.value(Kind.DAYS_REPORTED, submission),
            self.value(Kind.DAYS_CHARGED_BEFORE, submission),
        )

    def last_note(self, kinds: Sequence[Kind], submission: int | None = None) -> Note | None:
        notes = (each for each in reversed(self.notes) if each.kind in kinds)
        return next((each for each in notes if submission in (None, each.submission)), None)

    def _upload_number(self, submission: Submission) -> Any:
        return self.original(submission).upload_number
