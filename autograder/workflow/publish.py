"""Writes `results/<lesson>/` afresh from the records: scores, feedback and the class report."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from autograder.course.folder import Course
from autograder.export.plain import scores_csv
from autograder.files import digest_of, write
from autograder.outcome import LessonResult
from autograder.records.mirror import Mirror
from autograder.records.term import Term
from autograder.reports.overview import Overview
from autograder.reports.pages import design, feedback_page, report_page


def publish(term: Term, lesson: str, remarks: Sequence[str] | None = None) -> Overview:
    """`remarks` are those on the latest download. Without any, the last ones are used again."""
    course, folder = term.course, term.course.results(lesson)
    Mirror(term, lesson).bring_up_to_date()
    everyone, stored = term.lesson_results(lesson), term.results(lesson)
    files = {each.counted.file for each in term.histories(lesson) if each.counted}
    overview = Overview(
        course.lessons[lesson],
        everyone,
        missing=course.roster.missing(x.person for x in everyone) if course.roster else [],
        faults=sorted({fault for file in files & stored.keys() for fault in stored[file].faults}),
        remarks=_remembered(folder / ".remarks.json", remarks),
        conflicts=term.count_conflicts(lesson),
    )
    pages = {_write_feedback(course, result) for result in everyone}
    for outdated in set(folder.glob("feedback/*.html")) - pages:
        outdated.unlink()
    write(folder / "scores.csv", scores_csv(everyone))
    write(folder / "report.html", report_page(overview, course.settings))
    return overview


def publish_all(term: Term) -> list[Overview]:
    """Return the overviews of the lessons for which some work counts."""
    overviews = [publish(term, lesson) for lesson in term.lessons]
    return [overview for overview in overviews if overview.results]


def feedback_path(course: Course, lesson: str, student: str) -> Path:
    return course.results(lesson) / "feedback" / f"{student}.html"


def _remembered(path: Path, remarks: Sequence[str] | None) -> Sequence[str]:
    if remarks is not None:
        write(path, json.dumps(list(remarks)))
        return remarks
    with suppress(FileNotFoundError, ValueError):
        return list(json.loads(path.read_bytes()))
    return []


def _write_feedback(course: Course, result: LessonResult) -> Path:
    """A page ends with a digest of what it shows, so a rerun need not make it again."""
    path = feedback_path(course, result.lesson, result.person.id)
    prompts = [item.prompt for item in course.lessons[result.lesson].items]
    shown = (result, course.settings.title, prompts, design())
    stamp = f"\n<!-- {digest_of(ascii(shown).encode())} -->\n"
    if not path.exists() or not path.read_bytes().endswith(stamp.encode()):
        write(path, feedback_page(course, result) + stamp)
    return path
