"""Reads a lesson's text source, checks its form, and labels its cells for nbgrader."""

import ast
import hashlib
import re
from collections import Counter
from pathlib import Path
from typing import Any

from autograder.errors import LinlabError
from autograder.lesson import last_function
from autograder.runner import ANSWER_SUFFIX, Json

HINTS = 3
SOLUTION_START, SOLUTION_END = "### BEGIN SOLUTION", "### END SOLUTION"
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
KNOWN_METADATA = {"tags", "points", "hints", "off_limits", "question"}


def read_source(path: Path) -> Json:
    """The solved notebook, not yet run."""
    from jupytext.myst import myst_to_notebook

    try:
        parsed = myst_to_notebook(path.read_text(encoding="utf-8-sig"), add_source_map=True)
    except Exception as error:  # Jupytext passes on YAML's, JSON's and its own errors.
        raise LinlabError(f"{path}: {error}") from None
    cells = [{**cell, "metadata": dict(cell.metadata)} for cell in parsed.cells]
    lines = parsed.metadata["source_map"]
    for number, (cell, line) in enumerate(zip(cells, lines, strict=True)):
        try:
            _label(cell, cells[number + 1 : number + 2])
        except (ValueError, SyntaxError) as error:
            raise LinlabError(f"{path}, cell {number + 1} (line {line + 1}): {error}") from None
    _give_ids(cells, path)
    metadata = {"kernelspec": KERNEL, "linlab": parsed.metadata.get("linlab", {})}
    metadata["language_info"] = {"name": "python", "pygments_lexer": "ipython3"}
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def without_markers(source: str) -> str:
    """A solution as a student would have typed it."""
    markers = (SOLUTION_START, SOLUTION_END)
    return "\n".join(line for line in source.split("\n") if line.strip() not in markers)


def tags(cell: Json) -> list[str]:
    return list(cell["metadata"].get("tags", []))


def _label(cell: Json, following: list[Json]) -> None:
    metadata = cell["metadata"]
    if unknown := metadata.keys() - KNOWN_METADATA - {"nbgrader"}:
        raise ValueError(f"unknown key {min(unknown)!r}; the keys are {sorted(KNOWN_METADATA)}")
    if "question" in metadata:
        if not re.fullmatch(r"\w{1,50}", str(metadata["question"]), re.ASCII):
            raise ValueError("a question's name may hold only letters, digits and underscores")
        metadata["nbgrader"] = _nbgrader(metadata["question"], _points(metadata), solution=True)
    elif SOLUTION_START in cell["source"] or metadata.keys() & {"points", "hints"}:
        name = _exercise_name(cell)
        if not following or not following[0]["source"].startswith(f"check({name})"):
            raise ValueError(f"the next cell must be `check({name})`")
        metadata["nbgrader"] = _nbgrader(name + ANSWER_SUFFIX, None, solution=True)
        following[0]["metadata"]["nbgrader"] = _nbgrader(name, _points(metadata), solution=False)


def _exercise_name(cell: Json) -> str:
    source, hints = cell["source"], cell["metadata"].get("hints")
    if not any(isinstance(node, ast.FunctionDef) for node in ast.parse(source).body):
        raise ValueError("an exercise's cell must define a function")
    if not 0 <= source.find(SOLUTION_START) < source.find(SOLUTION_END):
        raise ValueError(f"put the solution between `{SOLUTION_START}` and `{SOLUTION_END}`")
    if not isinstance(hints, list) or [type(hint) for hint in hints] != [str] * HINTS:
        raise ValueError(f"an exercise needs {HINTS} hints; put one that holds ': ' in quotes")
    return last_function(source).name


def _points(metadata: Json) -> float:
    points = metadata.get("points")
    if not isinstance(points, int | float) or points < 0:
        raise ValueError("`points` must be a number, 0 or more")
    return points


def _nbgrader(grade_id: str, points: float | None, solution: bool) -> dict[str, Any]:
    label = {"grade_id": grade_id, "grade": points is not None, "solution": solution}
    label |= {"locked": not solution, "schema_version": 3, "task": False}
    return label if points is None else {**label, "points": points}


def _give_ids(cells: list[Json], path: Path) -> None:
    """Give each cell an id made from its content, so that a rebuild changes no id."""
    seen: Counter[str] = Counter()
    for number, cell in enumerate(cells, 1):
        grade_id = cell["metadata"].get("nbgrader", {}).get("grade_id")
        name = grade_id or hashlib.sha256(cell["source"].encode()).hexdigest()[:10]
        if grade_id and seen[name]:
            raise LinlabError(f"{path}, cell {number}: the name {grade_id!r} is used twice")
        cell["id"] = f"{name}-{seen[name]}" if seen[name] else name
        seen[name] += 1
