"""The pytest plugin for hidden tests: the `exercise` mark, and the `answer` and `rng` fixtures.

Every pytest run in this environment loads it, so it imports the engine only when a test needs it.
"""

import hashlib
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

# Set by the grader. Under plain pytest, `--notebook` gives both.
ANSWER = pytest.StashKey[Any]()
SEED = pytest.StashKey[str]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("linlab")
    group.addoption("--notebook", type=Path, help="run hidden tests on it (default: the solution)")
    group.addoption("--course-seed", help="draw hidden inputs from it (default: the course's)")
    group.addoption("--unconfined", action="store_true", help="for notebooks that you trust")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "exercise(name, weight=1): what a hidden test grades")


@pytest.fixture
def answer(request: pytest.FixtureRequest) -> Iterator[Any]:
    """The student's function, class or value for the test's exercise."""
    if ANSWER in request.config.stash:
        yield request.config.stash[ANSWER].for_tests()
    else:
        from autograder.grading.standalone import answer_for

        yield from answer_for(request)


@pytest.fixture
def rng(request: pytest.FixtureRequest) -> Any:
    """A generator that is the same for the whole class, and different for each test and course."""
    import numpy as np

    seed = request.config.stash.get(SEED, None)
    if seed is None:
        from autograder.grading.standalone import seed_for

        seed = seed_for(request)
    digest = hashlib.sha256(f"{seed} {request.node.name}".encode()).digest()
    return np.random.default_rng(int.from_bytes(digest))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    if not item.get_closest_marker("exercise"):
        return (yield)
    from autograder.grading.answer import Answer
    from autograder.runner import StudentCodeAborted

    try:
        yield
    except StudentCodeAborted as aborted:  # pytest lets only ordinary exceptions fail a test.
        raise AssertionError(f"The answer {aborted}.") from None
    answer: Any = getattr(item, "funcargs", {}).get("answer")
    # The grader charges this once per exercise. Plain pytest shows it wherever it happens.
    if isinstance(answer, Answer) and answer.change and ANSWER not in item.config.stash:
        raise AssertionError(answer.change)
    return None
