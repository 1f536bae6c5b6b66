"""nbgrader's own formgrader, with nothing of ours in it, in a course folder."""

import pytest
from playwright.sync_api import expect

from autograder.files import write
from tests.browser import driving
from tests.grading.accidents import HARMLESS, MARKUP
from tests.support import LESSON, WRONG_SLOPE, Homework, feedback, hand_in, linlab

pytestmark = pytest.mark.browser


def enter(page, selector, text):
    with page.expect_response(lambda response: response.request.method == "PUT"):
        page.fill(selector, text)
        page.locator(selector).blur()


def test_it_runs_no_student_s_script_and_its_marks_and_its_autograde_button_count(course, browser):
    hand_in(course / "class", "ann", HARMLESS["markup"])
    write(course / "roster.csv", f"id,name\nann,Ann {MARKUP.replace(chr(34), '')}\n")
    linlab(course, "grade", "class")
    hand_in(course / "submitted" / "cy", LESSON, Homework(fit_slope=WRONG_SLOPE), "renamed.ipynb")
    with driving.formgrader(course, browser) as page:
        page.goto(f"/formgrader/gradebook/{LESSON}/{LESSON}")
        page.get_by_role("link", name="Submission #1").click()
        page.wait_for_function("window.formgrader?.grades?.loaded && formgrader.comments.loaded")
        enter(page, "#one_bad_point", "2.5")
        enter(page, "#one_bad_point-comment", "Good, but why the tall?")
        enter(page, "#read_the_residuals", "1")
        expect(page).to_have_title(LESSON)
        page.goto(f"/formgrader/manage_submissions/{LESSON}")
        row = page.locator("tr", has_text="cy")
        row.locator(".autograde a").click()
        expect(row.locator(".score")).to_have_text("9 / 18")
    linlab(course, "export")
    assert ",15.5," in (course / "results" / "grades.csv").read_text(encoding="utf-8")
    assert "Good, but why the tall?" in feedback(course, "ann")
