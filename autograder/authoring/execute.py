"""Runs a notebook in a real kernel, and keeps the outputs that are the same on every run."""

import os
import re
from pathlib import Path

from autograder.authoring.source import tags
from autograder.errors import LinlabError
from autograder.runner import ONE_THREAD, Json

SECONDS_PER_CELL = 120
VARIES = "nbval-ignore-output"


def executed(notebook: Json, folder: Path, name: str) -> Json:
    """A copy of `notebook`, run in `folder`. A failure names `name` and the cell."""
    import nbformat
    from nbclient import NotebookClient

    copy = nbformat.from_dict(notebook)
    client = NotebookClient(
        copy,
        timeout=SECONDS_PER_CELL,
        allow_errors=True,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
        resources={"metadata": {"path": str(folder)}},
    )
    try:
        client.execute(env={**os.environ, **ONE_THREAD})
    except (TimeoutError, RuntimeError) as error:
        raise LinlabError(f"{name}: {error}") from None
    for number, cell in enumerate(copy.cells, 1):
        for output in cell.get("outputs", []):
            if trouble := _trouble(output):
                first_line = cell.source.splitlines()[0]
                raise LinlabError(f"{name}, cell {number} (`{first_line}`): {trouble}")
            # Without a kernel a widget shows nothing, so let its still picture through.
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    return {**notebook, "cells": copy.cells}


def settle_outputs(fresh: Json, previous: Json | None) -> None:
    """Timings vary by run, and pictures by machine. So that a rebuild changes nothing, they are
    taken from `previous`, which was made from the same sources."""
    old = {cell["id"]: cell.get("outputs") for cell in previous["cells"]} if previous else {}
    for cell in fresh["cells"]:
        outputs = cell.get("outputs", [])
        if re.search(r"^hand_in\(", cell["source"], re.MULTILINE):
            outputs.clear()  # It names a folder on the author's machine.
        for place, before in enumerate((old.get(cell["id"]) or [])[: len(outputs)]):
            if VARIES in tags(cell) or "image/png" in outputs[place].get("data", {}):
                outputs[place] = before


def _trouble(output: Json) -> str:
    if output["output_type"] == "error":
        return f"{output['ename']}: {output['evalue']}"
    warned = output.get("name") == "stderr" and re.search(r"\w*Warning: .*", output["text"])
    return warned[0] if warned else ""
