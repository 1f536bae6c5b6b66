"""`--redraw`: runs every cell in the sandbox, for outputs that staff need not take on trust."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from autograder.runner import Cell, StudentCodeAborted, packed
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.peer import RemoteError
from autograder.sandbox.process import Process

MAX_RESTARTS = 2


def redrawn(
    rows: Sequence[tuple[Cell, bool]], files: Mapping[str, bytes], launcher: Launcher
) -> list[tuple[Cell, bool]]:
    """The rows with fresh outputs. A cell that ends the process is left out of the next try."""
    sources = {cell.id: cell.source for cell, _ in rows if cell.kind == "code"}
    outputs: dict[str, list[Any]] = {}
    for _ in range(MAX_RESTARTS + 1):
        culprit = _run_all(sources, files, launcher, outputs)
        if culprit is None:
            break
        del sources[culprit]
    return [
        (
            replace(cell, saved={"outputs": outputs.get(cell.id)}) if cell.kind == "code" else cell,
            own,
        )
        for cell, own in rows
    ]


def _run_all(
    sources: dict[str, str], files: Mapping[str, bytes], launcher: Launcher, outputs: dict[str, Any]
) -> str | None:
    process = Process(launcher)
    try:
        process.command("begin", True, {}, [], packed(files), [], True)
        for cell, source in sources.items():
            process.allow(launcher.setup.limits.notebook_seconds)
            try:
                shown = process.command("draw", source)
                outputs[cell] = [{"data": {kind: content}} for kind, content in shown]
            except (RemoteError, TypeError, ValueError):
                outputs[cell] = []
            except StudentCodeAborted as aborted:
                outputs[cell] = [{"text": f"This cell {aborted}."}]
                return cell
    finally:
        process.close()
    return None
