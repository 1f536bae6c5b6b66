"""Which gradebook column each lesson goes into, over a term."""

import pytest

from tests.term.files import canvas, canvas_sheet, cells, moodle, worksheet
from tests.term.staff import THREE, TWO, work, worth

SHEET = canvas_sheet("Lab 2", "HW 1", points=36)
SUMS = [f"{12 + worth(THREE):.2f}", "6.00", ""]
SHARED = '[lessons.02]\ncolumn = "HW 1"\n[lessons.03]\ncolumn = "HW 1"\n'


@pytest.fixture
def graded(staff):
    staff.grade(canvas(20, {1: work(TWO), 2: work(TWO, 3)}))
    staff.grade(canvas(30, {1: work(THREE)}))
    return staff


def test_lessons_named_for_one_column_in_turn_are_added_up(graded):
    assert cells(graded, SHEET, "--column", "02=HW 1") == ["24.00", "12.00", ""]
    assert cells(graded, SHEET, "--column", "03=HW 1") == SUMS
    assert cells(graded, SHEET) == SUMS


def test_course_toml_can_set_the_columns(graded):
    graded.write("course.toml", SHARED)
    assert cells(graded, SHEET) == cells(graded, SHEET, "--lesson", "03") == SUMS
    assert "Change it there" in graded.run(
        "export", "sheet.csv", "--column", "02=Lab 2", fails=True
    )
    graded.write("course.toml", SHARED.replace("HW 1", "HW 9"))
    assert "`HW 9`" in graded.run("export", "sheet.csv", fails=True)


def test_a_column_waits_for_all_its_lessons(graded):
    graded.write("course.toml", SHARED + "[lessons.04]\ncolumn = 51\n")
    graded.write("sheet.csv", SHEET)
    assert "is not graded yet" in graded.run("export", "sheet.csv", fails=True)


def test_a_worksheet_takes_only_the_lesson_whose_participant_numbers_it_has(staff):
    staff.grade(moodle(2, {1: work(TWO)}))
    staff.grade(moodle(3, {1: work(THREE, 1)}))
    assert cells(staff, worksheet(2, {1: "-"}), column=4) == ["12.00"]
    assert "worksheet of the assignment" in staff.run(
        "export", "sheet.csv", "--lesson", "03", fails=True
    )
    assert cells(staff, worksheet(3, {1: "-"}), column=4) == [f"{worth(THREE, 1):.2f}"]
    assert staff.exported().keys() == {"201"}


def test_moodles_ordinary_grade_export_is_filled_once_its_points_are_known(staff):
    staff.grade(moodle(2, {1: work(TWO), 2: work(TWO, 3)}))
    sheet = (
        '"First name","Last name","ID number","Email address","Assignment: Lab 2 (Real)",'
        '"Course total (Real)"\nAnn,Ash,,s1@example.edu,-,-\nBo,Birch,,s2@example.edu,-,-\n'
    )
    staff.write("sheet.csv", sheet)
    assert "`out_of`" in staff.run("export", "sheet.csv", fails=True)
    staff.write("course.toml", "[lessons.02]\nout_of = 90\n")
    assert cells(staff, sheet, column=4) == ["60.00", "30.00"]


def test_a_lesson_with_no_column_is_listed(graded):
    cells(graded, canvas_sheet("Lab 2"))
    assert f"Not filled in: {THREE}" in graded.printed
