"""Opening whatever the instructor points at, with no options."""

import re
import zipfile
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from autograder.course.settings import Settings
from autograder.errors import LinlabError
from autograder.formats import archive
from autograder.formats.archive import Entry
from autograder.formats.ids import label
from autograder.formats.text import listed
from autograder.intake import folders, layouts
from autograder.intake.gathering import hand_ins
from autograder.intake.handin import Download, HandIn
from autograder.intake.nbgrader_trees import read_submitted
from autograder.lms.base import Context, ParsedDownload

OTHER_ARCHIVE = re.compile(r"\.(tar(\.\w+)?|tgz|gz|bz2|xz|rar|7z)$", re.IGNORECASE)


def open_download(
    path: Path, settings: Settings, known_ids: Collection[str] = (), tree: Path | None = None
) -> Download:
    """Everyone's hand-ins in a zip, a folder or one file. Files are read only on demand.

    `tree` is nbgrader's `submitted` folder, if `path` lies in it.
    """
    if not path.is_dir() and not path.is_file():
        raise LinlabError(f"There is no file or folder {path}.")
    context = Context(settings.time_zone, known_ids)
    parsed = (tree and _read_branch(path, tree, context)) or _read(path, context)
    found, on_files = hand_ins(parsed.files)
    remarks = (*parsed.remarks, *_time_remarks(parsed, found, settings), *on_files)
    return Download(parsed.kind, parsed.lms, tuple(found), remarks)


def _read_branch(path: Path, tree: Path, context: Context) -> ParsedDownload | None:
    """Read one student's part of `submitted`, with the same paths as a run on all of it."""
    branch = path.resolve().relative_to(tree)
    if len(branch.parts) < (1 if path.is_dir() else 2):
        return None
    if path.is_file():
        return read_submitted([archive.file_entry(path, branch.as_posix())], context, certain=True)
    entries = [replace(entry, path=f"{branch.as_posix()}/{entry.path}") for entry in _list(path)]
    return read_submitted(entries, context, certain=True)


def _read(path: Path, context: Context) -> ParsedDownload:
    if path.is_file() and OTHER_ARCHIVE.search(path.name):
        raise LinlabError(f"{path.name} is not a zip. Unpack it, and grade the folder.")
    if path.is_file() and path.suffix.lower() != ".zip" and not zipfile.is_zipfile(path):
        entry = archive.file_entry(path, path.name)
        return folders.read_one_student([entry], entry.path)
    entries = _list(path)
    parsed = layouts.recognize(entries, path.resolve().name, context)
    parsed = parsed or layouts.read_plain(entries, path, context.known_ids)
    layouts.refuse_packed_download(parsed, context)
    return parsed


def _list(path: Path) -> list[Entry]:
    most = archive.MAX_DOWNLOAD_FILES
    listing = archive.list_folder(path) if path.is_dir() else archive.list_zip(path)
    entries = sorted(islice(listing, most + 1), key=lambda entry: entry.path)
    if len(entries) > most:
        raise LinlabError(f"{path.name} holds more than the limit of {most:,} files. Split it.")
    files = [entry for entry in entries if not entry.is_folder]
    if not files:
        raise LinlabError(f"{path.name or path} holds no files. Has anyone handed in yet?")
    if len(files) > 1 and len({entry.fault for entry in files}) == 1 and files[0].fault:
        raise LinlabError(f"Every file in {path.name} {files[0].fault}. Download it again.")
    return entries


def _time_remarks(
    parsed: ParsedDownload, found: Sequence[HandIn], settings: Settings
) -> Iterator[str]:
    with_files = [hand_in for hand_in in found if hand_in.uploads]
    untimed = [h.person for h in with_files if not all(u.submitted_at for u in h.uploads)]
    if untimed and len(untimed) < len(with_files):
        yield f"No hand-in time could be read for {listed(map(label, untimed))}."
    elif untimed and parsed.lms.no_times_remark:
        yield parsed.lms.no_times_remark
    elif (
        untimed
        and not parsed.is_one_student
        and any(lesson.due for lesson in settings.lessons.values())
    ):
        yield "There are no hand-in times that can be read, so nothing counts as late."
