"""One id for each student, and what staff can do with `linlab student`."""

import pytest

from tests.lms import downloads
from tests.support import run
from tests.term.files import canvas, canvas_sheet, cells, moodle
from tests.term.staff import THREE, TWO, work, worth

QUESTION = "one_bad_point"
TOTAL = round(100 * (14 + worth(THREE)) / 36, 2)


@pytest.fixture
def twice(staff):
    """One simulated student, from a folder and then from Canvas."""
    staff.write("class/ann/a.ipynb", work(TWO, text="Tall."))
    staff.run("grade", "class")
    staff.mark("ann", QUESTION, 2)
    staff.grade(canvas(30, {1: work(THREE)}))
    return staff


def test_two_ids_that_may_be_one_student_get_no_total(twice):
    assert twice.exported("total_percent") == {"1": None, "ann": None}
    assert "--join" in (twice.course / "results" / "grades.csv").read_text()


def test_joining_keeps_the_marks_and_can_be_undone(twice):
    assert "Joined with ann" in twice.run("student", 1, "--join", "ann")
    assert twice.exported("total_percent") == {"1": TOTAL}
    assert [each.name for each in (twice.course / "results" / TWO / "feedback").iterdir()] == [
        "1.html"
    ]
    assert twice.mark("1", "read_the_residuals", 1) and not twice.mark("ann", QUESTION, 0)
    assert "1 unchanged" in twice.run("grade", "class")
    assert twice.exported() == {"1": 15}
    twice.run("student", 1, "--separate", "ann")
    assert twice.exported() == {"1": None, "ann": 14}


def test_a_roster_with_both_ids_joins_them_for_good(twice):
    twice.write("roster.csv", "id,username\n1,ann\n")
    assert twice.exported("total_percent") == {"ann": TOTAL}
    (twice.course / "roster.csv").unlink()
    assert twice.exported("total_percent") == {"ann": TOTAL}


def test_the_lmss_own_sheet_joins_them_too(twice):
    assert cells(twice, canvas_sheet("Lab 3", "Lab 2")) == ["14.00", "", ""]
    assert "is the same student as ann" in twice.printed


def test_moodle_numbers_that_coincide_do_not_make_one_student_of_two(staff):
    staff.grade(moodle(2, {1: work(TWO)}))
    staff.grade({"Bo Birch_201_assignsubmission_file/a.ipynb": work(THREE)})
    assert staff.exported("total_percent") == {"201": None, "201-2": None}


def test_a_mark_returns_with_the_answer_that_it_was_given_to(staff):
    for number, text in enumerate(["Tall.", None, "Short.", "Tall."]):
        staff.grade(canvas(20 + number, {1: work(TWO, number + 2, text)}), "--lesson", "02")
        if number == 0:
            staff.mark("1", QUESTION, 2)
        assert staff.exported() == {"1": [6, None, None, 14][number]}
    shown = staff.run("student", 1)
    assert "Mark on one_bad_point: 2 points, on the answer in submission 1, 4 (formgrader" in shown


def test_a_wrong_upload_is_set_aside_and_can_be_taken_back(staff):
    staff.grade(canvas(20, {1: work(TWO, text="Tall."), 2: work(TWO)}))
    staff.mark("1", QUESTION, 2)
    later = canvas(21, {1: work(TWO, 1)}) | canvas(20, {2: work(TWO)})
    staff.grade(later)
    assert "Submission 3 set aside (" in staff.run("student", 1, "--set-aside", 3)
    assert "is set aside" in staff.grade(later)
    assert staff.exported() == {"1": 14, "2": 12}
    staff.run("student", 1, "--set-aside", 1)
    assert staff.exported() == {"2": 12} and not staff.mark("1", QUESTION, 0)
    staff.run("student", 1, "--use", 1)
    assert staff.exported() == {"1": 14, "2": 12}


def test_a_mended_file_stays_until_the_student_hands_in_again(staff):
    staff.grade(canvas(20, {1: b"{", 2: work(TWO)}))
    staff.write("mended.ipynb", work(TWO, 3))
    staff.run("grade", "mended.ipynb", "--student", 1)
    assert "Staff chose" in staff.grade(canvas(20, {1: b"{", 2: work(TWO)}))
    assert staff.exported()["1"] == 6
    staff.grade(canvas(21, {1: work(TWO)}) | canvas(20, {2: work(TWO)}))
    assert staff.exported()["1"] == 12


def test_nbgrader_can_still_remove_a_student(twice):
    run(twice.course, "nbgrader", "db", "student", "remove", "1", "--force")
    assert twice.exported() == {"ann": 14}
    twice.grade(canvas(30, {1: work(THREE)}))
    assert twice.exported(THREE)["1"] == worth(THREE)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["nobody"], "Nobody on record"),
        (["ash"], "By name, it could be: 1"),
        (["ann", "--use", "2"], "has no submission 2"),
        (["ann", "--days-late", "soon"], "whole number"),
        (["ann", "--join", "1", "--days-late", "1"], "Say which lesson"),
        (["ann", "--separate", "1"], "was not joined"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(twice, arguments, said):
    assert said in twice.run("student", *arguments, fails=True)
    assert twice.exported() == {"1": None, "ann": 14}


def test_gradescopes_lessons_are_joined_though_the_sid_came_late(staff):
    for lesson, sid in [(TWO, ""), (THREE, "7")]:
        who = f'submission_1:\n  :submitters:\n  - {{":sid": "{sid}", ":email": jo@example.edu}}\n'
        staff.grade({"submission_metadata.yml": who.encode(), "submission_1/a.ipynb": work(lesson)})
    assert staff.exported() == {"jo@example.edu": 12}


@pytest.mark.parametrize("lms", downloads.WITH_SHEETS)
def test_the_lmss_sheet_can_serve_as_the_roster(staff, lms):
    sheet = downloads.sheet(lms, range(4), points=18)
    staff.write("roster.csv", sheet)
    printed = staff.grade(downloads.download(lms, {index: work(TWO, index) for index in range(3)}))
    assert "Anne-Marie" in printed.partition("Nothing handed in")[2] and "doubt" not in printed
    staff.run("export", "roster.csv", "-o", "filled")
    filled = downloads.grades(lms, (staff.course / "filled").read_bytes())
    assert filled == {0: 0, 1: 2, 2: 4, 3: None}
