"""The submissions that a download holds, and whether each is new to the records."""

from dataclasses import dataclass
from functools import cached_property

from autograder.formats.dates import try_moment
from autograder.intake.selection import Choice
from autograder.records.history import History
from autograder.records.migration import upload_key
from autograder.records.notes import Kind
from autograder.records.submissions import IN_PLACE, Submission
from autograder.workflow.senders import Sender


@dataclass(frozen=True)
class Arrival:
    """One attempt at one lesson, as the download has it."""

    sender: Sender
    lesson: str
    choice: Choice
    source: str
    # Whether this very zip has been graded for this lesson before.
    in_known_zip: bool

    @property
    def submission(self) -> Submission:
        """Return it as it would be recorded, but for its members."""
        choice, upload = self.choice, self.choice.upload
        return Submission(
            self.lesson,
            self.source,
            choice.digest,
            choice.problem,
            choice.repairs,
            choice.is_stopgap,
            upload.upload_number if upload else None,
            upload.submitted_at if upload else None,
            bool(upload and upload.marked_late),
            self.sender.group(self.lesson),
        )

    @property
    def feedback_name(self) -> str:
        return self.choice.upload.feedback_name if self.choice.upload else ""

    @cached_property
    def history(self) -> History:
        """As it was before this download."""
        return self.sender.history(self.lesson)

    def repeated(self, history: History) -> Submission | None:
        """Return the submission on record that this one is, if any.

        Where uploads have no number or time, an earlier file may have been handed in anew. It is
        then only a repeat if it comes in a zip that was graded before.
        """
        new, lms = self.submission, self.sender.lms
        # `nbgrader collect` copies into `submitted` what may have come from the exchange before.
        own = (x for x in history.submissions if new.source in (x.source, IN_PLACE))
        uploads = [each for each in own if not each.mends]
        has_order = new.submitted_at or (lms.name and not lms.numbers_per_assignment)
        if not has_order and not (self.in_known_zip and not self._has_a_later_time(history)):
            uploads = uploads[-1:]
        return next((each for each in reversed(uploads) if _key(each) == _key(new)), None)

    @property
    def was_replaced_in_format_1(self) -> bool:
        key = upload_key(self.choice.digest, self.choice.problem, self.feedback_name)
        listed = any(x.kind == Kind.REPLACED_BEFORE and x.value == key for x in self.history.notes)
        return listed and not self._has_a_later_time(self.history)

    @property
    def is_new_work(self) -> bool:
        known = {each.file for each in self.history.submissions}
        return self.submission.file not in known and not self.was_replaced_in_format_1

    @property
    def would_replace(self) -> bool:
        """Whether it would take the place of a file that was graded."""
        history, new = self.history, self.submission
        has_graded_work = history.counted and history.counted.file_digest
        return bool(
            has_graded_work
            and self.is_new_work
            and history.latest_of([*history.active, new]) is new
        )

    def _has_a_later_time(self, history: History) -> bool:
        """Return whether it, or the roster's row, has a time after all those on record."""
        row, zone = self.sender.row, self.sender.term.course.settings.time_zone
        stated = row.status.submitted_at if row else ""
        moment = self.submission.submitted_at or (try_moment(stated, zone) if stated else None)
        known = [time for each in history.submissions if (time := history.submitted_at(each))]
        return bool(moment and known and moment > max(known))


def _key(submission: Submission) -> tuple:
    return submission.file, submission.upload_number, submission.submitted_at
