"""A student's working copy: the handouts, with `lib` beside them."""

import json
from pathlib import Path

from autograder.authoring.material import STUDENT_FILES, Material
from autograder.errors import LinlabError
from autograder.files import digest_of, write, write_tree
from autograder.repair.notebook import Unusable, read_notebook
from autograder.runner import Cell, Handout, identify_lesson

# By lesson, the digest of the handout that its notebook began as.
RECORD = ".linlab-handouts.json"
PAGES = ("formulas.md", "troubleshooting.md")


def default_folder() -> Path:
    return Path() if Path(RECORD).exists() else Path("linlab-work")


def handouts(material: Material) -> list[str]:
    return [lesson for lesson in material.lessons if material.handout(lesson).exists()]


def update(material: Material, folder: Path) -> list[str]:
    """Bring `folder` up to date. Returns the lessons whose work was begun on an older handout."""
    try:
        began_as = _read_record(folder)
        lessons = handouts(material)
        begun = _work_by_lesson(material, folder)
        outdated = [x for x in lessons if not _hand_out(material, x, folder, began_as, x in begun)]
        write(folder / RECORD, json.dumps(began_as, indent=1))
        write_tree(folder / "lib", _lib(material, folder / "lib", outdated))
        for page in filter(Path.exists, (folder / "lib" / STUDENT_FILES / each for each in PAGES)):
            if not (folder / page.name).exists():
                write(folder / page.name, page.read_bytes())
    except OSError as error:
        raise LinlabError(f"Cannot write to {folder}: {error.strerror}. Try --dir.") from None
    return outdated


def _read_record(folder: Path) -> dict[str, str]:
    if not (folder / RECORD).exists():
        if (folder / "lib").exists() or (folder / "lib.py").exists():
            raise LinlabError(f"{folder} has a `lib` of its own. Name another folder with --dir.")
        return {}
    try:
        return dict(json.loads((folder / RECORD).read_bytes()))
    except (ValueError, TypeError):
        return {}  # With no record every notebook counts as the student's, which is safe.


def notebook_to_open(material: Material, lesson: str, folder: Path) -> str:
    """The name of the file with the latest work on the lesson, or else that of its handout."""
    return _work_by_lesson(material, folder).get(lesson, f"{lesson}.ipynb")


def _work_by_lesson(material: Material, folder: Path) -> dict[str, str]:
    """By lesson, the last saved notebook with work on it, whatever the student has named that."""
    given = {
        lesson: Handout(cells)
        for lesson in handouts(material)
        if (cells := _cells(material.handout(lesson)))
    }
    found = {}
    for path in sorted(folder.glob("*.ipynb"), key=lambda each: each.stat().st_mtime):
        lesson = identify_lesson(cells := _cells(path), given)
        if lesson and given[lesson].has_work_in(cells):
            found[lesson] = path.name
    return found


def _cells(path: Path) -> list[Cell]:
    try:
        return read_notebook(path.read_bytes()).cells
    except Unusable:
        return []


def _hand_out(
    material: Material, lesson: str, folder: Path, began_as: dict[str, str], has_work: bool
) -> bool:
    """Copy a handout, unless the student has begun the lesson. Says whether theirs is current."""
    handout, notebook = material.handout(lesson).read_bytes(), folder / f"{lesson}.ipynb"
    untouched = notebook.exists() and digest_of(notebook.read_bytes()) == began_as.get(lesson)
    if untouched or not (notebook.exists() or has_work):
        write(notebook, handout)
        began_as[lesson] = digest_of(handout)
    return began_as.setdefault(lesson, digest_of(handout)) == digest_of(handout)


def _lib(material: Material, lib: Path, outdated: list[str]) -> dict[str, bytes]:
    """The files to write. An older notebook keeps the examples and figures that it came with."""
    own = [f"examples/{lesson}." for lesson in outdated]
    own += [f"figures/{lesson.partition('_')[2]}." for lesson in outdated]
    return {
        name: content
        for name, content in material.lib(handouts(material)).items()
        if not (name.startswith(tuple(own)) and (lib / name).exists())
    }
