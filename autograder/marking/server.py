"""The server behind `linlab review`. It listens on this computer alone, and needs its token."""

import asyncio
import secrets
import socket
import sqlite3
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec
from tornado import web
from tornado.httpserver import HTTPServer

from autograder.errors import LinlabError
from autograder.marking.assembly import marking_page
from autograder.marking.changes import Change, Refusal, RubricChange, decoded
from autograder.marking.content import answer_of, notebook_of
from autograder.marking.desk import Desk
from autograder.marking.questions import items_of, question_of
from autograder.marking.sheet import Sheet
from autograder.runner import MEGABYTE, Json

MAX_REQUEST_MB = 50
# A page that has been silent for this long is taken to be closed.
SECONDS_PRESENT = 8


@dataclass(frozen=True)
class View:
    """What a page is looking at."""

    lesson: str
    # "" asks for the first that awaits marks.
    item: str
    names: bool
    student: str = ""
    # The stack that the page has listed for the student, which stands for its content.
    stack: str = ""


@dataclass(frozen=True)
class Sync:
    page: str
    view: View
    cursor: str
    changes: list[Change]


@dataclass
class Api:
    """Each method in `ACTIONS` takes a request's body, and returns the reply's."""

    desk: Desk
    seen: dict[str, tuple[View, float]] = field(default_factory=dict)

    def sync(self, body: bytes) -> Json:
        """Save a page's changes, and tell it what others have changed and where they are."""
        request = decoded(body, Sync)
        view, refusals = request.view, self.desk.save(request.changes) if request.changes else {}
        self.desk.catch_up()
        with self.desk.reading():
            sheet = self.desk.sheet(view.lesson)
            items, changed = items_of(sheet), sheet.changed_since(request.cursor)
            view = replace(view, item=view.item or max(items, key=lambda x: x["open"] > 0)["id"])
            listing = self.desk.listing(view.lesson, view.item)
            return {
                "refusals": refusals,
                "cursor": sheet.cursor,
                "lessons": self.desk.term.lessons,
                "items": items,
                # With a question, the entries are all of them, in order.
                "question": question_of(sheet, view.item) if changed is None else None,
                "entries": listing.entries(
                    listing.students() if changed is None else changed, view.names
                ),
                "taken": self._taken_by_others(request.page, view),
            }

    def answer(self, body: bytes) -> Json:
        view = decoded(body, View)
        with self.desk.reading():
            sheet, student = self._whose(view)
            return answer_of(sheet, student, view.item, view.names)

    def notebook(self, body: bytes) -> Json:
        view = decoded(body, View)
        with self.desk.reading():
            return notebook_of(*self._whose(view), view.names, with_documents=True)

    def rubric(self, body: bytes) -> Json:
        self.desk.save_rubric(decoded(body, RubricChange))
        return {}

    def _whose(self, view: View) -> tuple[Sheet, str]:
        listing = self.desk.listing(view.lesson, view.item)
        student = listing.sheet.by_handle.get(view.student)
        if not student or listing.stack_key(student) != view.stack:
            raise Refusal("This answer has been replaced.")
        return listing.sheet, student

    def _taken_by_others(self, page: str, view: View) -> list[str]:
        now = time.monotonic()
        self.seen = {id: x for id, x in self.seen.items() if x[1] > now - SECONDS_PRESENT}
        self.seen[page] = view, now
        others = (other for id, (other, _) in self.seen.items() if id != page)
        return [x.stack for x in others if (x.lesson, x.item) == (view.lesson, view.item)]


ACTIONS = ("sync", "answer", "notebook", "rubric")


class Handler(web.RequestHandler):
    """The token is in no cookie, so no other site or port can make a browser send it."""

    def set_default_headers(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.set_header("X-Frame-Options", "DENY")

    def prepare(self) -> None:
        given = self.request.headers.get("Authorization") or self.get_query_argument("token", "")
        if not secrets.compare_digest(given.encode(), self.settings["token"].encode()):
            self._refuse(403, "Open the address that `linlab review` printed last.")

    def get(self, action: str) -> None:
        self.finish(self.settings["page"]())

    def post(self, action: str) -> None:
        if action not in ACTIONS:
            raise web.HTTPError(404)
        try:
            self._reply(getattr(self.settings["api"], action)(self.request.body))
        except LinlabError as error:
            self._refuse(409, str(error))
        except (sqlite3.Error, OSError) as error:
            self._refuse(503, f"The gradebook cannot be read or written: {error}.")

    def _refuse(self, status: int, reason: str) -> None:
        self.set_status(status)
        self._reply({"error": reason})

    def _reply(self, content: Any) -> None:
        self.set_header("Content-Type", "application/json")
        self.finish(msgspec.json.encode(content, enc_hook=str))


def serve_marking(
    desk: Desk, listener: socket.socket, token: str, start: Callable[[], Json]
) -> None:
    """Answer requests, one at a time, until interrupted. `start` gives a new page its settings."""
    application = web.Application(
        [(r"/(\w*)", Handler)],
        token=token,
        api=Api(desk),
        page=lambda: marking_page(start()),
        log_function=lambda _: None,  # An address holds the token.
    )

    async def run() -> None:
        listener.setblocking(False)
        HTTPServer(application, max_body_size=MAX_REQUEST_MB * MEGABYTE).add_socket(listener)
        await asyncio.Event().wait()

    asyncio.run(run())
