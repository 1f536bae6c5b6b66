"""The feedback page and the class report. Both stand alone, and can run no script."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup, escape

from autograder.course.settings import Settings
from autograder.files import digest_of, read_tree
from autograder.formats.ids import label
from autograder.formats.text import counted
from autograder.lesson import Lesson
from autograder.outcome import LessonResult
from autograder.reports.overview import Overview

# Longer code is shown without color, which is slow to work out.
MAX_HIGHLIGHTED = 10_000
WORDS = {
    "passed": "Passed",
    "wrong": "Lost points",
    "not_attempted": "Not attempted",
    "awaiting_review": "Awaiting review",
    "needs_attention": "Needs attention",
}


def feedback_page(lesson: Lesson, result: LessonResult, settings: Settings) -> str:
    return _template("feedback.html").render(
        course=settings.title,
        lesson=lesson,
        result=result,
        titles={question.id: question.title for question in lesson.questions},
    )


def report_page(overview: Overview, settings: Settings) -> str:
    late = [each.person for each in overview.results if each.lateness.days != 0]
    return _template("report.html").render(
        course=settings.title, lesson=overview.lesson, overview=overview, late=late
    )


@cache
def design() -> str:
    """A digest of the pages' code and templates. When it changes, feedback is written again."""
    return digest_of(*read_tree(Path(__file__).parent).values())


@cache
def _template(name: str) -> Template:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"sentence": _sentence, "python": _python, "label": label}
    environment.filters |= {"counted": counted, "points": lambda value: f"{round(value, 2):g}"}
    environment.globals["words"] = WORDS
    return environment.get_template(name)


def _sentence(text: str) -> Markup:
    """Escaped text, with what is between backticks set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def _python(source: str) -> Markup:
    return escape(source) if len(source) > MAX_HIGHLIGHTED else Markup(_highlighter()(source))


@cache
def _highlighter() -> Callable[[str], str]:
    """A function that colors Python code. It is made on first use, since Pygments loads slowly."""
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers.python import PythonLexer

    lexer, formatter = PythonLexer(), HtmlFormatter(nowrap=True)
    return lambda source: highlight(source, lexer, formatter)
