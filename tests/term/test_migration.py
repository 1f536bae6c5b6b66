"""A course folder that commit 5301bf2 made, as `tools/make_format_1_course.py` shows."""

import contextlib
import csv
import shutil
import sqlite3
import tarfile
from pathlib import Path

import pytest

from autograder.records.migration import BACKUP
from tests.support import feedback, linlab, run, scores
from tests.term.files import cells
from tests.term.staff import THREE, TWO, Staff, work


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format-1")
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    return folder / "course"


@pytest.fixture
def staff(old, tmp_path):
    return Staff(old, tmp_path / "course")


def dump(path):
    with contextlib.closing(sqlite3.connect(path)) as database:
        return list(database.iterdump())


def grades(course):
    with (course / "results" / "grades.csv").open(encoding="utf-8") as file:
        return [[row[x] for x in ("student", "email", TWO, THREE)] for row in csv.DictReader(file)]


def rows(course, lesson):
    """scores.csv, but for the sentence on a score that staff overrode, which is worded anew."""
    overridden = ("Marked by staff. The grader said", "Staff set this score")
    return [
        {**row, "message": row["message"].startswith(overridden) or row["message"]}
        for own in scores(course, lesson).values()
        for row in own.values()
    ]


def assert_whole(staff, old):
    shutil.rmtree(staff.course / "results")
    staff.run("export")
    assert grades(staff.course) == grades(old)
    assert all(rows(staff.course, lesson) == rows(old, lesson) for lesson in (TWO, THREE))
    assert "Nearly." in feedback(staff.course, "1") and "Look again." in feedback(staff.course, "2")
    assert dump(staff.course / BACKUP) == dump(old / "gradebook.db")


def test_it_opens_whole_and_keeps_a_backup(staff, old):
    assert_whole(staff, old)
    assert staff.exported() == {"1": 11.25, "2": None, "3": 4, "301": None, "302": None}
    assert cells(staff, (old / "sheet.csv").read_text()) == ["11.25", "", "4.00"]
    assert "1 points, “Look again.”, on an earlier answer" in staff.run("student", 2)


def test_a_migration_that_is_killed_at_any_step_is_repeated(old, tmp_path):
    kills = 0
    for step in range(0, 400, 13):
        staff = Staff(old, tmp_path / str(step))
        kills += staff.run_and_get_killed(step, "export")
        assert_whole(staff, old)
    assert kills > 10


def test_its_downloads_undo_nothing_and_its_own_lib_still_grades(staff, old):
    for name in ("second.zip", "first.zip", "moodle.zip"):
        assert "Changed scores" not in staff.run("grade", name)
    assert_whole(staff, old)
    needs_a_run = work(TWO, 4).replace(
        b'"import numpy as np', b'"%pylab inline\\nimport numpy as np'
    )
    staff.write("new.ipynb", needs_a_run)
    staff.run("grade", "new.ipynb", "--student", 3)
    assert staff.exported()["3"] == 9


def test_its_own_nbgrader_config_and_lessons_still_work(old, tmp_path):
    course = shutil.copytree(old, tmp_path / "course")
    run(course, "nbgrader", "autograde", TWO, "--force", "--student", "1")
    run(course, "nbgrader", "export")
    with (course / "grades.csv").open() as file:
        found = {
            x["student_id"]: x["score"] for x in csv.DictReader(file) if x["assignment"] == TWO
        }
    assert [found[id] for id in "123"] == ["11.25", "", "4"]
    linlab(course, "release", "02")
