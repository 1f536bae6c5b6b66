"""The files in a folder or a zip, listed without unpacking anything or following a link."""

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path

from autograder.errors import LinlabError
from autograder.formats.text import decode, read_bytes
from autograder.runner import MEGABYTE

MAX_FILE_MB = 50
MAX_NESTING = 3  # Zips inside zips, not counting the download.
MAX_STUDENT_FILES = 2_000
MAX_STUDENT_MB = 500  # Unpacked, over all attempts.
MAX_DOWNLOAD_FILES = 2_000_000

# Hidden names, but not "..", nor the "." that stands in for a missing first name.
JUNK = re.compile(
    r"(^|/)(\.(?![./ ]|$)[^/]*|__MACOSX|__pycache__|site-packages|Thumbs\.db|desktop\.ini)(/|$)"
)
CLIMBS_OUT = re.compile(r"^/|^[A-Za-z]:/|(^|/)\.\.(/|$)")
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)
ENCRYPTED, UTF8_NAME = 0x1, 0x800
# Python puts no bound on what one read of any other method unpacks to.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    path: str  # With forward slashes. A folder's ends in one.
    read: Callable[[], bytes] = bytes
    size: int = 0
    fault: str = ""  # Why it cannot be read, as the end of a sentence.
    link: bool = False

    @property
    def is_folder(self) -> bool:
        return self.path.endswith("/")

    @property
    def top(self) -> str:
        return self.path.partition("/")[0]

    @property
    def rest(self) -> str:
        return self.path.partition("/")[2]


def file_entry(path: Path, name: str) -> Entry:
    return Entry(_storable(name), partial(read_bytes, path), path.stat().st_size)


def list_folder(root: Path) -> Iterator[Entry]:
    waiting = [""]
    while waiting:
        folder = waiting.pop()
        try:
            with os.scandir(root / folder) as scan:
                items = [item for item in scan if not JUNK.search(item.name)]
            waiting += [f"{folder}{i.name}/" for i in items if i.is_dir(follow_symlinks=False)]
            yield from [_folder_entry(item, folder + item.name) for item in items]
        except OSError as error:
            if not folder:
                raise LinlabError(f"{root} cannot be read: {error.strerror}.") from error
            yield Entry(_storable(folder), fault=f"cannot be read: {error.strerror}")


def list_zip(path: Path) -> Iterator[Entry]:
    try:
        archive = zipfile.ZipFile(path)
    except ZIP_ERRORS as error:
        cause = getattr(error, "strerror", None) or "it is damaged, cut short or not a zip"
        raise LinlabError(f"{path.name} cannot be opened: {cause}. Download it again.") from error
    return _zip_entries(archive, lambda: archive)


def unpacked(entry: Entry, name: str, depth: int = 0) -> Iterator[Entry]:
    """The student's file under `name`, or what is in it if it is a zip."""
    entry = replace(entry, path=name)
    if entry.size > MAX_FILE_MB * MEGABYTE:
        yield replace(entry, fault=f"is larger than the limit of {MAX_FILE_MB} MB for one file")
    elif entry.fault or entry.link or not name.lower().endswith(".zip"):
        yield entry
    elif depth == MAX_NESTING:
        yield replace(entry, fault=f"is nested deeper than the limit of {MAX_NESTING} zips")
    else:
        # The zip counts towards the limits too, or a zip of empty zips would have none.
        yield replace(entry, path=f"{name}/")
        for inner in list_inner(entry):
            yield from unpacked(inner, f"{name}/{inner.path}".removesuffix("/."), depth + 1)


def list_inner(entry: Entry) -> Iterator[Entry]:
    try:
        return _zip_entries(_opened(entry), partial(_opened, entry))
    except (LinlabError, *ZIP_ERRORS):
        return iter([Entry(".", fault="is damaged or not a zip")])


@lru_cache(maxsize=MAX_NESTING + 1)
def _opened(entry: Entry) -> zipfile.ZipFile:
    """Open an inner zip. Students are read in turn, so only the last few zips are cached."""
    return zipfile.ZipFile(io.BytesIO(entry.read()))


def _folder_entry(item: os.DirEntry[str], name: str) -> Entry:
    if item.is_dir(follow_symlinks=False):
        return Entry(_storable(name) + "/")
    if item.is_file(follow_symlinks=False):
        return file_entry(Path(item.path), name)
    return Entry(_storable(name), link=True)


def _storable(name: str) -> str:
    return name if name.isascii() else decode(os.fsencode(name))[0]


def _zip_entries(
    archive: zipfile.ZipFile, reopen: Callable[[], zipfile.ZipFile]
) -> Iterator[Entry]:
    for info in archive.infolist():
        name = info.orig_filename
        if not name.isascii() and not info.flag_bits & UTF8_NAME:
            # macOS writes UTF-8 names without saying so.
            name, _ = decode(name.encode("cp437"), legacy="cp437")
        name = name.replace("\\", "/").removeprefix("./")
        fault = _fault(info, name)
        if name and (CLIMBS_OUT.search(name) or not JUNK.search(name)):
            link = stat.S_ISLNK(info.external_attr >> 16)
            yield Entry(name, partial(_read_member, reopen, info), info.file_size, fault, link)


def _fault(info: zipfile.ZipInfo, name: str) -> str:
    if CLIMBS_OUT.search(name):
        return "has a path that climbs out of its archive"
    if info.flag_bits & ENCRYPTED:
        return "is encrypted"
    return "" if info.compress_type in METHODS else "is compressed by an unusual method"


def _read_member(reopen: Callable[[], zipfile.ZipFile], info: zipfile.ZipInfo) -> bytes:
    if fault := _fault(info, ""):
        raise LinlabError(f"{info.filename} {fault}.")
    try:
        with reopen().open(info) as member:
            # Asking for the stated size bounds the work when that size is a lie.
            return member.read(info.file_size + 1)
    except ZIP_ERRORS as error:
        raise LinlabError(f"{info.filename} is damaged in its zip.") from error
