"""Makes the course folder that the migration is tested on, with the Linlab of commit 5301bf2.

Run `python -m tools.make_format_1_course PATH`, with the path of that commit's `linlab` program.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from autograder.files import write
from tests.lms.downloads import zipped
from tests.support import mark_by_hand
from tests.term.files import LATE_POLICY, canvas, canvas_sheet, moodle, worksheet
from tests.term.staff import THREE, TWO, work

TARGET = Path(__file__).parent.parent / "tests" / "term" / "format-1"


def make(program: str, course: Path) -> None:
    def linlab(*arguments: str) -> None:
        subprocess.run([program, *arguments], cwd=course, check=True)

    def grade(name: str, files: dict[str, bytes]) -> None:
        write(course / name, zipped(files))
        linlab("grade", name)

    subprocess.run([program, "init", course], check=True)
    for path in [*course.glob("solutions/**/*[01][0-9]_*"), *course.glob("notebooks/[01]*")]:
        if TWO not in path.name and THREE not in path.name:
            path.unlink()
    write(course / "course.toml", LATE_POLICY.format(more=""))
    linlab("release")
    first = {1: work(TWO, text="Tall."), 2: work(TWO, 3, "Short."), 3: b"{"}
    grade("first.zip", canvas(20, first, late=[1]))
    mark_by_hand(course, "1", "one_bad_point", 2.5, "Nearly.")
    mark_by_hand(course, "1", "fit_slope", 1)
    mark_by_hand(course, "2", "one_bad_point", 1, "Look again.")
    second = canvas(20, {1: first[1], 3: first[3]}, late=[1]) | canvas(
        21, {2: work(TWO, 4, "Tall!")}
    )
    grade("second.zip", second)
    write(course / "mended.ipynb", work(TWO, 2))
    linlab("grade", "mended.ipynb", "--student", "3")
    write(course / "roster.csv", worksheet(3, {1: "2026-03-11 12:00", 2: "2026-03-08 12:00"}))
    grade("moodle.zip", moodle(3, {1: work(THREE), 2: work(THREE, 2)}))
    (course / "roster.csv").unlink()
    write(course / "sheet.csv", canvas_sheet("Lab 2", "First lab"))
    linlab("export", "sheet.csv", "--column", "02=First lab")
    linlab("export")
    for cache in list(course.rglob("__pycache__")):
        shutil.rmtree(cache)
    next(course.glob("release/*.zip")).unlink()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        make(sys.argv[1], Path(folder, "course"))
        shutil.make_archive(str(TARGET), "xztar", folder, "course")
