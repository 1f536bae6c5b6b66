"""A student's result on one lesson, which is what every report and export is made from."""

from dataclasses import dataclass
from enum import StrEnum

from autograder.people import Person
from autograder.rubric import RubricLine


class Status(StrEnum):
    PASSED = "passed"
    WRONG = "wrong"
    NOT_ATTEMPTED = "not_attempted"
    AWAITING_REVIEW = "awaiting_review"
    NEEDS_ATTENTION = "needs_attention"


@dataclass(frozen=True)
class Loss:
    """Points lost for one reason."""

    points: float
    reason: str


@dataclass(frozen=True)
class Mark:
    """The outcome of one exercise or written question."""

    id: str
    status: Status
    points: float | None  # None while it awaits review or needs attention.
    max_points: float
    message: str = ""
    answer: str = ""  # The student's code or text.
    written: bool = False
    misconception: str = ""  # The catalogue's sentence, if the answer acts like a known one.
    losses: tuple[Loss, ...] = ()
    # Whether `answer` is known to be all of a written answer: it has no picture, file or code.
    is_text_only: bool = False
    # From staff: a comment, and each line of the rubric with whether they ticked it.
    comment: str = ""
    rubric: tuple[tuple[RubricLine, bool], ...] = ()


@dataclass(frozen=True)
class Lateness:
    # None if the work is late, but nobody has said by how much.
    days: int | None = 0
    # The share of the earned points that it costs. None until that can be worked out.
    percent: float | None = 0
    # For the student.
    sentence: str = ""
    # Whether it is known that the LMS will not take off a penalty as well.
    is_ours_alone: bool = True


@dataclass(frozen=True)
class LessonResult:
    person: Person
    lesson: str
    marks: tuple[Mark, ...]
    repairs: tuple[str, ...] = ()
    lateness: Lateness = Lateness()
    feedback_name: str = ""
    # The LMS says that the student has not handed it in for good, and staff have not taken it.
    is_draft: bool = False
    # Of the notebook in `.kept`, if there is one.
    file_digest: str = ""

    @property
    def max_points(self) -> float:
        return sum(mark.max_points for mark in self.marks)

    @property
    def earned(self) -> float | None:
        """The total before any late penalty, or None until every mark is settled."""
        settled = [mark.points for mark in self.marks if mark.points is not None]
        return round(sum(settled), 4) if len(settled) == len(self.marks) else None

    @property
    def penalty(self) -> float:
        """In points, on the marks that are settled so far."""
        so_far = max(sum(mark.points or 0 for mark in self.marks), 0)
        return round(so_far * (self.lateness.percent or 0) / 100, 4)

    @property
    def points(self) -> float | None:
        """The final score, or None while something is `pending`."""
        return None if self.pending else round((self.earned or 0) - self.penalty, 4)

    @property
    def pending(self) -> str:
        """What staff must settle before there is a final score, or ""."""
        statuses = {mark.status for mark in self.marks if mark.points is None}
        if statuses:
            return "awaits review" if statuses == {Status.AWAITING_REVIEW} else "needs attention"
        return self.hold

    @property
    def hold(self) -> str:
        """What staff must decide about the submission as a whole, or ""."""
        if self.is_draft:
            return f"is a draft in the LMS; to count it, see `linlab student {self.person.id}`"
        if self.lateness.percent is None:
            return "is late, and its penalty needs the days late: see `linlab late --help`"
        return ""
