"""A lesson as students were given it, and telling which lesson a notebook is."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

from .cells import Cell, normalize_line, with_pictures_attached
from .statements import Statement, split_cell

ANSWER_SUFFIX = "-answer"
# A notebook with this share of a handout's lines is that lesson, whatever else it holds.
MIN_LINE_SHARE = 0.2
# Lines that students add to every notebook in their folder.
SETTING_UP = re.compile(r"%|!|import |from ")
FUNCTION = re.compile(r"^[ \t]*def +(\w+) *\(([^)]{0,300})", re.MULTILINE)


class Handout:
    def __init__(self, cells: Sequence[Cell]) -> None:
        self.cells = [
            cell if cell.kind == "code" else with_pictures_attached(cell) for cell in cells
        ]

    @cached_property
    def exercises(self) -> dict[str, tuple[str, ...]]:
        """Each exercise's name, with its function's parameters."""
        return {
            name: statement.parameters
            for cell in self.cells
            if (name := cell.grade_id.removesuffix(ANSWER_SUFFIX)) != cell.grade_id
            for statement in split_cell(cell.source).statements
            if name in statement.defines and statement.parameters is not None
        }

    @cached_property
    def questions(self) -> list[str]:
        return [cell.grade_id for cell in self.cells if cell.kind != "code" and cell.grade_id]

    @cached_property
    def lines(self) -> set[str]:
        """Every provided line, normalized, by which a student's own lines are told apart."""
        lines = (line for cell in self.cells for line in cell.source.splitlines())
        return {"", *map(normalize_line, lines)}

    @cached_property
    def statements(self) -> dict[str, Statement]:
        """The provided code, in order, by its source."""
        code = (split_cell(cell.source) for cell in self.cells if cell.kind == "code")
        return {each.source: each for cell in code for each in cell.statements}

    def has_work_in(self, cells: Sequence[Cell]) -> bool:
        """Whether these cells hold anything but the handout's lines and some setting up."""
        lines = {normalize_line(line) for cell in cells for line in cell.source.splitlines()}
        return any(not SETTING_UP.match(line) for line in lines - self.lines)

    def place_of(self, grade_id: str) -> int:
        return next(place for place, cell in enumerate(self.cells) if cell.grade_id == grade_id)


def identify_lesson(cells: Sequence[Cell], handouts: Mapping[str, Handout]) -> str:
    """The lesson that a notebook with these cells is, or "" if it is none of these.

    The lesson's own text decides. Without that, two of its functions do, or one with the same
    parameters: a single name, such as `mean_squared_error`, turns up in other courses too.
    """
    text = "\n".join(cell.source for cell in cells)
    lines = set(map(normalize_line, text.splitlines()))
    functions = FUNCTION.findall(text)
    names = {name for name, _ in functions}
    signatures = {(name, _parameter_names(given)) for name, given in functions}

    def evidence(lesson: str) -> tuple[float, int]:
        handout = handouts[lesson]
        share = len(lines & handout.lines) / len(handout.lines)
        matches = len(names & handout.exercises.keys()) + len(
            signatures & {*handout.exercises.items()}
        )
        return share if share >= MIN_LINE_SHARE else 0, matches if matches >= 2 else 0

    best = max(handouts, key=evidence, default="")
    return best if best and any(evidence(best)) else ""


def _parameter_names(given: str) -> tuple[str, ...]:
    return tuple(re.findall(r"(?:^|,)\s*(\w+)", given))
