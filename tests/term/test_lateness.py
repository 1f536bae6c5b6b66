"""Penalties rest on known days, and are charged by one party only."""

import pytest

from tests.support import feedback
from tests.term.files import LATE_POLICY, canvas, canvas_sheet, cells, moodle, worksheet
from tests.term.staff import THREE, TWO, work, worth

SHEET = canvas_sheet("Lab 2")
THURSDAY = "Thursday, 5 March 2026, 12:00 PM"


def policy(staff, more=""):
    staff.write("course.toml", LATE_POLICY.format(more=more))


@pytest.fixture
def late(staff):
    policy(staff)
    staff.printed = staff.grade(canvas(20, dict.fromkeys([1, 2], work(TWO)), late=[1]))
    return staff


def test_canvass_marker_alone_is_charged_nothing_and_staff_are_asked(late):
    assert "needs the days late" in late.printed
    assert late.exported() == {"1": None, "2": 12}
    assert cells(late, SHEET) == ["", "12.00", ""]
    late.write("course.toml", "")
    assert late.exported() == {"1": 12, "2": 12}


@pytest.mark.parametrize(
    "table",
    [
        "id,days late\n1,7\n2,0\n",
        "Lab 2\n\nID;Days Late\n;\n1;6,5\n",
        "id,lesson,submitted at\n1,02,2026-03-09T16:00:00Z\n2,2,2 March 2026 4pm\n",
    ],
)
def test_true_times_or_days_come_from_a_csv(late, table):
    late.write("late.csv", table)
    assert "7 days late" in late.run("late", "late.csv")
    assert late.exported() == {"1": 3.6, "2": 12}


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ("id,days late\n1,2\n2,many\n", "Line 3 of late.csv: `many`"),
        ("id,time\n1,03/04/2026 10:00\n", "4 March or 3 April"),
        ("id,time\n1,2026-03-02\n", "no time of day"),
        ("id,days\n1,2\n1,3\n", "Lines 2 and 3"),
        ("name,days\nAnn,2\n", "column headed id"),
    ],
)
def test_a_bad_csv_is_refused_whole(late, table, said):
    late.write("late.csv", table)
    assert said in late.run("late", "late.csv", fails=True)
    assert late.exported()["1"] is None


def test_canvas_and_linlab_never_both_charge(late):
    late.run("student", 1, "--days-late", 2)
    assert cells(late, SHEET) == ["", "12.00", ""] and "penalty_by" in late.printed
    policy(late, 'penalty_by = "linlab"')
    assert cells(late, SHEET) == ["9.60", "12.00", ""]
    policy(late, 'penalty_by = "lms"')
    assert cells(late, SHEET) == ["12.00", "12.00", ""]


def test_days_late_belong_to_the_submission_and_can_be_unset(late):
    late.run("student", 1, "--days-late", 0)
    assert late.exported()["1"] == 12
    late.run("student", 1, "--days-late", "auto")
    assert late.exported()["1"] is None
    late.run("student", 1, "--days-late", 1)
    late.grade(canvas(21, {1: work(TWO, 4)}, late=[1]), "--lesson", "02")
    assert late.exported()["1"] is None


@pytest.mark.parametrize("as_roster", [False, True])
def test_moodles_extensions_and_drafts_are_read(staff, as_roster):
    policy(staff)
    statuses = {
        1: "Submitted for grading - Extension granted until: Friday, 6 March 2026, 5:00 PM - ",
        2: "Draft (not submitted) -  - ",
    }
    sheet = worksheet(2, dict.fromkeys([1, 2, 3], THURSDAY), statuses)
    if as_roster:
        staff.write("roster.csv", sheet)
    staff.grade(moodle(2, dict.fromkeys([1, 2, 3], work(TWO))))
    assert cells(staff, sheet, column=4) == ["12.00", "", "8.40"]
    assert "is a draft" in staff.printed and "3 days late" in feedback(staff.course, "203")
    staff.run("student", "s2@example.edu", "--use", 2)
    assert cells(staff, sheet, column=4) == ["12.00", "8.40", "8.40"]


def test_a_newer_worksheet_sets_the_time_and_an_older_one_undoes_nothing(staff):
    policy(staff)
    staff.write("roster.csv", worksheet(2, {1: "2026-03-01 12:00"}, {1: "Draft (not submitted)"}))
    staff.grade(moodle(2, {1: work(TWO)}))
    assert cells(staff, worksheet(2, {1: THURSDAY}), column=4) == ["8.40"]
    assert "later hand-in time" in staff.printed
    assert staff.exported() == {"201": 8.4}


def test_an_extension_may_go_by_any_id_in_the_sheet(late):
    late.write("course.toml", LATE_POLICY.format(more="") + '[extensions."Ann"]\n02 = 1\n')
    assert cells(late, SHEET) == ["12.00", "12.00", ""]


def test_slip_days_are_spent_on_the_earliest_lesson_first(late):
    policy(late, "slip_days = 3")
    late.grade(canvas(30, {1: work(THREE)}, late=[1]))
    late.run("student", 1, "--days-late", 2, "--lesson", "03")
    assert late.exported(THREE)["1"] is None
    late.run("student", 1, "--days-late", 2, "--lesson", "02")
    assert (late.exported()["1"], late.exported(THREE)["1"]) == (
        12,
        pytest.approx(0.9 * worth(THREE)),
    )
    assert "You used 2 slip days, and have 1 left." in feedback(late.course, "1")
