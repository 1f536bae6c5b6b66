"""Turns one student's work into marks: the hidden tests decide, the public examples explain."""

import importlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from autograder.grading.answer import Answer, Runners
from autograder.grading.charging import charged_once
from autograder.grading.conclusion import TestedAnswer, conclusion
from autograder.grading.suite import Suite
from autograder.lesson import Exercise, Lesson, Question
from autograder.repair.work import Work
from autograder.runner import Attempt, Plan, Run, Runner
from autograder.sandbox.launcher import Sandbox
from autograder.sandbox.watchdog import GraderError
from autograder.standing import Mark, Status


@dataclass
class Progress:
    """How far the grading of one notebook has come."""

    runner: Runner
    # By exercise, in the order of finishing. None if the grader failed on it.
    attempts: dict[str, Attempt | None] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    begun: set[str] = field(default_factory=set)


class Examiner:
    def __init__(self, lesson: Lesson, suite: Suite, sandbox: Sandbox) -> None:
        self.lesson, self.suite, self.sandbox = lesson, suite, sandbox
        self.runners = Runners(lesson, sandbox)
        self.exercises = {exercise.id: exercise for exercise in lesson.exercises}
        # The course's own `lib`, which words the diagnosis as `check` does.
        self.selfcheck = importlib.import_module("lib.selfcheck")
        self.test_faults: dict[str, str] = {}

    def marks(self, work: Work) -> tuple[list[Mark], list[str]]:
        """A mark for each exercise and question, and a sentence on each repair that was made."""
        progress = Progress(self.runners.of(work.notebook))
        for name in self.exercises:
            self._attempt(name, progress)
        marks = [
            _mark_question(item, work)
            if isinstance(item, Question)
            else self._mark_exercise(item, work, progress)
            for item in self.lesson.items
        ]
        return marks, _repairs(progress)

    def mark(self, work: Work, name: str) -> Mark:
        """One exercise's mark, with no allowance for mistakes in others."""
        progress = Progress(self.runners.of(work.notebook), begun=self.exercises.keys() - {name})
        self._attempt(name, progress)
        return self._mark_exercise(self.exercises[name], work, progress)

    def share(self, work: Work, name: str) -> float:
        return self.runners.of(work.notebook).best(name, self._test).share

    def on_examples(self, action: str, runner: Runner, plan: Plan) -> Any:
        """`lib.selfcheck`'s `observe` or `diagnose`.

        It gets a new process: one that has seen hidden inputs could return them to be quoted.
        """
        with runner.run(plan) as run:
            if not run.finished:
                raise GraderError(run.doubt)
            answer = Answer(run)
            answer.process.mirrors_changes = True
            return getattr(self.selfcheck, action)(answer, self.lesson.id, plan.exercise)

    def _attempt(self, name: str, progress: Progress) -> None:
        """Try the exercises that it calls first. In a circle of calls, one gets no stand-in."""
        if name in progress.begun:
            return
        progress.begun.add(name)
        uses = progress.runner.notebook.uses(name)
        for other in self.exercises:
            if other in uses:
                self._attempt(other, progress)
        try:
            self._require_sound_tests(name)
            best = partial(progress.runner.best, name, self._test)
            progress.attempts[name] = charged_once(
                progress.runner.notebook, name, progress.attempts, best
            )
        except GraderError as error:
            progress.attempts[name], progress.errors[name] = None, str(error)

    def _mark_exercise(self, exercise: Exercise, work: Work, progress: Progress) -> Mark:
        name, attempt = exercise.id, progress.attempts[exercise.id]
        source = work.source(name, attempt.run.definition if attempt else None)
        mark = partial(Mark, name, max_points=exercise.points, answer=source)
        try:
            if not attempt:
                raise GraderError(progress.errors[name])
            diagnose = partial(self.on_examples, "diagnose", progress.runner, attempt.run.plan)
            return mark(**conclusion(exercise, attempt, diagnose))
        except GraderError as error:
            message = f"`{name}` could not be graded: {error}."
            return mark(Status.NEEDS_ATTENTION, None, message=message)

    def _test(self, run: Run) -> tuple[float, TestedAnswer]:
        answer = Answer(run)
        tested = TestedAnswer(self.suite.run(run.plan.exercise, answer), answer.calls_returned)
        return tested.share, tested

    def _require_sound_tests(self, name: str) -> None:
        """Tests that the solution fails are broken, and may charge nobody."""
        if name not in self.test_faults:
            self.test_faults[name] = self._test_fault(name)
        if self.test_faults[name]:
            raise GraderError(self.test_faults[name])

    def _test_fault(self, name: str) -> str:
        if self.suite.error or not self.suite.items[name]:
            return f"its hidden tests did not load ({self.suite.error or 'there are none'})"
        try:
            tested = self.runners.solution.best(name, self._test).details
        except GraderError as error:
            return str(error)
        if not tested:
            return "the solution's own cell does not run"
        for trial in tested.trials:
            if not trial.passed:
                cause = trial.accident or trial.observed or "an assertion failed"
                return f"the solution itself fails the hidden test “{trial.demand}” ({cause})"
        return ""


def _repairs(progress: Progress) -> list[str]:
    """A repair that several answers needed is told once."""
    needed_by: dict[str, dict[str, None]] = {}
    for name, attempt in progress.attempts.items():
        for repair in attempt.run.repairs if attempt else ():
            needed_by.setdefault(repair, {})[name] = None
    return [f"For {_listed(list(names))}: {repair}" for repair, names in needed_by.items()]


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _mark_question(question: Question, work: Work) -> Mark:
    text = work.written.text(question.id)
    mark = partial(Mark, question.id, max_points=question.points, answer=text, written=True)
    if text:
        return mark(Status.AWAITING_REVIEW, None, message="Staff have yet to read this answer.")
    if work.written.may_be_elsewhere(question.id):
        message = "No answer is under the question. Staff will look for it in the other text."
        return mark(Status.AWAITING_REVIEW, None, message=message)
    return mark(Status.NOT_ATTEMPTED, 0, message="The question was not answered.")
