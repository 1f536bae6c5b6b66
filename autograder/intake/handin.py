"""What a download holds, in the same terms for every LMS."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from autograder.lms.base import Lms
from autograder.people import Person


@dataclass(frozen=True)
class Upload:
    # The student's own name for the file, with any folders or inner archive before it.
    name: str
    # Reads on demand, so a large class is never in memory at once. May raise LinlabError.
    read: Callable[[], bytes]
    # Where the LMS's bulk upload wants feedback on this file, or "" if it has no such upload.
    feedback_name: str = ""
    # Greater for a later upload where the LMS tells; equal when there is no known order.
    order: int = 0
    submitted_at: datetime | None = None  # With a time zone.
    marked_late: bool = False
    upload_number: int | None = None

    @property
    def is_notebook(self) -> bool:
        return self.name.lower().endswith(".ipynb")


@dataclass(frozen=True)
class HandIn:
    """All that one student handed in, over all attempts."""

    person: Person
    uploads: tuple[Upload, ...]
    # Why staff must look before this can be graded.
    problem: str = ""
    # The lesson folder that the files lay in, in nbgrader's own trees.
    assignment: str = ""
    # False if only text or a link was handed in, or nothing.
    has_file: bool = True


@dataclass(frozen=True)
class Download:
    kind: str  # For people: "Canvas download", "folder of students", ...
    lms: Lms
    hand_ins: tuple[HandIn, ...]
    # Sentences for staff: stray files, no hand-in times.
    remarks: tuple[str, ...] = ()
