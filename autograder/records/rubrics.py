"""Each question's rubric: as it was released, and then as markers have changed it."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import asdict

from autograder.lesson import Lesson
from autograder.records.database import now
from autograder.rubric import RubricLine

Lines = tuple[RubricLine, ...]


class Rubrics:
    """One lesson's rubrics. Every version is kept."""

    def __init__(self, database: sqlite3.Connection, lesson: Lesson) -> None:
        self.database, self.lesson = database, lesson
        self.max_points = {each.id: each.points for each in lesson.items}
        self._released = {each.id: each.guide.lines for each in lesson.questions}
        self._versions: dict[str, list[Lines]] = {}
        query = "SELECT item, lines FROM linlab_rubric WHERE lesson = ? ORDER BY id"
        for item, text in database.execute(query, [lesson.id]):
            lines = tuple(RubricLine(**line) for line in json.loads(text))
            self._versions.setdefault(item, []).append(lines)

    def lines(self, item: str) -> Lines:
        return self._versions[item][-1] if item in self._versions else self._released.get(item, ())

    def pin(self, item: str) -> None:
        """Store the released rubric, so that releasing another cannot change what a tick means."""
        if item in self._released and item not in self._versions:
            self._add(item, self._released[item], "the lesson")

    def was_released_anew(self, item: str) -> bool:
        """Return whether the lesson now has a rubric that the markers have never used."""
        return item in self._versions and self._released.get(item) not in self._versions[item]

    def change(self, item: str, lines: Sequence[RubricLine], marker: str) -> None:
        self.pin(item)
        self._add(item, tuple(lines), marker)

    def _add(self, item: str, lines: Lines, marker: str) -> None:
        row = [self.lesson.id, item, json.dumps(list(map(asdict, lines))), marker, now()]
        self.database.execute("INSERT INTO linlab_rubric VALUES (NULL, ?, ?, ?, ?, ?)", row)
        self._versions.setdefault(item, []).append(lines)
