"""Marks from the marking page: what is stored, what is refused, and what students then read."""

import base64
import json
import sqlite3
from contextlib import closing

import pytest
from bs4 import BeautifulSoup

from autograder.authoring.material import shipped
from autograder.course.folder import Course
from autograder.marking.changes import Refusal
from autograder.marking.listing import compare
from tests.marking.page import OTHER_QUESTION, QUESTION, marking, photo
from tests.support import LESSON, WRONG_SLOPE, Homework, feedback, lesson
from tests.term.files import canvas

NAME = f"{LESSON}.ipynb"
LONG = """If one weight goes up by five hundred then the top of the fraction goes up by that much
times the height while the bottom stays put, so tall people matter more and a crowd hides it."""


def grade(staff, **work):
    """Each student's work is a text for the first question, a notebook, or files by name."""
    for student, own in work.items():
        own = Homework(one_bad_point=own) if isinstance(own, str) else own
        for name, content in (own if isinstance(own, dict) else {NAME: own}).items():
            saved = content if isinstance(content, bytes) else content.save()
            staff.write(f"class/{student}/{name}", saved)
    staff.run("grade", "class")


def points(staff, student, item=QUESTION):
    staff.run("export")
    given = staff.scores()[student][item]["points"]
    return float(given) if given else None


def text_of(html):
    return " ".join(BeautifulSoup(html, "html.parser").body.get_text(" ").split())


def in_nbgrader(staff):
    with closing(sqlite3.connect(staff.course / "gradebook.db")) as book:
        return sorted(x for (x,) in book.execute("SELECT manual_score FROM grade") if x is not None)


def with_photo(color):
    pasted = {"image.png": {"image/jpeg": base64.b64encode(photo(color)).decode()}}
    homework = Homework(one_bad_point="![image.png](attachment:image.png)")
    return homework.change("attachment:image.png", attachments=pasted)


def test_a_change_of_the_rubric_reaches_every_answer_and_nbgrader(staff):
    grade(staff, ann="Tall.", bob="Short.", cy="Both.", di="Neither.")
    with marking(staff.course) as page:
        page.mark("ann", ["all"]), page.mark("bob", ["1", "2"]), page.mark("cy", ["1"], points=1.5)
        assert in_nbgrader(staff) == [1.5, 2, 3]
        first, second, third = page.question["lines"]
        units = {"id": "new", "text": "Has no units.", "points": -0.5}
        page.set_rubric([{**first, "points": 0.5, "text": "The formula."}, second, third, units])
        page.mark("di", ["2", "new"], comment="See $x_j$, <b>not</b> <script>")
        assert in_nbgrader(staff) == [0.5, 1.5, 1.5, 3]
        with pytest.raises(Refusal, match="ticked for some"):
            page.set_rubric([second, third, units])
        with pytest.raises(Refusal, match="from −3 to 3"):
            page.set_rubric([{**first, "points": 30}, second, third, units])
    assert [points(staff, x) for x in ("ann", "bob", "cy", "di")] == [3, 1.5, 1.5, 0.5]
    shown = text_of(feedback(staff.course, "di"))
    for part in ["entered 500 pounds too high", "Your answer Neither.", "Missed 0.5 The formula."]:
        assert part in shown
    assert "Earned 1 tall" in shown and "Cost 0.5 Has no units." in shown and "<script>" in shown
    assert "no units" not in feedback(staff.course, "bob")
    assert "origin (it has no offset)" not in shown  # The rubric of the unmarked question.
    report = text_of((staff.course / "results" / LESSON / "report.html").read_text("utf-8"))
    assert "Most missed rubric lines 3 among 30" in report and "before late penalties" in report


def test_a_stale_page_changes_neither_a_newer_mark_nor_a_newer_rubric(staff):
    grade(staff, ann="Tall.")
    with marking(staff.course) as one, marking(staff.course) as other:
        sent = one.change("ann", ["1"], marker="Ben")
        assert not one.look(sent)
        assert "Ben gave 1" in other.mark("ann", ["all"])
        assert not other.mark("ann", ["1", "2"])
        assert not one.look(sent)  # Sent again, since its reply was lost.
        one.set_rubric([*one.question["lines"], {"id": "4", "text": "More", "points": 1}])
        with pytest.raises(Refusal, match="Someone else"):
            other.set_rubric(other.question["lines"])
    assert points(staff, "ann") == 2
    assert staff.run("student", "ann").count("Mark on one_bad_point") == 2


@pytest.mark.parametrize("impossible", [30, -1, 3.01, float("nan"), float("inf")])
def test_an_impossible_score_is_refused(staff, impossible):
    grade(staff, ann="Tall.")
    with marking(staff.course) as page:
        assert "from 0 to 3" in page.mark("ann", points=impossible)
        assert "no longer in the rubric" in page.mark("ann", ["9"])
    assert points(staff, "ann") is None


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (lambda: "Tall.", lambda: "Short."),
        (lambda: with_photo("navy"), lambda: with_photo("red")),
        (lambda: "See the photo.", lambda: {"a.JPG": photo()}),
        (lambda: "Tall.", lambda: Homework(one_bad_point="Tall.").add("plt.plot(x)", "Tall.")),
    ],
    ids=["text", "pasted photo", "uploaded photo", "plot"],
)
def test_a_mark_is_only_for_the_answer_that_was_on_screen(staff, before, after):
    grade(staff, ann=before(), bob=before())
    with marking(staff.course) as page:
        page.mark("bob", ["all"])
        grade(staff, ann=after(), bob=after())
        assert "another answer" in page.mark("ann", ["all"])
        assert page.entries["bob"]["earlier"]["ticks"] == ["all"]
    assert points(staff, "ann") is None and points(staff, "bob") is None


def test_a_mark_is_saved_while_another_command_holds_the_course(staff):
    grade(staff, ann="Tall.")
    with marking(staff.course) as page:
        with Course(staff.course).locked():
            assert not page.mark("ann", ["1"])
        assert not in_nbgrader(staff)
        page.look()
        assert in_nbgrader(staff) == [1]


def test_the_formgrader_s_marks_count_and_its_stale_page_erases_none_of_ours(staff):
    grade(staff, ann="Tall.", bob="Short.")
    with marking(staff.course) as page:
        staff.mark("bob", QUESTION, 2.5)
        assert "formgrader gave 2.5" in page.mark("bob", [])
        page.mark("ann", ["1", "2"])
        staff.mark("ann", QUESTION, None)
    assert [points(staff, "ann"), points(staff, "bob")] == [2, 2.5] == in_nbgrader(staff)
    assert "Earned 1" in feedback(staff.course, "ann")


def test_a_rubric_that_is_released_anew_does_not_change_what_was_ticked(staff):
    grade(staff, ann="Tall.")
    with marking(staff.course) as page:
        page.mark("ann", ["1"])
    source = Course(staff.course).solved(LESSON)
    changed = source.read_text("utf-8").replace("1 point: the change", "2 points: anything")
    (staff.course / "source").unlink()
    staff.write(source, changed)
    with marking(staff.course) as page:
        assert "has changed since marking began" in page.question["notes"]
    assert points(staff, "ann") == 1


def test_photos_reach_the_marker_the_student_and_nbgrader(staff):
    blank = Homework(one_bad_point=None, read_the_residuals=None)
    two = with_photo("navy").add("![image.png](attachment:image.png)", "attachment:", "markdown")
    two.cells[two.place("attachment:") + 1]["attachments"] = {
        "image.png": {"image/png": base64.b64encode(photo("red", format="PNG")).decode()}
    }
    grade(staff, ann=two, bob={NAME: blank, "IMG_1.jpeg": photo()}, cy=blank)
    grade(
        staff, di={NAME: blank, "scan.pdf": b"%PDF-1"}, ed={NAME: blank, f"{LESSON}.pdf": b"%PDF"}
    )
    with marking(staff.course) as page:
        for student, count in {"ann": 2, "bob": 1}.items():
            assert page.shown(student)["html"].count("<img src=") == count
            assert "<img src=" in feedback(staff.course, student)
        assert "scan.pdf" in page.shown("di")["html"]
        assert 'download="scan.pdf"' in page.shown("di", "notebook")["cells"][-1]
    assert [points(staff, x) for x in ("bob", "cy", "di", "ed")] == [None, 0, None, 0]
    cells = json.loads(Course(staff.course).autograded("ann", LESSON).read_bytes())["cells"]
    assert sum(len(cell.get("attachments", {})) for cell in cells) == 2


def test_a_photo_in_a_canvas_download_is_joined_once(staff):
    files = canvas(10, {1: Homework().save()}) | {"ash_1_2000_my photo.png": photo(format="PNG")}
    assert "1 graded" in staff.grade(files) and "1 unchanged" in staff.grade(files)
    assert "<img src=" in feedback(staff.course, "1")


def test_answers_that_only_point_elsewhere_are_not_identical(staff):
    def pointing(text):
        return Homework(one_bad_point="At the end.").add(text, kind="markdown")

    blank = Homework(one_bad_point=None, read_the_residuals=None)
    grade(staff, ann=pointing("The tall do it."), bob=pointing("The short do it."))
    bundle = {x.name: b"Ours." for x in (staff.course / "lib/for_students").iterdir()}
    grade(staff, cy={NAME: blank, "answers.txt": "Größer.".encode("utf-16")})
    grade(staff, di={NAME: blank, **bundle})
    with marking(staff.course) as page:
        assert page.entries["ann"]["stack"] != page.entries["bob"]["stack"]
        assert "The short do it." in page.shown("bob")["html"]
        assert "Größer." in page.shown("cy")["html"]
    assert [points(staff, "cy"), points(staff, "di")] == [None, 0]


def test_a_blank_answer_shows_the_text_that_may_hold_it(staff):
    grade(staff, ann=Homework(one_bad_point="Tall. And the origin.", read_the_residuals=None))
    with marking(staff.course, item=OTHER_QUESTION) as page:
        assert "And the origin." in page.shown("ann")["html"]


def test_identical_answers_stack_and_copies_are_only_pointed_out(staff):
    model = Course(staff.course).lessons[LESSON].questions[0].guide.model_answer
    grade(staff, a="Tall.", b=LONG, c=with_photo("navy"), d="Tall.", e=with_photo("red"))
    grade(staff, f=LONG.replace("crowd", "big class"), g=model.replace("rises", "goes up"))
    grade(staff, h={NAME: b"{"}, i={NAME: b"{"})
    with marking(staff.course) as page:
        entries, order = page.entries, list(page.entries)
    assert entries["a"]["stack"] == entries["d"]["stack"]
    assert len({each["stack"] for each in entries.values()}) == len(entries) - 1
    assert abs(order.index("b") - order.index("f")) == 1
    repeats = {id: x["repeats"].get("student") for id, x in entries.items() if x["repeats"]}
    assert repeats == {"b": entries["f"]["student"], "f": entries["b"]["student"], "g": None}
    assert {points(staff, id) for id in "bfg"} == {None}


def test_the_simulated_class_s_copies_are_found_and_no_others():
    """The labels are a model's."""
    samples = json.loads(shipped().written_answers(LESSON).read_bytes())["answers"]
    for question in lesson().questions:
        own = samples[question.id]
        found = compare(tuple(sorted({x["text"] for x in own})), question)
        copies = [x for x in own if x["copy_of"] is not None]
        originals = [own[x["copy_of"]] for x in copies if x["copy_of"] != "model"]
        assert {*found.like_the_model, *found.like_another} == {
            x["text"] for x in copies + originals
        }


def test_feedback_on_an_override_keeps_the_failed_tests(staff):
    grade(
        staff, ann=Homework(fit_slope=WRONG_SLOPE), bob="Tall.", cy=Homework(fit_slope=WRONG_SLOPE)
    )
    with marking(staff.course, item="fit_slope") as page:
        assert "Failed tests" in page.shown("ann")["html"]
        page.mark("ann", points=2), page.mark("bob", points=1)
    assert [points(staff, x, "fit_slope") for x in ("ann", "bob", "cy")] == [2, 1, 0]
    ann, bob, cy = (text_of(feedback(staff.course, x)) for x in ("ann", "bob", "cy"))
    assert "Some points · 2 of 3 Staff set this score. The tests alone gave 0 of 3." in ann
    assert "Tests that it did not pass" in ann
    assert "The tests alone gave 3 of 3. def" in bob
    assert "No points · 0 of 3" in cy


def test_the_report_folds_away_blank_missing_and_weakest_work(staff):
    staff.write("roster.csv", "id\nann\nbob\ncy\ndi\ned\n")
    blank = Course(staff.course).handout(LESSON).read_bytes()
    grade(staff, ann="Tall.", bob="Short.", cy=Homework(fit_slope=WRONG_SLOPE), di={NAME: blank})
    report = BeautifulSoup(
        (staff.course / "results" / LESSON / "report.html").read_bytes(), "html.parser"
    )
    folded = {x.summary.get_text(): x.li.get_text() for x in report.select("details.note")}
    assert folded["1 blank submission"] == "di"
    assert folded["The weakest work on the code"] == "cy: 75%"
    assert folded["Nothing from 1 student on the roster"] == "ed"
