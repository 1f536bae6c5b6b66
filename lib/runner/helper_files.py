"""Files beside a notebook that its code uses: modules of the student's own, and small data."""

import base64
import re
from collections.abc import Callable, Mapping
from pathlib import Path, PurePosixPath

from .limits import MEGABYTE

HELPER_SUFFIXES = (".py", ".ipynb", ".csv", ".json", ".npy", ".npz", ".pkl", ".txt")
MAX_HELPER_BYTES = 2 * MEGABYTE
IMPORT_LINE = re.compile(r"\b(?:import|from|run|import_module)\b.*")


def files_named(code: str, available: Mapping[str, Callable[[], bytes]]) -> dict[str, bytes]:
    """The files that `code` names, and those that they name in turn, up to a total size.

    `available` reads each file on demand, by its path from the notebook's folder.
    """
    found: dict[str, bytes] = {}
    passed_over: set[str] = set()
    room, texts = MAX_HELPER_BYTES, [code]
    while texts:
        text = texts.pop()
        imported = set(re.findall(r"\w+", " ".join(IMPORT_LINE.findall(text))))
        for name in sorted(available.keys() - found.keys() - passed_over):
            if _is_named(PurePosixPath(name), text, imported):
                content = available[name]()
                if len(content) > room:
                    passed_over.add(name)
                    continue
                found[name], room = content, room - len(content)
                texts += [content.decode(errors="replace")] if name.endswith(".py") else []
    return found


def files_beside(notebook: Path, code: str) -> dict[str, bytes]:
    """`files_named`, from the notebook's folder and the folders directly in it."""
    folder = notebook.parent
    paths = (path for pattern in ("*", "[!.]*/*") for path in folder.glob(pattern))
    available = {
        name: path.read_bytes
        for path in paths
        if path.suffix in HELPER_SUFFIXES and path != notebook and path.is_file()
        if not (name := path.relative_to(folder).as_posix()).startswith(("lib/", "lib.py"))
        if path.stat().st_size <= MAX_HELPER_BYTES
    }
    return files_named(code, available)


def packed(files: Mapping[str, bytes]) -> dict[str, str]:
    """The files as JSON can hold them."""
    return {name: base64.b64encode(content).decode() for name, content in files.items()}


def unpacked(files: Mapping[str, str]) -> dict[str, bytes]:
    return {name: base64.b64decode(content) for name, content in files.items()}


def _is_named(path: PurePosixPath, text: str, imported: set[str]) -> bool:
    if path.suffix == ".py" and {path.stem, path.parts[0]} & imported:
        return True
    return path.name in text
