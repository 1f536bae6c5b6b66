"""`linlab packets` and `linlab merge`: marking on other machines."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.course.folder import Course
from autograder.errors import LinlabError
from autograder.files import write
from autograder.formats.ids import identify
from autograder.formats.text import read_bytes
from autograder.marking.changes import Change, Clash, Refusal, decoded, store
from autograder.marking.packets import ReturnedMarks, packet_page, shares
from autograder.marking.sheet import Sheet
from autograder.records.database import transaction
from autograder.records.mirror import Mirror
from autograder.records.opening import open_term
from autograder.reports.overview import Overview
from autograder.runner import MEGABYTE
from autograder.workflow.publish import publish

MAX_RETURNED_MB = 50


@dataclass
class Merged:
    stored: int = 0
    known: int = 0
    # Sentences.
    conflicts: list[str] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    # Of the lessons that the files are for.
    overviews: list[Overview] = field(default_factory=list)


def write_packets(course: Course, lesson: str, markers: Sequence[str]) -> dict[Path, int]:
    """Write a packet for each marker who has a share, and return how many answers each holds."""
    names = [f"{lesson}-{identify(marker).id}.html" for marker in markers]
    if len({name.casefold() for name in names}) < len(names):
        raise LinlabError("Each marker needs a name of their own.")
    written = {}
    with open_term(course) as term:
        if lesson in term.lessons:
            Mirror(term, lesson).bring_up_to_date()
        sheet = Sheet(term, lesson)
        divided = shares(sheet, len(markers))
        if not any(divided):
            raise LinlabError(f"No written answer in {lesson} awaits a mark.")
        with transaction(term.database):
            for question in sheet.lesson.questions:
                term.rubrics(lesson).pin(question.id)
        for name, marker, share in zip(names, markers, divided, strict=True):
            if share:
                path = course.results(lesson) / "packets" / name
                write(path, packet_page(sheet, share, marker))
                written[path] = sum(len(stack.students) for stack in share)
    return written


def merge(course: Course, paths: Sequence[Path]) -> Merged:
    """Store the marks in these files. If any file cannot be read, nothing is stored."""
    changes = [change for path in paths for change in _read(course, path)]
    merged = Merged()
    with open_term(course) as term:
        lessons = sorted({change.lesson for change in changes})
        if unknown := [name for name in lessons if name not in term.lessons]:
            raise LinlabError(f"The marks are for {unknown[0]}, in which nothing is graded.")
        with transaction(term.database):
            for lesson in lessons:
                Mirror(term, lesson).take_in()
            sheets = {lesson: Sheet(term, lesson) for lesson in lessons}
            for change in sorted(changes, key=lambda each: each.time):
                _merge_one(sheets[change.lesson], change, merged)
        merged.overviews = [publish(term, lesson) for lesson in lessons]
    return merged


def _merge_one(sheet: Sheet, change: Change, merged: Merged) -> None:
    where = f"{change.item}, submission {change.submission}"
    try:
        is_new = store(sheet, change, keep_clash=True)
        merged.stored, merged.known = merged.stored + is_new, merged.known + (not is_new)
    except Clash as clash:
        merged.conflicts.append(f"{where}: {clash}")
    except Refusal as refusal:
        merged.refusals.append(f"{where}, from {change.marker}: {refusal}")


def _read(course: Course, path: Path) -> list[Change]:
    if path.is_file() and path.stat().st_size > MAX_RETURNED_MB * MEGABYTE:
        raise LinlabError(f"{path} is larger than the limit of {MAX_RETURNED_MB} MB.")
    try:
        returned = decoded(read_bytes(path), ReturnedMarks)
    except Refusal as refusal:
        raise LinlabError(
            f"{path} is not a file that a packet's “Download marks” wrote. {refusal}"
        ) from None
    if returned.course != course.public_id:
        raise LinlabError(
            f"{path} has marks for another course, or this course's seed has changed."
        )
    return returned.changes
