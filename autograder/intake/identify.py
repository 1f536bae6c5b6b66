"""Tells by content which lesson an upload is."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from autograder.errors import LinlabError
from autograder.files import digest_of
from autograder.intake.handin import Upload
from autograder.lesson import Lesson
from autograder.repair.notebook import NotebookFile, Unusable, read_notebook
from autograder.runner import Cell, identify_lesson

# By a file's digest, what was found in it, as plain data. It holds for one set of lessons.
Findings = dict[str, Any]


@dataclass(frozen=True)
class Candidate:
    """One upload, and which lesson it is."""

    upload: Upload
    lesson: str = ""
    filled: bool = False
    # Why it is no lesson at all.
    cause: str = ""
    digest: str = ""
    repairs: tuple[str, ...] = ()


def open_upload(upload: Upload) -> NotebookFile:
    return read_notebook(upload.read())


def notebook_in(upload: Upload, digest: str) -> bytes:
    """Return the notebook that was found in the upload. Mostly it is the file itself, unparsed."""
    content = upload.read()
    return content if digest_of(content) == digest else read_notebook(content).content


def identify_upload(upload: Upload, lessons: Mapping[str, Lesson], findings: Findings) -> Candidate:
    """A file that is in `findings` is not parsed again. A new one is added there."""
    try:
        content = upload.read()
        if (key := digest_of(content)) not in findings:
            findings[key] = _recognize(read_notebook(content), lessons)
    except Unusable as flaw:
        return Candidate(upload, cause=f"The file `{upload.name}` {flaw}.")
    except LinlabError as error:
        return Candidate(upload, cause=str(error))
    lesson, filled, digest, repairs = findings[key]
    return Candidate(upload, lesson, filled, digest=digest, repairs=tuple(repairs))


def _recognize(notebook: NotebookFile, lessons: Mapping[str, Lesson]) -> list[Any]:
    modules = (content for name, content in notebook.helpers.items() if name.endswith(".py"))
    cells = [*notebook.cells, *(Cell("code", each.decode(errors="replace")) for each in modules)]
    lesson = identify_lesson(cells, {name: each.given for name, each in lessons.items()})
    if not lesson:
        raise Unusable("is not one of this course's released lessons")
    filled = lessons[lesson].given.has_work_in(cells)
    return [lesson, filled, digest_of(notebook.content), notebook.repairs]
