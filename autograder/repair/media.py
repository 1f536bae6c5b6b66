"""The pictures, files and saved outputs that go with a notebook's cells. Files stay in base64."""

import base64
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from autograder.runner import Cell, dig

PICTURE_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".heic", ".heif", ".webp"),
    *(".gif", ".bmp", ".svg", ".tif", ".tiff"),
)
# These may hold an answer too. Staff must open all but plain text with another program.
TEXT_SUFFIXES = (".txt", ".md", ".tex")
DOCUMENT_SUFFIXES = (*TEXT_SUFFIXES, ".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages")
# Of an output's forms, Jupyter shows the first of these.
OUTPUT_TYPES = (
    *("image/png", "image/jpeg", "image/svg+xml"),
    *("text/html", "text/markdown", "text/latex", "text/plain"),
)


def files_named_in(cell: Cell, uploads: Mapping[str, str]) -> dict[str, str]:
    """Return the pasted pictures and uploaded files that a text cell names."""
    if cell.kind == "code":
        return {}
    pasted = cell.saved.get("attachments")
    files = dict(uploads)
    for name, bundle in pasted.items() if isinstance(pasted, dict) else ():
        for kind, content in list(bundle.items())[:1] if isinstance(bundle, dict) else ():
            files[name] = _in_base64(kind, _joined(content))
    text = (cell.source + unquote(cell.source)).casefold() if files else ""
    return {name: content for name, content in files.items() if file_key(name) in text}


def file_key(address: str) -> str:
    """Return what a file's name has in common with any address by which a cell may show it."""
    return PurePosixPath(address.removeprefix("attachment:").replace("\\", "/")).name.casefold()


def is_document(name: str) -> bool:
    return name.lower().endswith(DOCUMENT_SUFFIXES)


def outputs_of(cell: Cell, kinds: tuple[str, ...] = OUTPUT_TYPES) -> Iterator[tuple[str, str]]:
    """Yield each saved output as a media type and its content."""
    outputs = cell.saved.get("outputs") if cell.kind == "code" else None
    for output in outputs if isinstance(outputs, list) else ():
        forms = ((kind, _joined(dig(output, "data", kind))) for kind in kinds)
        kind, content = next((form for form in forms if form[1]), ("text/plain", ""))
        if name := _joined(dig(output, "ename")):
            content = f"{name}: {_joined(dig(output, 'evalue'))}"
        if content := content or _joined(dig(output, "text")):
            yield kind, _in_base64(kind, content) if kind.startswith("image/") else content


def _in_base64(kind: str, content: str) -> str:
    """A notebook has all pictures in base64, but for SVG, which it may have as text."""
    is_text = kind == "image/svg+xml" and "<" in content
    return base64.b64encode(content.encode()).decode() if is_text else content


def _joined(text: Any) -> str:
    lines = text if isinstance(text, list) else [text]
    return "".join(x for x in lines if isinstance(x, str)).encode(errors="replace").decode()
