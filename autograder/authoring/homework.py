"""Puts a homework together from parts of lessons, as one solved notebook."""

import copy
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from autograder.authoring.excerpt import Excerpts, without_closing
from autograder.authoring.material import Material
from autograder.authoring.source import notebook_of, read_source
from autograder.authoring.tasks import code_cell, text_cell
from autograder.course.fields import suggestion
from autograder.course.settings import LessonPolicy
from autograder.errors import LinlabError
from autograder.lesson import Lesson, names_lesson
from autograder.runner import ANSWER_SUFFIX, Cell, Handout, Json, cells_of, dig, split_cell

# By lesson, the tasks that are wanted of it, or None for all of the lesson.
Parts = dict[str, list[str] | None]
NUMBERED = re.compile(r"\b(exercise|question) (\d+)\b", re.IGNORECASE)
TASK_HEADING = re.compile(r"^#+ (Exercise|Question) (\d+)\b.*", re.MULTILINE)
# A paragraph that every homework from its lesson needs, wherever it stands.
RULES = re.compile(r"^These rules hold.*?(?=\n\n|\Z)", re.DOTALL | re.MULTILINE)
NOT_GRADED = "*This exercise earns no points. It is here because the work below uses it.*"
HAND_IN = """## Hand in

Save the notebook, then run this cell. It reads the saved file and tells you what to upload."""


def parts_of(material: Material, name: str) -> Parts:
    tasks: dict[str, list[str]] = defaultdict(list)
    for lesson in material.authored:
        for task in Excerpts(cells_of(read_source(material.source(lesson)))).tasks:
            tasks[task].append(lesson)
    parts: Parts = {}
    for part in material.homework[name].parts:
        prefix, _, task = part.rpartition("/")
        homes = [x for x in tasks.get(task, []) if not prefix or names_lesson(prefix, x)]
        if whole := [x for x in material.authored if names_lesson(part, x)]:
            parts[whole[0]] = None
        elif len(homes) != 1:
            advice = f'Write it like "{homes[0]}/{task}".' if homes else suggestion(part, tasks)
            what = "in several lessons" if homes else "no lesson, exercise or question"
            raise LinlabError(
                f"course.toml: in `lessons.{name}.parts`, `{part}` is {what}. {advice}"
            )
        elif (wanted := parts.setdefault(homes[0], [])) is not None:
            wanted.append(task)
    return parts


def composed(name: str, policy: LessonPolicy, parts: Parts, lessons: Mapping[str, Lesson]) -> Json:
    numbers = {kind: itertools.count(1) for kind in ("exercise", "question")}
    sections = [_part(lessons[id], wanted) for id, wanted in parts.items()]
    exercises = {x for section in sections for x in _exercises_in(section)}
    cells = [text_cell(f"# {policy.title or name}")]
    for id, section in zip(parts, sections, strict=True):
        _renumber(section, numbers, id)
        _rename(section, exercises - _exercises_in(section))
        cells += section
    cells += [text_cell(HAND_IN, tags=["skip"])]
    cells += [code_cell(f'from lib import hand_in\n\nhand_in("{name}")', tags=["skip"])]
    labeled = {dig(cell, "metadata", "nbgrader", "grade_id") for cell in cells}
    for task, points in policy.points.items():
        if task not in labeled:
            raise LinlabError(
                f"course.toml: `lessons.{name}.points.{task}` is not among its parts."
            )
        _set_points(cells, task, points)
    packages = dict.fromkeys(each for id in parts for each in lessons[id].packages)
    return notebook_of(cells, {"sources": list(parts), "packages": list(packages)}, name)


def _part(lesson: Lesson, wanted: list[str] | None) -> list[Json]:
    given = without_closing(cells_of(copy.deepcopy(lesson.solved)))
    off_limits = {each.id + ANSWER_SUFFIX: list(each.off_limits) for each in lesson.exercises}
    for cell in given:
        cell.saved["source"] = cell.source
        cell.saved["metadata"] |= {"off_limits": x} if (x := off_limits.get(cell.grade_id)) else {}
    if wanted is None:
        given[0].saved["source"] = re.sub(r"^# ", "## ", given[0].source, flags=re.MULTILINE)
        return [cell.saved for cell in given]
    given = [each for cell in given for each in _apart_from_its_task(cell)]
    excerpts = Excerpts(given)
    places, along = excerpts.needed_for(wanted)
    cells = [given[place].saved for place in places if place or given[0].kind == "code"]
    for task in along:
        _set_points(cells, task, 0)
        if (prompt := given[excerpts.tasks[task][0]]).kind != "code":
            prompt.saved["source"] += f"\n\n{NOT_GRADED}"
    left_out = (cell for place, cell in enumerate(given) if place not in places)
    rules = [x for cell in left_out if cell.kind != "code" for x in RULES.findall(cell.source)]
    return [text_cell("\n\n".join([f"## From {lesson.title}", *rules])), *cells]


def _apart_from_its_task(cell: Cell) -> list[Cell]:
    """Teaching text in the cell of one task's prompt is for the section's other tasks too."""
    heading = TASK_HEADING.search(cell.source) if cell.kind != "code" else None
    if not heading or not heading.start():
        return [cell]
    texts = cell.source[: heading.start()].strip(), cell.source[heading.start() :]
    return cells_of({"cells": [text_cell(text, **cell.saved["metadata"]) for text in texts]})


def _exercises_in(cells: Sequence[Json]) -> set[str]:
    return set(Handout(cells_of({"cells": cells})).kinds)


def _set_points(cells: Sequence[Json], task: str, points: float) -> None:
    for metadata in (cell["metadata"] for cell in cells):
        if (dig(metadata, "nbgrader", "grade_id") or "").removesuffix(ANSWER_SUFFIX) == task:
            for fields in (metadata, metadata["nbgrader"]):
                fields.update({"points": points} if "points" in fields else {})


def _renumber(cells: Sequence[Json], numbers: Mapping[str, Iterator[int]], lesson: str) -> None:
    texts = [cell for cell in cells if cell["cell_type"] != "code"]
    headings = (x for cell in texts for x in TASK_HEADING.findall(cell["source"]))
    new = {(kind.lower(), old): next(numbers[kind.lower()]) for kind, old in headings}

    def renumbered(found: re.Match[str]) -> str:
        number = new.get((found[1].lower(), found[2]))
        elsewhere = f"{found[0]} of lesson {lesson.partition('_')[0]}"
        return f"{found[1]} {number}" if number else elsewhere

    for cell in texts:
        cell["source"] = NUMBERED.sub(renumbered, cell["source"])


def _rename(cells: Sequence[Json], foreign: set[str]) -> None:
    """A name that this part's code sets must not take the place of another part's answer."""
    code = (split_cell(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    for name in foreign & {x for cell in code for each in cell.statements for x in each.binds}:
        for cell in cells:
            around = r"(?<![\w.\"']){}\b" if cell["cell_type"] == "code" else r"(?<=`){}\b"
            cell["source"] = re.sub(around.format(name), f"{name}_here", cell["source"])


def merged_examples(sources: Sequence[str]) -> bytes:
    """Return the homework's module in `lib/examples`, given the lessons that have one."""
    return f'''"""Generated: the public examples of the lessons that this homework is made from."""

from importlib import import_module

EXAMPLES = {{}}
for lesson in {list(sources)}:
    EXAMPLES.update(import_module(f"lib.examples.{{lesson}}").EXAMPLES)
'''.encode()
