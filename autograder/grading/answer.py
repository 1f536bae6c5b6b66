"""A student's function as a hidden test holds it: a handle on the real one in the sandbox."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any, cast

from autograder.lesson import Lesson
from autograder.runner import CLASS, PLOT, Notebook, Plan, Run, Runner
from autograder.sandbox.launcher import Sandbox
from autograder.sandbox.peer import Remote
from autograder.sandbox.process import Process
from autograder.testing import Mistake

# These take a second to import, so code that names one goes to the parent that has loaded them.
HEAVY_MODULES = re.compile(r"\b(matplotlib|pylab|IPython|ipywidgets|lib\.figures|plots)\b")
NOT_A_FUNCTION = "Its name does not stand for a function."


class Answer:
    def __init__(self, run: Run, keep_inputs: bool = True) -> None:
        self.keep_inputs = keep_inputs
        self.kind = run.notebook.handout.kinds[run.plan.exercise]
        self.run, self.function = run, run.function
        self.process = cast(Process, run.process)
        self.calls_returned, self.doubt = 0, ""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        if self.process.aborted:
            raise self.process.aborted
        if not isinstance(self.function, Remote):
            raise Mistake(NOT_A_FUNCTION)
        result = self.function(*args, **kwargs)
        self.calls_returned += 1
        self.doubt = self.doubt or self.kind.doubt_on(result)
        return result

    def for_tests(self) -> Any:
        """Return what a hidden test gets as `answer`: for a variable, its value."""
        return self() if self.kind.is_value else self

    @property
    def seconds_used(self) -> float:
        """Processor time so far, for tests of speed. A busy machine does not add to it."""
        return self.process.watchdog.computed()

    @property
    def change(self) -> str:
        """A sentence on the first input that was changed in any call so far, or ""."""
        if not self.process.first_change or not self.keep_inputs:
            return ""
        number, place = self.process.first_change
        parameters = self.run.notebook.handout.exercises[self.run.plan.exercise]
        if number != self.function.number or place >= len(parameters):
            culprit = "A method" if self.kind == CLASS else "A function that it made"
            return f"{culprit} changed its input."
        return f"It changed its input `{parameters[place]}`."


class Runners:
    """Makes a `Runner` for each notebook of one lesson, whose processes are in the sandbox."""

    def __init__(self, lesson: Lesson, sandbox: Sandbox) -> None:
        self.lesson, self.sandbox = lesson, sandbox
        self.off_limits = {exercise.id: exercise.off_limits for exercise in lesson.exercises}
        self.solution = self.of(Notebook(lesson.solution_cells, lesson.given))
        self._solution_plans: dict[str, Plan] = {}

    def of(self, notebook: Notebook) -> Runner:
        return Runner(notebook, self._start, self.sandbox.setup.limits, self.off_limits)

    @contextmanager
    def _start(self, plan: Plan) -> Iterator[Process]:
        """Start the student's process, and one more for each solution that stands in.

        This keeps every solution out of the student's process.
        """
        sources = (step.statement.source for step in plan.steps)
        draws = self.lesson.given.kinds[plan.exercise] == PLOT
        with_ipython = plan.in_ipython or draws or any(map(HEAVY_MODULES.search, sources))
        with ExitStack() as stack:
            solutions = [self._open_solution(stack, exercise) for _, exercise in plan.stand_ins]
            launcher = self.sandbox.launcher(with_ipython)
            process = stack.enter_context(
                closing(Process(launcher, self.off_limits[plan.exercise]))
            )
            for (name, exercise), solution in zip(plan.stand_ins, solutions, strict=True):
                process.command("stand_in", name, solution, self.lesson.given.exercises[exercise])
            yield process

    def _open_solution(self, stack: ExitStack, exercise: str) -> Callable[..., Any]:
        if exercise not in self._solution_plans:
            self._solution_plans[exercise] = self.solution.first_plan(exercise)
        run = stack.enter_context(self.solution.run(self._solution_plans[exercise]))
        return Answer(run)
