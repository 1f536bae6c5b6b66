"""Telling which layout a download has, through any wrapper folders."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from autograder.errors import LinlabError
from autograder.formats import archive
from autograder.formats.archive import Entry
from autograder.formats.text import counted, listed
from autograder.intake import folders
from autograder.intake.nbgrader_trees import read_inbound, read_submitted
from autograder.lms import SYSTEMS
from autograder.lms.base import Context, ParsedDownload
from autograder.runner import MEGABYTE

READERS = (read_inbound, *(lms.read_download for lms in SYSTEMS), read_submitted)
MAX_WRAPPERS = 8
FEW_FILES = 10


def recognize(
    entries: Sequence[Entry], name: str, context: Context, depth: int = 0
) -> ParsedDownload | None:
    """Read the entries by an LMS's or nbgrader's layout, also inside wrapper folders."""
    work = folders.tops_with_work(entries)
    for reader in READERS:
        parsed = reader(entries, context)
        claimed = {file.entry.top for file in parsed.files}
        # One student's oddly named file does not make a folder an LMS's download.
        if claimed and len(claimed) >= len(work - claimed):
            return _with_strays(parsed, entries)
    if name == "submitted" and all(e.path.count("/") > 1 for e in entries if _is_work(e)) and work:
        return _with_strays(read_submitted(entries, context, certain=True), entries)
    wrapper = _wrapper(entries, work) if depth < MAX_WRAPPERS else ""
    inner = wrapper and recognize(folders.inside(entries, wrapper), wrapper, context, depth + 1)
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


def read_plain(entries: Sequence[Entry], path: Path, students: Collection[str]) -> ParsedDownload:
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


def refuse_packed_download(parsed: ParsedDownload, context: Context) -> None:
    """Refuse a folder that holds a class's zip, which would otherwise be graded as one student."""
    if not parsed.is_flat or len(parsed.files) > FEW_FILES:
        return
    for file in parsed.files:
        entry = file.entry
        small = entry.size <= archive.MAX_FILE_MB * MEGABYTE
        if small and entry.path.lower().endswith(".zip"):
            inner = recognize(list(archive.list_inner(entry)), "", context)
            if inner and len({file.person for file in inner.files}) > 1:
                raise LinlabError(f"{entry.path} is a whole {inner.kind}. Grade that zip itself.")


def _with_strays(parsed: ParsedDownload, entries: Sequence[Entry]) -> ParsedDownload:
    used = {*parsed.known, *(file.entry for file in parsed.files)}
    return _noting(parsed, [entry for entry in entries if entry not in used])


def _beside(parsed: ParsedDownload, entries: Sequence[Entry], wrapper: str) -> ParsedDownload:
    return _noting(parsed, [entry for entry in entries if entry.top != wrapper])


def _noting(parsed: ParsedDownload, strays: Sequence[Entry]) -> ParsedDownload:
    strays = [entry for entry in strays if not entry.is_folder]
    if not strays:
        return parsed
    remark = f"Passed over {counted(len(strays), 'file')} of no student: {_names(strays)}."
    return replace(parsed, remarks=[*parsed.remarks, remark])


def _names(entries: Sequence[Entry]) -> str:
    # Notebooks first: those are the ones that staff may need to chase.
    files = sorted((e for e in entries if not e.is_folder), key=lambda e: not _is_work(e))
    return listed(entry.path for entry in files)
