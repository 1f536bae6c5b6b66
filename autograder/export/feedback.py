"""The zip of feedback pages, named for the LMS's bulk upload."""

from collections.abc import Iterable

from autograder.files import zipped
from autograder.outcome import LessonResult


def feedback_zip(pages: Iterable[tuple[LessonResult, bytes]]) -> bytes:
    """Each page under its `feedback_name`, or else as `<lesson>/<student>.html`."""
    files: dict[str, bytes] = {}
    for result, page in pages:
        name = result.feedback_name
        if name in files or {"", ".."} & set(name.replace("\\", "/").split("/")):
            name = f"{result.lesson}/{result.person.id}.html"
        files[name] = page
    return zipped(files)
