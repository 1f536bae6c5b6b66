"""The gradebook as the marking server holds it open, while other commands may come and go."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from autograder.course.folder import Course
from autograder.marking.changes import Change, Refusal, RubricChange, store, store_rubric
from autograder.marking.listing import Listing
from autograder.marking.sheet import Sheet
from autograder.records.database import transaction
from autograder.records.mirror import Mirror
from autograder.records.term import Term


class Desk:
    """Marks are only ever added, so saving one need not wait for a `grade` that holds the course.

    nbgrader's tables do need the course's lock, and are brought up to date once it is free.
    """

    def __init__(self, root: Path, database: sqlite3.Connection) -> None:
        self.root, self.database = root, database
        self._version: int | None = None
        self._is_taken_in = False
        # By lesson, the students whose latest marks nbgrader's tables lack.
        self._not_mirrored: dict[str, set[str]] = defaultdict(set)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Within the block, `term`, `sheet` and `listing` show one state of the gradebook."""
        self.database.execute("BEGIN")
        with self.database:
            self._refresh()
            yield

    def save(self, changes: Sequence[Change]) -> dict[str, str]:
        """Store the changes, and return the reasons for those that are refused, by their keys."""
        refusals = {}
        with self._writing():
            for change in changes:
                try:
                    sheet = self.sheet(change.lesson)
                    if store(sheet, change):
                        self._not_mirrored[change.lesson].add(sheet.by_handle[change.student])
                except Refusal as refusal:
                    refusals[change.key] = str(refusal)
        return refusals

    def save_rubric(self, change: RubricChange) -> None:
        with self._writing():
            store_rubric(self.sheet(change.lesson), change)
            self._not_mirrored[change.lesson].update(self.sheet(change.lesson).histories)

    def catch_up(self) -> None:
        """Exchange marks with nbgrader's tables, if either side may have news for the other."""
        if self._not_mirrored or self._data_version() != self._version or not self._is_taken_in:
            with self._writing():
                pass

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            with Course(self.root).locked_if_free() as is_free, transaction(self.database):
                self._refresh()
                if is_free and not self._is_taken_in:
                    self._take_in()
                yield
                for lesson, students in self._not_mirrored.items() if is_free else ():
                    self._pass_on(lesson, students)
            if is_free:
                self._not_mirrored.clear()
        except BaseException:
            self._version = None  # What is in memory may hold changes that were rolled back.
            raise

    def _take_in(self) -> None:
        """Marks from the formgrader must be known before a page's mark is checked against them."""
        for lesson in self.term.lessons:
            if students := self._mirror(lesson).take_in_marks():
                self._not_mirrored[lesson].update(students)
                self.sheet(lesson).note_change(self.sheet(lesson).histories.keys() & students)
        self._is_taken_in = True

    def _pass_on(self, lesson: str, students: Collection[str]) -> None:
        histories = self.sheet(lesson).histories
        self._mirror(lesson).pass_on_marks(histories[id] for id in students if id in histories)

    def _data_version(self) -> int:
        """Return a number that changes whenever another program has written to the gradebook."""
        return int(self.database.execute("PRAGMA data_version").fetchone()[0])

    def _refresh(self) -> None:
        if (version := self._data_version()) != self._version:
            self.term = Term(Course(self.root), self.database)
            self._mirror = cache(lambda lesson: Mirror(self.term, lesson))
            self.sheet, self.listing = cache(self._new_sheet), cache(self._new_listing)
            self._version, self._is_taken_in = version, False

    def _new_sheet(self, lesson: str) -> Sheet:
        if lesson not in self.term.lessons:
            raise Refusal(f"Nothing is graded for {lesson}.")
        return Sheet(self.term, lesson)

    def _new_listing(self, lesson: str, item: str) -> Listing:
        if item not in [each.id for each in self.sheet(lesson).lesson.items]:
            raise Refusal(f"{lesson} has no exercise or question {item}.")
        return Listing(self.sheet(lesson), item)
