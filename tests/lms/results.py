"""Results without grading anything."""

from autograder.formats.ids import identify
from autograder.outcome import LessonResult, Mark, Status

LESSON = "02_least_squares_line"


def result(person, points=8.0, lesson=LESSON, **details) -> LessonResult:
    """`points` out of 10, or awaiting review if None. `person` may be just an id."""
    status = Status.AWAITING_REVIEW if points is None else Status.WRONG
    who = identify(person) if isinstance(person, str) else person
    return LessonResult(who, lesson, (Mark("fit_slope", status, points, 10),), **details)
