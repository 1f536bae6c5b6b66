"""Finds an exercise's examples and stored outcomes."""

import importlib
import json
from functools import cache
from pathlib import Path
from typing import Any

from lib.selfcheck.examples import Example, Experiment

FOLDER = Path(__file__).parent.parent / "examples"


@cache
def lesson_keys(lesson: str) -> dict[str, dict[str, Any]]:
    """By exercise: its hints, banned calls, expected outcomes and those of known mistakes."""
    exercises = json.loads((FOLDER / f"{lesson}.json").read_bytes())["exercises"]
    return dict(exercises)


@cache
def lesson_of(exercise: str) -> str | None:
    lessons = (path.stem for path in sorted(FOLDER.glob("*.json")))
    return next((lesson for lesson in lessons if exercise in lesson_keys(lesson)), None)


@cache
def practice_questions() -> dict[str, dict[str, Any]]:
    """By name: each as it is shown, and as a template for fresh numbers."""
    files = (json.loads(path.read_bytes()) for path in sorted(FOLDER.glob("*.json")))
    return {name: each for file in files for name, each in file.get("practice", {}).items()}


def examples_of(lesson: str, exercise: str) -> list[Example | Experiment]:
    """A lesson's author need not give any."""
    if not (FOLDER / f"{lesson}.py").exists():
        return []
    return list(importlib.import_module(f"lib.examples.{lesson}").EXAMPLES.get(exercise, []))
