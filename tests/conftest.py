import shutil
import sys

import pytest
from hypothesis import settings
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from tests.support import LESSON, linlab

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def new_course(tmp_path_factory):
    """Makes a course with lesson 02 released, and a time limit that keeps runaway tests short."""
    folder = tmp_path_factory.mktemp("template")
    linlab(folder, "init", "course")
    linlab(folder / "course", "release", LESSON)
    with (folder / "course" / "course.toml").open("a") as settings_file:
        settings_file.write("seconds = 2\n")
    return lambda: shutil.copytree(folder / "course", tmp_path_factory.mktemp("each") / "course")


@pytest.fixture
def course(new_course):
    return new_course()


@pytest.fixture
def cell(monkeypatch, tmp_path):
    """Runs code in an IPython shell, as a student would, and returns what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))

    def run(source):
        with capture_output() as captured:
            shell.run_cell(source, store_history=True).raise_error()
        assert not captured.stderr
        return " ".join(captured.stdout.split()) + " [picture]" * len(captured.outputs)

    run("import numpy as np\nfrom lib import check, hand_in, hint, ready")
    yield run
    InteractiveShell.clear_instance()
