"""From a 60-student download to the gradebook file, for each LMS."""

import contextlib
import csv
import io
import sqlite3
import zipfile
from pathlib import Path

import pytest

from autograder.authoring.catalogue import filled_in
from autograder.files import write
from autograder.grading.spec import engine_digest
from tests.lms import downloads
from tests.support import (
    LESSON,
    WRITTEN,
    WRONG_SLOPE,
    Homework,
    hand_in,
    lesson,
    linlab,
    run,
    scores,
)

SIZE, UNREADABLE, UNMARKED, LATE = 60, 7, 8, 10
ONE_DAY = 'days_if_unknown = 1\npenalty_by = "linlab"\n'
UNANSWERED = dict.fromkeys(WRITTEN)
KINDS = [
    (Homework(**UNANSWERED).save(), 12),
    (Homework(**UNANSWERED, fit_slope=WRONG_SLOPE).save(), 9),
    (filled_in(lesson().handout, {}), 0),
]


def policy(course, due):
    text = f'[late]\npercent_per_day = 25\n{ONE_DAY}[lessons.02]\ndue = "{due:%Y-%m-%d %H:%M}"\n'
    write(course / "course.toml", text)


@pytest.mark.parametrize("lms", downloads.LMSS)
def test_a_download_goes_through_to_the_gradebook_file(course, lms):
    notebooks = {index: KINDS[index % 3][0] for index in range(SIZE)}
    notebooks |= {UNREADABLE: b"{", UNMARKED: Homework().save()}
    expected = {index: KINDS[index % 3][1] for index in range(SIZE)}
    expected |= {UNREADABLE: None, UNMARKED: None, LATE: 9 * 0.75}
    policy(course, downloads.DUE)
    write(course / "submissions.zip", downloads.download(lms, notebooks, late=[LATE]))
    linlab(course, "grade", "submissions.zip")
    if lms in downloads.WITH_SHEETS:
        name, original = downloads.sheet_name(lms), downloads.sheet(lms, range(SIZE), late=[LATE])
        write(course / name, original)
        printed = linlab(course, "export", name, "-o", "filled").stdout
        filled, scale = downloads.grades(lms, (course / "filled").read_bytes()), 20 / 18
        assert (course / name).read_bytes() == original
    else:
        printed = linlab(course, "export").stdout
        with (course / "results" / "grades.csv").open(encoding="utf-8") as file:
            filled, scale = {row["student"]: row[LESSON] for row in csv.DictReader(file)}, 1
        filled = {index: filled[downloads.Student(index).id(lms)] for index in range(SIZE)}
    for index, points in expected.items():
        wanted = None if points is None else pytest.approx(points * scale, abs=0.006)
        assert (None if filled[index] in ("", None) else float(filled[index])) == wanted, index
    assert "awaits review" in printed and "needs attention" in printed
    with zipfile.ZipFile(course / "results" / LESSON / "feedback.zip") as pages:
        assert len(pages.namelist()) == SIZE


def test_a_moved_deadline_needs_no_regrade_and_an_old_download_undoes_nothing(course):
    policy(course, downloads.DUE)
    write(course / "new.zip", downloads.download("blackboard", {0: KINDS[0][0]}, late=[0]))
    write(course / "old.zip", downloads.download("blackboard", {0: KINDS[1][0]}))
    linlab(course, "grade", "new.zip")
    assert "handed in later" in linlab(course, "grade", "old.zip").stdout
    linlab(course, "export")
    assert ",9,50," in (course / "results" / "grades.csv").read_text()
    policy(course, downloads.DUE.replace(year=2030))
    linlab(course, "export")
    assert ",12,66.67," in (course / "results" / "grades.csv").read_text()


def test_a_roster_lists_who_is_missing_and_the_report_folds_names_away(course):
    from bs4 import BeautifulSoup

    write(course / "roster.csv", "id,name\nann,Ann Simulated\nbob,Bob Simulated\ncy,Cy Simulated\n")
    hand_in(course / "class", "ann", Homework(fit_slope=WRONG_SLOPE))
    hand_in(course / "class", "cy", b"")
    assert "Bob Simulated" in linlab(course, "grade", "class").stdout
    page = BeautifulSoup((course / "results" / LESSON / "report.html").read_text(), "html.parser")
    assert all(f"{name} Simulated" in page.text for name in ("Ann", "Bob", "Cy"))
    for fold in page.find_all("details"):
        assert not fold.has_attr("open")
        fold.replace_with(fold.summary)
    assert "Simulated" not in page.text
    assert "Teach again: Solving for the best slope" in page.text


def test_the_wrong_lesson_in_a_download_is_flagged_and_replaces_nothing(course):
    linlab(course, "release", "00")
    other = (course / "notebooks" / "00_numpy_warm_up.ipynb").read_bytes()
    notebooks = dict.fromkeys(range(6), KINDS[0][0]) | {
        6: other.replace(b"raise Not", b"return Not")
    }
    write(course / "in.zip", downloads.download("canvas", notebooks))
    assert "new from 1 student" in linlab(course, "grade", "in.zip", check=False).stderr
    linlab(course, "grade", "in.zip", "--lesson", "02")
    row = scores(course)[downloads.Student(6).id("canvas")]["fit_slope"]
    assert row["status"] == "needs_attention" and "is lesson 00_numpy_warm_up" in row["message"]
    assert not (course / "results" / "00_numpy_warm_up").exists()


def test_mistakes_get_a_sentence_that_names_the_cause(course, tmp_path):
    def complaint(*arguments, folder=course):
        done = linlab(folder, *arguments, check=False)
        assert done.returncode == 1
        return done.stderr

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("holiday.jpg", b"")
    write(course / "photos.zip", buffer.getvalue())
    write(course / "odd.csv", "a,b\n1,2\n")
    assert "not a course folder" in complaint("grade", ".", folder=tmp_path)
    assert "no lessons here" in complaint("build", folder=tmp_path)
    assert "not empty" in complaint("init", ".")
    assert "no lesson '99'" in complaint("release", "99")
    assert "no file or folder" in complaint("grade", "nowhere")
    assert "photos.zip" in complaint("grade", "photos.zip")
    assert all(
        "own files" in complaint("grade", each)
        for each in (".", "..", "notebooks", "release/linlab-02.zip")
    )
    assert "nothing was graded" in complaint("grade", "odd.csv")
    assert "Nothing is graded yet" in complaint("export")
    assert "Nothing is graded yet" in complaint("review")
    hand_in(course / "class", "ann", Homework())
    linlab(course, "grade", "class")
    assert "odd.csv" in complaint("export", "odd.csv")
    assert "your original" in complaint("export", "odd.csv", "-o", "odd.csv")
    with contextlib.closing(sqlite3.connect(course / "gradebook.db")) as database, database:
        database.execute("UPDATE linlab_format SET version = 99")
    assert "newer Linlab" in complaint("export")
    write(course / "course.toml", "[late]\ngrace_minuts = 5")
    assert "grace_minuts" in complaint("grade", "class")


def test_grade_refuses_where_code_cannot_be_confined(course, monkeypatch):
    from click.testing import CliRunner

    from autograder import cli
    from autograder.grading import worker_pool

    hand_in(course / "class", "ann", Homework())
    monkeypatch.chdir(course)
    monkeypatch.setattr(worker_pool, "unavailable_reason", lambda: "confinement needs Linux")
    worker_pool.require_confinement.cache_clear()
    done = CliRunner().invoke(cli.main, ["grade", "class"])
    assert done.exit_code == 1
    assert all(way in done.output for way in ("WSL", "container", "--unconfined"))
    assert not (course / "autograded").exists()


def test_uploads_of_whole_folders_harm_no_earlier_lesson_and_hide_no_damage(course):
    later = "03_normal_equations"
    linlab(course, "release", later)
    solved = (course / "solutions" / f"{later}.ipynb").read_bytes()
    hand_in(course / "week2", "ann", Homework())
    linlab(course, "grade", "week2")
    week3 = {"ann": (KINDS[2][0], solved), "bob": (KINDS[0][0], solved[:900])}
    for student, files in week3.items():
        for number, content in enumerate(files):
            hand_in(course / "week3", student, content, f"{number}.ipynb")
    linlab(course, "grade", "week3", "--lesson", "02", "--lesson", "03")
    assert scores(course)["ann"]["fit_slope"]["points"] == "3"
    assert scores(course, later)["bob"]["design_matrix"]["status"] == "needs_attention"


def test_a_late_roster_and_a_named_column_are_heeded_from_then_on(course):
    write(
        course / "course.toml",
        f'[late]\npercent_per_day = 25\n{ONE_DAY}[extensions."jli"]\n02 = 1\n',
    )
    write(course / "in.zip", downloads.download("canvas", {0: KINDS[0][0]}, late=[0]))
    write(course / "sheet.csv", downloads.sheet("canvas", [0], title="First lab", points=18))
    linlab(course, "grade", "in.zip")
    printed = linlab(course, "export", "sheet.csv", "--column", "First lab", "-o", "filled").stdout
    assert "`jli`, which is no known student" in printed
    assert downloads.grades("canvas", (course / "filled").read_bytes(), "First") == {0: 9}
    write(course / "roster.csv", f"id,username\n{downloads.Student(0).id('canvas')},jli\n")
    linlab(course, "export", "sheet.csv", "-o", "filled")
    assert downloads.grades("canvas", (course / "filled").read_bytes(), "First") == {0: 12}
    write(course / "mended.ipynb", KINDS[1][0])
    assert "roster" not in linlab(course, "grade", "mended.ipynb", "--student", "JLi").stdout
    (rows,) = scores(course).values()
    assert rows["fit_slope"]["points"] == "0"


def test_a_course_folder_may_have_any_name(tmp_path):
    course = tmp_path / "what? 100%20"
    linlab(tmp_path, "init", course)
    linlab(course, "release", "02")
    hand_in(course / "class", "ann", KINDS[0][0])
    linlab(course, "grade", "class")
    run(course, "nbgrader", "export")
    assert ",12,0,12,18" in (course / "grades.csv").read_text()
    assert list(tmp_path.iterdir()) == [course]


def test_only_code_that_decides_scores_outdates_them(monkeypatch):
    def digest_if_changed(name):
        read = Path.read_bytes
        with monkeypatch.context() as patch:
            patch.setattr(Path, "read_bytes", lambda path: read(path) + b"#" * (path.name == name))
            return engine_digest.__wrapped__()

    assert digest_if_changed("blackboard.py") == engine_digest()
    assert engine_digest() not in map(digest_if_changed, ["testing.py", "plans.py"])


def test_redrawn_figures_outlast_a_plain_grade(course):
    hand_in(course / "class", "ann", Homework())
    linlab(course, "grade", "class", "--redraw")
    assert "1 unchanged" in linlab(course, "grade", "class").stdout
    with (course / "solutions" / "tests" / f"test_{LESSON}.py").open("a") as tests:
        tests.write("# Changed.\n")
    assert "1 graded" in linlab(course, "grade", "class").stdout
    assert "image/png" in (course / "autograded" / "ann" / LESSON / f"{LESSON}.ipynb").read_text()
