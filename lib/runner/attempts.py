"""The order in which an answer is tried: as written, and then with repairs if that loses points.

So the score is never below that of a real kernel, and equals it unless a repair is reported.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from . import plans
from .effects import INTERPRETER
from .kinds import VARIABLE
from .limits import Limits
from .notebook import Notebook, Origin
from .plans import Plan
from .run import Cut, Process, Run, StudentCodeAborted

# Each cut may have cost the time of a whole run.
MAX_CUTS = 6
# Tests a run's function. Returns the share of the points that it earns, and any details.
Test = Callable[[Run], tuple[float, Any]]


@dataclass(frozen=True)
class Attempt:
    run: Run
    share: float = 0
    # What the test gave. None if there was no function to test.
    details: Any = None
    # Why the process was ended during the test, if it was.
    aborted: StudentCodeAborted | None = None
    # Why staff should look before any points are taken off.
    doubt: str = ""

    @property
    def is_flawed(self) -> bool:
        """Whether its callers meet a wrong function: also if it passes only as it stood earlier."""
        return self.share < 1 or bool(self.run.plan.repair)

    @property
    def was_attempted(self) -> bool:
        """A blank `def` is tested too, in case it is not what it seems, but is no attempt."""
        notebook, exercise = self.run.notebook, self.run.plan.exercise
        if notebook.handout.kinds[exercise].is_supplied and not self.share:
            return self.details is not None and any(x.own for x in notebook.related(exercise))
        return self.details is not None and bool(self.share or self.run.definition or self.aborted)


@dataclass
class Runner:
    """Runs the answers of one notebook, each time in a new process from `start`."""

    notebook: Notebook
    start: Callable[[Plan], AbstractContextManager[Process]]
    limits: Limits
    # By exercise.
    off_limits: Mapping[str, Sequence[str]]
    cuts: dict[str, Cut] = field(default_factory=dict)

    def best(self, exercise: str, test: Test, stand_ins: Sequence[tuple[str, str]] = ()) -> Attempt:
        """The attempt that counts."""

        def attempt(plan: Plan, only_if_repaired: bool = False) -> Attempt:
            with self.run(replace(plan, stand_ins=tuple(stand_ins))) as run:
                failed = run.errors and not plan.in_ipython
                if run.function is None or failed or (only_if_repaired and not run.repairs):
                    return Attempt(run)
                return Attempt(run, *test(run), run.process.aborted)

        if plan := plans.shortcut(self.notebook, exercise):
            if not self.notebook.definitions(exercise):
                return self.nothing_run(exercise)
            if (plain := attempt(plan)).details is not None:
                return plain
        best = first = attempt(plans.as_written(self.notebook, exercise))
        if best.share < 1 and (plan := self._forgiving_plan(first.run)):
            repaired = attempt(plan, only_if_repaired=True)
            # On a tie it tells more: what is wrong with the answer itself.
            if repaired.share >= best.share and (repaired.run.repairs or first.details is None):
                best = repaired
        doubt = best.run.doubt or first.run.doubt
        for plan in self._further_plans(best, first):
            if best.share < 1 and (other := attempt(plan)).share > best.share:
                best = other
        # An answer that is itself ended has a fault of its own, whatever else went wrong.
        return best if best.share == 1 or best.aborted else replace(best, doubt=doubt)

    def nothing_run(self, exercise: str) -> Attempt:
        plan = Plan(exercise, (), in_ipython=False)
        return Attempt(Run(self.notebook, plan, self.limits, self.cuts, finished=True))

    def first_plan(self, exercise: str) -> Plan:
        """The plan with no repairs."""
        return plans.shortcut(self.notebook, exercise) or plans.as_written(self.notebook, exercise)

    @contextmanager
    def run(self, plan: Plan) -> Iterator[Run]:
        """Carry out the plan. A step that ends the process is left out, and it starts again."""
        while True:
            run, known = Run(self.notebook, plan, self.limits, self.cuts), dict(self.cuts)
            if plan.in_ipython and len(known) > MAX_CUTS:
                yield run
                return
            with self.start(plan) as process:
                run.carry_out(process, self.off_limits[plan.exercise])
                if run.finished or self.cuts == known:
                    yield run
                    return

    def _forgiving_plan(self, first: Run) -> Plan | None:
        """None if the run as written had no accident that could be undone."""
        exercise = first.plan.exercise
        extras = (Origin.DELETED, Origin.TEXT_CELL, Origin.MISNAMED)
        has_extras = any(step.origin in extras for step in self.notebook.related(exercise))
        if not (first.errors or first.lost_names or first.missing_modules or has_extras):
            return None
        failed = {step.cell for step in first.errors if not step.statement.is_python}
        plan = plans.forgiving(self.notebook, exercise, failed)
        return replace(plan, absent=tuple(first.missing_modules))

    def _further_plans(self, best: Attempt, first: Attempt) -> Iterator[Plan]:
        """None of these goes back to an earlier definition of a function, or an earlier choice."""
        notebook, run, exercise = self.notebook, best.run, best.run.plan.exercise
        if best.share == 1:
            return
        for each in dict.fromkeys([first.run, run]):
            if each.definition:
                yield from plans.up_to_checks(notebook, each.plan, each.definition)
        if best.aborted:
            return
        # A variable's name is easily used again for something else, further down.
        if notebook.handout.kinds[exercise] == VARIABLE and notebook.definitions(exercise)[1:]:
            yield from plans.up_to_checks(notebook, run.plan, notebook.definitions(exercise)[0])
        thorough = plans.as_written(notebook, exercise, thorough=True)
        if len(thorough.steps) > len(plans.as_written(notebook, exercise).steps):
            yield thorough
        disturbed = INTERPRETER in notebook.data or not run.finished
        if disturbed and (plan := plans.alone(notebook, exercise, run.definition)):
            yield plan
