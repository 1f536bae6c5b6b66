"""Which lesson a download is for, and which of a student's submissions counts."""

import pytest

from autograder.files import read_tree
from tests.lms import downloads
from tests.support import RIGHT_SLOPE, Homework
from tests.term.files import LATE_POLICY, canvas, moodle, worksheet
from tests.term.staff import FOUR, THREE, TWO, work, worth

FULL, HALF = work(TWO), work(TWO, 3)


def test_a_class_that_works_ahead_is_asked_about_and_its_real_homework_is_taken(staff):
    staff.write("course.toml", LATE_POLICY.format(more="days_if_unknown = 1"))
    week2 = canvas(20, {x: [FULL, work(THREE, 1)] for x in (1, 2)}, late=[1])
    week3 = canvas(30, {x: [work(THREE), work(FOUR, 1)] for x in (1, 2)})
    asked = staff.grade(week2, fails=True)
    assert all(words in asked for words in (TWO, THREE, "new from 2 students", "--lesson"))
    assert not (staff.course / ".kept").exists() and "Nothing is graded" in staff.run(
        "export", fails=True
    )
    assert f"{THREE} came along from 2 students" in staff.grade(week2, "--lesson", "02")
    staff.grade(week3, "--lesson", "03")
    assert staff.exported(TWO) == {"1": 10.8, "2": 12}
    assert staff.exported(THREE) == dict.fromkeys("12", worth(THREE))
    assert not (staff.course / "results" / FOUR).exists()


def test_whole_folders_with_unchanged_and_blank_lessons_need_no_flag(staff):
    prepared = work(FOUR, 0).replace(
        b'"import numpy as np', b'"%pip install x\\nimport numpy as np'
    )
    assert prepared != work(FOUR, 0)
    staff.grade(canvas(20, {1: [HALF, work(THREE, 0)], 2: [FULL, prepared]}))
    staff.grade(canvas(30, {1: [HALF, work(THREE)], 2: [FULL, work(THREE, 1)]}, late=[1, 2]))
    assert staff.exported(TWO) == {"1": 6, "2": 12}
    assert f"{TWO}: late" not in (staff.course / "results" / "grades.csv").read_text()


def test_one_assignment_may_have_two_lessons(staff):
    first = {1: [HALF, work(THREE)], 2: [FULL[:900], work(THREE)], 3: [FULL]}
    staff.grade(canvas(20, first), "--lesson", "02", "--lesson", "03")
    assert staff.scores()["2"]["fit_slope"]["status"] == "needs_attention"
    assert staff.scores(THREE).keys() == {"1", "2"}
    staff.grade(canvas(20, {1: first[1], 3: first[3]}) | canvas(21, {2: [FULL, work(THREE)]}))
    assert staff.exported() == {"1": 6, "2": 12, "3": 12}


def test_an_older_canvas_zip_lowers_no_score_and_blocks_nothing(staff):
    new, old = canvas(21, {1: FULL}), canvas(20, {1: HALF})
    staff.grade(new)
    assert "was handed in later" in staff.grade(old)
    assert "1 unchanged" in staff.grade(new)
    assert staff.exported() == {"1": 12}
    assert "(replaced): 6 of 18" in staff.run("student", 1)


def test_a_wrong_file_in_another_assignments_download_replaces_nothing(staff):
    staff.grade(canvas(20, {1: FULL, 2: FULL}))
    before = read_tree(staff.course / "results")
    assert "may be another assignment's" in staff.grade(canvas(30, {1: HALF}), fails=True)
    assert read_tree(staff.course / "results") == before
    staff.grade(canvas(30, {1: HALF}), "--lesson", "03")
    assert f"is lesson {TWO}" in staff.scores(THREE)["1"]["design_matrix"]["message"]
    assert staff.exported() == {"1": 12, "2": 12}
    staff.grade(canvas(30, {1: HALF}), "--lesson", "02")
    assert staff.exported() == {"1": 6, "2": 12}


def test_a_moodle_week_keeps_its_times_and_emails_under_a_later_roster(staff):
    staff.write("course.toml", LATE_POLICY.format(more=""))
    week2 = moodle(2, {1: FULL, 2: HALF})
    staff.write("roster.csv", worksheet(2, {1: "2026-03-04 12:00", 2: "2026-03-01 12:00"}))
    staff.grade(week2)
    staff.write("roster.csv", worksheet(3, dict.fromkeys([1, 2], "2026-03-08 12:00")))
    staff.grade(moodle(3, {1: work(THREE), 2: work(THREE)}))
    assert "Not on the roster" not in staff.grade(week2)
    assert staff.exported() == {"201": 9.6, "202": 6}
    assert staff.exported(THREE) == dict.fromkeys(["201", "202"], worth(THREE))


@pytest.mark.parametrize("with_times", [False, True])
def test_a_moodle_student_may_return_to_an_earlier_file(staff, with_times):
    first = downloads.zipped(moodle(2, {1: FULL, 2: FULL}))
    again = first if with_times else downloads.zipped(moodle(2, {2: FULL, 1: FULL}))
    second = downloads.zipped(moodle(2, {1: HALF, 2: FULL}))
    for day, download, points in [(1, first, 12), (2, second, 6), (2, first, 6), (3, again, 12)]:
        if with_times:
            staff.write("roster.csv", worksheet(2, {1: f"2026-03-0{day} 12:00"}))
        staff.grade(download)
        assert staff.exported()["201"] == points


def test_every_attempt_in_a_download_is_on_record(staff):
    attempts = {
        "Lab_ann_attempt_2026-03-01-10-00-00_a.ipynb": FULL,
        "Lab_ann_attempt_2026-03-03-10-00-00_a.ipynb": HALF,
    }
    staff.grade(attempts)
    assert staff.exported() == {"ann": 6}
    staff.run("student", "ann", "--use", 1)
    assert "Staff chose" in staff.grade(attempts)
    assert staff.exported() == {"ann": 12}


def test_groups_keep_their_members_when_the_roster_changes(staff):
    week2 = {"teama_1_10_a.ipynb": FULL, "teamb_3_11_a.ipynb": HALF}
    staff.grade(week2)
    staff.write("roster.csv", "id,group\n1,Team A\n2,Team A\n3,Team B\n4,Team B\n")
    staff.grade(week2)
    staff.write("roster.csv", "id,group\n1,Team A\n2,Team B\n3,Team B\n4,Team A\n")
    staff.grade(week2)
    assert staff.exported() == {"1": 12, "2": 12, "3": 6, "4": 6}
    staff.grade({"teama_1_10_a.ipynb": FULL, "teamb_3_12_a.ipynb": work(TWO, 1)})
    staff.grade({"teama_1_20_a.ipynb": work(THREE)})
    assert staff.exported() == {"1": 12, "2": 12, "3": 2, "4": 2}
    assert staff.scores(THREE).keys() == {"1", "4"}


def test_a_moodle_group_is_no_student_once_the_roster_names_its_members(staff):
    download = {"Team A_3_assignsubmission_file/a.ipynb": FULL}
    staff.grade(download)
    staff.write("roster.csv", "id,name,group\n1,Ann Ash,Team A\n3,Cy Cedar,Team A\n")
    staff.grade(download)
    assert staff.exported() == {"1": 12, "3-2": 12}


def test_a_lesson_that_nobody_has_submitted_gets_a_sentence(staff):
    staff.write(f"submitted/ann/{TWO}/lab.ipynb", FULL)
    said = staff.run("grade", "submitted", "--lesson", "03", fails=True)
    assert f"Nobody here has a folder for {THREE}" in said


def test_a_new_notebook_with_some_of_a_lessons_functions_is_that_lessons(staff):
    cells = Homework().add(f"import numpy as np\n{RIGHT_SLOPE}").cells[-1:]
    staff.write("class/ann/Untitled.ipynb", Homework().having(cells=cells).save())
    staff.run("grade", "class")
    assert staff.exported() == {"ann": 3}


def test_an_empty_cache_is_passed_over(staff):
    staff.write("results/.findings.json", "")
    staff.grade(canvas(20, {1: FULL}))
    staff.write(f"results/{TWO}/.remarks.json", "")
    assert staff.exported() == {"1": 12}
