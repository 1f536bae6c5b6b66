"""Puts the marking page together as one file, which serves both the server and a packet."""

import base64
import hashlib
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from autograder import rendering
from autograder.runner import Json

FOLDER = Path(__file__).with_name("page")
# They share one scope. The last one starts the page.
SCRIPTS = ["marks.js", "outbox.js", "sources.js", "state.js", "view.js", "dialogs.js"]
SCRIPTS += ["moving.js", "editing.js", "actions.js"]


def marking_page(settings: Json) -> str:
    """`settings` reach the scripts as data. No script but these can run on the page."""
    script = "\n".join((FOLDER / name).read_text(encoding="utf-8") for name in SCRIPTS)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    folders = [FOLDER, Path(rendering.__file__).parent]
    template = Environment(loader=FileSystemLoader(folders), autoescape=True).get_template
    return template("marking.html").render(settings=settings, script=script, digest=digest)
