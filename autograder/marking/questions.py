"""A lesson's questions and rubrics, as plain data for the marking page."""

from autograder.files import digest_of
from autograder.lesson import Lesson, Question, without_markers
from autograder.marking.sheet import Sheet
from autograder.rendering.code import python_html
from autograder.rendering.markdown import markdown_html
from autograder.runner import ANSWER_SUFFIX, Json


def question_of(sheet: Sheet, item: str) -> Json:
    """Return what stays in view while an exercise or question is marked."""
    found, rubrics = sheet.lesson.item(item), sheet.term.rubrics(sheet.lesson.id)
    about: Json = {"id": item, "points": found.points, "written": isinstance(found, Question)}
    about["lines"] = [
        {**vars(line), "html": markdown_html(line.text)} for line in rubrics.lines(item)
    ]
    about["rubricVersion"] = rubric_version(sheet, item)
    if not isinstance(found, Question):
        return about | _exercise_texts(sheet.lesson, item)
    notes = found.guide.notes
    if rubrics.was_released_anew(item):
        notes += "\n\n**The lesson's rubric has changed since marking began.** It now reads:\n\n"
        notes += "\n".join(f"- {line.points:g}: {line.text}" for line in found.guide.lines)
    texts = {"prompt": found.prompt, "model": found.guide.model_answer, "notes": notes}
    return about | {name: markdown_html(text) for name, text in texts.items()}


def rubric_version(sheet: Sheet, item: str) -> str:
    return digest_of(ascii(sheet.term.rubrics(sheet.lesson.id).lines(item)).encode())[:12]


def items_of(sheet: Sheet) -> list[Json]:
    """Return the lesson's questions and then its exercises, with how many answers await a mark."""
    titles = {each.id: each.title for each in sheet.lesson.questions}
    titles |= {each.id: each.id for each in sheet.lesson.exercises}
    return [{"id": id, "title": x, "open": sheet.count_awaiting(id)} for id, x in titles.items()]


def _exercise_texts(lesson: Lesson, exercise: str) -> Json:
    place = lesson.given.place_of(exercise + ANSWER_SUFFIX)
    solution = python_html(without_markers(lesson.solution_cells[place].source))
    return {"prompt": markdown_html(lesson.item(exercise).prompt), "model": solution, "notes": ""}
