"""The first half of `linlab grade`: puts a download's submissions on record."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.course.folder import Course
from autograder.errors import LinlabError
from autograder.files import digest_of, write
from autograder.formats.ids import identify, label
from autograder.formats.text import counted, listed
from autograder.grading.spec import source_digest
from autograder.intake.download import open_download
from autograder.intake.handin import Download, HandIn
from autograder.intake.identify import Findings
from autograder.intake.selection import IdentifiedHandIn, identified
from autograder.lms.base import NO_LMS
from autograder.records.database import transaction
from autograder.records.mirror import Mirror, is_our_copy
from autograder.records.submissions import FOLDER, IN_PLACE, STAFF
from autograder.records.term import Term
from autograder.workflow.arrivals import Arrival
from autograder.workflow.learn import learn_from
from autograder.workflow.recording import record
from autograder.workflow.senders import senders_of
from autograder.workflow.which_lesson import only_lessons

OWN_FOLDERS = ".kept autograded feedback lib notebooks release results solutions source"


@dataclass(frozen=True)
class Collected:
    lessons: list[str]
    remarks: list[str]


def collect(term: Term, path: Path, named: Sequence[str] = (), student: str = "") -> Collected:
    """Record the work in `path`, for the `named` lessons or else the only one that it can be."""
    course = term.course
    download, source = _open(term, path, student)
    with _findings(course) as findings:
        hand_ins = [identified(each, course.lessons, findings) for each in download.hand_ins]
    senders, on_people = senders_of(term, download.lms, [each.hand_in.person for each in hand_ins])
    # Where files have no order, only the zip itself tells an old download from a new one.
    zip_digest = _digest_of_zip(path) if download.lms.numbers_per_assignment else ""

    def arrivals(lesson: str, of: Sequence[IdentifiedHandIn]) -> list[Arrival]:
        is_known = term.submissions.has_seen_download(lesson, zip_digest)
        return [
            Arrival(senders[each.hand_in.person], lesson, choice, source, is_known)
            for each in of
            for choice in each.attempts(course.lessons[lesson])
        ]

    # In nbgrader's own trees, the folder says which lesson its files are for.
    unfiled = [each for each in hand_ins if each.hand_in.assignment not in course.lessons]
    filed = {each.hand_in.assignment for each in hand_ins} & course.lessons.keys()
    lessons = list(named)
    if unfiled and not named:
        holders = {name: [each for each in unfiled if each.has(name)] for name in course.lessons}
        present = {name: arrivals(name, of) for name, of in holders.items() if of}
        lessons = only_lessons(term, download.lms, unfiled, present) if present or not filed else []
    if not unfiled and (absent := set(named) - filed):
        raise LinlabError(f"Nobody here has a folder for {listed(absent)}, so nothing was graded.")
    remarks = [*download.remarks, *(() if student else on_people), *_passed_over(unfiled, lessons)]
    graded = sorted(set(named) or {*lessons, *filed})
    with transaction(term.database):
        for lesson in graded:
            Mirror(term, lesson).take_in()
            meant = [each for each in hand_ins if _is_meant_for(each, lesson, lessons, course)]
            for arrival in arrivals(lesson, [x for x in meant if _is_news(term, x, source)]):
                remarks += record(term, arrival)
            if zip_digest:
                term.submissions.add_download(lesson, zip_digest)
        remarks += learn_from(term, course.roster)
    return Collected(graded, list(dict.fromkeys(remarks)))


def _open(term: Term, path: Path, student: str) -> tuple[Download, str]:
    """Return the download, and the source to record for its submissions."""
    course, submitted = term.course, term.course.root / "submitted"
    if not course.lessons:
        raise LinlabError("No lesson is released yet. Run `linlab release` first.")
    _refuse_own_folders(course, path.resolve())
    in_place = path.resolve().is_relative_to(submitted)
    known_ids = {
        id for x in term.known_people for id in (x.id, *(each.value for each in x.aliases))
    }
    download = open_download(path, course.settings, known_ids, submitted if in_place else None)
    if student:
        return _given_to(student, download, term), STAFF
    if in_place:
        own = tuple(_without_our_copies(term, each) for each in download.hand_ins)
        return replace(download, hand_ins=own), IN_PLACE
    return download, download.lms.name or FOLDER


def _refuse_own_folders(course: Course, path: Path) -> None:
    own = any(path.is_relative_to(course.root / name) for name in OWN_FOLDERS.split())
    if path.suffix != ".ipynb" and (own or course.root.is_relative_to(path)):
        raise LinlabError(
            f"{path} holds the course's own files. Name the LMS's zip, or the students' folder."
        )


def _given_to(student: str, download: Download, term: Term) -> Download:
    """The download, as the work of the student that `--student` names by id, username or email."""
    if len({hand_in.person for hand_in in download.hand_ins}) > 1:
        raise LinlabError("--student is for one student's work, but this holds several students'.")
    learn_from(term, term.course.roster)
    person = term.students.named(student) or identify(student)
    own = tuple(replace(hand_in, person=person) for hand_in in download.hand_ins)
    return replace(download, lms=NO_LMS, hand_ins=own)


def _without_our_copies(term: Term, hand_in: HandIn) -> HandIn:
    """Leave out files that `grade` itself copied into `submitted`: they are not new submissions."""
    if not (found := term.students.find(hand_in.person)):
        return hand_in
    history = term.history(found[0].id, hand_in.assignment)
    name = f"{hand_in.assignment}.ipynb"
    uploads = tuple(
        x for x in hand_in.uploads if x.name != name or not is_our_copy(x.read(), history)
    )
    return replace(
        hand_in, uploads=uploads, has_file=hand_in.has_file and bool(uploads or hand_in.problem)
    )


def _is_news(term: Term, each: IdentifiedHandIn, source: str) -> bool:
    """False for an empty folder in `submitted` whose student is on record: `grade` made it."""
    return (
        source != IN_PLACE or each.hand_in.has_file or not term.students.find(each.hand_in.person)
    )


def _is_meant_for(each: IdentifiedHandIn, lesson: str, lessons: list[str], course: Course) -> bool:
    """Whether a hand-in is recorded under `lesson`.

    One with no file for the lesson is recorded too, so that staff see it, unless it is plainly for
    another of `lessons`.
    """
    if each.hand_in.assignment in course.lessons:
        return each.hand_in.assignment == lesson
    is_another = any(map(each.has, lessons)) and not each.unreadable
    return lesson in lessons and (each.has(lesson) or not is_another)


def _passed_over(hand_ins: Sequence[IdentifiedHandIn], lessons: list[str]) -> Iterator[str]:
    others = {x.lesson for each in hand_ins for x in each.candidates if x.filled} - set(lessons)
    for lesson in sorted(others):
        who = [label(each.hand_in.person) for each in hand_ins if each.has(lesson)]
        yield (
            f"{lesson} came along from {counted(len(who), 'student')}, and was passed "
            f"over: {listed(who)}."
        )


def _digest_of_zip(path: Path) -> str:
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def _findings(course: Course) -> Iterator[Findings]:
    """Keep what was found in each file, since parsing them again would be most of a rerun."""
    path = course.root / "results" / ".findings.json"
    handouts = (course.handout(name).read_bytes() for name in course.lessons)
    key = digest_of(source_digest("intake/identify.py", "repair/*.py").encode(), *handouts)
    findings = {}
    with suppress(FileNotFoundError, ValueError, TypeError, KeyError):  # It is only a cache.
        findings = dict(json.loads(path.read_bytes())[key])
    yield findings
    write(path, json.dumps({key: findings}))
