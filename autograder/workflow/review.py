"""`linlab review`: nbgrader's formgrader, opened on the lesson that awaits marks."""

from autograder.course.folder import Course
from autograder.errors import LinlabError
from autograder.records.opening import open_term
from autograder.viewing.server import serve
from autograder.workflow.publish import publish_all

EXTENSION = "--ServerApp.jpserver_extensions=autograder.workflow.formgrader=True"


def review(course: Course, port: int | None, open_browser: bool) -> None:
    with open_term(course) as term:
        overviews = publish_all(term)
    if not overviews:
        raise LinlabError("Nothing is graded yet. Run `linlab grade` first.")
    lesson = max(reversed(overviews), key=lambda each: each.awaiting_review > 0).lesson.id
    page = f"/formgrader/gradebook/{lesson}/{lesson}"
    serve(course.root, page, port=port, open_browser=open_browser, options=[EXTENSION])
    with open_term(Course(course.root)) as term:
        publish_all(term)
