"""What the deck and the site hold. These tests need no browser."""

import json
import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbclient import NotebookClient
from nbconvert.filters import strip_ansi

from autograder.authoring.material import shipped
from autograder.authoring.source import tags
from autograder.errors import LinlabError
from autograder.files import read_tree, write
from autograder.lesson import SOLUTION_END, SOLUTION_START
from autograder.runner import cells_of
from autograder.viewing.site import write_site
from autograder.viewing.slideshow import lay_out
from autograder.viewing.solved import read_solved
from tests.browser.courses import course_of

COURSE = shipped()
BUILT = [lesson for lesson in COURSE.lessons if COURSE.solved(lesson).exists()]


def gist(text):
    """Letters and digits alone, which no markup or line break changes."""
    return re.sub(r"[\W_]", "", text)


def staff_only(lesson):
    """By kind, the lines of a lesson that its handout does not hold."""
    found = {"solution": [], "answer": [], "rubric": [], "hint": [], "note": []}
    for cell in cells_of(read_solved(COURSE, lesson)):
        found["hint"] += cell.saved["metadata"].get("hints", [])
        for code in re.findall(f"{SOLUTION_START}(.*?){SOLUTION_END}", cell.source, re.DOTALL):
            found["solution"] += code.splitlines()
        if "question" in cell.saved["metadata"]:
            answer, _, rubric = cell.source.partition("**Rubric**")
            found["answer"] += answer.splitlines()
            found["rubric"] += rubric.split("\n- ")
        if "notes" in tags(cell.saved):
            found["note"] += cell.source.splitlines()
    public = gist(text_of(COURSE.handout(lesson)))
    return {
        kind: [line for line in map(gist, lines) if len(line) > 8 and line not in public]
        for kind, lines in found.items()
    }


def text_of(notebook):
    return "\n".join(cell.source for cell in cells_of(json.loads(notebook.read_bytes())))


def kinds_in(text, lesson):
    text = gist(text)
    return {kind for kind, lines in staff_only(lesson).items() if any(x in text for x in lines)}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    return write_site(course_of(root, BUILT), root / "site").parent


@pytest.mark.parametrize("lesson", BUILT)
def test_a_deck_holds_no_answers(lesson, tmp_path):
    lay_out(COURSE, lesson, tmp_path / "served", tmp_path / "private", answers=False)
    deck = tmp_path / "served" / f"{lesson}.ipynb"
    assert kinds_in(text_of(deck), lesson) <= {"note"}
    for cell in cells_of(json.loads(deck.read_bytes())):
        assert cell.saved["metadata"].keys() <= {"slideshow", "linlab"}
    assert {path.name for path in deck.parent.iterdir()} == {deck.name, "lib"}


@pytest.mark.parametrize("lesson", BUILT)
def test_a_deck_with_answers_holds_no_rubric_or_marker(lesson, tmp_path):
    lay_out(COURSE, lesson, tmp_path / "served", tmp_path / "private", answers=True)
    text = text_of(tmp_path / "served" / f"{lesson}.ipynb")
    asked_for = {kind for kind in ("solution", "answer") if staff_only(lesson)[kind]}
    assert kinds_in(text, lesson) - {"note"} == asked_for
    assert SOLUTION_START not in text and SOLUTION_END not in text


@pytest.mark.parametrize("lesson", BUILT)
def test_a_page_holds_every_figure_and_no_answers(lesson, site):
    page = BeautifulSoup((site / f"{lesson}.html").read_bytes(), "html.parser")
    cells = read_solved(COURSE, lesson)["cells"]
    outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    assert kinds_in(page.get_text(), lesson) == set()
    assert "raise NotImplementedError" in page.get_text()
    assert len(page.select("img[alt]")) == sum("image/png" in data for data in outputs)


def test_a_site_follows_its_course_and_keeps_other_files(tmp_path):
    material, site = course_of(tmp_path, BUILT[:1]), tmp_path / "site"
    write(tmp_path / "lib" / "for_students" / "formulas.md", "# Formulas\n\n$y = wx$")
    write_site(material, site)
    assert 'rel="next" href="formulas.html"' in (site / f"{BUILT[0]}.html").read_text("utf-8")

    write(site / "syllabus.html", "Ours")
    (tmp_path / "lib" / "for_students" / "formulas.md").unlink()
    write_site(material, site)
    pages = {path.stem for path in site.glob("*.html")}
    assert pages == {"index", "syllabus", BUILT[0]}


def test_a_site_is_not_written_among_other_files(tmp_path):
    write(tmp_path / "index.html", "Ours")
    with pytest.raises(LinlabError, match="holds other files"):
        write_site(COURSE, tmp_path)
    assert read_tree(tmp_path) == {"index.html": b"Ours"}


def test_an_error_on_a_slide_shows_no_solution(tmp_path):
    lesson = "09_pitfalls"
    lay_out(COURSE, lesson, tmp_path / "served", tmp_path / "private", answers=False)
    deck = nbformat.read(tmp_path / "served" / f"{lesson}.ipynb", 4)
    deck.cells = [cell for cell in deck.cells if "draw." not in cell.source]
    typed = ["honest(y_noise, X_noise)", "%xmode Verbose", "%tb", "top_features??"]
    typed += ["top_features(X_noise * np.inf, y_noise, 2)"]  # It warns.
    deck.cells += [nbformat.v4.new_code_cell(source) for source in typed]
    where = {"metadata": {"path": str(tmp_path / "served")}}
    NotebookClient(deck, allow_errors=True, resources=where).execute()
    outputs = [output for cell in deck.cells[-len(typed) :] for output in cell.outputs]
    lines = [line for each in outputs for line in each.get("traceback", [str(each)])]
    shown = strip_ansi("\n".join(lines))
    assert "in fit_top_features" in shown
    assert "solution" not in kinds_in(shown, lesson)
