"""A written answer as the student saw it, from the file that they handed in."""

from markupsafe import Markup

from autograder.course.folder import Course
from autograder.outcome import LessonResult, Mark
from autograder.rendering.cells import NOTICE, cells_html
from autograder.rendering.markdown import markdown_html
from autograder.repair.notebook import read_notebook
from autograder.repair.work import Work
from autograder.runner import Cell


def kept_work(course: Course, result: LessonResult) -> Work | None:
    """Return the work that the result is for, unless there was no file or it is gone."""
    path = course.kept(result.file_digest)
    if not path.exists():
        return None
    return Work.in_file(course.lessons[result.lesson], read_notebook(path.read_bytes()))


def answer_html(course: Course, result: LessonResult, mark: Mark) -> Markup:
    """The file is read only if the answer may be more than its text, since that is slow."""
    if mark.is_text_only:
        return cells_html([Cell("markdown", mark.answer)], {})
    if work := kept_work(course, result):
        return cells_html(work.answers[mark.id].cells, work.uploads)
    gone = NOTICE.format("The file is gone, so any pictures are missing.")
    return markdown_html(mark.answer) + gone if mark.answer else Markup()
