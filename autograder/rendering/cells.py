"""A student's cells as they saw them: text with its pictures, and code with its saved outputs."""

import base64
import re
from collections.abc import Iterable, Mapping
from itertools import islice
from urllib.parse import unquote

from markupsafe import Markup

from autograder.formats.text import decode
from autograder.rendering.code import python_html
from autograder.rendering.markdown import markdown_html, markdown_with_pictures
from autograder.rendering.pictures import picture_address
from autograder.rendering.sanitizer import sanitized
from autograder.repair.media import TEXT_SUFFIXES, file_key, files_named_in, is_document, outputs_of
from autograder.runner import Cell

MAX_OUTPUTS, MAX_OUTPUT_CHARACTERS, MAX_OUTPUT_HTML = 100, 10_000, 200_000
TERMINAL_COLOR = re.compile(r"\x1b\[[\d;]*m")
NOTICE = Markup('<p class="missing">{}</p>')
PICTURE = Markup('<p><img src="{}" alt="A picture"></p>')
UNREADABLE = "is damaged, or in a format that cannot be shown."


def cells_html(cells: Iterable[Cell], uploads: Mapping[str, str]) -> Markup:
    return Markup().join(cell_html(cell, uploads) for cell in cells)


def cell_html(cell: Cell, uploads: Mapping[str, str]) -> Markup:
    if cell.kind != "code":
        return _text_html(cell.source, files_named_in(cell, uploads))
    outputs = list(islice(outputs_of(cell), MAX_OUTPUTS + 1))
    shown = [_output_html(*output) for output in outputs[:MAX_OUTPUTS]]
    shown += [NOTICE.format("Further outputs are left out.")] if outputs[MAX_OUTPUTS:] else []
    return python_html(cell.source) + Markup().join(shown)


def _text_html(text: str, files: dict[str, str]) -> Markup:
    """Each of the files is shown where the text places it, or else below the text."""
    if not files and "![" not in text and "<img" not in text.lower():
        return markdown_html(text)  # Which is cached, since most cells are the same for everyone.
    by_key = {file_key(name): content for name, content in files.items()}
    placed, lacking = set(), []

    def picture(address: str) -> str | None:
        key = next((x for x in map(file_key, (address, unquote(address))) if x in by_key), None)
        if key is None:
            lacking.append(unquote(address)[:200])
        elif key not in placed and (found := picture_address(by_key[key])):
            placed.add(key)
            return found
        return None

    html = markdown_with_pictures(text, picture)
    for address in lacking:
        html += NOTICE.format(f"The picture “{address}” was not handed in under that name.")
    for name in [name for name in files if file_key(name) not in placed]:
        if name.lower().endswith(TEXT_SUFFIXES):
            html += _text_file_html(files[name])
        elif is_document(name):
            html += NOTICE.format(f"Staff can open “{name}” from the whole notebook.")
        else:
            html += _picture_html(files[name], f"The picture “{name}”")
    return html


def _text_file_html(encoded: str) -> Markup:
    try:
        return _output_html("text/plain", decode(base64.b64decode(encoded))[0])
    except ValueError:
        return NOTICE.format(f"A file {UNREADABLE}")


def _picture_html(encoded: str, what: str) -> Markup:
    address = picture_address(encoded)
    return PICTURE.format(address) if address else NOTICE.format(f"{what} {UNREADABLE}")


def _output_html(kind: str, content: str) -> Markup:
    if kind.startswith("image/"):
        return _picture_html(content, "A picture")
    if kind == "text/html":
        return Markup(sanitized(content[:MAX_OUTPUT_HTML]))
    if kind != "text/plain":
        return markdown_html(content)
    rest = " …" if content[MAX_OUTPUT_CHARACTERS:] else ""
    text = TERMINAL_COLOR.sub("", content[:MAX_OUTPUT_CHARACTERS])
    return Markup('<pre class="output">{}</pre>').format(text + rest)
