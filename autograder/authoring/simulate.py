"""A simulated class, drawn from a lesson's catalogue of known answers."""

import json
import random
from collections.abc import Iterator

from autograder.authoring.build import built_lesson
from autograder.authoring.catalogue import Known, filled_in, read_catalogue, solutions_of
from autograder.authoring.material import Material
from autograder.lesson import Lesson
from autograder.runner import Json

BLANK_CHANCE = 0.05
ENDLESS = "def {name}(*given):\n    while True:\n        pass"


def simulated_class(
    material: Material, name: str, size: int, hanging: int = 0, seed: int = 0
) -> Iterator[bytes]:
    """Notebooks as students save them, with figures, and no two answers alike to the letter.

    The first is all right, the second is blank, and the next `hanging` each have an endless loop.
    """
    lesson = built_lesson(material, name)
    known = solutions_of(lesson) + read_catalogue(material.catalogue(name), lesson)
    solved = json.loads(material.solved(name).read_bytes())["cells"]
    outputs = {cell["id"]: {"outputs": cell["outputs"]} for cell in solved if "outputs" in cell}
    cells = [cell | outputs.get(cell["id"], {}) for cell in lesson.handout["cells"]]
    draws, path = random.Random(seed), material.written_answers(name)
    written = json.loads(path.read_bytes())["answers"] if path.exists() else {}
    for number in range(size):
        answers = _answers(lesson, known, draws, 1 if number == 0 else draws.betavariate(5, 2))
        if 2 <= number < 2 + hanging:
            exercise = draws.choice(lesson.exercises).id
            answers[exercise] = ENDLESS.format(name=exercise)
        signed = {
            key: f"{text}\n\n# Simulated student {number + 1}" for key, text in answers.items()
        }
        for question in lesson.questions:
            if number == 0 or draws.random() > 2 * BLANK_CHANCE:
                signed[question.id] = _written(written.get(question.id, []), number)
        blank = number == 1
        yield (
            filled_in(lesson.handout, {})
            if blank
            else filled_in(lesson.handout | {"cells": cells}, signed)
        )


def _written(samples: list[Json], number: int) -> str:
    """Each sample is used as it is once. After that it is signed, so that no two are the same."""
    signature = f"The answer of simulated student {number + 1}."
    text = samples[number % len(samples)]["text"] if samples else ""
    return str(text) if number < len(samples) else f"{text}\n\n{signature}".strip()


def _answers(
    lesson: Lesson, known: list[Known], draws: random.Random, skill: float
) -> dict[str, str]:
    answers = {}
    for exercise in lesson.exercises:
        right = draws.random() < skill
        options = [each for each in known if (each.exercise, each.right) == (exercise.id, right)]
        if skill == 1 or draws.random() > BLANK_CHANCE:
            # In a real class, too, a few mistakes account for most.
            weights = [1 / rank for rank in range(1, len(options) + 1)]
            answers[exercise.id] = draws.choices(options, weights)[0].source
    return answers
