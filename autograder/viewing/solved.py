"""The solved notebook, which slides and pages are made from, and the part each cell plays."""

import ast
import json
from enum import Enum, auto

from autograder.authoring.material import Material
from autograder.authoring.source import tags
from autograder.authoring.tasks import PRACTICE, PRACTICE_CHECK
from autograder.errors import LinlabError
from autograder.runner import Cell, Json, dig


class Role(Enum):
    TEXT = auto()
    CODE = auto()
    NOTES = auto()
    SOLUTION = auto()
    CHECK = auto()
    MODEL_ANSWER = auto()


def read_solved(material: Material, lesson: str) -> Json:
    if not (material.solved(lesson).exists() and material.handout(lesson).exists()):
        raise LinlabError(f"{lesson} has not been built. Run `linlab build {lesson}` first.")
    return dict(json.loads(material.solved(lesson).read_bytes()))


def role_of(cell: Cell) -> Role:
    if dig(cell.saved, "metadata", "nbgrader", "solution") or cell.task_kind == PRACTICE:
        return Role.SOLUTION if cell.kind == "code" else Role.MODEL_ANSWER
    if cell.grade_id or cell.task_kind == PRACTICE_CHECK:
        return Role.CHECK
    if "notes" in tags(cell.saved):
        return Role.NOTES
    return Role.CODE if cell.kind == "code" else Role.TEXT


def only_draws(cell: Cell) -> bool:
    """Whether the code is nothing but `draw.…` calls, which tell less than their picture does."""
    return bool(steps := _steps(cell)) and all(map(_draws, steps))


def ends_in_drawing(cell: Cell) -> bool:
    return bool(steps := _steps(cell)) and _draws(steps[-1])


def _steps(cell: Cell) -> list[ast.stmt]:
    """The statements of a cell that has output, with any `if ready(...)` opened up."""
    try:
        statements = ast.parse(cell.source).body if cell.saved.get("outputs") else []
    except SyntaxError:  # IPython's magics are not Python.
        return []
    return [step for each in statements for step in _unguarded(each)]


def _unguarded(statement: ast.stmt) -> list[ast.stmt]:
    if isinstance(statement, ast.If) and ast.unparse(statement.test).startswith("ready("):
        return statement.body + statement.orelse
    return [statement]


def _draws(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and ast.unparse(statement).startswith("draw.")
