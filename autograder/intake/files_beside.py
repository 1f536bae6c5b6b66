"""Joins to each notebook the files that came beside it: its modules and data, and any pictures."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from autograder.errors import LinlabError
from autograder.intake.handin import HandIn, Upload
from autograder.lms.base import order_of
from autograder.repair.media import DOCUMENT_SUFFIXES, PICTURE_SUFFIXES, is_document
from autograder.repair.notebook import Unusable, read_notebook
from autograder.runner import HELPER_SUFFIXES, MEGABYTE, files_named

# What Canvas and browsers add to the name of a file that they have seen before.
REPEAT_MARK = re.compile(r"(-\d+| ?\(\d+\))+(?=\.\w+$)")
MAX_PICTURES_MB = 100
# The bundle's own documents, and nbgrader's.
PROVIDED = ("readme", "formulas", "troubleshooting", "requirements", "timestamp")


def with_files_attached(hand_in: HandIn) -> HandIn:
    """The hand-in with those files inside its notebooks. Helper files are then no longer apart."""
    if len(hand_in.uploads) < 2:
        return hand_in
    files = [each for each in hand_in.uploads if each.name.lower().endswith(HELPER_SUFFIXES)]
    used = {upload: _helpers_of(upload, files) for upload in files if len(files) > 1}
    # A notebook that another one runs is still work of its own.
    helpers = {x for named in used.values() for x in named.values() if not x.is_notebook}
    rest = [each for each in hand_in.uploads if each not in helpers]
    uploads = [_joined(each, used.get(each, {}), _pictures_of(each, rest)) for each in rest]
    return replace(hand_in, uploads=tuple(uploads) or hand_in.uploads)


def _helpers_of(upload: Upload, files: list[Upload]) -> dict[str, Upload]:
    """The files that it names, by their path from its folder. Of several versions, the latest."""
    folder = PurePosixPath(upload.name).parent
    beside: dict[str, Upload] = {}
    for other in sorted(files, key=lambda each: (each.order, len(each.name), each.name)):
        path = PurePosixPath(other.name)
        if other is not upload and path.is_relative_to(folder):
            name = path.relative_to(folder).as_posix()
            beside |= {name: other, REPEAT_MARK.sub("", name): other}
    try:
        code = read_notebook(upload.read()).code
        return {
            name: beside[name] for name in files_named(code, {k: v.read for k, v in beside.items()})
        }
    except LinlabError:  # It is no notebook, or cannot be read. Choosing among the files says so.
        return {}


def _pictures_of(upload: Upload, everything: Sequence[Upload]) -> dict[str, Upload]:
    """The pictures and documents that came before the student's next attempt with a notebook.

    A document with a notebook's own name is an export of it, and is left out.
    """
    if not upload.is_notebook:
        return {}
    notebooks = [each for each in everything if each.is_notebook]
    later = [x.order for x in notebooks if x.submitted_at and x.order > upload.order]
    known = {*map(_stem, notebooks), *PROVIDED}
    return {
        re.sub(r"[`\n]", "_", each.name): each
        for each in everything
        if each.name.lower().endswith(PICTURE_SUFFIXES + DOCUMENT_SUFFIXES)
        if not (later and each.order >= min(later))
        if not (is_document(each.name) and _stem(each) in known)
    }


def _stem(upload: Upload) -> str:
    return PurePosixPath(REPEAT_MARK.sub("", upload.name)).name.partition(".")[0].casefold()


def _joined(upload: Upload, helpers: dict[str, Upload], pictures: dict[str, Upload]) -> Upload:
    """One upload made of a notebook and its files, dated by the last of them to arrive."""
    parts = [upload, *helpers.values(), *pictures.values()]
    if len(parts) == 1:
        return upload
    last = max(parts, key=lambda each: order_of(each.submitted_at))
    number = max(each.upload_number or 0 for each in parts) or None
    read = partial(_content, upload, helpers, pictures)
    return replace(upload, read=read, submitted_at=last.submitted_at, upload_number=number)


def _content(upload: Upload, helpers: dict[str, Upload], pictures: dict[str, Upload]) -> bytes:
    code, shown = ({name: x.read() for name, x in files.items()} for files in (helpers, pictures))
    if sum(map(len, shown.values())) > MAX_PICTURES_MB * MEGABYTE:
        raise Unusable(f"comes with more than {MAX_PICTURES_MB} MB of pictures and documents")
    return read_notebook(upload.read()).with_files(code, shown)
