"""From "this file is that student's" to hand-ins, within the limits. The same for every layout."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from autograder.course.ids import disguised, label
from autograder.intake import archive
from autograder.intake.archive import Entry
from autograder.intake.handin import HandIn, Upload
from autograder.people import Person
from autograder.runner import MEGABYTE

# The course's own library, handed back with the work. A notebook saved there is still work.
BUNDLED = re.compile(r"(^|/)lib/(?!.*\.ipynb$)")


@dataclass(frozen=True, slots=True)
class Claim:
    person: Person
    entry: Entry
    name: str = ""  # The student's name for the file; "" for the LMS's own records.
    feedback_name: str = ""
    order: int = 0
    submitted_at: datetime | None = None
    marked_late: bool = False
    assignment: str = ""
    typed: bool = False  # Text or a link, given in place of a file.


@dataclass(frozen=True)
class Reading:
    """What one layout makes of a download."""

    kind: str
    claims: Sequence[Claim]
    remarks: Sequence[str] = ()
    known: Sequence[Entry] = ()  # The LMS's files that are no student's.


def hand_ins(claims: Sequence[Claim]) -> tuple[list[HandIn], list[str]]:
    """A hand-in per student and assignment, and remarks on files that were passed over."""
    grouped: dict[tuple[str, str], list[Claim]] = defaultdict(list)
    for claim in claims:
        grouped[claim.person.id, claim.assignment].append(claim)
    results = [_hand_in(grouped[key]) for key in sorted(grouped)]
    remarks = [remark for _, own in results for remark in own]
    return _apart_in_any_case([hand_in for hand_in, _ in results]), remarks


def order_of(moment: datetime | None) -> int:
    return round(moment.timestamp() * 1000) if moment else 0


def _hand_in(claims: list[Claim]) -> tuple[HandIn, list[str]]:
    person, latest = claims[0].person, max(claim.order for claim in claims)
    uploads, problems, passed_over = [], [], []
    for claim, file in _within_limits(claims):
        if file.fault and claim.order == latest:
            problems.append(f"{file.path} {file.fault}.")
        elif file.fault or file.link:
            cause = file.fault or "is a link or special file"
            passed_over.append(f"{label(person)}: {file.path} {cause}, and was passed over.")
        elif not file.is_folder:
            details = claim.feedback_name, claim.order, claim.submitted_at, claim.marked_late
            uploads.append(Upload(file.path, file.read, *details))
    if not uploads and not problems:
        typed = any(claim.typed for claim in claims)
        problems = ["Only text or a link was handed in." if typed else "No file was handed in."]
    uploads.sort(key=lambda upload: (upload.order, upload.name))
    return HandIn(person, tuple(uploads), "".join(problems[:1]), claims[0].assignment), passed_over


def _within_limits(claims: list[Claim]) -> Iterator[tuple[Claim, Entry]]:
    count = size = 0
    # Latest first, so that a limit passed by old attempts does not cost the one that counts.
    for claim in sorted(claims, key=lambda claim: -claim.order):
        if not claim.name and claim.entry.fault:
            yield claim, claim.entry
        for file in archive.unpacked(claim.entry, claim.name) if claim.name else ():
            count, size = count + 1, size + (0 if file.fault else file.size)
            if fault := _excess(count, size):
                yield claim, Entry(claim.name, fault=fault)
                return
            if not BUNDLED.search(file.path) or archive.CLIMBS_OUT.search(file.path):
                yield claim, file


def _excess(count: int, size: int) -> str:
    if count > archive.MAX_STUDENT_FILES:
        return f"takes the hand-in past the limit of {archive.MAX_STUDENT_FILES:,} files"
    if size > archive.MAX_STUDENT_MB * MEGABYTE:
        return f"takes the hand-in past the limit of {archive.MAX_STUDENT_MB} MB unpacked"
    return ""


def _apart_in_any_case(found: list[HandIn]) -> list[HandIn]:
    """`JDoe` and `jdoe` would share a folder on macOS and Windows."""
    ids = {hand_in.person.id for hand_in in found}
    spellings = Counter(map(str.casefold, ids))
    clashing = {id for id in ids if spellings[id.casefold()] > 1 and id != id.casefold()}
    return [
        replace(one, person=replace(one.person, id=disguised(one.person.id)))
        if one.person.id in clashing
        else one
        for one in found
    ]
