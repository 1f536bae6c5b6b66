"""What grading one notebook yields."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from autograder.lesson import Lesson, Question
from autograder.outcome import Mark, Status
from autograder.repair.display import notebook_for_staff, show_marks
from autograder.runner import Cell


@dataclass(frozen=True)
class GradingResult:
    marks: tuple[Mark, ...]
    repairs: tuple[str, ...]
    # By mark, a digest of the answer, which tells whether a manual mark still applies.
    answers: dict[str, str]
    # The rebuilt notebook, for nbgrader's `autograded` folder.
    notebook: bytes = field(repr=False)


def render(
    lesson: Lesson, rows: Sequence[tuple[Cell, bool]], marks: Sequence[Mark], notes: Sequence[str]
) -> bytes:
    notebook = notebook_for_staff(lesson, rows)
    show_marks(notebook, marks, notes)
    return json.dumps(notebook).encode()


def ungraded(lesson: Lesson, cause: str) -> GradingResult:
    """No score at all, with the cause on every row."""
    marks = tuple(
        Mark(item.id, Status.NEEDS_ATTENTION, None, item.points, cause, written=written)
        for item in lesson.items
        for written in [isinstance(item, Question)]
    )
    blank = [(cell, False) for cell in lesson.cells]
    return GradingResult(marks, (), {}, render(lesson, blank, marks, [cause]))
