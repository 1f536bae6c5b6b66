"""One run of a plan in a fresh process: sends it the steps, and notes what became of them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

from .effects import INTERPRETER
from .helper_files import packed
from .limits import Limits
from .notebook import Notebook, Origin, Step
from .plans import Plan
from .statements import without_drawing

MAX_RETRY_ROUNDS = 5


class StudentCodeAborted(BaseException):
    """The student's code was ended, for a reason that completes "It ..." in their feedback.

    It is no `Exception`, so that no handler for ordinary errors swallows it.
    """

    def __init__(self, reason: str, by_limit: bool = False) -> None:
        super().__init__(reason)
        # Whether it might have finished, given more time, memory or room.
        self.by_limit = by_limit


class Process(Protocol):
    """A fresh interpreter with a `Session` in it."""

    # Why it was ended, if it was.
    aborted: StudentCodeAborted | None

    def command(self, name: str, *arguments: Any) -> Any:
        """Call the session's method. Raises `StudentCodeAborted`."""

    def allow(self, seconds: float) -> float:
        """Start a new time limit. Returns the seconds that were used under the last one."""


@dataclass(frozen=True)
class Cut:
    """A step that ended the process, and is left out of later runs."""

    cause: StudentCodeAborted
    # The time that it was allowed. An answer that depends on it may allow more.
    seconds: float


@dataclass(eq=False)
class Run:
    notebook: Notebook
    plan: Plan
    limits: Limits
    # By source. Shared by all the runs of one notebook, so that an endless loop is met only once.
    cuts: dict[str, Cut]
    # None until the run has reached its end with a function under the exercise's name.
    function: Any = None
    finished: bool = False
    # The last step that made the exercise's name a finished function of the student's.
    definition: Step | None = None
    errors: dict[Step, str] = field(default_factory=dict)
    # Steps that might have worked on the student's computer, each with what became of it here.
    obstacles: dict[Step, str] = field(default_factory=dict)
    lost_names: list[str] = field(default_factory=list)
    missing_modules: list[str] = field(default_factory=list)
    seconds_by_step: dict[Step, float] = field(default_factory=dict)
    seconds_used: float = 0
    # Sentences on each way in which this run departed from Restart and Run All.
    repairs: list[str] = field(default_factory=list)

    def carry_out(self, process: Process, off_limits: Iterable[str]) -> None:
        """If a step ends the process, it is added to `cuts` and the run is left unfinished."""
        self.process, plan = process, self.plan
        files = packed(self.notebook.files)
        exercises = {name: kind.name for name, kind in self.notebook.handout.kinds.items()}
        try:
            process.command(
                "begin", plan.in_ipython, exercises, self._protected, files, plan.absent
            )
            if plan.in_ipython:
                self._run_cells()
            else:
                self._run_definitions()
            imported = {
                name: min(step.statement.modules)
                for step in plan.steps
                for name in step.statement.imports
            }
            self.function = process.command("finish", plan.exercise, list(off_limits), imported)
        except StudentCodeAborted:
            return
        self.finished = True
        self.repairs += [plan.repair] if plan.repair else []
        process.allow(self.limits.seconds)

    @property
    def doubt(self) -> str:
        """Why the answer may have worked for the student though it fails here, or ""."""
        if not self.finished:
            return "the notebook could not be run to its end within the limits"
        for step, outcome in self.obstacles.items():
            if self.is_related(step):
                return f"it may depend on `{step.statement.first_line}`, which {outcome}"
        return ""

    @property
    def knows_an_answer(self) -> bool:
        """Whether a variable's right value stands in. Then nothing that it says may be quoted."""
        kinds = self.notebook.handout.kinds
        return any(kinds[exercise].is_value for _, exercise in self.plan.stand_ins)

    def is_related(self, step: Step) -> bool:
        """Whether the step can affect the answer. It may be a whole cell in one piece."""
        whole = not step.statement.is_python and step not in self._steps
        return (
            step.cell in {each.cell for each in self._related} if whole else step in self._related
        )

    @property
    def _seconds_left(self) -> float:
        return self.limits.notebook_seconds - self.seconds_used

    @cached_property
    def _related(self) -> set[Step]:
        return set(self.notebook.related(self.plan.exercise))

    @cached_property
    def _steps(self) -> set[Step]:
        return set(self.notebook.steps)

    @cached_property
    def _protected(self) -> list[str]:
        """The answer's name, and those of the functions and modules that it uses."""
        reached = self.notebook.reach([self.plan.exercise])
        steps = (step for name in reached for step in self.notebook.binders[name])
        code = {name for step in steps for name in step.statement.calls | step.statement.imports}
        return sorted({self.plan.exercise, *code & reached})

    def _run_definitions(self) -> None:
        steps = self.plan.steps
        source = "\n".join(step.statement.source for step in steps)
        if error := self.process.command("run", source, 0, [])[0]:
            self.errors[steps[0]] = str(error)
        self.definition = self.notebook.definitions(self.plan.exercise)[-1]

    def _run_cells(self) -> None:
        steps, failed = self.plan.steps, None
        code_cells = (
            i for i, x in enumerate(self.notebook.cells) if x.kind == "code" and x.source.strip()
        )
        numbers = {cell: number for number, cell in enumerate(code_cells, 1)}
        for step, following in zip(steps, [*steps[1:], None], strict=False):
            after_error = failed is not None and failed.cell == step.cell
            if after_error and not self.plan.forgiving:
                continue
            is_last = following is None or following.cell != step.cell
            if not self._run_step(step, numbers.get(step.cell, 0) if is_last else 0):
                failed = step
            elif self.plan.forgiving:
                self._note_repair(step, after_error)
        if self.plan.forgiving:
            self._undo_accidents()
        modules = {name for step in self._related for name in step.statement.modules if name}
        lost, missing = self.process.command("accidents", sorted(modules))
        self.lost_names, self.missing_modules = list(lost), sorted(modules.intersection(missing))

    def _run_step(self, step: Step, number: int) -> bool:
        """Returns whether the rest of its cell would run."""
        each, exercise = step.statement, self.plan.exercise
        needs_time = self.is_related(step) and (step.own or "check" not in each.calls)
        seconds = self.limits.notebook_seconds if needs_time else self.limits.seconds
        if (cut := self.cuts.get(each.source)) and cut.seconds >= seconds:
            self._note_cut(step, cut.cause)
            return True
        source = each.source if step.own or not each.is_python else without_drawing(each.source)
        # A blank `def` is no answer, and nor is the result of `fit = fit(X, y)`.
        unfinished = each.binds if each.blank else each.binds & each.calls - each.defines
        unfinished &= self.notebook.handout.exercises.keys()
        self.process.allow(min(seconds, self._seconds_left))
        try:
            error, is_obstacle, defined = self.process.command(
                "run", source, number, sorted(unfinished)
            )
        except StudentCodeAborted as cause:
            self._cut(step, cause, seconds)
            raise
        self.seconds_by_step[step] = used = self.process.allow(self.limits.seconds)
        self.seconds_used += used
        self.definition = step if exercise in defined else self.definition
        self.errors.pop(step, None)
        self.obstacles.pop(step, None)
        if error:
            self.errors[step] = error = "an error" if self.knows_an_answer else str(error)
            self.obstacles |= {step: f"failed on the grader ({error})"} if is_obstacle else {}
        return not error

    def _cut(self, step: Step, cause: StudentCodeAborted, seconds: float) -> None:
        """If the run as a whole was out of time, the slowest step goes, wherever it ran out."""
        if cause.by_limit and self.process.allow(0) >= self._seconds_left:
            times = {**self.seconds_by_step, step: self._seconds_left}
            step, seconds = max(times, key=times.__getitem__), self.limits.notebook_seconds
            cause = StudentCodeAborted(f"took the notebook past {seconds:g} seconds", True)
        self.cuts[step.statement.source] = Cut(cause, seconds if cause.by_limit else float("inf"))

    def _note_cut(self, step: Step, cause: StudentCodeAborted) -> None:
        if step.own:
            self.repairs.append(f"`{step.statement.first_line}` {cause}, and was left out.")
        if cause.by_limit:
            self.obstacles[step] = str(cause)
        if not step.statement.is_python:
            self.errors[step] = f"it {cause}"  # So that its other statements get their turn.

    def _note_repair(self, step: Step, after_error: bool) -> None:
        """Say so if this step ran only because the run is a forgiving one."""
        each = step.statement
        if (
            step.origin == Origin.CODE_CELL
            and not after_error
            and step.cell not in self.plan.split_cells
        ):
            return
        if not (
            self.is_related(step) or (step.own and INTERPRETER in each.reads and each.is_python)
        ):
            return
        sentences = {
            Origin.CODE_CELL: f"`{each.first_line}` was run in spite of an error in its cell.",
            Origin.DELETED: f"The provided line `{each.first_line}` was missing, and was put back.",
            Origin.TEXT_CELL: f"`{each.first_line}` was in a text cell, and was run as code.",
            Origin.MISNAMED: f"`{min(each.reads, default='')}` was graded in its place.",
        }
        self.repairs.append(sentences[step.origin])

    def _undo_accidents(self) -> None:
        """Give names their meaning back, and retry what failed for want of a later cell."""
        # Student code can reply anything here, and these names go into feedback.
        restored = [name for name in self.process.command("restore") if name in self._protected]
        for _ in range(MAX_RETRY_ROUNDS):
            retried = [x for x in self._worth_retrying(restored) if self._run_step(x, 0)]
            for step in retried:
                self.repairs.append(f"`{step.statement.first_line}` was run again at the end.")
            if not retried:
                break
        for name in restored:
            self.repairs.append(f"The name `{name}` was given back its earlier meaning.")
        for name in self.plan.absent:
            self.repairs.append(f"The grader lacks `{name}`, and passed over its import.")

    def _worth_retrying(self, restored: list[str]) -> list[Step]:
        """The failed steps that the answer may need, unless a later one has taken their place."""
        rebound = set(restored)
        steps = []
        for step in reversed(self.plan.steps):
            each = step.statement
            if step not in self.errors:
                rebound |= set() if each.blank else each.binds - each.reads
            elif each.is_python and self.is_related(step) and rebound.isdisjoint(each.binds):
                steps.append(step)
        return steps[::-1]
