"""The feedback page and the class report. Both stand alone, and can run no script."""

from functools import cache, partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from autograder.course.folder import Course
from autograder.course.settings import Settings
from autograder.files import digest_of, read_tree
from autograder.formats.ids import label
from autograder.formats.text import counted
from autograder.outcome import LessonResult
from autograder.rendering.answers import answer_html
from autograder.rendering.code import python_html, sentence_html
from autograder.rendering.markdown import markdown_html
from autograder.reports.overview import Overview

HERE = Path(__file__).parent
RENDERING = HERE.with_name("rendering")
WORDS = {
    "passed": "Passed",
    "wrong": "Lost points",
    "not_attempted": "Not attempted",
    "awaiting_review": "Awaiting review",
    "needs_attention": "Needs attention",
}


def feedback_page(course: Course, result: LessonResult) -> str:
    lesson = course.lessons[result.lesson]
    return _template("feedback.html").render(
        course=course.settings.title,
        lesson=lesson,
        result=result,
        questions={question.id: question for question in lesson.questions},
        asked={each.id: each.prompt for each in lesson.exercises if each.concept},
        answer_html=partial(answer_html, course, result),
    )


def report_page(overview: Overview, settings: Settings) -> str:
    late = [each.person for each in overview.results if each.lateness.days != 0]
    return _template("report.html").render(
        course=settings.title, lesson=overview.lesson, overview=overview, late=late
    )


@cache
def design() -> str:
    """A digest of the pages' code and templates. When it changes, feedback is written again."""
    return digest_of(*read_tree(HERE).values(), *read_tree(RENDERING).values())


@cache
def _template(name: str) -> Template:
    environment = Environment(
        loader=FileSystemLoader([HERE / "templates", RENDERING]),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "sentence": sentence_html,
        "python": python_html,
        "markdown": markdown_html,
    }
    environment.filters["label"] = label
    environment.filters |= {"counted": counted, "points": lambda value: f"{round(value, 2):g}"}
    environment.globals["words"] = WORDS
    return environment.get_template(name)
