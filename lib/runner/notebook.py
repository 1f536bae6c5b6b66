"""A student's notebook as a list of steps, and which steps can affect which names.

Nothing here decides what the code does. It errs toward "can affect", and then the code is run.
"""

import builtins
import difflib
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from .cells import Cell
from .effects import INTERPRETER, RANDOM, UNKNOWN_NAMES
from .handout import ANSWER_SUFFIX, Handout
from .statements import Statement, split_cell

FENCE = re.compile(r"^```.*$", re.MULTILINE)
ATTRIBUTE = re.compile(r"\.([^\W\d]\w*)")
TEXT_DEF = re.compile(r"^def (\w+)\(", re.MULTILINE)
WRITES_A_MODULE = re.compile(r"\A\s*%%(?:write)?file .*\.py\s*\n")
# How alike two names must be for one to pass as a misspelling of the other.
MIN_LIKENESS = 0.9
BUILT_IN = {*vars(builtins), "display", "get_ipython"}


class Origin(Enum):
    CODE_CELL = auto()
    # It runs only if a code cell imports it.
    HELPER_FILE = auto()
    # These three run only as a repair.
    DELETED = auto()
    TEXT_CELL = auto()
    MISNAMED = auto()


@dataclass(frozen=True, eq=False)
class Step:
    """One statement, in its place."""

    statement: Statement
    position: int
    cell: int  # Below zero if it is in no cell.
    origin: Origin
    own: bool  # Whether the student wrote it.


class Notebook:
    def __init__(
        self, cells: Sequence[Cell], handout: Handout, files: Mapping[str, bytes] | None = None
    ) -> None:
        self.cells, self.handout, self.files = cells, handout, files or {}
        self.steps: list[Step] = []
        # By name, in order: the steps that bind it.
        self.binders: dict[str, list[Step]] = defaultdict(list)
        for index, cell in enumerate(cells):
            if cell.kind == "code":
                self._add(split_cell(cell.source).statements, index, Origin.CODE_CELL)
        self._add_helper_files()
        self._add_code_in_text_cells()
        self._add_deleted_code()
        self._add_misnamed_answers()

    def definitions(self, name: str) -> list[Step]:
        """The steps that look as if they make `name` a finished function. Only a run can tell."""
        return [
            step
            for step in self.binders[name]
            if name in step.statement.defines or name not in step.statement.calls
            if not step.statement.blank
        ]

    def reach(
        self, names: Iterable[str], through: Callable[[Step], bool] = lambda step: True
    ) -> set[str]:
        """These names, those that they are made from or use when called, and so on."""
        reached, waiting = set(), list(names)
        while waiting:
            if (name := waiting.pop()) not in reached:
                reached.add(name)
                steps = self.binders[name]
                waiting += [x for step in steps if through(step) for x in step.statement.reads]
                if not steps and name not in BUILT_IN and name.isidentifier():
                    waiting.append(UNKNOWN_NAMES)
        return reached

    @cached_property
    def data(self) -> set[str]:
        """The names that depend on more than a definition, so that only a run tells their value."""
        active = [
            step
            for step in self.steps
            if not step.statement.is_definition and step.origin != Origin.MISNAMED
        ]
        names = {name for step in active for name in step.statement.binds}
        in_cells = [step for step in active if step.origin == Origin.CODE_CELL]
        names |= {INTERPRETER} & self.reach(_reads(in_cells))
        # Unless the student seeds it, the state of the global generator is anybody's guess.
        return names | {RANDOM} & self.reach(_reads(step for step in in_cells if step.own))

    @cached_property
    def volatile(self) -> set[str]:
        """The names that mere use may change: own data, generators, and functions that use them."""
        waiting = [
            name
            for name in self.data
            if not self.binders[name]
            or any(
                step.own or "default_rng" in step.statement.source for step in self.binders[name]
            )
        ]
        names: set[str] = set()
        while waiting:
            if (name := waiting.pop()) not in names:
                names.add(name)
                functions = (step for step in self._readers[name] if step.statement.is_definition)
                waiting += [each for step in functions for each in step.statement.binds]
        return names

    def related(self, exercise: str) -> list[Step]:
        """The steps that make the answer and all that it uses, or that can change any of it."""
        steps: set[Step] = set()
        seen, waiting = set(), list(self.reach([exercise]))
        if INTERPRETER not in waiting:
            seen.add(INTERPRETER)
        while waiting:
            if (name := waiting.pop()) in seen:
                continue
            seen.add(name)
            changeable = name in self.data or name in self.volatile
            readers = [step for step in self._readers[name] if step.own] if changeable else []
            for step in {*self.binders[name], *readers} - steps:
                steps.add(step)
                waiting += step.statement.reads
                waiting += step.statement.binds - step.statement.imports
        return sorted(steps, key=lambda step: step.position)

    def uses(self, exercise: str, replaced: Collection[str] = ()) -> set[str]:
        """The other exercises and the student's own helpers that the answer uses.

        What it uses only through the `replaced` exercises is left out.
        """
        own_functions = {name for step in self.steps if step.own for name in step.statement.defines}

        def counts(step: Step) -> bool:
            # A provided cell that takes over a helper's name by chance is no part of the helper.
            collides = not step.own and not own_functions.isdisjoint(step.statement.binds)
            return not collides and step.statement.binds.isdisjoint(replaced)

        reached = self.reach([exercise], counts)
        own = {
            name
            for name in reached
            if any(step.own and name not in step.statement.imports for step in self.binders[name])
        }
        return (own | reached & self.handout.exercises.keys()) - {exercise, UNKNOWN_NAMES}

    @cached_property
    def _readers(self) -> dict[str, list[Step]]:
        readers = defaultdict(list)
        for step in self.steps:
            for name in step.statement.reads:
                readers[name].append(step)
        return readers

    @cached_property
    def _helper_modules(self) -> list[str]:
        sources = [cell.source for cell in self.cells if WRITES_A_MODULE.match(cell.source)]
        modules = [content for name, content in self.files.items() if name.endswith(".py")]
        written = [WRITES_A_MODULE.sub("", source) for source in sources]
        return [*written, *(content.decode("utf-8-sig", "replace") for content in modules)]

    def _add(self, statements: Iterable[Statement], cell: int, origin: Origin) -> None:
        for statement in statements:
            own = origin == Origin.HELPER_FILE or statement.source not in self.handout.statements
            statement = statement if own else self.handout.statements[statement.source]
            if own and self._helper_modules:  # So that `helpers.mse` counts as a use of `mse`.
                inner = set(ATTRIBUTE.findall(statement.source))
                statement = replace(statement, reads=statement.reads | inner)
            step = Step(statement, len(self.steps), cell, origin, own)
            self.steps.append(step)
            for name in statement.binds:
                self.binders[name].append(step)

    def _add_helper_files(self) -> None:
        for source in self._helper_modules:
            self._add(split_cell(source).statements, -1, Origin.HELPER_FILE)

    def _add_code_in_text_cells(self) -> None:
        """A text cell counts if it defines a function that is needed, and that no code defines."""
        needed = set(self.handout.exercises).union(*(step.statement.calls for step in self.steps))
        for index, cell in reversed(list(enumerate(self.cells))):
            names = needed.intersection(
                TEXT_DEF.findall(cell.source) if cell.kind != "code" else ()
            )
            if not all(map(self.definitions, names)) and cell not in self.handout.cells:
                statements = split_cell(FENCE.sub("", cell.source)).statements
                self._add((x for x in statements if x.is_python), index, Origin.TEXT_CELL)

    def _add_deleted_code(self) -> None:
        """Provided code counts if it gives a meaning to a name that the notebook gives none."""
        bound = {name for name, steps in self.binders.items() if steps}
        for number, each in enumerate(self.handout.statements.values()):
            if not each.blank and not each.binds <= bound:
                self._add([each], -2 - number, Origin.DELETED)

    def _add_misnamed_answers(self) -> None:
        for exercise in self.handout.exercises:
            if not self.definitions(exercise) and (found := next(self._misnamed(exercise), None)):
                name, cell = found
                self._add(split_cell(f"{exercise} = {name}").statements, cell, Origin.MISNAMED)

    def _misnamed(self, exercise: str) -> Iterator[tuple[str, int]]:
        """Own functions that are spelled nearly so, or took the place of its `def`, last first."""
        for step in reversed(self.steps):
            each = step.statement
            fits = len(each.parameters or ()) >= len(self.handout.exercises[exercise])
            if step.own and fits and not each.blank and step.origin == Origin.CODE_CELL:
                in_its_cell = self.cells[step.cell].grade_id == exercise + ANSWER_SUFFIX
                renamed = in_its_cell and not self.binders[exercise]
                for name in each.defines - self.handout.exercises.keys():
                    if renamed or _likeness(name, exercise) >= MIN_LIKENESS:
                        yield name, step.cell


def _reads(steps: Iterable[Step]) -> Iterator[str]:
    return (name for step in steps for name in step.statement.reads)


def _likeness(one: str, other: str) -> float:
    one, other = (name.lower().replace("_", "") for name in (one, other))
    return difflib.SequenceMatcher(None, one, other).ratio()
