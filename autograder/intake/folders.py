"""Downloads that no LMS made: a folder per student, or a notebook per student."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from autograder.formats.archive import CLIMBS_OUT, Entry
from autograder.formats.ids import identify
from autograder.lms.base import ParsedDownload, SubmittedFile

WORK = re.compile(r"\.(ipynb(\.\w+)?|py|zip)$", re.IGNORECASE)
# Not gradable, but a student's attempt all the same, which staff must hear about.
ATTEMPT = re.compile(r"\.(pdf|html?|docx?|rar|7z|tgz|tar(\.\w+)?)$", re.IGNORECASE)
LIBRARY = "lib/__init__.py"
CLASS_FOLDER = re.compile(r"submi(ssions|tted)|students|hand.?ins|downloads?$", re.IGNORECASE)
OWN_FILE = re.compile(r"\d\d_.*\.ipynb$|Untitled|.*(-Copy\d+| \(\d+\))\.ipynb$")


def tops_with_work(entries: Iterable[Entry]) -> set[str]:
    """The files and folders at the top level that are or hold something to grade."""
    return {
        entry.top
        for entry in entries
        if WORK.search(entry.path) and not CLIMBS_OUT.search(entry.top + "/")
        if entry.top != "lib" or entry.path.endswith(".ipynb")
    }


def inside(entries: Sequence[Entry], folder: str) -> list[Entry]:
    return [replace(e, path=e.rest) for e in entries if e.top == folder and e.rest]


def student_in(file_name: str) -> str:
    stem = WORK.sub("", file_name) if WORK.search(file_name) else ATTEMPT.sub("", file_name)
    return (stem if stem != file_name else file_name.rpartition(".")[0]) or file_name


def read_one_student(entries: Sequence[Entry], name: str) -> ParsedDownload:
    person = identify(student_in(name))
    return ParsedDownload(
        "single hand-in",
        [SubmittedFile(person, entry, entry.path) for entry in entries],
        is_one_student=True,
    )


def read_folders(entries: Sequence[Entry]) -> ParsedDownload:
    work = tops_with_work(entries)
    loose = {entry.path for entry in entries if entry.path in work}
    flat = len(loose) > len(work - loose)
    stems = {student_in(name) for name in loose}
    submitted = []
    for entry in entries:
        if "/" in entry.path and (entry.top in work or not flat and _may_be_student(entry.top)):
            submitted.append(SubmittedFile(identify(entry.top), entry, entry.rest))
        elif "/" not in entry.path and flat and (entry.path in loose or ATTEMPT.search(entry.path)):
            stem = student_in(entry.path)
            original = re.sub(r"-Copy\d+$", "", stem)
            person = identify(original if original in stems else stem)
            submitted.append(SubmittedFile(person, entry, entry.path))
    return ParsedDownload(
        "folder of notebooks" if flat else "folder of students", submitted, is_flat=flat
    )


def wraps_class(folder: str, within: Sequence[Entry], students: Collection[str], few: int) -> bool:
    """Whether the only folder with work in it holds a class, or else is one student's.

    Up to `few` pieces of work are taken for one student's.
    """
    if folder in students or any(entry.path == LIBRARY for entry in within):
        return False
    if CLASS_FOLDER.search(folder):
        return True
    work = tops_with_work(within)
    if len(work) == 1:
        (only,) = work
        deeper = inside(within, only)
        return bool(deeper) and wraps_class(only, deeper, students, few)
    return sum(not OWN_FILE.match(name) for name in work) > few


def _may_be_student(top: str) -> bool:
    return top != "lib" and not CLIMBS_OUT.search(top + "/")
