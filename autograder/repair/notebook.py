"""Reads an uploaded file as cells, by its content, or names the reason why it cannot."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib.util import decode_source

from autograder.errors import LinlabError
from autograder.repair.script import script_cells
from autograder.runner import (
    INLINE_PICTURE,
    Cell,
    Json,
    cells_of,
    dig,
    packed,
    unpacked,
    with_pictures_attached,
)

MAX_CELLS = 2_000
MAX_CHARACTERS = 500_000
MAX_JSON_PARTS = 2_000_000
HELPERS_KEY, UPLOADS_KEY = "linlab_helpers", "linlab_uploads"
CONFLICT = re.compile(r"^<{7}(?: .*)?$", re.MULTILINE)
OTHER_FORMATS = {
    b"%pdf": "a PDF",
    b"<!doctype": "an HTML page",
    b"<html": "an HTML page",
    b"pk\x03\x04": "an archive or office document",
}


class Unusable(LinlabError):
    """The file cannot be graded. The message completes "The file ..."."""


@dataclass(frozen=True)
class NotebookFile:
    cells: list[Cell]
    # What nbgrader can open: the file itself if possible, or else its cells as a notebook.
    content: bytes
    repairs: tuple[str, ...] = ()
    # By name: the student's modules and data files, which `with_files` has put inside it.
    helpers: dict[str, bytes] = field(default_factory=dict)
    # Likewise the pictures and documents that were uploaded beside it, in base64.
    uploads: dict[str, str] = field(default_factory=dict)

    @property
    def code(self) -> str:
        return "\n".join(cell.source for cell in self.cells if cell.kind == "code")

    def with_files(self, helpers: Mapping[str, bytes], uploads: Mapping[str, bytes]) -> bytes:
        """The file with these others in its metadata, so that one file holds all that is graded."""
        saved = json.loads(self.content)
        metadata = saved["metadata"] if isinstance(saved.get("metadata"), dict) else {}
        files = {
            HELPERS_KEY: packed({**self.helpers, **helpers}),
            UPLOADS_KEY: {**self.uploads, **packed(uploads)},
        }
        saved["metadata"] = metadata | {key: named for key, named in files.items() if named}
        return json.dumps(saved).encode()


def read_notebook(content: bytes) -> NotebookFile:
    start = content[:200].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if not start and not content.strip():
        raise Unusable("is empty")
    for signature, kind in OTHER_FORMATS.items():
        if start.startswith(signature):
            raise Unusable(f"is {kind}, not a notebook")
    notebook = _from_json(content) if b"{" in start[:4] else _from_script(content)
    if len(notebook.cells) > MAX_CELLS:
        raise Unusable(f"has more than {MAX_CELLS:,} cells")
    if sum(_text_length(cell.source) for cell in notebook.cells) > MAX_CHARACTERS:
        raise Unusable(f"has more than {MAX_CHARACTERS:,} characters of code and text")
    if any("<<<<<<<" in cell.source and CONFLICT.search(cell.source) for cell in notebook.cells):
        raise Unusable("has merge conflict markers in it")
    cells = [x if x.kind == "code" else with_pictures_attached(x) for x in notebook.cells]
    return replace(notebook, cells=cells)


def _text_length(source: str) -> int:
    """The length of a cell's text, not counting pictures that an editor stored in it."""
    return len(source) - sum(len(picture[2]) for picture in INLINE_PICTURE.finditer(source))


def _from_json(content: bytes) -> NotebookFile:
    # Each part takes two bytes at least, so a smaller file need not be counted.
    large = len(content) > 2 * MAX_JSON_PARTS
    if large and sum(map(content.count, (b"[", b"{", b","))) > MAX_JSON_PARTS:
        raise Unusable(f"has more than {MAX_JSON_PARTS:,} parts")
    try:
        saved = json.loads(content)
        cells = cells_of(saved)
        helpers = unpacked(dig(saved, "metadata", HELPERS_KEY) or {})
        uploads = {k: str(v) for k, v in (dig(saved, "metadata", UPLOADS_KEY) or {}).items()}
    except RecursionError:
        raise Unusable("is nested too deeply") from None
    except ValueError:
        conflict = b"\n<<<<<<<" in content
        cause = "has merge conflict markers in it" if conflict else "is cut short or damaged"
        raise Unusable(cause) from None
    except (TypeError, KeyError, AttributeError):
        raise Unusable("does not have the form of a Jupyter notebook") from None
    if json.detect_encoding(content) == "utf-8":
        return NotebookFile(cells, content, _foreign_traits(saved), helpers, uploads)
    repair = "The file's byte-order mark or encoding was changed to plain UTF-8."
    return NotebookFile(cells, json.dumps(saved).encode(), (repair,), helpers, uploads)


def _foreign_traits(saved: Json) -> tuple[str, ...]:
    repairs = []
    if saved.get("nbformat_minor") != 5:
        repairs.append("The notebook was saved in another version of the format, and converted.")
    if dig(saved, "metadata", "kernelspec", "name") != "python3":
        repairs.append("The notebook named another kernel. Python 3 was used.")
    return tuple(repairs)


def _from_script(content: bytes) -> NotebookFile:
    try:
        text = decode_source(content)
    except (SyntaxError, ValueError, LookupError):
        raise Unusable("is neither a notebook nor a Python script") from None
    if _text_length(text) > 4 * MAX_CHARACTERS:
        raise Unusable("is not a notebook, and too large for a script")
    if "<<<<<<<" in text and CONFLICT.search(text):
        raise Unusable("has merge conflict markers in it")
    if not re.search(r"^def ", text, re.MULTILINE):
        raise Unusable("is neither a notebook nor a Python script with answers")
    saved = {"cells": script_cells(text), "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    repair = "The file was a Python script. It was turned back into a notebook."
    return NotebookFile(cells_of(saved), json.dumps(saved).encode(), (repair,))
