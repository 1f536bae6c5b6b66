"""Marks that staff gave. Each belongs to the answer that its marker saw, and none is erased."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, replace

from autograder.outcome import Mark, Status
from autograder.records.results import Results


@dataclass(frozen=True)
class ManualMark:
    id: int | None
    student: str
    lesson: str
    item: str
    # The key of the file that was shown, and the digest of the answer in it.
    file: str
    answer: str
    # None for a comment alone, and for a mark that was taken back.
    points: float | None
    extra: float | None
    comment: str
    marker: str
    time: str

    def is_on(self, file: str, results: Results) -> bool:
        """Return whether that file has the answer that was marked.

        A newer engine may work out other digests, so the marked file's present one counts too.
        """
        answer = results.answer(file, self.item)
        return answer in (self.answer, results.answer(self.file, self.item))


class ManualMarks:
    """One lesson's manual marks."""

    def __init__(self, database: sqlite3.Connection, lesson: str) -> None:
        self.database = database
        self._by_student: dict[str, list[ManualMark]] = defaultdict(list)
        for row in database.execute("SELECT * FROM linlab_mark WHERE lesson = ?", [lesson]):
            self._by_student[row[1]].append(ManualMark(*row))

    def of(self, ids: Iterable[str]) -> list[ManualMark]:
        """Return the marks under any of a student's ids, the earliest first."""
        marks = (mark for id in ids for mark in self._by_student.get(id, []))
        return sorted(marks, key=lambda mark: mark.id or 0)

    def add(self, mark: ManualMark) -> None:
        query = "INSERT INTO linlab_mark VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        id = self.database.execute(query, astuple(mark)).lastrowid
        self._by_student[mark.student].append(replace(mark, id=id))


def mark_in_force(given: Sequence[ManualMark], file: str, results: Results) -> ManualMark | None:
    """Of the marks on one item, return the latest on the answer in `file`."""
    return next((mark for mark in reversed(given) if mark.is_on(file, results)), None)


def with_manual_marks(mark: Mark, given: Sequence[ManualMark], file: str, results: Results) -> Mark:
    """Return the grader's mark as staff have changed it. `given` are their marks on that item."""
    if not given:
        return mark
    current = mark_in_force(given, file, results)
    mark = replace(mark, comment=(current or given[-1]).comment)
    elsewhere = {each.answer: each.points for each in given if not each.is_on(file, results)}
    is_unmarked = current is None or current.points is None
    was_marked = any(points is not None for points in elsewhere.values())
    if is_unmarked and was_marked and mark.status != Status.NEEDS_ATTENTION:
        message = "The answer changed after staff marked it, so they will read it again."
        return replace(mark, status=Status.AWAITING_REVIEW, points=None, message=message)
    base = current.points if current and current.points is not None else mark.points
    if current is None or base is None or (is_unmarked and not current.extra):
        return mark
    points = base + (current.extra or 0)
    mark = replace(
        mark, status=Status.PASSED if points >= mark.max_points else Status.WRONG, points=points
    )
    if is_unmarked:
        return mark
    message = "Marked by staff." + ("" if mark.written else f" The grader said: {mark.message}")
    return replace(mark, message=message, losses=())
