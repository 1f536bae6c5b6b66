import pytest

from autograder.course.settings import Settings
from autograder.errors import LinlabError
from autograder.files import write_tree
from autograder.formats import archive
from autograder.intake.download import open_download
from tests.lms.downloads import zipped

NOTEBOOK = zipped({"a.ipynb": b"work"})


def nested(depth):
    return NOTEBOOK if depth == 1 else zipped({"in.zip": nested(depth - 1)})


def flagged_encrypted(content):
    at = content.index(b"PK\x01\x02") + 8
    return content[:at] + b"\x01" + content[at + 1 :]


TROUBLE = {
    "damaged": lambda: NOTEBOOK[:50],
    "encrypted": lambda: flagged_encrypted(NOTEBOOK),
    "climbs out": lambda: zipped({"../../a.ipynb": b""}),
    "nested deeper": lambda: nested(archive.MAX_NESTING + 1),
    "2,000 files": lambda: zipped({f"{n}.txt": b"" for n in range(2001)}),
    "for one file": lambda: zipped({"a.ipynb": bytes(2**21 + 1)}),
    "unpacked": lambda: zipped({f"{n}.ipynb": bytes(2**21) for n in range(3)}),
}


@pytest.mark.parametrize("cause", TROUBLE)
def test_one_students_archive_does_not_stop_the_class(opened, monkeypatch, cause):
    monkeypatch.setattr(archive, "MAX_FILE_MB", 2)
    monkeypatch.setattr(archive, "MAX_STUDENT_MB", 5)
    al, bo = opened({"al/x.zip": TROUBLE[cause](), "bo/x.zip": nested(3)}).hand_ins
    assert cause in al.problem
    assert not bo.problem
    assert [(u.name, u.read()) for u in bo.uploads] == [("x.zip/in.zip/in.zip/a.ipynb", b"work")]


def test_a_damaged_attempt_is_forgiven_once_replaced(opened):
    download = opened({"a_1_10_x.zip": b"cut", "a_1_11_x-1.zip": NOTEBOOK})
    assert not download.hand_ins[0].problem
    assert "x.zip is damaged" in download.remarks[-1]


def test_paths_that_climb_out_of_the_download_are_nobodys_work(from_zip):
    names = ["al/../bo/a.ipynb", "bo/a.ipynb", "../c.ipynb", "/d.ipynb"]
    download = from_zip(dict.fromkeys(names, b""))
    assert [(h.person.id, bool(h.problem)) for h in download.hand_ins] == [("al", 1), ("bo", 0)]
    assert "../c.ipynb, /d.ipynb" in download.remarks[0]


def test_links_are_not_followed_and_empty_folders_are_noticed(tmp_path):
    write_tree(tmp_path, {"bo/a.ipynb": b""})
    for student in ("al", "cy"):
        (tmp_path / student).mkdir()
    (tmp_path / "al/a.ipynb").symlink_to(tmp_path / "bo/a.ipynb")
    (tmp_path / "di").symlink_to(tmp_path / "bo")
    download = open_download(tmp_path, Settings())
    problems = {hand_in.person.id: hand_in.problem for hand_in in download.hand_ins}
    assert problems == {"al": "No file was handed in.", "bo": "", "cy": "No file was handed in."}
    assert "a.ipynb is a link" in download.remarks[-1]


def test_damage_inside_a_file_shows_when_it_is_read(saved):
    content = bytearray(zipped({"al/a.ipynb": bytes(range(256))}))
    content[60] ^= 0xFF
    (hand_in,) = open_download(saved(bytes(content), "a.zip"), Settings()).hand_ins
    with pytest.raises(LinlabError, match="damaged"):
        hand_in.uploads[0].read()


def test_unflagged_utf8_names_keep_their_accents(saved):
    content = zipped({"zoXX/a.ipynb": b""}).replace(b"XX", "ë".encode())
    (hand_in,) = open_download(saved(content, "a.zip"), Settings()).hand_ins
    assert hand_in.person.id == "zoë"
