"""Makes the marking page's requests with no browser and no server."""

import io
import json
import uuid
from contextlib import closing, contextmanager
from datetime import UTC, datetime

from PIL import Image

from autograder.course.folder import Course
from autograder.marking.desk import Desk
from autograder.marking.server import Api
from autograder.records.opening import connect
from tests.support import LESSON

QUESTION, OTHER_QUESTION = "one_bad_point", "read_the_residuals"


class Page:
    """It knows the marks as they were when it last looked."""

    def __init__(self, api, lesson, item):
        self.api, self.view = api, {"lesson": lesson, "item": item, "names": True}
        self.look()

    def ask(self, action, **request):
        return getattr(self.api, action)(json.dumps(request).encode())

    def look(self, *changes):
        reply = self.ask("sync", page="", view=self.view, cursor="", changes=changes)
        self.question = reply["question"]
        self.entries = {x["name"].rpartition("(")[2].rstrip(")"): x for x in reply["entries"]}
        return "".join(reply["refusals"].values())

    def change(self, student, ticks=None, points=None, comment="", marker="Ana"):
        entry = self.entries[student]
        return {
            **{name: entry[name] for name in ("student", "submission", "file", "answer")},
            **self.view,
            "key": uuid.uuid4().hex,
            "replaces": [entry["mark"]["key"]],
            "ticks": ticks,
            "points": points,
            "comment": comment,
            "marker": marker,
            "time": datetime.now(UTC).isoformat(),
        }

    def mark(self, student, *ticks, **fields):
        """Returns the reason if the mark is refused."""
        return self.look(self.change(student, *ticks, **fields))

    def set_rubric(self, lines):
        version = self.question["rubricVersion"]
        self.ask("rubric", **self.view, version=version, lines=lines, marker="Ana")
        self.look()

    def shown(self, student, action="answer", **view):
        return self.ask(action, **{**self.entries[student], **self.view, **view})


@contextmanager
def marking(course, lesson=LESSON, item=QUESTION):
    with closing(connect(Course(course))) as database:
        yield Page(Api(Desk(course, database)), lesson, item)


def photo(color="navy", size=(400, 300), format="JPEG", **options):
    Image.new("RGB", size, color).save(file := io.BytesIO(), format, **options)
    return file.getvalue()
