"""Turns one student's work into marks: the hidden tests decide, the public examples explain."""

import importlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from autograder.grading.answer import Answer, Runners
from autograder.grading.charging import StandIns, charge_once
from autograder.grading.concepts import concept_conclusion, judged
from autograder.grading.conclusion import TestedAnswer, conclusion
from autograder.grading.suite import Suite
from autograder.lesson import Exercise, Lesson, Question
from autograder.outcome import Mark, Status
from autograder.repair.work import Work
from autograder.runner import Attempt, Plan, Run, Runner
from autograder.sandbox.launcher import Sandbox
from autograder.sandbox.watchdog import GraderError

# The student's computer may have a package or a file that the grader lacks.
LACKING_HERE = ("ModuleNotFoundError", "FileNotFoundError")


class Grader:
    def __init__(self, lesson: Lesson, suite: Suite, sandbox: Sandbox) -> None:
        self.lesson, self.suite, self.sandbox = lesson, suite, sandbox
        self.runners = Runners(lesson, sandbox)
        self.exercises = {exercise.id: exercise for exercise in lesson.exercises}
        # The course's own `lib`, which words the diagnosis as `check` does.
        self.selfcheck = importlib.import_module("lib.selfcheck")
        self.test_faults: dict[str, str] = {}

    def marks(self, work: Work) -> tuple[list[Mark], list[str]]:
        """A mark for each exercise and question, and a sentence on each repair that was made."""
        runner = self.runners.of(work.notebook)
        attempts = charge_once(work.notebook, partial(self._attempt, runner))
        marks = [
            _mark_question(item, work)
            if isinstance(item, Question)
            else self._mark_exercise(item, work, runner, attempts[item.id])
            for item in self.lesson.items
        ]
        return marks, _repairs(attempts)

    def mark(self, work: Work, name: str) -> Mark:
        """One exercise's mark, with no allowance for mistakes in others."""
        runner = self.runners.of(work.notebook)
        return self._mark_exercise(self.exercises[name], work, runner, self._attempt(runner, name))

    def share(self, work: Work, name: str) -> float:
        return self.runners.of(work.notebook).best(name, self._test).share

    def changes_inputs(self, work: Work, name: str) -> bool:
        """Whether the answer changes an input that the hidden tests give it."""
        runner = self.runners.of(work.notebook)
        with runner.run(runner.first_plan(name)) as run:
            self.suite.run(name, answer := Answer(run))
            return bool(answer.change)

    def on_examples(self, action: str, runner: Runner, plan: Plan, *more: Any) -> Any:
        """Run `lib.selfcheck`'s `observe` or `diagnose` on an answer.

        The answer gets a new process. One that has seen hidden inputs could return them, and the
        feedback would then quote them.
        """
        with runner.run(plan) as run:
            if not run.finished:
                raise GraderError(run.doubt)
            answer = Answer(run)
            answer.process.mirrors_changes = True
            outcome = getattr(self.selfcheck, action)(answer, self.lesson.id, plan.exercise, *more)
            if lacking := answer.process.first_error_among(LACKING_HERE):
                raise GraderError(f"it needs something that the grader does not have ({lacking})")
            return outcome

    def _attempt(self, runner: Runner, name: str, stand_ins: StandIns = ()) -> Attempt:
        """Grade one exercise.

        If the grader itself fails, the attempt is left for staff to decide.
        """
        try:
            if runner.notebook.definitions(name) or runner.first_plan(name).in_ipython:
                self._require_sound_tests(name)
            return runner.best(name, self._test, stand_ins)
        except GraderError as error:
            return replace(runner.nothing_run(name), doubt=str(error))

    def _mark_exercise(
        self, exercise: Exercise, work: Work, runner: Runner, attempt: Attempt
    ) -> Mark:
        name = exercise.id
        source = work.source(name, attempt.run.definition)
        mark = partial(Mark, name, max_points=exercise.points, answer=source)
        diagnose = partial(self.on_examples, "diagnose", runner, attempt.run.plan)
        if exercise.wrong_values:
            diagnose = partial(diagnose, exercise.wrong_values)
        try:
            # A value is easily written so that no code assigns it, as in `share = 68%`.
            is_unset = exercise.kind.is_value and not work.notebook.definitions(name)
            if is_unset and not attempt.share and (typed := work.text_at(name)):
                mark = partial(mark, answer=typed)
                raise GraderError("something is written there, but it gives that name no value")
            if exercise.concept:
                return mark(**concept_conclusion(exercise, attempt))
            return mark(**conclusion(exercise, attempt, diagnose))
        except GraderError as error:
            message = f"`{name}` could not be graded: {error}."
            return mark(Status.NEEDS_ATTENTION, None, message=message)

    def _test(self, run: Run) -> tuple[float, Any]:
        exercise = self.exercises[run.plan.exercise]
        answer = Answer(run, exercise.keep_inputs)
        if exercise.concept:
            return judged(exercise.concept, answer)
        results = self.suite.run(exercise.id, answer)
        tested = TestedAnswer(
            results, answer.calls_returned, exercise.kind.is_supplied, answer.doubt
        )
        return tested.share, tested

    def _require_sound_tests(self, name: str) -> None:
        """Tests that the solution fails are broken, and may charge nobody."""
        if name not in self.test_faults:
            self.test_faults[name] = self._test_fault(name)
        if self.test_faults[name]:
            raise GraderError(self.test_faults[name])

    def _test_fault(self, name: str) -> str:
        if self.exercises[name].concept:
            return ""
        if self.suite.error or not self.suite.items[name]:
            return f"its hidden tests did not load ({self.suite.error or 'there are none'})"
        try:
            tested = self.runners.solution.best(name, self._test).details
        except GraderError as error:
            return str(error)
        if not tested:
            return "the solution's own cell does not run"
        for result in tested.results:
            if not result.passed:
                cause = result.error or result.observed or "an assertion failed"
                return f"the solution itself fails the hidden test “{result.description}” ({cause})"
        return ""


def _repairs(attempts: dict[str, Attempt]) -> list[str]:
    """One sentence for each repair, naming all the answers that needed it."""
    needed_by: dict[str, dict[str, None]] = {}
    for name, attempt in attempts.items():
        for repair in attempt.run.repairs:
            needed_by.setdefault(repair, {})[name] = None
    return [f"For {_listed(list(names))}: {repair}" for repair, names in needed_by.items()]


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _mark_question(question: Question, work: Work) -> Mark:
    answer = work.answers[question.id]
    mark = partial(Mark, question.id, max_points=question.points, answer=answer.text, written=True)
    mark = partial(mark, is_text_only=answer.is_text_only)
    if answer.text:
        return mark(Status.AWAITING_REVIEW, None, message="Staff have yet to read this answer.")
    may_be_pictured = any(each.files for each in work.answers.values())
    if may_be_pictured or work.written.may_be_elsewhere(question.id):
        message = "No answer is under the question. Staff will look for it in the rest of the work."
        return mark(Status.AWAITING_REVIEW, None, message=message)
    return mark(Status.NOT_ATTEMPTED, 0, message="The question was not answered.")
