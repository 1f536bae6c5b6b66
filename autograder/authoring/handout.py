"""Derives what students get from the solved notebook."""

import copy
import itertools
import json

from autograder.authoring.source import tags
from autograder.lesson import CODE_STUB, Lesson
from autograder.runner import Json

TEXT_STUB = "*Write your answer to question {number} here.*"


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
    for cell in notebook.cells:
        if "question" in cell.metadata:
            cell.source = TEXT_STUB.format(number=next(numbers))
        cell.metadata = {key: cell.metadata[key] for key in cell.metadata.keys() & {"nbgrader"}}
        if cell.metadata:
            cell.metadata.deletable = False
    notebook, _ = ComputeChecksums().preprocess(notebook, {})
    del notebook.metadata["linlab"]
    return dict(notebook)


def handout_record(lesson: Lesson) -> dict[str, bytes]:
    """The file of `lib` from which `hand_in` learns what the student was given. One cell a line."""
    cells = (
        {"cell_type": cell.kind, "id": cell.id, "source": cell.source}
        | ({"metadata": {"nbgrader": {"grade_id": cell.grade_id}}} if cell.grade_id else {})
        for cell in lesson.cells
    )
    lines = ",\n".join(map(json.dumps, cells))
    return {f"examples/{lesson.id}.handout": f'{{"cells": [\n{lines}\n]}}\n'.encode()}
