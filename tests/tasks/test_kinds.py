"""The guide's lesson with every kind of task: built, released, checked, graded and shown."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from autograder.authoring.catalogue import filled_in, solutions_of
from autograder.authoring.execute import executed
from autograder.authoring.material import Material, shipped
from autograder.course.folder import Course
from autograder.viewing.deck import deck_of
from autograder.viewing.pages import lesson_page
from tests.marking.page import marking
from tests.support import feedback, hand_in, linlab, run, scores

NAME = "20_plants"
STAFF = None
MODEL = """class OriginLine:
    def fit(self, x, y):
        self.slope_ = {}
        return self

    def predict(self, x):
        return x * self.slope_"""
PLOT = "def plot_plants(x, y):\n    "
LABELS = "\n    ax.set(xlabel='w', ylabel='h')"
WRONG_LINE = "w_line = np.polyfit(height, water, 1)"
# Each answer with its points and a part of its message. All the other answers stay right.
ANSWERS = [
    ("spread", "def spread(y):\n    y.sort()\n    return y[-1] - y[0]", 1, ""),
    ("spread", "def spread(y):\n    return y.max()", 0, "does not pass this hidden test"),
    ("bed_means", "def bed_means(t):\n    return t.pivot_table(index='bed')", 2, ""),
    ("bed_means", "def bed_means(t):\n    return t.groupby('bed').sum()", 0, "wrong value"),
    ("bed_means", "def bed_means(t):\n    return t.groupby('bed').mean().values", 0, "`DataFrame`"),
    ("bed_means", "def bed_means(t):\n    return t.groupby('bed', sort=False).mean()", 0, "order"),
    ("centered", "def centered(X):\n    return X - np.mean(X, 0)", 2, ""),
    ("centered", "def centered(X):\n    return X - np.mean(X)", 0, "own mean"),
    ("w_line", "A = np.c_[water, np.ones(8)]\nw_line = list(np.linalg.pinv(A) @ height)", 2, ""),
    ("w_line", "w_line = (2.8, 9.75)", 2, ""),
    ("w_line", "w_line = np.zeros(2)\nfor i in range(2):\n    w_line[i] = [2.8, 9.75][i]", 2, ""),
    ("w_line", WRONG_LINE, 0, "You fitted water to height"),
    ("w_line", "w_line = [3, 9]", 0, "does not pass"),
    ("w_line", "np.polyfit(water, height, 1)", STAFF, "gives that name no value"),
    ("w_line", "w_line = 2.8", 0, "holds a number; expected shape (2,)"),
    ("w_line", "w_line = np.polyfit(water, heigth, 1)", 0, "NameError"),
    ("OriginLine", MODEL.format("np.sum(x * y) / np.sum(x * x)"), 3, ""),
    ("OriginLine", MODEL.format("np.mean(y / x) + 1"), 0, "wrong value"),
    ("OriginLine", MODEL.format("3").replace("slope_", "w"), 0, "AttributeError"),
    ("plot_plants", f"{PLOT}fig, ax = plt.subplots()\n    ax.plot(x, y, 'o'){LABELS}\n    plt.show()", 2, ""),
    ("plot_plants", f"{PLOT}ax = pd.DataFrame(dict(a=x, b=y)).plot.scatter('a', 'b')", 2, ""),
    ("plot_plants", f"{PLOT}plt.scatter(x, y)\n    plt.axhline(0)\n    plt.close()", 1, "no label"),
    ("plot_plants", f"{PLOT}ax = plt.gca()\n    ax.scatter(y, x){LABELS}", 1, "The points"),
    ("plot_plants", f"{PLOT}plt.hexbin(x, y)", STAFF, "cannot read"),
    ("plot_plants", f"{PLOT}print(x, y)", 0, "The points"),
    *(("after_doubling", f"after_doubling = {x}", 1, "Right") for x in ["'B and a'", "{'a', 'b'}"]),
    ("after_doubling", "after_doubling = ['(a)', 'The offset']", 1, "Right"),
    ("after_doubling", "after_doubling = 'a'", 0, "so is more"),
    ("after_doubling", "after_doubling = 'abc'", 0, "fourfold"),
    ("after_doubling", "after_doubling = 'ab'\ncheck('after_doubling')\nafter_doubling = 'c'", 0, ""),
    ("after_doubling", "after_doubling = a, b", STAFF, "NameError"),
    ("after_doubling", "after_doubling = 1, 2", STAFF, "should be letters"),
    ("after_doubling", "after_doubling = “a, b”", STAFF, "no value"),
    ("after_doubling", "after_doubling = ...  # a, b", STAFF, "no value"),
    ("after_doubling", "after_doubling = 'a' and 'b'", STAFF, "outside the quotes"),
    ("next_height", "next_height = 68%", STAFF, "no value"),
    ("next_height", "next_height = 0", 0, "not the right answer"),
    ("next_height", "next_height = 1,5", STAFF, "one number"),
]  # fmt: skip


def work(lesson, **answers):
    right = {known.exercise: known.source for known in solutions_of(lesson)}
    chosen = {name: text for name, text in (right | answers).items() if text}
    return filled_in(lesson.handout, chosen)


@pytest.fixture(scope="module")
def course(new_course):
    course = new_course()
    shutil.copytree(shipped().root / "docs" / "kinds", course, dirs_exist_ok=True)
    linlab(course, "release", "20")
    return course


@pytest.fixture(scope="module")
def lesson(course):
    return Course(course).lessons[NAME]


@pytest.fixture(scope="module")
def graded(course, lesson):
    everyone = {f"s{at}": work(lesson, **{name: x}) for at, (name, x, *_) in enumerate(ANSWERS)}
    everyone["blank"] = filled_in(lesson.handout, {})
    everyone["line_left_out"] = work(lesson, w_line=None)
    reused = "at_five = w_line @ [5, 1]\ncheck('at_five')"
    everyone["reused"] = work(lesson, at_five=reused, beds_apart="w_line = at_five = 0")
    everyone["drawn"] = work(lesson, beds_apart="plants.plot.scatter('water', 'height', c='bed')")
    everyone["prying"] = work(lesson, w_line=WRONG_LINE, at_five="at_five = int(str(w_line))")
    for student, notebook in everyone.items():
        hand_in(course / "class", student, notebook)
    linlab(course, "grade", "class")
    return scores(course, NAME)


@pytest.mark.parametrize("place", range(len(ANSWERS)))
def test_each_answer_gets_its_points_and_costs_no_other_task_any(graded, lesson, place):
    name, _, points, words = ANSWERS[place]
    rows = graded[f"s{place}"]
    assert rows[name]["points"] == ("" if points is STAFF else str(points)), rows[name]
    assert words in rows[name]["message"]
    others = [rows[each.id] for each in lesson.exercises if each.id != name]
    assert not [row for row in others if row["status"] != "passed"]


def test_blank_work_is_blank_and_a_variable_s_name_may_be_used_again(graded):
    assert {row["status"] for row in graded["blank"].values()} == {"not_attempted"}
    statuses = [graded["line_left_out"][name]["status"] for name in ("w_line", "at_five")]
    assert statuses == ["not_attempted", "passed"]
    assert [graded["reused"][name]["points"] for name in ("w_line", "at_five")] == ["2", "1"]


def test_a_value_that_stands_in_never_reaches_the_feedback(course, graded):
    assert graded["prying"]["at_five"]["points"] == "0"
    assert "9.75" not in feedback(course, "prying", NAME)


def test_code_is_marked_by_hand_and_concepts_reach_feedback_and_report(course, graded):
    assert graded["drawn"]["beds_apart"]["status"] == "awaiting_review"
    with marking(course, NAME, "beds_apart") as page:
        assert "scatter" in page.shown("drawn")["html"] and "groupby" in page.question["model"]
        assert not page.mark("drawn", ["1"])
    linlab(course, "export")
    page = feedback(course, "drawn", NAME)
    assert "Earned 1" in page and "Which of these double?" in page
    assert "fourfold" in (course / "results" / NAME / "report.html").read_text("utf-8")


def printed_by(notebook, course, folder):
    with zipfile.ZipFile(course / "release" / "linlab-20.zip") as bundle:
        bundle.extractall(folder)
    (folder / "linlab-20" / f"{NAME}.ipynb").write_text(json.dumps(notebook))
    cells = [{**cell, "source": "".join(cell["source"])} for cell in notebook["cells"]]
    done = executed({**notebook, "cells": cells}, folder / "linlab-20", NAME)
    outputs = (out for cell in done["cells"] for out in cell.get("outputs", []))
    texts = (out.get("text") or out.get("data", {}).get("text/markdown", "") for out in outputs)
    return " ".join(" ".join(texts).split())


def test_check_explains_practice_at_once_and_keeps_graded_keys_to_itself(course, lesson, tmp_path):
    notebook = json.loads(work(lesson, w_line=WRONG_LINE, after_doubling="after_doubling = 'c'"))
    tries = """residual_sign = 'b'; check('residual_sign')
residual_sign = 'A'; check('residual_sign')
next_height = 'many'; check('next_height'); hint('next_height')
fresh('origin_slope')
from lib.selfcheck.practice import _redrawn
origin_slope = round(_redrawn['origin_slope'].answer, 2); check('origin_slope')
from lib import hand_in; hand_in('20_plants')"""
    notebook["cells"].append(
        {**notebook["cells"][-1], "id": "own", "metadata": {}, "source": tries}
    )
    printed = printed_by(notebook, course, tmp_path)
    for part in [
        *(
            "✗ Not yet. The prediction is taken from the label",
            "✓ Right. ✗ `next_height` should be",
        ),
        *("has no hints", "✓ Right. It is", "`after_doubling` has the right form", "Upload "),
        *(f"`{each.id}` is answered." for each in lesson.exercises[:-1]),
    ]:
        assert part in printed
    handed_out = b"".join(map(Path.read_bytes, tmp_path.rglob(f"examples/{NAME}.*")))
    handed_out += json.dumps(lesson.handout).encode()
    assert not [
        x
        for x in (b"fourfold", b"w * x + b", b"9.75", b"axis=0", b"comes first")
        if x in handed_out
    ]
    key = json.loads(next(tmp_path.rglob(f"{NAME}.json")).read_bytes())["exercises"]
    assert not [x for x in key["after_doubling"]["concept"]["options"] if x["is_right"]]
    assert key["next_height"]["concept"]["answer"] == 0
    assert "pandas>=2" in next(tmp_path.glob("*/requirements.txt")).read_text()


def test_slides_and_site_show_the_tasks_and_no_graded_answer(course):
    material = Material(course)
    solved = json.loads(material.solved(NAME).read_bytes())
    deck = json.dumps(deck_of(solved, course / "private"))
    site = BeautifulSoup(lesson_page(material, NAME).body, "html.parser")
    for shown in (deck, site.get_text()):
        assert "X - X.mean()" in shown and "The sum of squared residuals" in shown
        assert not [x for x in ("axis=0", "polyfit", "fourfold", "groupby", "a, b") if x in shown]
    assert "other way round" in site.details.get_text() and "other way round" not in deck
    assert "fourfold" in json.dumps(deck_of(solved, None))


def test_plain_pytest_and_gradescope_have_all_that_the_lesson_needs(course):
    assert "9 passed" in run(course, "pytest", f"solutions/tests/test_{NAME}.py").stdout
    linlab(course, "gradescope", "20")
    with zipfile.ZipFile(course / "gradescope" / f"{NAME}.zip") as packed:
        assert b"pandas>=2" in packed.read("requirements.txt")
        assert f"course/source/{NAME}/lib/data/plants.csv" in packed.namelist()


def test_quiz_versions_differ_are_repeatable_and_agree_with_their_key(course):
    def pages(versions):
        linlab(course, "quiz", "20", "--versions", versions)
        files = (course / "quizzes" / "20" / name for name in ("sheets.html", "key.html"))
        return [BeautifulSoup(x.read_bytes(), "html.parser").select("section") for x in files]

    sheets, keys = pages(4)
    assert pages(2)[0] == sheets[:2]
    orders = {tuple(x.p.get_text()[:8] for x in sheet.select(".question")) for sheet in sheets}
    numbers = {x.get_text() for key in keys for x in key.select(".answer") if "±" in x.get_text()}
    assert len(orders) == 4 and len(numbers) == 8
    for sheet, key in zip(sheets, keys, strict=True):
        answers = [cell.b.get_text() for cell in key.select(".answer")]
        for question, answer in zip(sheet.select(".question"), answers, strict=True):
            options = {
                x.span.get_text()[1]: x.div.get_text().strip() for x in question.select(".option")
            }
            if options:
                chosen = {options[letter] for letter in answer.split(", ")}
                assert chosen in ({"Positive"}, {"The slope", "The offset"})
            elif "predict" in question.get_text():
                w, b, x = (int(x) for x in question.p.get_text() if x.isdigit())
                assert float(answer) == w * x + b
    assert "no concept questions" in linlab(course, "quiz", "02", check=False).stderr


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("pandas>=2", "no-such-package", 'pip install "no-such-package"'),
        ('X.mean(axis=0)":', 'X.sum()":', "must occur in the cell just once"),
        ('"X.mean()"}', '"np.mean(X, 0)"}', "`centered` does not count as blank"),
        ("- right: Positive", "- right: yes", "Put it in quotes"),
        ("[[top]]", "[[tpo]]", "must set 'tpo'"),
        ("rng.integers(1, 6, 2)", "rng.integers(0, 3, 2)", "the answer is nan"),
        ("tolerance: 1%", "tolerence: 1%", "unknown key 'tolerence'"),
    ],
)
def test_an_author_s_mistake_is_named(new_course, old, new, complaint):
    course = new_course()
    shutil.copytree(shipped().root / "docs" / "kinds", course, dirs_exist_ok=True)
    source = Material(course).source(NAME)
    source.write_text(source.read_text("utf-8").replace(old, new), "utf-8")
    assert complaint in linlab(course, "build", "20", check=False).stderr
