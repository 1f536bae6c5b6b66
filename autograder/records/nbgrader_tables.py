"""One lesson's rows in nbgrader's own tables, by plain SQL, since nbgrader is slow to load."""

import json
import sqlite3
import uuid
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from autograder.errors import LinlabError
from autograder.people import Person
from autograder.runner import ANSWER_SUFFIX

# The formgrader puts names into its pages unescaped.
LOOK_ALIKES = str.maketrans("<>\"'&\\", "‹›”’＆＼")
OF_STUDENTS = """
    JOIN submitted_notebook n ON n.id = t.notebook_id
    JOIN submitted_assignment s ON s.id = n.assignment_id
    WHERE s.assignment_id = ? AND s.student_id IN (SELECT value FROM json_each(?))"""
# What staff can enter for one item: a score, extra credit and a comment.
Entered = list
NOTHING_ENTERED: Entered = [None, None, ""]


class NbgraderTables:
    def __init__(self, database: sqlite3.Connection, lesson: str) -> None:
        self.database = database
        query = "SELECT assignment_id, id FROM notebook WHERE name = ?"
        if not (found := database.execute(query, [lesson]).fetchone()):
            raise LinlabError(f"The gradebook lacks {lesson}. Run `linlab release {lesson}`.")
        self.assignment, self.notebook = found
        query = "SELECT type, name, id FROM base_cell WHERE notebook_id = ?"
        cells = database.execute(query, [self.notebook]).fetchall()
        # By exercise or question: the cell that takes its score, and the one that takes a comment.
        self.grade_cells = {name: id for kind, name, id in cells if kind == "GradeCell"}
        self.comment_cells = {
            name.removesuffix(ANSWER_SUFFIX): id
            for kind, name, id in cells
            if kind == "SolutionCell"
        }

    def students(self) -> set[str]:
        query = "SELECT student_id FROM submitted_assignment WHERE assignment_id = ?"
        return {student for (student,) in self.database.execute(query, [self.assignment])}

    def entered(self, students: Collection[str]) -> dict[str, dict[str, Entered]]:
        """Return what is in the fields that staff fill in, by student and item."""
        found: dict[str, dict[str, Entered]] = defaultdict(dict)
        items = {
            id: item
            for cells in (self.grade_cells, self.comment_cells)
            for item, id in cells.items()
        }
        given = [self.assignment, json.dumps(list(students))]
        query = f"""SELECT s.student_id, t.cell_id, t.manual_score, t.extra_credit FROM grade t
            {OF_STUDENTS} AND (t.manual_score IS NOT NULL OR t.extra_credit)"""
        for student, cell, score, extra in self.database.execute(query, given):
            found[student][items[cell]] = [score, extra or None, ""]
        query = f"""SELECT s.student_id, t.cell_id, t.manual_comment FROM comment t
            {OF_STUDENTS} AND t.manual_comment <> ''"""
        for student, cell, comment in self.database.execute(query, given):
            found[student].setdefault(items[cell], [*NOTHING_ENTERED])[2] = comment
        return found

    def write_student(self, person: Person) -> None:
        first, _, last = person.name.translate(LOOK_ALIKES).rpartition(" ")
        self.database.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", [person.id])
        if person.name:
            query = "UPDATE student SET first_name = ?, last_name = ? WHERE id = ?"
            self.database.execute(query, [first, last, person.id])
        if person.email:
            query = "UPDATE student SET email = ? WHERE id = ?"
            self.database.execute(query, [person.email.translate(LOOK_ALIKES), person.id])

    def write_submission(
        self,
        student: str,
        timestamp: str | None,
        penalty: float,
        scores: Mapping[str, Sequence],
        entered: Mapping[str, Entered],
    ) -> None:
        """`scores` has each item's automatic score, and whether it awaits a marker."""
        assignment = {"assignment_id": self.assignment, "student_id": student}
        id = self._put("submitted_assignment", assignment, {"timestamp": timestamp})
        notebook = {"notebook_id": self.notebook, "assignment_id": id}
        id = self._put("submitted_notebook", notebook, {"late_submission_penalty": penalty or None})
        query = "UPDATE submitted_notebook SET flagged = 0 WHERE id = ? AND flagged IS NULL"
        self.database.execute(query, [id])
        for item, (automatic, awaits_marker) in scores.items():
            score, extra, comment = entered.get(item, NOTHING_ENTERED)
            fields = {"auto_score": automatic, "needs_manual_grade": awaits_marker}
            fields |= {"manual_score": score, "extra_credit": extra}
            self._put("grade", {"cell_id": self.grade_cells[item], "notebook_id": id}, fields)
            key = {"cell_id": self.comment_cells[item], "notebook_id": id}
            self._put("comment", key, {"manual_comment": comment or None})

    def delete_submission(self, student: str) -> None:
        """The student goes too, if this was their only submission."""
        submission = (
            "SELECT id FROM submitted_assignment WHERE assignment_id = :a AND student_id = :s"
        )
        notebook = f"SELECT id FROM submitted_notebook WHERE assignment_id IN ({submission})"
        for statement in [
            f"DELETE FROM grade WHERE notebook_id IN ({notebook})",
            f"DELETE FROM comment WHERE notebook_id IN ({notebook})",
            f"DELETE FROM submitted_notebook WHERE id IN ({notebook})",
            f"DELETE FROM submitted_assignment WHERE id IN ({submission})",
            "DELETE FROM student WHERE id = :s AND NOT EXISTS "
            "(SELECT 1 FROM submitted_assignment WHERE student_id = :s)",
        ]:
            self.database.execute(statement, {"a": self.assignment, "s": student})

    def _put(self, table: str, key: Mapping[str, str], fields: Mapping[str, object]) -> str:
        """Add the row with this key, or change it. Returns its id."""
        row = {"id": uuid.uuid4().hex, **key, **fields}
        changes = ", ".join(f"{name} = excluded.{name}" for name in fields)
        query = f"""INSERT INTO {table} ({", ".join(row)}) VALUES ({", ".join("?" * len(row))})
            ON CONFLICT ({", ".join(key)}) DO UPDATE SET {changes}"""
        self.database.execute(query, list(row.values()))
        query = f"SELECT id FROM {table} WHERE {' AND '.join(f'{name} = ?' for name in key)}"
        return str(self.database.execute(query, list(key.values())).fetchone()[0])
