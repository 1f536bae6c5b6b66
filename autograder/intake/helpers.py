"""Joins the modules and data files that a student uploaded to the notebook that uses them."""

import re
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from autograder.errors import LinlabError
from autograder.intake.handin import HandIn, Upload
from autograder.lms.base import order_of
from autograder.repair.notebook import read_notebook
from autograder.runner import HELPER_SUFFIXES, files_named

# What Canvas and browsers add to the name of a file that they have seen before.
REPEAT_MARK = re.compile(r"(-\d+| ?\(\d+\))+(?=\.\w+$)")


def with_helpers_attached(hand_in: HandIn) -> HandIn:
    """The hand-in with each helper file inside the notebooks that name it, and no longer apart."""
    files = [each for each in hand_in.uploads if each.name.lower().endswith(HELPER_SUFFIXES)]
    if len(files) < 2:
        return hand_in
    used = {upload: _helpers_of(upload, files) for upload in files}
    helpers = {helper for named in used.values() for helper in named.values()}
    # A notebook that another one runs is still work of its own.
    helpers = {each for each in helpers if not each.name.lower().endswith(".ipynb")}
    uploads = [_joined(each, used.get(each, {})) for each in hand_in.uploads if each not in helpers]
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


def _joined(upload: Upload, helpers: dict[str, Upload]) -> Upload:
    """One upload made of a notebook and its helper files, dated by the last of them to arrive."""
    if not helpers:
        return upload
    last = max([upload, *helpers.values()], key=lambda each: order_of(each.submitted_at))
    number = max(each.upload_number or 0 for each in [upload, *helpers.values()]) or None
    read = partial(_content, upload, helpers)
    return replace(upload, read=read, submitted_at=last.submitted_at, upload_number=number)


def _content(upload: Upload, helpers: dict[str, Upload]) -> bytes:
    files = {name: helper.read() for name, helper in helpers.items()}
    return read_notebook(upload.read()).with_helpers(files)
