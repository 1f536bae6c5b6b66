"""Derives what students get from the solved notebook."""

import copy
import itertools
import json

from autograder.authoring.notice import with_notice
from autograder.authoring.source import tags
from autograder.authoring.tasks import SOLUTION
from autograder.lesson import CODE_STUB, Lesson
from autograder.runner import Cell, Json

TEXT_STUB = "*Write your answer to question {number} here.*"
BY_HAND_STUB = "# Write your code for question {number} here."


def without_notes(solved: Json) -> Json:
    """A copy with no speaker notes and no outputs."""
    cells = [copy.deepcopy(cell) for cell in solved["cells"] if "notes" not in tags(cell)]
    for cell in cells:
        cell["source"] = "".join(cell["source"])
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return {**solved, "cells": cells}


def handout_of(solved: Json) -> Json:
    import nbformat
    from nbgrader.preprocessors import ClearSolutions, ComputeChecksums

    notebook = nbformat.from_dict(without_notes(solved))
    notebook, _ = ClearSolutions(code_stub={"python": CODE_STUB}).preprocess(notebook, {})
    numbers = itertools.count(1)
    for cell, source in zip(notebook.cells, without_notes(solved)["cells"], strict=True):
        if "question" in cell.metadata:
            cell.source = _question_stub(source, next(numbers))
        cell.source = cell.metadata.get("stub", cell.source)
        shown = cell.metadata.keys() & {"nbgrader", "linlab"}
        cell.metadata = {key: cell.metadata[key] for key in sorted(shown)}
        if "nbgrader" in cell.metadata:
            cell.metadata.deletable = False
    notebook, _ = ComputeChecksums().preprocess(notebook, {})
    del notebook.metadata["linlab"]
    return with_notice(dict(notebook))


def _question_stub(cell: Json, number: int) -> str:
    if cell["cell_type"] != "code":
        return TEXT_STUB.format(number=number)
    stub = BY_HAND_STUB.format(number=number)
    # Within a block, a comment alone would be a syntax error.
    source, found = SOLUTION.subn(
        lambda x: f"{x[1]}{stub}\n{x[1]}pass" if x[1] else stub, cell["source"]
    )
    return source if found else stub


def handout_record(lesson: Lesson) -> dict[str, bytes]:
    """The file of `lib` from which `hand_in` learns what the student was given. One cell a line."""
    cells = (
        {"cell_type": cell.kind, "id": cell.id, "source": cell.source}
        | ({"metadata": _labels(cell)} if cell.grade_id else {})
        for cell in lesson.cells
    )
    lines = ",\n".join(map(json.dumps, cells))
    return {f"examples/{lesson.id}.handout": f'{{"cells": [\n{lines}\n]}}\n'.encode()}


def _labels(cell: Cell) -> Json:
    kind = {"linlab": {"kind": cell.task_kind}} if cell.task_kind else {}
    return {"nbgrader": {"grade_id": cell.grade_id}, **kind}
