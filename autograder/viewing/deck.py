"""Derives a deck, which is a notebook for RISE, from a solved lesson."""

from pathlib import Path

from autograder.authoring.source import tags
from autograder.authoring.tasks import text_cell
from autograder.lesson import without_markers
from autograder.rubric import read_guide
from autograder.runner import REPAIR, Cell, Json, cells_of
from autograder.viewing.solved import Role, ends_in_drawing, role_of

RISE = {
    "theme": "white",  # RISE's default theme fetches its fonts from the web.
    "transition": "none",
    "start_slideshow_at": "beginning",
    "auto_select": "none",
    "center": False,
    "controls": False,
    "margin": 0,
    "slideNumber": "c/t",
}


def deck_of(solved: Json, private: Path | None) -> Json:
    """With a `private` folder the deck holds no answer: it runs `solution_files` from there."""
    cells: list[Json] = []
    for cell in cells_of(solved):
        role = role_of(cell)
        if role is Role.CHECK or (private and role is Role.MODEL_ANSWER):
            continue
        cells += _in_words(cell, with_answers=not private)
        if private and role is Role.SOLUTION:
            cells.append(_loader(private / _file_name(cell), f"load-{len(cells)}"))
            continue
        if "concept" in cell.saved["metadata"]:
            continue
        metadata = {"slideshow": {"slide_type": _slide_type(cell)}}
        # Such code would push its figure off the slide that talks about it.
        metadata["linlab"] = {"code": "hidden" if ends_in_drawing(cell) else "shown"}
        cells.append({**cell.saved, "source": _source(cell), "metadata": metadata})
    metadata = {key: solved["metadata"][key] for key in ("kernelspec", "language_info")}
    return {**solved, "cells": cells, "metadata": {**metadata, "rise": RISE}}


def _in_words(cell: Cell, with_answers: bool) -> list[Json]:
    """The supplied code of a repair, or the explained answer to a concept question."""
    metadata = cell.saved["metadata"]
    if cell.task_kind == REPAIR.name:
        text, place = f"```python\n{metadata['stub']}\n```", "-"
    elif "concept" in metadata and with_answers:
        text, place = metadata["explanation"], "fragment"
    else:
        return []
    return [text_cell(text, slideshow={"slide_type": place}) | {"id": f"{cell.id}-in-words"}]


def solution_files(solved: Json) -> dict[str, bytes]:
    solutions = (cell for cell in cells_of(solved) if role_of(cell) is Role.SOLUTION)
    return {_file_name(cell): cell.source.encode() for cell in solutions}


def _file_name(solution: Cell) -> str:
    return f"{solution.id}.py"


def _loader(path: Path, cell_id: str) -> Json:
    """Runs in the exercise's place, since a solution may need the cells before it.

    The code is compiled under a name that is no file's, so no traceback, warning or `??` can
    find its lines.
    """
    read = f"__import__('pathlib').Path({str(path)!r}).read_bytes()"
    return {
        "cell_type": "code",
        "id": cell_id,
        "source": f"exec(compile({read}, '<hidden solution>', 'exec'))",
        "metadata": {"slideshow": {"slide_type": "skip"}},
        "outputs": [],
        "execution_count": None,
    }


def _slide_type(cell: Cell) -> str:
    """RISE's name for the cell's place. "-" continues a slide."""
    if "skip" in tags(cell.saved):
        return "skip"
    if role_of(cell) is Role.NOTES:
        return "notes"
    if "join" in tags(cell.saved):
        return "-"
    return "slide" if cell.kind == "markdown" else "-"


def _source(cell: Cell) -> str:
    if role_of(cell) is Role.MODEL_ANSWER:
        return read_guide(cell.source).model_answer
    return without_markers(cell.source)
