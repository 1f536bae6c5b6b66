"""The rebuilt notebook for nbgrader. Nothing that a student wrote can act as markup in it."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from autograder.lesson import Lesson
from autograder.outcome import Mark
from autograder.repair.media import files_named_in, is_document, outputs_of
from autograder.runner import Cell, Json, dig

MAX_OUTPUTS, MAX_TEXT = 12, 5_000
SAFE_TYPES = ("image/png", "image/jpeg", "text/plain")
NOT_BASE64 = bytes(set(range(256)) - set(b"+/=") - {c for c in range(128) if chr(c).isalnum()})
MATH = re.compile(r"(\$\$[^$]+\$\$|\$[^$\n]+\$|\\begin\{(?:(?!\\begin\{)[^$])+?\\end\{)")
# As Markdown, as a reference at the end of the text, or as HTML.
PASTED_IMAGE = re.compile(
    r"!\[[^\]\n]{0,200}\]\(attachment:([^)\n]{1,200})\)"
    r"|\[[^\]\n]{0,200}\]: *<?attachment:([^>\s]{1,200})>?"
    r"|<img [^>]{0,200}attachment:([^\"'>\n]{1,200})[^>]{0,200}>"
)
# MathJax commands that make links, set styles, load code or define further commands.
ACTIVE_TEX = re.compile(
    r"\\(?=href|url|style|class|cssId|data|require|mmlToken|unicode|bbox|toggle|let|[gex]?def"
    r"|(?:re)?new(?:command|environment)|Declare|csname|setOptions)"
)


def notebook_for_staff(lesson: Lesson, rows: Sequence[tuple[Cell, bool]]) -> Json:
    """The notebook that staff see in the formgrader.

    `rows` are the rebuilt cells, each with whether its text is the student's.
    """
    metadata = {cell.id: cell.saved["metadata"] for cell in lesson.cells}
    cells = []
    for cell, own in rows:
        shown: Json = {"cell_type": cell.kind, "id": cell.id, "source": cell.source}
        shown["metadata"] = dict(metadata.get(cell.id, {}))
        if cell.kind == "code":
            outputs = list(_safe_outputs(cell))
            shown |= {"execution_count": None, "outputs": outputs}
        elif own:
            shown |= _safe_markdown(cell)
        cells.append(shown)
    return {**lesson.handout, "cells": cells}


def show_marks(notebook: Json, marks: Sequence[Mark], repairs: Sequence[str]) -> None:
    """Put the repairs at the top, and each verdict under its check cell as nbgrader reads it."""
    by_id = {mark.id: mark for mark in marks if not mark.written}
    for cell in notebook["cells"]:
        if mark := by_id.get(dig(cell, "metadata", "nbgrader", "grade_id")):
            lines = [mark.message, *(f"-{loss.points:g}: {loss.reason}" for loss in mark.losses)]
            cell["outputs"] = [_stream("\n".join(lines))]
            if mark.points is not None:
                score = {"data": {"text/plain": str(float(mark.points))}, "execution_count": None}
                cell["outputs"].append({"output_type": "execute_result", "metadata": {}, **score})
    if repairs:
        source = "**Notes from the grader**\n\n" + "\n".join(f"- {inert(x)}" for x in repairs)
        notice = {"cell_type": "markdown", "id": "repairs", "metadata": {}, "source": source}
        notebook["cells"].insert(0, notice)


def inert(markdown: str) -> str:
    """Markdown that keeps its emphasis and math, but can hold no HTML, link or image."""
    parts = MATH.split(ACTIVE_TEX.sub("⧵", markdown))
    # No `<` is left, so it does not matter whether a renderer agrees on where the math is.
    text = "".join(
        part.replace("<", r"\lt ") if place % 2 else part.replace("&", "&amp;").replace("<", "&lt;")
        for place, part in enumerate(parts)
    )
    return re.sub(r"\](?=[(:])", "]\u200b", text)


def _safe_markdown(cell: Cell) -> Json:
    pictures = [x for name, x in files_named_in(cell, {}).items() if not is_document(name)]
    # Browsers tell a picture's format by its content.
    kept = {f"{place}.png": _image("image/png", each) for place, each in enumerate(pictures)}
    source = inert(PASTED_IMAGE.sub("", cell.source))
    source += "".join(f"\n\n![](attachment:{name})" for name in kept)
    return {"source": source, "attachments": kept} if kept else {"source": source}


def _safe_outputs(cell: Cell) -> Iterator[Json]:
    """The pictures and plain text among a cell's saved outputs. HTML could carry a script."""
    for kind, content in islice(outputs_of(cell, SAFE_TYPES), MAX_OUTPUTS):
        if kind == "text/plain":
            yield _stream(content[:MAX_TEXT])
        else:
            yield {"output_type": "display_data", "data": _image(kind, content), "metadata": {}}


def _image(kind: str, encoded: str) -> Json:
    return {kind: encoded.encode(errors="ignore").translate(None, NOT_BASE64).decode()}


def _stream(text: str) -> Json:
    text = text.encode(errors="replace").decode()
    return {"output_type": "stream", "name": "stdout", "text": text}
