"""Finds the saved file of the notebook that this kernel belongs to."""

import json
import os
import sys
import urllib.request
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from lib.runner import Cell, cells_of, identify_lesson
from lib.selfcheck.release import LIB, handouts

SECONDS_FOR_SERVER = 2
UNREADABLE = (OSError, ValueError, KeyError, TypeError, AttributeError)


@dataclass(frozen=True)
class SavedFile:
    path: Path
    cells: list[Cell]
    lesson: str

    @property
    def code(self) -> list[str]:
        return [cell.source.strip() for cell in self.cells if cell.kind == "code"]

    @property
    def has_work(self) -> bool:
        return bool(self.lesson) and handouts()[self.lesson].has_work_in(self.cells)


def read_saved(path: Path) -> SavedFile | None:
    with suppress(*UNREADABLE):
        cells = cells_of(json.loads(path.read_bytes()))
        return SavedFile(path.resolve(), cells, identify_lesson(cells, handouts()))
    return None


def saved_copies(lesson: str) -> list[SavedFile]:
    """The lesson's notebooks in the working folder, and in the one that holds `lib`."""
    folders = {Path.cwd().resolve(), LIB.parent}
    files = (read_saved(path) for folder in folders for path in sorted(folder.glob("*.ipynb")))
    return [file for file in files if file and file.lesson == lesson]


def this_notebook(copies: list[SavedFile]) -> SavedFile | None:
    """The file that the editor names, or else the copy whose cells this kernel has run."""
    if "google.colab" in sys.modules:  # Its notebooks are in Drive. Any file here is another one.
        return None
    namespace = vars(sys.modules["__main__"])
    if path := _ask_jupyter() or namespace.get("__vsc_ipynb_file__"):
        return read_saved(Path(path))
    history = {source.strip() for source in namespace.get("_ih", [])}
    # Jupyter sets this when the kernel starts, and it goes stale if the file is renamed.
    first_name = Path(os.environ.get("JPY_SESSION_NAME", "")).name

    def evidence(file: SavedFile) -> tuple[float, ...]:
        provided = {cell.source.strip() for cell in handouts()[file.lesson].cells}
        ran = history.intersection(file.code)
        named = file.path.name == first_name
        return len(ran - provided), named, len(ran), file.has_work, file.path.stat().st_mtime

    return max(copies, key=evidence, default=None)


def _ask_jupyter() -> Path | None:
    """The path that the Jupyter server which started this kernel has for it now."""
    if "ipykernel" not in sys.modules:
        return None
    with suppress(RuntimeError, psutil.Error, *UNREADABLE):
        connection = Path(sys.modules["ipykernel"].get_connection_file())
        ancestors = {process.pid for process in psutil.Process().parents()}
        for record in connection.parent.glob("jpserver-*.json"):
            server = json.loads(record.read_bytes())
            for session in _sessions(server) if server["pid"] in ancestors else ():
                if session["kernel"]["id"] in connection.name and session["type"] == "notebook":
                    return Path(server["root_dir"], session["path"])
    return None


def _sessions(server: dict) -> list[dict]:
    token = {"Authorization": f"token {server['token']}"}
    request = urllib.request.Request(f"{server['url']}api/sessions", headers=token)
    without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with without_proxy.open(request, timeout=SECONDS_FOR_SERVER) as reply:
        return list(json.load(reply))
