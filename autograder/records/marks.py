"""Marks that staff gave. Each belongs to the answer that its marker saw, and none is erased."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace

from autograder.outcome import Mark, Status
from autograder.records.results import Results
from autograder.records.rubrics import Rubrics
from autograder.rubric import RubricLine, score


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
    # Drawn by the marking page, so that a mark which is sent twice is stored once.
    key: str = ""
    # The ids of the rubric's lines that were ticked, or None if the rubric was not used.
    ticks: list[str] | None = None
    # Whether the points follow from the ticks, and so change with the rubric. Else they were typed.
    follows_rubric: bool = False
    # It came in a packet, and clashed with another mark. It does not count.
    is_conflict: bool = False

    @property
    def version(self) -> str:
        """What a page names to show that it has seen this mark."""
        return self.key or str(self.id)

    def is_on(self, file: str, results: Results) -> bool:
        """Return whether that file has the answer that was marked.

        A newer engine may work out other digests, so the marked file's present one counts too.
        """
        answer = results.answer(file, self.item)
        return answer in (self.answer, results.answer(self.file, self.item))


class ManualMarks:
    """One lesson's manual marks."""

    def __init__(
        self, database: sqlite3.Connection, lesson: str, rubrics: Callable[[], Rubrics]
    ) -> None:
        self.database, self.rubrics = database, rubrics
        self._by_student: dict[str, list[ManualMark]] = defaultdict(list)
        self.keys: set[str] = set()
        # The students and items that have ever had a conflict.
        self.clashed: set[tuple[str, str]] = set()
        query = "SELECT * FROM linlab_mark WHERE lesson = ?"
        for *fields, ticks, follows_rubric, is_conflict in database.execute(query, [lesson]):
            fields += [json.loads(ticks), bool(follows_rubric), bool(is_conflict)]
            self._keep(ManualMark(*fields))

    def of(self, ids: Iterable[str], with_conflicts: bool = False) -> list[ManualMark]:
        """Return the marks under any of a student's ids, the earliest first."""
        marks = (mark for id in ids for mark in self._by_student.get(id, []))
        wanted = (self.rescored(mark) for mark in marks if with_conflicts or not mark.is_conflict)
        return sorted(wanted, key=lambda mark: mark.id or 0)

    def add(self, mark: ManualMark) -> None:
        row = asdict(self.rescored(mark)) | {"id": None, "ticks": json.dumps(mark.ticks)}
        query = f"INSERT INTO linlab_mark VALUES ({', '.join('?' * len(row))})"
        self._keep(replace(mark, id=self.database.execute(query, list(row.values())).lastrowid))

    def rescored(self, mark: ManualMark) -> ManualMark:
        """Return the mark with the points that its ticks earn under the present rubric."""
        if not mark.follows_rubric:
            return mark
        rubrics = self.rubrics()
        most = rubrics.max_points.get(mark.item, 0)
        points = score(rubrics.lines(mark.item), mark.ticks or [], most)
        return mark if points == mark.points else replace(mark, points=points)

    def _keep(self, mark: ManualMark) -> None:
        self._by_student[mark.student].append(mark)
        self.keys.add(mark.key)
        if mark.is_conflict:
            self.clashed.add((mark.student, mark.item))


def mark_in_force(given: Sequence[ManualMark], file: str, results: Results) -> ManualMark | None:
    """Of the marks on one item, return the latest on the answer in `file`."""
    return next((mark for mark in reversed(given) if mark.is_on(file, results)), None)


def with_manual_marks(
    mark: Mark,
    given: Sequence[ManualMark],
    file: str,
    results: Results,
    lines: Sequence[RubricLine],
) -> Mark:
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
    status = Status.PASSED if points >= mark.max_points else Status.WRONG
    ticks = current.ticks
    rubric = () if ticks is None else tuple((line, line.is_among(ticks)) for line in lines)
    message = mark.message if is_unmarked else _message(mark)
    return replace(mark, status=status, points=points, message=message, rubric=rubric)


def _message(automatic: Mark) -> str:
    if automatic.written or automatic.points is None:
        return "Marked by staff."
    tests_alone = f"The tests alone gave {automatic.points:g} of {automatic.max_points:g}."
    flaw = "" if automatic.status == Status.PASSED else f" {automatic.message}"
    return f"Staff set this score. {tests_alone}{flaw}"
