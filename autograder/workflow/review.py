"""`linlab review`: the marking page, opened on the question that awaits marks."""

import secrets
import socket
from contextlib import closing, suppress
from functools import partial

import click

from autograder.course.folder import Course
from autograder.errors import LinlabError
from autograder.files import write
from autograder.marking.desk import Desk
from autograder.marking.questions import items_of
from autograder.marking.server import serve_marking
from autograder.records.database import current_user
from autograder.records.opening import connect, open_term
from autograder.runner import Json
from autograder.viewing.loopback import HOST, announce, listen, until_stopped
from autograder.workflow.publish import publish_all


def review(course: Course, lesson: str, port: int | None, open_browser: bool) -> None:
    with open_term(course) as term:
        if not term.lessons or lesson not in ("", *term.lessons):
            raise LinlabError("Nothing is graded yet. Run `linlab grade` first.")
    token = secrets.token_hex(24)
    with (
        until_stopped() as scratch,
        _listener(course, port) as listener,
        closing(connect(course)) as database,
    ):
        address = f"http://{HOST}:{listener.getsockname()[1]}/?token={token}"
        announce(address, scratch, open_browser)
        desk = Desk(course.root, database)
        serve_marking(desk, listener, token, partial(_start, desk, lesson))
    click.echo("Bringing the feedback and the report up to date.")
    with open_term(Course(course.root)) as term:
        publish_all(term)


def _listener(course: Course, port: int | None) -> socket.socket:
    """The last port is used again, since a browser keeps unsaved marks by the server's address."""
    last = course.root / ".review-port"
    if not port:
        with suppress(OSError, ValueError, LinlabError):
            return listen(int(last.read_text(encoding="utf-8")))
    listener = listen(port or 0)
    write(last, str(listener.getsockname()[1]))
    return listener


def _start(desk: Desk, named: str) -> Json:
    """A new page starts on the latest lesson that awaits marks."""
    desk.catch_up()
    with desk.reading():
        lessons = [named] if named else desk.term.lessons[::-1]
        awaiting = (x for x in lessons if any(item["open"] for item in items_of(desk.sheet(x))))
        lesson = next(awaiting, lessons[0])
        return {"course": desk.term.course.public_id, "lesson": lesson, "marker": current_user()}
