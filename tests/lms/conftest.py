"""Files on disk for a test, in one call."""

import pytest

from autograder.course.roster import read_roster
from autograder.course.settings import Settings, load_settings
from autograder.files import write_tree
from autograder.intake.download import open_download
from tests.lms.downloads import zipped


@pytest.fixture
def saved(tmp_path):
    def save(content, name="gradebook.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.fixture
def settings_from(saved):
    return lambda text: load_settings(saved(text, "course.toml"))


@pytest.fixture
def roster_from(saved):
    return lambda text: read_roster(saved(text, "roster.csv"))


@pytest.fixture
def from_zip(saved):
    def open_zip(files, known_ids=(), settings=None):
        return open_download(saved(zipped(files), "work.zip"), settings or Settings(), known_ids)

    return open_zip


@pytest.fixture(params=["zipped", "unpacked"])
def opened(request, tmp_path, from_zip):
    """Opens the files as a download, once as a zip and once as a folder."""

    def open_folder(files, known_ids=(), settings=None):
        write_tree(tmp_path / "work", files)
        return open_download(tmp_path / "work", settings or Settings(), known_ids)

    return from_zip if request.param == "zipped" else open_folder
