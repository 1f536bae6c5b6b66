"""Loads IPython and matplotlib in a warm parent, and runs cells for `--redraw`."""

import base64
import importlib
import io

from IPython.utils.capture import capture_output
from matplotlib import pyplot

from autograder.runner import ipython_shell


def start() -> None:
    """Do all that is slow the first time, so that every fork shares the result."""
    ipython_shell().run("pass", 0)
    for module in ("ipywidgets", "lib", "lib.plots"):
        importlib.import_module(module)
    figure, ax = pyplot.subplots()
    ax.set_title("$x$")
    figure.savefig(io.BytesIO())
    pyplot.close(figure)


def run_cell(source: str) -> list[list[str]]:
    """Run a cell, and return what it showed as pairs of a media type and its content."""
    shell = ipython_shell()
    with capture_output() as captured:
        error = shell.run(source, shell.execution_count)
        if error:
            print(f"{type(error).__name__}: {error}")
        elif shell.last_execution_result.result is not None:
            print(repr(shell.last_execution_result.result))
    shown = [["text/plain", captured.stdout]] if captured.stdout else []
    for output in captured.outputs:
        kind = "image/png" if "image/png" in output.data else "text/plain"
        shown.append([kind, output.data.get(kind, "")])
    for number in pyplot.get_fignums():
        png = io.BytesIO()
        pyplot.figure(number).savefig(png, format="png")
        shown.append(["image/png", base64.b64encode(png.getvalue()).decode()])
    pyplot.close("all")
    return shown
