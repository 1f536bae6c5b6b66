"""Telling which layout a download has, through any wrapper folders."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from zoneinfo import ZoneInfo

from autograder.course.text import counted, listed
from autograder.errors import LinlabError
from autograder.intake import archive, folders
from autograder.intake.archive import Entry
from autograder.intake.blackboard import read_blackboard
from autograder.intake.claims import Reading
from autograder.intake.gradescope import read_gradescope
from autograder.intake.lms import read_brightspace, read_canvas, read_moodle
from autograder.intake.nbgrader_trees import read_inbound, read_submitted
from autograder.runner import MEGABYTE

# The most telling layouts first: Canvas's names are little more than two numbers.
READERS = (
    read_gradescope,
    read_inbound,
    read_blackboard,
    read_brightspace,
    read_moodle,
    read_canvas,
    read_submitted,
)
MAX_WRAPPERS = 8
FEW_FILES = 10


def recognise(
    entries: Sequence[Entry], name: str, zone: ZoneInfo, depth: int = 0
) -> Reading | None:
    """The reading of an LMS or nbgrader layout, here or inside wrapper folders."""
    work = folders.tops_with_work(entries)
    for reader in READERS:
        reading = reader(entries, zone)
        claimed = {claim.entry.top for claim in reading.claims}
        # One student's oddly named file does not make a folder an LMS's download.
        if claimed and len(claimed) >= len(work - claimed):
            return _with_strays(reading, entries)
    if name == "submitted" and all(e.path.count("/") > 1 for e in entries if _is_work(e)) and work:
        return _with_strays(read_submitted(entries, zone, certain=True), entries)
    wrapper = _wrapper(entries, work) if depth < MAX_WRAPPERS else ""
    inner = wrapper and recognise(folders.inside(entries, wrapper), wrapper, zone, depth + 1)
    if not inner:
        return None
    # The rest of an nbgrader course is not stray.
    return inner if wrapper in ("submitted", "inbound") else _beside(inner, entries, wrapper)


def _is_work(entry: Entry) -> bool:
    return bool(folders.WORK.search(entry.path))


def _wrapper(entries: Sequence[Entry], work: set[str]) -> str:
    tops = {entry.top for entry in entries if entry.rest and entry.top not in ("", "..")}
    for choice in (tops & {"submitted"}, tops & {"inbound"}, tops & work, tops):
        if len(choice) == 1:
            (only,) = choice
            # A folder can stand beside its own zip, but not beside other students' notebooks.
            others = {name for name in work - {only} if not name.lower().endswith(".zip")}
            return only if only in ("submitted", "inbound") or not others else ""
    return ""


def read_plain(entries: Sequence[Entry], path: Path, students: Collection[str]) -> Reading:
    work = folders.tops_with_work(entries)
    if not work:
        raise LinlabError(
            f"{path.name or path} is not a download from Canvas, Moodle, Blackboard, Brightspace, "
            f"Gradescope or nbgrader, and holds no notebook. It has {_names(entries)}."
        )
    if path.is_file() and len(work) == 1 and any(e.path == folders.LIBRARY for e in entries):
        return folders.read_one_student(entries, path.name)
    within = folders.inside(entries, only := min(work)) if len(work) == 1 else []
    # Zipping a folder wraps it, so a wrapper is likelier in a zip.
    if within and folders.wraps_class(only, within, students, few=1 if path.is_file() else 2):
        return _beside(read_plain(within, path, students), entries, only)
    return _with_strays(folders.read_folders(entries), entries)


def refuse_packed_download(reading: Reading, zone: ZoneInfo) -> None:
    """A folder that holds a download's zip would be graded as one student."""
    if reading.kind != "folder of notebooks" or len(reading.claims) > FEW_FILES:
        return
    for claim in reading.claims:
        entry = claim.entry
        small = entry.size <= archive.MAX_FILE_MB * MEGABYTE
        if small and entry.path.lower().endswith(".zip"):
            inner = recognise(list(archive.list_inner(entry)), "", zone)
            if inner and len({claim.person for claim in inner.claims}) > 1:
                raise LinlabError(f"{entry.path} is a whole {inner.kind}. Grade that zip itself.")


def _with_strays(reading: Reading, entries: Sequence[Entry]) -> Reading:
    used = {*reading.known, *(claim.entry for claim in reading.claims)}
    return _noting(reading, [entry for entry in entries if entry not in used])


def _beside(reading: Reading, entries: Sequence[Entry], wrapper: str) -> Reading:
    return _noting(reading, [entry for entry in entries if entry.top != wrapper])


def _noting(reading: Reading, strays: Sequence[Entry]) -> Reading:
    strays = [entry for entry in strays if not entry.is_folder]
    if not strays:
        return reading
    remark = f"Passed over {counted(len(strays), 'file')} of no student: {_names(strays)}."
    return replace(reading, remarks=[*reading.remarks, remark])


def _names(entries: Sequence[Entry]) -> str:
    # Notebooks first: those are the ones that staff may need to chase.
    files = sorted((e for e in entries if not e.is_folder), key=lambda e: not _is_work(e))
    return listed(entry.path for entry in files)
