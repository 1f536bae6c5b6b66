"""What a student waits for, timed inside a real kernel."""

import json
import statistics
import time
from pathlib import Path

from autograder.authoring.build import built_lesson
from autograder.authoring.catalogue import read_catalogue, solutions_of
from autograder.authoring.execute import executed
from autograder.authoring.material import Material
from autograder.runner import Json
from benchmarks.common import heading, row

STOPWATCH = """
import gc, json, time, ipywidgets
from IPython.utils.capture import capture_output

def stopwatch(action, *arguments):
    with capture_output():
        began = time.perf_counter()
        action(*arguments)
    return 1000 * (time.perf_counter() - began)

times = {"check": [], "hint": [], "slider": []}
for handle in [each for each in gc.get_objects() if type(each) is ipywidgets.SelectionSlider]:
    for step in range(1, 6):
        place = (handle.index + 1 + len(handle.options) // 6) % len(handle.options)
        times["slider"].append(stopwatch(setattr, handle, "index", place))
for name, source in ANSWERS:
    solution = globals()[name]
    exec(source)
    times["check"].append(stopwatch(check, globals()[name]))
    times["hint"].append(stopwatch(hint, globals()[name]))
    globals()[name] = solution
print(json.dumps(times))
"""
IMPORT = """import numpy, matplotlib, time
began = time.perf_counter()
import lib
print(time.perf_counter() - began)"""


def run(template: Path, scratch: Path, lessons: list[str]) -> None:
    material = Material(template)
    heading("Lesson", "Whole lesson", "`check`", "`hint`", "Slider")
    for name in lessons:
        lesson = built_lesson(material, name)
        began = time.perf_counter()
        executed(lesson.solved, template, name)
        whole = time.perf_counter() - began
        known = solutions_of(lesson) + read_catalogue(material.catalogue(name), lesson)
        answers = f"ANSWERS = {[(each.exercise, each.source) for each in known]!r}"
        times = json.loads(_printed(lesson.solved, answers + STOPWATCH, template))
        spans = (f"{statistics.median(each):.0f} / {max(each):.0f} ms" for each in times.values())
        row(name, f"{whole:.1f} s", *spans)
    seconds = float(_printed({**lesson.solved, "cells": []}, IMPORT, template))
    print(f"\nMedian / worst. `import lib` takes {seconds:.2f} s beyond NumPy and matplotlib.")


def _printed(notebook: Json, source: str, folder: Path) -> str:
    cell = {"cell_type": "code", "id": "timing", "metadata": {}, "source": source}
    cells = [*notebook["cells"], {**cell, "outputs": [], "execution_count": None}]
    outputs = executed({**notebook, "cells": cells}, folder, "")["cells"][-1]["outputs"]
    # LAPACK prints complaints of its own about some wrong answers.
    lines = "".join(output.text for output in outputs).splitlines()
    return next(line for line in lines if not line.startswith(" **"))
