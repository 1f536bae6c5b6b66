"""Gathers a download's files into one hand-in for each student, within the limits on size."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from autograder.formats import archive
from autograder.formats.archive import Entry
from autograder.formats.ids import identify, label, safe_id
from autograder.intake.handin import HandIn, Upload
from autograder.lms.base import SubmittedFile
from autograder.runner import MEGABYTE

# The course's own library, handed back with the work. A notebook saved there is still work.
BUNDLED = re.compile(r"(^|/)lib/(?!.*\.ipynb$)")


def hand_ins(items: Sequence[SubmittedFile]) -> tuple[list[HandIn], list[str]]:
    """A hand-in per student and assignment, and remarks on files that were passed over."""
    grouped: dict[tuple[str, str], list[SubmittedFile]] = defaultdict(list)
    for item in items:
        grouped[item.person.id, item.assignment].append(item)
    results = [_hand_in(grouped[key]) for key in sorted(grouped)]
    remarks = [remark for _, own in results for remark in own]
    return _apart_in_any_case([hand_in for hand_in, _ in results]), remarks


def _hand_in(items: list[SubmittedFile]) -> tuple[HandIn, list[str]]:
    person, latest = items[0].person, max(item.order for item in items)
    uploads, problems, passed_over = [], [], []
    for item, file in _within_limits(items):
        if file.fault and item.order == latest:
            problems.append(f"{file.path} {file.fault}.")
        elif file.fault or file.link:
            cause = file.fault or "is a link or special file"
            passed_over.append(f"{label(person)}: {file.path} {cause}, and was passed over.")
        elif not file.is_folder:
            details = item.feedback_name, item.order, item.submitted_at, item.marked_late
            uploads.append(Upload(file.path, file.read, *details, item.upload_number))
    has_file = bool(uploads or problems)
    if not has_file:
        typed = any(item.typed for item in items)
        problems = ["Only text or a link was handed in." if typed else "No file was handed in."]
    uploads.sort(key=lambda upload: (upload.order, upload.name))
    return HandIn(
        person, tuple(uploads), "".join(problems[:1]), items[0].assignment, has_file
    ), passed_over


def _within_limits(items: list[SubmittedFile]) -> Iterator[tuple[SubmittedFile, Entry]]:
    count = size = 0
    # Latest first, so that a limit passed by old attempts does not cost the one that counts.
    for item in sorted(items, key=lambda item: -item.order):
        if not item.name and item.entry.fault:
            yield item, item.entry
        for file in archive.unpacked(item.entry, item.name) if item.name else ():
            count, size = count + 1, size + (0 if file.fault else file.size)
            if fault := _excess(count, size):
                yield item, Entry(item.name, fault=fault)
                return
            if not BUNDLED.search(file.path) or archive.CLIMBS_OUT.search(file.path):
                yield item, file


def _excess(count: int, size: int) -> str:
    if count > archive.MAX_STUDENT_FILES:
        return f"takes the hand-in past the limit of {archive.MAX_STUDENT_FILES:,} files"
    if size > archive.MAX_STUDENT_MB * MEGABYTE:
        return f"takes the hand-in past the limit of {archive.MAX_STUDENT_MB} MB unpacked"
    return ""


def _apart_in_any_case(found: list[HandIn]) -> list[HandIn]:
    """Rename ids that differ only in case, which would share a folder on macOS or Windows."""
    ids = {hand_in.person.id for hand_in in found}
    spellings = Counter(map(str.casefold, ids))
    clashing = {id for id in ids if spellings[id.casefold()] > 1 and id != id.casefold()}
    return [
        replace(one, person=identify(safe_id(one.person.id), one.person.name))
        if one.person.id in clashing
        else one
        for one in found
    ]
