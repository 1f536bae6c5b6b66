"""Turns each task of a lesson's source into its labeled cells. Mistakes raise `ValueError`."""

import ast
import re
from dataclasses import asdict
from typing import Any

from autograder.authoring.concepts import CONCEPT_KEYS, explanation, first_version, read_concept
from autograder.lesson import SOLUTION_END, SOLUTION_START, without_markers
from autograder.runner import (
    ANSWER_SUFFIX,
    BY_HAND,
    CLASS,
    CONCEPT,
    FUNCTION,
    PLOT,
    REPAIR,
    VARIABLE,
    Json,
    Kind,
)

# In place of a kind, for the answer and the check of a question that earns no points.
PRACTICE, PRACTICE_CHECK = "practice", "practice check"
EXERCISE_KEYS = {"points", "hints", "off_limits", "keep_inputs", "plot", "bugs"}
SOLUTION = re.compile(rf"^( *){SOLUTION_START}.*?{SOLUTION_END}.*?$", re.DOTALL | re.MULTILINE)
NAME = re.compile(r"[A-Za-z_]\w{0,49}", re.ASCII)


def cells_for(cell: Json, following: Json | None) -> list[Json]:
    """Return the cells that stand for one of the source. It labels `following`, if that checks."""
    metadata = cell["metadata"]
    if "question" in metadata:
        _require_keys(metadata, {"question", "points", "rubric"})
        return [_question(cell)]
    if "concept" in metadata:
        _require_keys(metadata, {"concept", "points", "hints", *CONCEPT_KEYS})
        return _concept(cell)
    _require_keys(metadata, EXERCISE_KEYS)
    if SOLUTION_START in cell["source"] or metadata.keys() & EXERCISE_KEYS:
        return _exercise(cell, following)
    return [cell]


def answer_statement(source: str) -> tuple[str, ast.stmt]:
    """Return the name and the statement that an answer's source is about. Helpers come before."""
    for node in reversed(ast.parse(source).body):
        match node:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
                return name, node
    raise ValueError("an exercise's cell must define a function, a class or a variable")


def code_cell(source: str, **metadata: Any) -> Json:
    cell = {"cell_type": "code", "source": source, "metadata": metadata}
    return {**cell, "outputs": [], "execution_count": None}


def text_cell(source: str, **metadata: Any) -> Json:
    return {"cell_type": "markdown", "source": source, "metadata": metadata}


def _question(cell: Json) -> Json:
    metadata = cell["metadata"]
    name = str(metadata["question"])
    if not re.fullmatch(r"\w{1,50}", name, re.ASCII):
        raise ValueError("a question's name may hold only letters, digits and underscores")
    metadata["nbgrader"] = _nbgrader(name, _points(metadata), solution=True)
    if cell["cell_type"] == "code":
        _require_texts(metadata, "rubric")
        metadata["linlab"] = {"kind": BY_HAND}
    return cell


def _exercise(cell: Json, following: Json | None) -> list[Json]:
    metadata, source = cell["metadata"], cell["source"]
    if cell["cell_type"] != "code":
        raise ValueError("a text cell with points needs a `question` name")
    name, kind = _name_and_kind(cell)
    _require_texts(metadata, "hints")
    _require_texts(metadata, "off_limits")
    if kind == REPAIR:
        metadata["stub"] = _with_bugs(without_markers(source), metadata.pop("bugs"), name)
    elif not SOLUTION.search(source):
        raise ValueError(f"put the solution between `{SOLUTION_START}` and `{SOLUTION_END}`")
    elif kind == VARIABLE:
        if metadata.get("off_limits"):
            raise ValueError("`off_limits` cannot be enforced on a variable. Ask for a function")
        stub = f"{name} = ...  # Write your code in place of the dots."
        metadata["stub"] = SOLUTION.sub(stub, source)
    if kind != FUNCTION:
        metadata["linlab"] = {"kind": kind.name}
    metadata["nbgrader"] = _nbgrader(name + ANSWER_SUFFIX, None, solution=True)
    label = _nbgrader(name, _points(metadata), solution=False)
    call = f'check("{name}")' if kind.is_value else f"check({name})"
    if following and re.match(rf"check\(.?{name}.?\)", following["source"]):
        following["source"] = re.sub(r"^check\(.*?\)", call, following["source"], count=1)
        following["metadata"]["nbgrader"] = label
        return [cell]
    return [cell, code_cell(call, nbgrader=label)]


def _name_and_kind(cell: Json) -> tuple[str, Kind]:
    metadata, source = cell["metadata"], cell["source"]
    lines = source.split("\n")
    # What follows the solution, such as a line that tries it, is not the answer.
    end = max((at for at, x in enumerate(lines, 1) if SOLUTION_END in x), default=len(lines))
    body = [node for node in ast.parse(source).body if node.lineno <= end]
    if not SOLUTION.search(source):
        body = [node for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    name, node = answer_statement("\n".join(map(ast.unparse, body)))
    if isinstance(node, ast.Assign):
        if metadata.keys() & {"plot", "bugs"}:
            raise ValueError("`plot` and `bugs` need a function")
        return name, VARIABLE
    usual = CLASS if isinstance(node, ast.ClassDef) else FUNCTION
    if metadata.get("plot") and "bugs" in metadata:
        raise ValueError("an exercise can have `plot` or `bugs`, but not both")
    return name, PLOT if metadata.get("plot") else REPAIR if "bugs" in metadata else usual


def _with_bugs(source: str, bugs: Any, name: str) -> str:
    if not isinstance(bugs, dict) or not bugs:
        raise ValueError('write `bugs` as {"right code": "wrong code"}')
    for right, wrong in bugs.items():
        if source.count(str(right)) != 1:
            raise ValueError(f"under `bugs`, {str(right)!r} must occur in the cell just once")
        source = source.replace(str(right), str(wrong))
    if name not in [getattr(node, "name", "") for node in ast.parse(source).body]:
        raise ValueError(f"with its bugs, the cell must still define `{name}`")
    return source


def _concept(cell: Json) -> list[Json]:
    metadata = cell["metadata"]
    name = str(metadata["concept"])
    if not NAME.fullmatch(name):
        raise ValueError("a concept question's name must be fit for a Python variable")
    _require_texts(metadata, "hints")
    template = read_concept(metadata, cell["source"])
    shown = first_version(template, name)
    form = "a number" if not shown.options else "letters" if shown.several else "a letter"
    example = ', such as "a, b",' if shown.several else ', such as "a",' if shown.options else ""
    stub = f"{name} = ...  # Write {form}{example} in place of the dots."
    versions = {"name": name, "shown": asdict(shown), "template": asdict(template)}
    solution = f'{name} = "{shown.key}"' if shown.options else f"{name} = {shown.answer!r}"
    answer = code_cell(solution, stub=stub, concept=versions, explanation=explanation(shown))
    check = code_cell(f'check("{name}")')
    if "points" in metadata:
        answer["metadata"] |= {key: metadata[key] for key in metadata.keys() & {"points", "hints"}}
        answer["metadata"]["linlab"] = {"kind": CONCEPT.name}
        answer["metadata"]["nbgrader"] = _nbgrader(name + ANSWER_SUFFIX, None, solution=True)
        check["metadata"]["nbgrader"] = _nbgrader(name, _points(metadata), solution=False)
    else:
        answer["metadata"]["linlab"] = {"kind": PRACTICE}
        check["metadata"]["linlab"] = {"kind": PRACTICE_CHECK}
        if shown.has_fresh_numbers:
            check["source"] = f"from lib import fresh\n\n{check['source']}"
    tags = {key: metadata[key] for key in metadata.keys() & {"tags"}}
    return [text_cell(shown.markdown, **tags), answer, check]


def _require_keys(metadata: Json, known: set[str]) -> None:
    if unknown := metadata.keys() - known - {"tags", "nbgrader"}:
        raise ValueError(f"unknown key {min(unknown)!r}; the keys are {sorted({*known, 'tags'})}")


def _require_texts(metadata: Json, key: str) -> None:
    texts = metadata.get(key, [])
    if not isinstance(texts, list) or not all(isinstance(each, str) for each in texts):
        raise ValueError(f"`{key}` must be a list of texts; put one that holds ': ' in quotes")


def _points(metadata: Json) -> float:
    points = metadata.get("points")
    if not isinstance(points, int | float) or points < 0:
        raise ValueError("`points` must be a number, 0 or more")
    return points


def _nbgrader(grade_id: str, points: float | None, solution: bool) -> dict[str, Any]:
    label = {"grade_id": grade_id, "grade": points is not None, "solution": solution}
    label |= {"locked": not solution, "schema_version": 3, "task": False}
    return label if points is None else {**label, "points": points}
