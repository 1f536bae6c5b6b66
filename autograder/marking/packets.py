"""Packets: marking pages with their answers inside, and the files of marks that come back."""

import secrets
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from autograder.files import digest_of
from autograder.marking.assembly import marking_page
from autograder.marking.changes import Change
from autograder.marking.content import answer_of, notebook_of
from autograder.marking.listing import Listing
from autograder.marking.questions import question_of
from autograder.marking.sheet import Sheet
from autograder.runner import Json


@dataclass(frozen=True)
class Stack:
    """Identical answers to one question, which go to one marker."""

    listing: Listing
    students: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class ReturnedMarks:
    course: str
    changes: list[Change]


def shares(sheet: Sheet, markers: int) -> list[list[Stack]]:
    """Divide the written answers that await a mark, so that each marker gets few questions."""
    stacks = [x for question in sheet.lesson.questions for x in _stacks(sheet, question.id)]
    ends = [-(-len(stacks) * number // markers) for number in range(markers + 1)]
    return [stacks[start:end] for start, end in zip(ends, ends[1:], strict=False)]


def _stacks(sheet: Sheet, item: str) -> Iterator[Stack]:
    listing = Listing(sheet, item)
    stacks: dict[str, Stack] = defaultdict(lambda: Stack(listing))
    for student in listing.students():
        # Where the file cannot be read, there is nothing to mark.
        if sheet.final(student, item).points is None and sheet.counted[student].file_digest:
            stacks[listing.stack_key(student)].students.append(student)
    yield from stacks.values()


def packet_page(sheet: Sheet, share: Sequence[Stack], marker: str) -> str:
    questions: dict[str, Json] = {}
    answers = {}
    for stack in share:
        item, first = stack.listing.item, stack.students[0]
        if item not in questions:
            questions[item] = {"question": question_of(sheet, item), "entries": []}
        questions[item]["entries"] += stack.listing.entries(stack.students, with_names=False)
        answers[f"{item}/{stack.listing.stack_key(first)}"] = answer_of(sheet, first, item)
    titles = [{"id": x.id, "title": x.title} for x in sheet.lesson.questions if x.id in questions]
    students = dict.fromkeys(id for stack in share for id in stack.students)
    packet = {"id": secrets.token_hex(8), "items": titles, "questions": questions}
    packet |= {"answers": answers, **_notebooks(sheet, list(students))}
    start = {"lesson": sheet.lesson.id, "marker": marker}
    return marking_page({"course": sheet.term.course.public_id, **start, "packet": packet})


def _notebooks(sheet: Sheet, students: Sequence[str]) -> Json:
    """Most cells and figures are the same for everyone, and are stored once."""
    notebooks, cells = {}, dict[str, str]()
    for student in students:
        notebook = notebook_of(sheet, student)
        keys = [digest_of(html.encode())[:10] for html in notebook["cells"]]
        cells.update(zip(keys, notebook["cells"], strict=True))
        notebooks[sheet.handles[student]] = {**notebook, "cells": keys}
    return {"notebooks": notebooks, "cells": cells}
