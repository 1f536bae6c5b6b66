"""`linlab quiz`: sheets to print, from the concept questions, and their key."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from jinja2 import Environment, FileSystemLoader

from autograder.errors import LinlabError
from autograder.files import digest_of
from autograder.lesson import Lesson
from autograder.rendering.markdown import markdown_html
from autograder.runner import Concept

HERE = Path(__file__).parent
# A draw that an earlier version has is tried again this often. Few questions allow few orders.
TRIES = 50


@dataclass(frozen=True)
class Asked:
    name: str
    concept: Concept
    points: float


def quiz_pages(lessons: Sequence[Lesson], versions: int, seed: str, course: str) -> dict[str, str]:
    """Return the sheets and the key, by file name. More versions leave the first ones the same."""
    questions = list({each.name: each for each in _questions(lessons)}.values())
    if not questions:
        names = ", ".join(lesson.id for lesson in lessons)
        raise LinlabError(f"There are no concept questions in {names}. See docs/authoring.md.")
    sheets: list[list[Asked]] = []
    for number in range(versions):
        rng = np.random.default_rng(int(digest_of(b"quiz", seed.encode(), b"%d" % number), 16))
        sheets.append(_version(questions, sheets, rng))
    loader = FileSystemLoader([HERE / "assets", HERE.with_name("rendering")])
    environment = Environment(loader=loader, autoescape=True)
    environment.filters |= {"markdown": markdown_html, "g": "{:g}".format}
    page = environment.get_template("quiz.html")
    shown = {"course": course, "title": "; ".join(each.title for each in lessons), "sheets": sheets}
    return {"sheets.html": page.render(shown), "key.html": page.render(shown, is_key=True)}


def _questions(lessons: Sequence[Lesson]) -> Iterator[Asked]:
    for metadata in (cell["metadata"] for lesson in lessons for cell in lesson.solved["cells"]):
        if versions := metadata.get("concept"):
            template = Concept.from_plain(versions["template"])
            yield Asked(versions["name"], template, metadata.get("points") or 1)


def _version(
    questions: list[Asked], earlier: list[list[Asked]], rng: np.random.Generator
) -> list[Asked]:
    """A neighbor's answers should be of no use, so the draws prefer what no other sheet has."""
    varied = []
    for question in questions:
        keys = [x.concept.key for sheet in earlier for x in sheet if x.name == question.name]
        draws = (_varied(question.concept, rng) for _ in range(TRIES))
        concept = min(draws, key=lambda x: (keys.count(x.key), x.key in keys[-1:]))
        varied.append(replace(question, concept=concept))

    def places_shared(order: list[Asked]) -> list[int]:
        shared = [sum(a.name == b.name for a, b in zip(order, x, strict=True)) for x in earlier]
        return [shared.count(len(order)), sum(shared[-1:]), sum(shared)]

    orders = ([varied[at] for at in rng.permutation(len(varied))] for _ in range(TRIES))
    return min(orders, key=places_shared)


def _varied(template: Concept, rng: np.random.Generator) -> Concept:
    options = tuple(template.options[at] for at in rng.permutation(len(template.options)))
    return replace(template.drawn(rng), options=options)
