"""What markers change, and the rules by which a change is stored or refused."""

import json
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta

from autograder.errors import LinlabError
from autograder.marking.questions import rubric_version
from autograder.marking.sheet import Sheet
from autograder.records.marks import ManualMark
from autograder.rubric import EVERY_LINE, RubricLine

MAX_COMMENT, MAX_LINES = 10_000, 50
Name = Annotated[str, Meta(min_length=1, max_length=100)]
Shape = TypeVar("Shape")


@dataclass(frozen=True)
class Change:
    """One answer's mark, as a marker has left it."""

    key: Name
    lesson: str
    item: str
    # The student's handle, and the file and answer that were on screen.
    student: str
    submission: int
    file: str
    answer: str
    # The versions of this answer's mark that the marker has seen. "" stands for no mark.
    replaces: list[str]
    ticks: list[str] | None
    # Only if they were typed.
    points: float | None
    comment: str
    marker: Name
    time: Annotated[datetime, Meta(tz=True)]


@dataclass(frozen=True)
class RubricChange:
    lesson: str
    item: str
    version: str
    lines: Annotated[list[RubricLine], Meta(max_length=MAX_LINES)]
    marker: Name


class Refusal(LinlabError):
    """A change that is not stored. The message says why."""


class Clash(Refusal):
    """The answer has a mark that the marker has not seen."""


def decoded(content: bytes, shape: type[Shape]) -> Shape:
    try:
        return msgspec.convert(json.loads(content), shape)
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise Refusal(f"It does not have the expected form: {error}.") from None


def store(sheet: Sheet, change: Change, keep_clash: bool = False) -> bool:
    """Store the change, and return whether it was new. Call it within a transaction.

    With `keep_clash`, a change that clashes is stored as a conflict before `Clash` is raised.
    """
    marks = sheet.term.marks(change.lesson)
    if change.key in marks.keys:
        return False
    mark = marks.rescored(_as_mark(sheet, change))
    current = sheet.in_force(mark.student, mark.item)
    mark = replace(mark, extra=current.extra if current else None)
    clashes = current and current.version not in change.replaces and not _is_empty(current)
    if current and clashes and _content(current) == _content(mark):
        return False
    if not clashes or keep_clash:
        sheet.term.rubrics(change.lesson).pin(change.item)
        marks.add(replace(mark, is_conflict=bool(clashes)))
        sheet.note_change([mark.student])
    if current and clashes:
        raise Clash(f"{_described(mark)}, but {_described(current)} meanwhile.")
    return True


def store_rubric(sheet: Sheet, change: RubricChange) -> None:
    """Call it within a transaction."""
    rubrics = sheet.term.rubrics(change.lesson)
    if change.item not in [each.id for each in sheet.lesson.questions]:
        raise Refusal("Only a written question has a rubric.")
    if change.version != rubric_version(sheet, change.item):
        raise Refusal("Someone else has changed the rubric. Close this, and open it again.")
    most, ids = rubrics.max_points[change.item], {line.id for line in change.lines}
    if len(ids - {EVERY_LINE}) < len(change.lines):
        raise Refusal("Each line needs an id of its own.")
    for line in change.lines:
        if not 0 < len(line.text.strip()) <= MAX_COMMENT:
            raise Refusal(f"Each line needs a text, of at most {MAX_COMMENT:,} characters.")
        if not -most <= line.points <= most:
            raise Refusal(f"A line can be worth from −{most:g} to {most:g} points.")
    in_force = filter(None, (sheet.in_force(id, change.item) for id in sheet.histories))
    ticked = {id for mark in in_force for id in mark.ticks or []}
    for line in rubrics.lines(change.item):
        if line.id in ticked - ids:
            raise Refusal(f"“{line.text}” is ticked for some answers. Give it 0 points instead.")
    rubrics.change(change.item, change.lines, change.marker)
    sheet.note_new_rubric()


def _as_mark(sheet: Sheet, change: Change) -> ManualMark:
    """Return the mark that the change asks for, unless it is impossible or its answer is gone."""
    student, rubrics = sheet.by_handle.get(change.student), sheet.term.rubrics(change.lesson)
    if not student or change.item not in rubrics.max_points:
        raise Refusal("This work no longer counts.")
    most = rubrics.max_points[change.item]
    if change.points is not None and not 0 <= change.points <= most:
        raise Refusal(f"The score must be from 0 to {most:g}.")
    if set(change.ticks or []) - {EVERY_LINE, *(x.id for x in rubrics.lines(change.item))}:
        raise Refusal("A line that was ticked is no longer in the rubric.")
    if len(change.comment) > MAX_COMMENT:
        raise Refusal(f"A comment can have at most {MAX_COMMENT:,} characters.")
    mark = ManualMark(
        id=None,
        student=student,
        lesson=change.lesson,
        item=change.item,
        file=change.file,
        answer=change.answer,
        points=change.points,
        extra=None,
        comment=change.comment,
        marker=change.marker,
        time=change.time.astimezone(UTC).isoformat(timespec="seconds"),
        key=change.key,
        ticks=change.ticks,
        follows_rubric=change.points is None and change.ticks is not None,
    )
    if not mark.is_on(sheet.counted[student].file, sheet.term.results(change.lesson)):
        raise Refusal("The student has handed in another answer, which needs a mark of its own.")
    return mark


def _content(mark: ManualMark) -> tuple:
    return mark.points, sorted(mark.ticks or []), mark.comment


def _is_empty(mark: ManualMark) -> bool:
    """Return whether it only takes back another mark, so that replacing it loses nothing."""
    return mark.points is None and not mark.comment


def _described(mark: ManualMark) -> str:
    points = "no score" if mark.points is None else f"{mark.points:g}"
    return f"{mark.marker} gave {points}" + (f" (“{mark.comment}”)" if mark.comment else "")
