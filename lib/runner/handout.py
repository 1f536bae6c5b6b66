"""A lesson as students were given it, and telling which lesson a notebook is."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from .cells import Cell, normalize_line, with_pictures_attached
from .kinds import FUNCTION, KINDS, Kind
from .statements import Statement, split_cell

ANSWER_SUFFIX = "-answer"
# In place of a kind: a code cell that staff mark.
BY_HAND = "by hand"
# A notebook with this share of a handout's lines is that lesson, whatever else it holds.
MIN_LINE_SHARE = 0.2
# Lines that students add to every notebook in their folder.
SETTING_UP = re.compile(r"%|!|import |from ")
DEF_LINE = re.compile(r"^[ \t]*def +(\w+) *\(([^)]{0,300})", re.MULTILINE)


class Handout:
    def __init__(self, cells: Sequence[Cell]) -> None:
        self.cells = [
            cell if cell.kind == "code" else with_pictures_attached(cell) for cell in cells
        ]

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        """Each exercise's name, with its kind."""
        return {name: KINDS[x.task_kind or FUNCTION.name] for name, x in self._answers.items()}

    @cached_property
    def exercises(self) -> dict[str, tuple[str, ...]]:
        """Each exercise's name, with its parameters if it is a function."""
        return {name: self._stub(name).parameters or () for name in self._answers}

    @cached_property
    def questions(self) -> list[str]:
        """The tasks that staff mark."""
        by_hand = (x for x in self.cells if x.kind != "code" or x.task_kind == BY_HAND)
        return [cell.grade_id for cell in by_hand if cell.grade_id]

    @cached_property
    def lines(self) -> set[str]:
        """Every provided line, normalized, by which a student's own lines are told apart."""
        lines = (line for cell in self.cells for line in cell.source.splitlines())
        return {"", *map(normalize_line, lines)}

    @cached_property
    def statements(self) -> dict[str, Statement]:
        """The provided code, in order, by its source."""
        code = (split_cell(cell.source) for cell in self.cells if cell.kind == "code")
        # A function tells by its body whether it is blank.
        stubs = [x for name in self.kinds if (x := self._stub(name)).parameters is None]
        blanks = {each.source: replace(each, blank=True) for each in stubs}
        return {each.source: each for cell in code for each in cell.statements} | blanks

    def has_work_in(self, cells: Sequence[Cell]) -> bool:
        """Whether these cells hold anything but the handout's lines and some setting up."""
        lines = {normalize_line(line) for cell in cells for line in cell.source.splitlines()}
        return any(not SETTING_UP.match(line) for line in lines - self.lines)

    def place_of(self, grade_id: str) -> int:
        return next(place for place, cell in enumerate(self.cells) if cell.grade_id == grade_id)

    @cached_property
    def _answers(self) -> dict[str, Cell]:
        labeled = (cell for cell in self.cells if cell.grade_id.endswith(ANSWER_SUFFIX))
        return {cell.grade_id.removesuffix(ANSWER_SUFFIX): cell for cell in labeled}

    def _stub(self, exercise: str) -> Statement:
        statements = split_cell(self._answers[exercise].source).statements
        return [each for each in statements if exercise in each.binds][-1]


def identify_lesson(cells: Sequence[Cell], handouts: Mapping[str, Handout]) -> str:
    """The lesson that a notebook with these cells is, or "" if it is none of these.

    The lesson's own text decides. Without that, two of its functions do, or one with the same
    parameters: a single name, such as `mean_squared_error`, turns up in other courses too.
    """
    text = "\n".join(cell.source for cell in cells)
    lines = set(map(normalize_line, text.splitlines()))
    provided = {line for handout in handouts.values() for line in lines & handout.lines}
    functions = DEF_LINE.findall(text)
    names = {name for name, _ in functions}
    signatures = {(name, _parameter_names(given)) for name, given in functions}

    def evidence(lesson: str) -> tuple[float, int]:
        handout = handouts[lesson]
        shared = len(lines & handout.lines)
        # A homework has lines in common with the lessons that it is made from.
        likeness = shared / len(provided | handout.lines)
        matches = len(names & handout.exercises.keys()) + len(
            signatures & {*handout.exercises.items()}
        )
        is_enough = shared >= MIN_LINE_SHARE * len(handout.lines)
        return likeness if is_enough else 0, matches if matches >= 2 else 0

    best = max(handouts, key=evidence, default="")
    return best if best and any(evidence(best)) else ""


def _parameter_names(given: str) -> tuple[str, ...]:
    return tuple(re.findall(r"(?:^|,)\s*(\w+)", given))
