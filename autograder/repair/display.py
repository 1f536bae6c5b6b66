"""The rebuilt notebook as staff see it. Nothing that a student wrote can act as markup in it."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from autograder.lesson import Lesson
from autograder.outcome import Mark
from autograder.runner import Cell, Json, dig

MAX_OUTPUTS, MAX_TEXT, MAX_IMAGE = 12, 5_000, 2_000_000
IMAGE_TYPES = ("image/png", "image/jpeg")
NOT_BASE64 = bytes(set(range(256)) - set(b"+/=") - {c for c in range(128) if chr(c).isalnum()})
MATH = re.compile(r"(\$\$[^$]+\$\$|\$[^$\n]+\$)")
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
            outputs = list(_safe_outputs(cell.saved.get("outputs")))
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
    names = ["".join(groups) for groups in PASTED_IMAGE.findall(cell.source)]
    images = [_image(dig(cell.saved, "attachments", name)) for name in names]
    kept = {f"{place}.png": image for place, image in enumerate(images[:MAX_OUTPUTS]) if image}
    source = inert(PASTED_IMAGE.sub("", cell.source))
    source += "".join(f"\n\n![](attachment:{name})" for name in kept)
    return {"source": source, "attachments": kept} if kept else {"source": source}


def _safe_outputs(outputs: Any) -> Iterator[Json]:
    """The pictures and plain text among a cell's saved outputs. HTML could carry a script."""
    for output in outputs[:MAX_OUTPUTS] if isinstance(outputs, list) else ():
        if image := _image(dig(output, "data")):
            yield {"output_type": "display_data", "data": image, "metadata": {}}
        elif text := _joined(dig(output, "text") or dig(output, "data", "text/plain")):
            yield _stream(text[:MAX_TEXT])
        elif name := _joined(dig(output, "ename")):
            yield _stream(f"{name}: {_joined(dig(output, 'evalue'))}"[:MAX_TEXT])


def _image(bundle: Any) -> Json:
    for kind in IMAGE_TYPES:
        data = _joined(dig(bundle, kind))
        if 0 < len(data) <= MAX_IMAGE:
            return {kind: data.encode(errors="ignore").translate(None, NOT_BASE64).decode()}
    return {}


def _joined(text: Any) -> str:
    if isinstance(text, list):
        return "".join(line for line in text if isinstance(line, str))
    return text if isinstance(text, str) else ""


def _stream(text: str) -> Json:
    text = text.encode(errors="replace").decode()
    return {"output_type": "stream", "name": "stdout", "text": text}
