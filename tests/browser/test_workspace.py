"""What `linlab open` does before there is a page to see. These tests need no browser."""

import socket

import pytest

from autograder.authoring.material import Material, shipped
from autograder.errors import LinlabError
from autograder.files import read_tree, write, write_tree
from autograder.viewing.server import serve
from autograder.viewing.workspace import notebook_to_open, update
from tests.support import LESSON, Homework


def course(root, edition):
    """A course of two lessons, whose every file holds the word `edition`."""
    names = ["lib/plots.py"]
    for lesson, figures in [("01_first", "first"), ("02_second", "second")]:
        names += [f"solutions/{lesson}.md", f"notebooks/{lesson}.ipynb"]
        names += [f"lib/examples/{lesson}.json", f"lib/figures/{figures}.py"]
    write_tree(root / "course", dict.fromkeys(names, edition))
    return Material(root / "course")


def test_opening_again_keeps_work_and_mends_lib(tmp_path):
    material, work = course(tmp_path, b"old"), tmp_path / "work"
    update(material, work)
    write(work / "01_first.ipynb", "mine")
    before = read_tree(work)
    (work / "lib" / "plots.py").unlink()
    assert update(material, work) == []
    assert read_tree(work) == before


def test_work_on_an_older_handout_keeps_its_own_examples_and_figures(tmp_path):
    work = tmp_path / "work"
    update(course(tmp_path, b"old"), work)
    write(work / "01_first.ipynb", "mine")
    assert update(course(tmp_path, b"new"), work) == ["01_first"]
    assert {name: text for name, text in read_tree(work).items() if text != b"new"} == {
        "01_first.ipynb": b"mine",
        "lib/examples/01_first.json": b"old",
        "lib/figures/first.py": b"old",
    }

    (work / "01_first.ipynb").unlink()
    assert update(course(tmp_path, b"new"), work) == []
    assert set(read_tree(work).values()) == {b"new"}


def test_a_notebook_that_was_there_first_is_kept(tmp_path):
    write(tmp_path / "work" / "01_first.ipynb", "mine")
    for edition in (b"old", b"new"):
        update(course(tmp_path, edition), tmp_path / "work")
        assert (tmp_path / "work" / "01_first.ipynb").read_text() == "mine"


def test_another_lib_is_not_written_into(tmp_path):
    write(tmp_path / "work" / "lib" / "plots.py", "mine")
    with pytest.raises(LinlabError, match="`lib` of its own"):
        update(course(tmp_path, b"new"), tmp_path / "work")


def test_a_port_in_use_gets_a_sentence(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as ours, pytest.raises(LinlabError, match="free"):
        serve(tmp_path, "/lab", port=ours.getsockname()[1], open_browser=False)


def test_renamed_work_is_reopened_and_gets_no_blank_twin(tmp_path):
    update(shipped(), tmp_path)
    (tmp_path / f"{LESSON}.ipynb").unlink()
    write(tmp_path / "my homework.ipynb", Homework().save())
    update(shipped(), tmp_path)
    assert not (tmp_path / f"{LESSON}.ipynb").exists()
    assert notebook_to_open(shipped(), LESSON, tmp_path) == "my homework.ipynb"
    assert notebook_to_open(shipped(), "10_capstone", tmp_path) == "10_capstone.ipynb"
