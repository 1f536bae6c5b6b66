"""Runs `linlab` in this process, for tests of whole terms. Each distinct file is graded once."""

import contextlib
import csv
import os
import shutil
import sqlite3
import sys
from unittest import mock

from click.testing import CliRunner

from autograder import cli
from autograder.authoring.catalogue import filled_in, solutions_of
from autograder.authoring.material import shipped
from autograder.files import write
from autograder.grading import executors
from autograder.grading.worker_pool import grade_notebook
from tests.course.solved import lessons
from tests.lms.downloads import zipped
from tests.support import scores

TWO, THREE, FOUR = shipped().lessons[2:5]
GRADE = """UPDATE grade SET manual_score = ?, needs_manual_grade = 0 WHERE id IN (
    SELECT g.id FROM grade g JOIN base_cell c ON c.id = g.cell_id
    JOIN submitted_notebook n ON n.id = g.notebook_id
    JOIN submitted_assignment s ON s.id = n.assignment_id JOIN assignment a ON a.id =
    s.assignment_id WHERE c.name = ? AND s.student_id = ? AND a.name = ?)"""
_graded = {}


def work(name, solved=5, text=None):
    """A notebook with its first few exercises right, and perhaps its first question answered."""
    lesson = next(each for each in lessons() if each.id == name)
    answers = {known.exercise: known.source for known in solutions_of(lesson)[:solved]}
    return filled_in(lesson.handout, answers | ({lesson.questions[0].id: text} if text else {}))


def worth(name, solved=5):
    lesson = next(each for each in lessons() if each.id == name)
    return sum(exercise.points for exercise in lesson.exercises[:solved])


def _grade_once(spec, content):
    if (spec.key, content) not in _graded:
        _graded[spec.key, content] = grade_notebook(spec, content)
    return _graded[spec.key, content]


class Staff:
    def __init__(self, template, folder):
        shutil.copytree(
            template, folder, ignore=shutil.ignore_patterns("linlab*.zip", "data", "figures")
        )
        for name in ("source", "release"):  # Graded work needs the whole of the released `lib`.
            shutil.rmtree(folder / name)
            (folder / name).symlink_to(template / name)
        self.course = folder

    def run(self, *arguments, fails=False):
        executor = contextlib.nullcontext(executors.Executor(_grade_once, 1))
        with (
            contextlib.chdir(self.course),
            mock.patch.object(executors, "this_machine", lambda: executor),
        ):
            done = CliRunner().invoke(cli.main, list(map(str, arguments)), catch_exceptions=False)
        assert fails is None or done.exit_code == fails, done.output
        self.refused = bool(done.exit_code)
        return done.output

    def run_and_get_killed(self, step, *arguments):
        """The process ends without warning at that SQL statement or change of a file."""
        if child := os.fork():
            return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
        steps, connect = iter(range(step)), sqlite3.connect

        def count(*_):
            if next(steps, None) is None:
                os._exit(9)

        def traced(*given, **options):
            database = connect(*given, **options)
            database.set_trace_callback(count)
            return database

        try:
            sqlite3.connect = traced
            sys.addaudithook(lambda event, _: event in ("os.rename", "os.remove") and count())
            self.run(*arguments, fails=None)
        finally:
            os._exit(0)

    def grade(self, files, *options, fails=False):
        """`files` are a download's, by name, or its zip."""
        self.write("in.zip", files if isinstance(files, bytes) else zipped(files))
        return self.run("grade", "in.zip", *options, fails=fails)

    def write(self, name, content):
        write(self.course / name, content)

    def mark(self, student, item, points, lesson=TWO):
        """As the formgrader does. Returns whether it had that student's answer to show."""
        with contextlib.closing(sqlite3.connect(self.course / "gradebook.db")) as book, book:
            return book.execute(GRADE, [points, item, student, lesson]).rowcount == 1

    def scores(self, lesson=TWO):
        return scores(self.course, lesson)

    def exported(self, column=TWO):
        """One column of grades.csv by student, as numbers."""
        self.run("export")
        with (self.course / "results" / "grades.csv").open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        return {row["student"]: float(row[column]) if row.get(column) else None for row in rows}
