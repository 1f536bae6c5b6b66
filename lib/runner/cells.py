"""Notebook cells as plain values, read without nbformat, whose import takes over a second."""

import hashlib
import json
import re
from dataclasses import dataclass, field, replace
from typing import Any

Json = dict[str, Any]
# Starts the line with a handout's points and due date. It varies by release, and counts as empty.
POINTS_NOTICE = "**Points in this notebook:**"
INLINE_PICTURE = re.compile(r"data:(image/[\w.+-]{1,30});base64,([A-Za-z0-9+/=]+)")


@dataclass(frozen=True)
class Cell:
    kind: str  # "code", or "markdown" for any kind of text.
    source: str
    id: str = ""
    grade_id: str = ""
    # The cell as it was saved. Nothing in it has been checked.
    saved: Json = field(default_factory=dict, compare=False, repr=False)

    @property
    def task_kind(self) -> str:
        """In a lesson's own cells, the kind of task that it answers, unless that is the usual."""
        return str(dig(self.saved, "metadata", "linlab", "kind") or "")


def cells_of(notebook: Json) -> list[Cell]:
    """Raises TypeError, KeyError or AttributeError if `notebook` does not have that form."""
    return [
        Cell(
            "code" if saved["cell_type"] == "code" else "markdown",
            "".join(saved["source"]).replace("\r\n", "\n").encode(errors="replace").decode(),
            str(saved.get("id") or dig(saved, "metadata", "id") or ""),
            str(dig(saved, "metadata", "nbgrader", "grade_id") or ""),
            saved,
        )
        for saved in notebook["cells"]
    ]


def with_pictures_attached(cell: Cell) -> Cell:
    """The cell with its pasted pictures as Jupyter stores them: beside its text, not in it.

    Colab and some other editors put a picture's bytes into the text itself.
    """
    if "data:image/" not in cell.source:
        return cell
    already = cell.saved.get("attachments")
    attachments = dict(already) if isinstance(already, dict) else {}

    def attach(picture: re.Match[str]) -> str:
        name = "pasted-" + hashlib.sha256(picture[2].encode()).hexdigest()[:12]
        attachments[name] = {picture[1]: picture[2]}
        return f"attachment:{name}"

    source = INLINE_PICTURE.sub(attach, cell.source)
    return replace(cell, source=source, saved={**cell.saved, "attachments": attachments})


def dig(value: Any, *keys: str) -> Any:
    """`value[key1][key2]...`, or None where the path breaks off."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def normalize_line(line: str) -> str:
    """A line without what exports add to it: comment signs, quotes and white space."""
    plain = line.strip("#\"' \t\xa0")
    return "" if plain.startswith(POINTS_NOTICE) else plain


def serialize(notebook: Json) -> bytes:
    return (json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode()
