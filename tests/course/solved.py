"""The lessons' solutions as plain functions."""

from functools import cache

from autograder.authoring.build import built_lesson
from autograder.authoring.material import shipped
from autograder.runner import Notebook, cells_of


@cache
def lessons():
    material = shipped()
    built = [name for name in material.lessons if material.solved(name).exists()]
    return [built_lesson(material, name) for name in built]


@cache
def solution(exercise):
    lesson = next(each for each in lessons() if exercise in [item.id for item in each.exercises])
    namespace = {}
    for step in Notebook(cells_of(lesson.solved), lesson.given).related(exercise):
        exec(step.statement.source, namespace)
    return namespace[exercise]
