"""What a course's `nbgrader_config.py` plugs into nbgrader, so that there is one grading path."""

import atexit
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import NotebookExporter
from nbgrader.plugins import ExportPlugin
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets import Bool

from autograder.course.folder import Course
from autograder.course.policy import final_score
from autograder.errors import LinlabError
from autograder.export.table import Cell, to_csv
from autograder.files import write
from autograder.grading.cluster import Place
from autograder.grading.judge import grade_notebook
from autograder.grading.kit import course_kit
from autograder.records import gradebook
from autograder.records.ledger import Receipt, records, standings
from autograder.repair.display import notebook_for_staff
from autograder.repair.notebook import read_notebook
from autograder.repair.work import Work
from autograder.sandbox.confinement import Confinement
from autograder.standing import Standing, Status
from autograder.workflow.collect import collect
from autograder.workflow.grade import grade_receipt
from autograder.workflow.in_kernel import ORIGINAL_KEY
from autograder.workflow.publish import publish

EXPORT_COLUMNS = [
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score"),
]


def whatever_its_name(notebooks: list[str], **_: Any) -> None:
    """nbgrader would skip a renamed file. It now asks `Repair` for the lesson's name instead."""
    folder = Path(notebooks[0]).parent
    notebooks[:] = [str(folder / f"{folder.name}.ipynb")]


class Repair(NotebookExporter):
    """Reads a submission by content, as `linlab grade` does, and rebuilds it on the lesson."""

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        course = _course(self)
        lesson, student = (resources["nbgrader"][key] for key in ("assignment", "student"))
        if Path(filename).resolve() != course.submitted(student, lesson).resolve():
            return super().from_filename(filename, resources, **options)
        with course.locked():
            receipt = _collected(course, lesson, student)
        # nbgrader's own executor would give the blank lesson zeros.
        if receipt.problem and "Grade" not in str(self.config.Autograde.autograde_preprocessors):
            raise LinlabError(receipt.problem)
        kept = course.kept(receipt.file_digest)
        cells = [] if receipt.problem else read_notebook(kept.read_bytes()).cells
        work = Work(course.lessons[lesson], cells)
        notebook = nbformat.v4.to_notebook_json(notebook_for_staff(work.lesson, work.rebuilt()))
        notebook.metadata = {**notebook.metadata, ORIGINAL_KEY: receipt.file_digest}
        resources["metadata"] = {"name": lesson, "path": str(Path(filename).parent)}
        return self.from_notebook_node(notebook, resources, **options)


class Grade(NbGraderPreprocessor):
    """Takes the place of nbgrader's `Execute` and `SaveAutoGrades`."""

    unconfined = Bool(False, help="Run student code with no confinement.").tag(config=True)

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        course = _course(self)
        lesson, student = (resources["nbgrader"][key] for key in ("assignment", "student"))
        kit = course_kit(course, lesson, Confinement.NONE if self.unconfined else Confinement.FULL)
        with course.locked(), gradebook.opened(course) as book:
            receipt = _collected(course, lesson, student)
            earlier = records(course, lesson, student).get(student)
            record = grade_receipt(course, kit, receipt, earlier, Place(grade_notebook, 1))
            gradebook.save(book, lesson, [record])
        if receipt.problem:
            self.log.warning("%s needs attention, and has no score. %s", student, receipt.problem)
        _publish_at_exit(course.root, lesson)
        return nbformat.read(course.autograded(student, lesson), 4), resources


class Export(ExportPlugin):
    """nbgrader's columns, with the penalties of `course.toml`, and no score for unread work."""

    def export(self, book: Any) -> None:
        course = _course(self)
        rows: list[list[Cell]] = [list(EXPORT_COLUMNS)]
        for assignment in book.assignments:
            if not self.assignment or assignment.name in map(str, self.assignment):
                rows += self._rows(course, assignment, book.students)
        write(Path(self.to or "grades.csv"), to_csv(rows))

    def _rows(self, course: Course, assignment: Any, students: list[Any]) -> list[list[Cell]]:
        submissions = {each.student_id: each for each in assignment.submissions}
        everyone = standings(course, assignment.name, records(course, assignment.name))
        ours = {each.person.id: each for each in everyone}
        rows = []
        for student in students:
            if not self.student or student.id in map(str, self.student):
                submission = submissions.get(student.id)
                times = [assignment.duedate, submission and submission.timestamp]
                row = [assignment.name, *(moment and str(moment) for moment in times), student.id]
                row += [student.last_name, student.first_name, student.email]
                scores = _scores(course, submission, ours.get(student.id))
                scores = scores if submissions else [None] * len(scores)  # Not graded yet.
                rows.append([*row, *scores, assignment.max_score])
        return rows


def _scores(course: Course, submission: Any, standing: Standing | None) -> list[Cell]:
    if standing and any(mark.status == Status.NEEDS_ATTENTION for mark in standing.marks):
        return [None, None, None]
    raw = submission.score if submission else 0
    penalty = raw * final_score(standing, course.settings).percent_off / 100 if standing else 0
    return [raw, penalty, raw - penalty]


def _course(part: Any) -> Course:
    return Course(Path(part.config.CourseDirectory.root).resolve())


def _collected(course: Course, lesson: str, student: str) -> Receipt:
    if lesson not in course.lessons:
        raise LinlabError(f"{lesson} is not a lesson that `linlab release` has released.")
    receipts, _ = collect(course, course.submitted(student, lesson).parent, lesson)
    receipt = receipts[0] if receipts else records(course, lesson, student)[student].receipt
    return replace(receipt, person=replace(receipt.person, id=student))


@cache
def _publish_at_exit(root: Path, lesson: str) -> None:
    atexit.register(lambda: publish(Course(root), lesson))
