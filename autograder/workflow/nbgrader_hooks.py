"""What a course's `nbgrader_config.py` plugs into nbgrader, so that there is one grading path."""

import atexit
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import NotebookExporter
from nbgrader.plugins import ExportPlugin
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets import Bool
from traitlets.utils.importstring import import_item

from autograder.course.folder import Course
from autograder.errors import LinlabError
from autograder.export.table import Value, to_csv
from autograder.files import write
from autograder.formats.ids import identify
from autograder.grading.executors import Executor
from autograder.grading.spec import course_spec
from autograder.grading.worker_pool import grade_notebook
from autograder.outcome import LessonResult
from autograder.records.mirror import Mirror
from autograder.records.opening import open_term
from autograder.records.submissions import Submission
from autograder.records.term import Term
from autograder.repair.display import notebook_for_staff
from autograder.repair.notebook import NotebookFile, read_notebook
from autograder.repair.work import Work
from autograder.sandbox.confinement import Confinement
from autograder.workflow.collect import collect
from autograder.workflow.grade import grade
from autograder.workflow.in_kernel import ORIGINAL_KEY
from autograder.workflow.learn import learn_from
from autograder.workflow.publish import publish

EXPORT_COLUMNS = [
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score"),
]


def whatever_its_name(notebooks: list[str], **_: Any) -> None:
    """Make nbgrader ask for the lesson's own file name, since it would skip a renamed notebook.

    `Repair` then finds the student's file.
    """
    folder = Path(notebooks[0]).parent
    notebooks[:] = [str(folder / f"{folder.name}.ipynb")]


class Repair(NotebookExporter):
    """Reads a submission by content, as `linlab grade` does, and rebuilds it on the lesson."""

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        course = _course(self)
        lesson, student = (resources["nbgrader"][key] for key in ("assignment", "student"))
        if Path(filename).resolve() != course.submitted(student, lesson).resolve():
            return super().from_filename(filename, resources, **options)
        with open_term(course) as term:
            submission = _collected(term, lesson, student)
        # nbgrader's own executor would give the blank lesson zeros.
        if submission.problem and not self._is_graded_by_us():
            raise LinlabError(submission.problem)
        kept = course.kept(submission.file_digest)
        file = NotebookFile([], b"") if submission.problem else read_notebook(kept.read_bytes())
        work = Work.in_file(course.lessons[lesson], file)
        notebook = nbformat.v4.to_notebook_json(notebook_for_staff(work.lesson, work.rebuilt()))
        notebook.metadata = {**notebook.metadata, ORIGINAL_KEY: submission.file_digest}
        resources["metadata"] = {"name": lesson, "path": str(Path(filename).parent)}
        return self.from_notebook_node(notebook, resources, **options)

    def _is_graded_by_us(self) -> bool:
        listed = self.config.Autograde.get("autograde_preprocessors", [])
        steps = listed if isinstance(listed, list) else []
        return Grade in [import_item(each) if isinstance(each, str) else each for each in steps]


class Grade(NbGraderPreprocessor):
    """Takes the place of nbgrader's `Execute` and `SaveAutoGrades`."""

    unconfined = Bool(False, help="Run student code with no confinement.").tag(config=True)

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        course = _course(self)
        lesson, student = (resources["nbgrader"][key] for key in ("assignment", "student"))
        spec = course_spec(
            course, lesson, Confinement.NONE if self.unconfined else Confinement.FULL
        )
        with open_term(course) as term:
            id = _student_id(term, student)
            grade(term, spec, Executor(grade_notebook, 1), id)
            problem = _counted(term, lesson, student).problem
        if problem:
            self.log.warning("%s needs attention, and has no score. %s", student, problem)
        _publish_at_exit(course.root, lesson)
        return nbformat.read(course.autograded(id, lesson), 4), resources


class Export(ExportPlugin):
    """nbgrader's columns, with the same final scores as `linlab export`."""

    def export(self, book: Any) -> None:
        rows: list[list[Value]] = [list(EXPORT_COLUMNS)]
        with open_term(_course(self)) as term:
            learn_from(term, term.course.roster)
            for lesson in term.lessons:
                Mirror(term, lesson).bring_up_to_date()
            for assignment in book.assignments:
                if not self.assignment or assignment.name in map(str, self.assignment):
                    rows += self._rows(term, assignment, book.students)
        write(Path(self.to or "grades.csv"), to_csv(rows))

    def _rows(self, term: Term, assignment: Any, students: list[Any]) -> list[list[Value]]:
        submissions = {each.student_id: each for each in assignment.submissions}
        graded = Mirror(term, assignment.name).shown if assignment.name in term.lessons else {}
        results = term.lesson_results(assignment.name) if graded else []
        ours = {each.person.id: each for each in results if each.person.id in graded}
        rows = []
        for student in students:
            if not self.student or student.id in map(str, self.student):
                submission = submissions.get(student.id)
                times = [assignment.duedate, submission and submission.timestamp]
                row = [assignment.name, *(moment and str(moment) for moment in times), student.id]
                row += [student.last_name, student.first_name, student.email]
                scores = _scores(submission, ours.get(student.id))
                scores = scores if submissions else [None] * len(scores)  # Not graded yet.
                rows.append([*row, *scores, assignment.max_score])
        return rows


def _scores(submission: Any, result: LessonResult | None) -> list[Value]:
    """Work that nbgrader's own executor has graded has no result of ours, and keeps its own."""
    if result:
        return [None] * 3 if result.pending else [result.earned, result.penalty, result.points]
    if submission and submission.needs_manual_grade:
        return [None] * 3
    raw, penalty = (submission.score, submission.late_submission_penalty) if submission else (0, 0)
    return [raw, penalty, raw - penalty]


def _course(part: Any) -> Course:
    return Course(Path(part.config.CourseDirectory.root).resolve())


def _collected(term: Term, lesson: str, student: str) -> Submission:
    if lesson not in term.course.lessons:
        raise LinlabError(f"{lesson} is not a lesson that `linlab release` has released.")
    collect(term, term.course.submitted(student, lesson).parent, [lesson])
    return _counted(term, lesson, student)


def _student_id(term: Term, folder: str) -> str:
    """Return our id for the student whose folder in `submitted` has this name."""
    return term.students.find(identify(folder))[0].id


def _counted(term: Term, lesson: str, student: str) -> Submission:
    if not (counted := term.history(_student_id(term, student), lesson).counted):
        raise LinlabError(f"No submission of {student} counts. See `linlab student {student}`.")
    return counted


@cache
def _publish_at_exit(root: Path, lesson: str) -> None:
    def publish_lesson() -> None:
        with open_term(Course(root)) as term:
            publish(term, lesson)

    atexit.register(publish_lesson)
