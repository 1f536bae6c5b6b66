"""Reads a lesson's text source, checks its form, and labels its cells for nbgrader."""

import hashlib
import re
from collections import Counter
from pathlib import Path

from packaging.requirements import Requirement

from autograder.authoring.tasks import cells_for, code_cell
from autograder.errors import LinlabError
from autograder.runner import Json, dig

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
OPTIONS = {"off_limits": list, "packages": list, "keep_inputs": bool}
IMPORTS_CHECK = re.compile(r"^from lib import (\*|(\([^)]*|[^#\n]*)\bcheck\b)", re.MULTILINE)


def read_source(path: Path) -> Json:
    """The solved notebook, not yet run."""
    from jupytext.myst import myst_to_notebook

    try:
        parsed = myst_to_notebook(path.read_text(encoding="utf-8-sig"), add_source_map=True)
        options = _options(parsed.metadata.get("linlab", {}))
    except Exception as error:  # Jupytext passes on YAML's, JSON's and its own errors.
        raise LinlabError(f"{path}: {error}") from None
    given: list[Json] = [{**cell, "metadata": dict(cell.metadata)} for cell in parsed.cells]
    cells = []
    for number, (cell, line) in enumerate(zip(given, parsed.metadata["source_map"], strict=True)):
        try:
            cells += cells_for(cell, next(iter(given[number + 1 :]), None))
        except (ValueError, SyntaxError) as error:
            raise LinlabError(f"{path}, cell {number + 1} (line {line + 1}): {error}") from None
    return notebook_of(cells, options, str(path))


def notebook_of(cells: list[Json], options: Json, origin: str) -> Json:
    _import_check(cells)
    _give_ids(cells, origin)
    metadata = {"kernelspec": KERNEL, "linlab": options}
    metadata["language_info"] = {"name": "python", "pygments_lexer": "ipython3"}
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def tags(cell: Json) -> list[str]:
    return list(cell["metadata"].get("tags", []))


def _options(options: Json) -> Json:
    for key, value in options.items():
        if not isinstance(value, OPTIONS.get(key, ())):
            raise ValueError(
                f"`{key}: {value}` cannot stand under `linlab:`. That takes the lists `off_limits` "
                "and `packages`, and `keep_inputs: true`"
            )
    for package in options.get("packages", []):
        Requirement(package)
    return options


def _import_check(cells: list[Json]) -> None:
    """A lesson that uses `check` and does not import it gets a cell that does, under its title."""
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        if IMPORTS_CHECK.search(cell["source"]):
            return
        if re.search(r"^check\(", cell["source"], re.MULTILINE):
            line = code_cell("from lib import check, hint, ready", tags=["skip"])
            cells.insert(int(cells[0]["cell_type"] != "code"), line)
            return


def _give_ids(cells: list[Json], origin: str) -> None:
    """Give each cell an id made from its content, so that a rebuild changes no id."""
    seen: Counter[str] = Counter()
    for cell in cells:
        # A practice question's answer is named, since a digest of it would give the answer away.
        practice = dig(cell, "metadata", "concept", "name")
        task = dig(cell, "metadata", "nbgrader", "grade_id") or (practice and f"{practice}-answer")
        name = task or hashlib.sha256(cell["source"].encode()).hexdigest()[:10]
        if task and seen[name]:
            raise LinlabError(f"{origin}: the name {task.removesuffix('-answer')!r} is used twice")
        cell["id"] = f"{name}-{seen[name]}" if seen[name] else name
        seen[name] += 1
