"""nbgrader's own commands in a course folder."""

import csv
import json
import shutil

import pytest
from nbgrader.api import Gradebook

from autograder.course.folder import Course
from autograder.files import write
from autograder.runner import Notebook, plans
from tests.grading.accidents import BLANK, CHECK, tagged
from tests.support import (
    LESSON,
    POINTS,
    WRITTEN,
    WRONG_SLOPE,
    Homework,
    hand_in,
    linlab,
    mark_by_hand,
    points,
    run,
    scores,
)

GUARDED = "def fit_slope(x, y):\n    return x @ y / (x @ x + 1e-8)"
CLASS = {
    "right": Homework().duplicate(CHECK),
    "partly": Homework(fit_slope=GUARDED, search_slope=None),
    "tagged": Homework(fit_slope=WRONG_SLOPE).each(tagged),
    "muted": Homework(fit_slope=WRONG_SLOPE).add(
        "get_ipython().ast_node_interactivity = 'none'", "import numpy as np"
    ),
}


def auto_scores(course):
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        return {
            each.student_id: {
                grade.name: grade.auto_score
                for grade in each.notebooks[0].grades
                if grade.name in POINTS
            }
            for each in book.assignment_submissions(LESSON)
        }


def submit(course, students=CLASS):
    for student in students:
        hand_in(course / "submitted" / student, LESSON, CLASS[student])
        write(course / "submitted" / student / LESSON / "timestamp.txt", "2026-03-02 10:00:00 UTC")


@pytest.fixture(scope="module")
def graded(new_course):
    course = new_course()
    submit(course)
    linlab(course, "grade", "submitted")
    return course


def test_the_gradebook_holds_the_scores(graded):
    assert auto_scores(graded) == {name: points(rows) for name, rows in scores(graded).items()}
    assert auto_scores(graded)["right"] == POINTS


def test_autograde_gives_the_same_results(course, graded):
    submit(course)
    run(course, "nbgrader", "autograde", LESSON)
    assert auto_scores(course) == auto_scores(graded)
    assert scores(course) == scores(graded)


def test_autograde_finds_work_by_content_and_gives_a_damaged_file_no_score(course):
    right = CLASS["right"].save()
    hand_in(course / "submitted" / "renamed", LESSON, right, "hw (1).ipynb")
    hand_in(course / "submitted" / "renamed", LESSON, BLANK)
    hand_in(course / "submitted" / "marked", LESSON, b"\xef\xbb\xbf" + right, "lab.ipynb")
    hand_in(course / "submitted" / "damaged", LESSON, right[:900])
    assert "cut short" in run(course, "nbgrader", "autograde", LESSON).stderr
    expected = {"renamed": POINTS, "marked": POINTS, "damaged": dict.fromkeys(POINTS)}
    assert auto_scores(course) == expected
    assert "0 graded, 3 unchanged" in linlab(course, "grade", "submitted").stdout


@pytest.mark.parametrize("branch", ["right", f"right/{LESSON}", f"right/{LESSON}/{LESSON}.ipynb"])
def test_a_branch_of_the_submitted_tree_is_its_students(graded, tmp_path, branch):
    course = shutil.copytree(graded, tmp_path / "course")
    assert "0 graded" in linlab(course, "grade", f"submitted/{branch}").stdout
    assert scores(course) == scores(graded)


def test_the_whole_exchange_is_graded_and_a_file_from_staff_stays(course):
    for student in ("right", "tagged"):
        folder = f"exchange/linlab/inbound/{student}+{LESSON}+2026-03-02 10:00:00.000000 UTC"
        write(course / folder / "mine.ipynb", CLASS[student].save())
        write(course / folder / "timestamp.txt", "2026-03-02 10:00:00.000000 UTC")
    linlab(course, "grade", "exchange")
    assert scores(course).keys() == {"right", "tagged"}
    hand_in(course / "submitted" / "tagged", LESSON, CLASS["tagged"], "mine.ipynb")
    write(course / "mended.ipynb", Homework().save())
    linlab(course, "grade", "mended.ipynb", "--student", "tagged")
    linlab(course, "grade", "submitted")
    assert points(scores(course)["tagged"]) == POINTS


def test_nbgraders_own_executor_gives_the_same_scores(course, graded):
    config = course / "nbgrader_config.py"
    config.write_text(config.read_text().replace("c.Autograde.autograde_pre", "# "))
    submit(course, ["partly", "tagged", "muted"])
    run(course, "nbgrader", "autograde", LESSON)
    assert auto_scores(course).items() <= auto_scores(graded).items()
    assert len(auto_scores(course)) == 3


def test_nbgraders_own_preprocessors_by_name_give_a_damaged_file_no_zero(course):
    theirs = '"nbgrader.preprocessors.Execute", "nbgrader.preprocessors.SaveAutoGrades"'
    with (course / "nbgrader_config.py").open("a") as config:
        config.write(f"c.Autograde.autograde_preprocessors = [{theirs}]\n")
    hand_in(course / "submitted" / "damaged", LESSON, CLASS["right"].save()[:900])
    assert "cut short" in run(course, "nbgrader", "autograde", LESSON, check=False).stderr
    assert 0 not in auto_scores(course).get("damaged", {}).values()


def test_feedback_and_export_work_on_what_linlab_graded(graded, tmp_path):
    course = shutil.copytree(graded, tmp_path / "course")
    run(course, "nbgrader", "generate_feedback", LESSON)
    page = (course / "feedback" / "tagged" / LESSON / f"{LESSON}.html").read_text()
    assert "divided the total" in page
    assert not [x for x in ("HIDDEN", "Rubric", "require_balanced") if x in page]
    for question in WRITTEN:
        mark_by_hand(course, "right", question, 1.5)
    run(course, "nbgrader", "export")
    with (course / "grades.csv").open() as file:
        totals = {row["student_id"]: row["score"] for row in csv.DictReader(file)}
    assert totals == dict.fromkeys(CLASS, "") | {"right": "15"}


def test_validate_tells_a_solved_notebook_from_a_blank_one(course):
    solved = run(course, "nbgrader", "validate", f"source/{LESSON}/{LESSON}.ipynb")
    assert "Success" in solved.stdout
    blank = run(course, "nbgrader", "validate", f"release/{LESSON}/{LESSON}.ipynb")
    assert "VALIDATION FAILED ON 7 CELL(S)" in blank.stdout


def test_plain_pytest_runs_a_hidden_test_file_on_a_notebook(course):
    tests = f"solutions/tests/test_{LESSON}.py"
    assert "11 passed" in run(course, "pytest", tests).stdout
    write(course / "hw.ipynb", CLASS["partly"].save())
    printed = run(course, "pytest", tests, "--notebook", "hw.ipynb", "-k", "slope", check=False)
    assert "FAILED" in printed.stdout and "test_slope_follows_a_change_of_units" in printed.stdout


def test_the_hidden_tests_in_a_released_lesson_are_no_part_of_its_solution(course):
    lesson = Course(course).released(LESSON)
    assert "show_points" in json.dumps(lesson.solved)
    notebook = Notebook(lesson.solution_cells, lesson.given)
    assert all(plans.shortcut(notebook, exercise.id).steps for exercise in lesson.exercises)
