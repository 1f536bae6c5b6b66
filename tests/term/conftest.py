import pytest

from tests.support import linlab
from tests.term.staff import FOUR, THREE, Staff


@pytest.fixture(scope="session")
def three_lessons(new_course):
    course = new_course()
    linlab(course, "release", THREE, FOUR)
    (course / "course.toml").write_text("")
    return course


@pytest.fixture
def staff(three_lessons, tmp_path):
    return Staff(three_lessons, tmp_path / "course")
