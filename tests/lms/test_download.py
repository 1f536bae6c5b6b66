from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from autograder.course.settings import Settings
from autograder.errors import LinlabError
from autograder.formats.ids import SAFE
from autograder.intake.download import open_download
from tests.lms.downloads import LMSS, Student, download_files, zipped


def empty(*names):
    return dict.fromkeys(names, b"")


def contents(download):
    return {h.person.id: [upload.name for upload in h.uploads] for h in download.hand_ins}


@pytest.mark.parametrize("wrapper", ["", "week 2/unzipped/"])
@pytest.mark.parametrize("lms", LMSS)
def test_each_lms_is_recognised_among_junk_and_strays(opened, lms, wrapper):
    files = download_files(lms, {i: bytes([i]) for i in range(4)})
    files |= {f"__MACOSX/._{name}": b"" for name in files} | empty(".DS_Store", "notes.txt")
    download = opened({wrapper + name: content for name, content in files.items()})
    assert download.kind.lower().startswith(lms)
    assert contents(download) == {Student(i).id(lms): ["lab.ipynb"] for i in range(4)}
    assert [h.uploads[0].read() for h in download.hand_ins] == [bytes([i]) for i in range(4)]
    assert "Passed over 1 file of no student" in " ".join(download.remarks)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("doejane_4821_99_lab.ipynb", "doejane_late_4821_100_lab-1.ipynb"),
        (
            "A_1_j_attempt_2026-03-01-23-00-00_b.ipynb",
            "A_1_j_attempt_2026-03-02-09-00-00_a.ipynb",
        ),
        (
            "1-2 - Jo Li-Wu - Mar 2, 2026 926 AM/b.ipynb",
            "1-2 - Jo Li-Wu - Mar 2, 2026 1205 PM - a.ipynb",
        ),
        ("A01_Jo Li_2 March, 2026 926_b.ipynb", "A01_Jo Li_2 March, 2026 2126_a.ipynb"),
        (
            "j+x+lab+2026-03-01 10:00:00.000001 UTC+abcdefgh-_12/b.ipynb",
            "j+x+lab+2026-03-02 09:00:00.000001 UTC/a.ipynb",
        ),
    ],
)
def test_a_resubmission_comes_later(opened, earlier, later):
    (hand_in,) = opened({later: b"new", earlier: b"old"}).hand_ins
    first, second = hand_in.uploads
    assert first.order < second.order
    assert second.read() == b"new"


def test_two_files_of_one_canvas_attempt_have_no_order(opened):
    download = opened(empty("a_LATE_1_10_draft.ipynb", "a_LATE_1_11_2_final.ipynb"))
    one, other = download.hand_ins[0].uploads
    assert (one.name, one.order, one.marked_late) == ("2_final.ipynb", other.order, True)
    assert one.feedback_name == "a_LATE_1_11_feedback.html"
    assert "marks work as late" in download.remarks[0]


@pytest.mark.parametrize(
    "name",
    [
        "doejane_4821_text.html",
        "Jane Doe_731_assignsubmission_onlinetext/onlinetext.html",
        "Lab_jdoe_attempt_2026-03-02-09-00-00.txt",
    ],
)
def test_text_in_place_of_a_file_is_a_problem(opened, name):
    (hand_in,) = opened(empty(name)).hand_ins
    assert "Only text" in hand_in.problem


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["A B_7_assignsubmission_file_/x/a.ipynb"], {"7": ["x/a.ipynb"]}),
        (["A B_7_assignsubmission_file_a.ipynb"], {"7": ["a.ipynb"]}),
        ([". B_7_assignsubmission_file/a.ipynb"], {"7": ["a.ipynb"]}),
        (["A B_7/a.ipynb", "A B_8/a.ipynb"], {"7": ["a.ipynb"], "8": ["a.ipynb"]}),
        (["LATE_anon_Ab12c_55_a.ipynb"], {"anon_Ab12c": ["a.ipynb"]}),
        (["s_01/a.ipynb", "s_02/x/b.pdf"], {"s_01": ["a.ipynb"], "s_02": ["x/b.pdf"]}),
        (["zoë/x/a.ipynb", "zoë/x/.ipynb_checkpoints/a.ipynb"], {"zoë": ["x/a.ipynb"]}),
        (["al/hw.ipynb", "al/hw-Copy1.ipynb"], {"al": ["hw-Copy1.ipynb", "hw.ipynb"]}),
        (["al/a.ipynb", "al/lib/__init__.py", "lib/x.py"], {"al": ["a.ipynb"]}),
        (["submissions/al/a.ipynb"], {"al": ["a.ipynb"]}),
        ([f"wk/{s}/a.ipynb" for s in "xyz"], {s: ["a.ipynb"] for s in "xyz"}),
        (["j.d.ipynb", "bo.pdf", "notes.txt"], {"j.d": ["j.d.ipynb"], "bo": ["bo.pdf"]}),
        (["al.ipynb", "al-Copy1.ipynb"], {"al": ["al-Copy1.ipynb", "al.ipynb"]}),
        ([f"{s}_26_3_a.py" for s in "xy"], {f"{s}_26_3_a": [f"{s}_26_3_a.py"] for s in "xy"}),
    ],
)
def test_files_go_to_the_right_student(opened, names, expected):
    assert contents(opened(empty(*names))) == expected


def test_one_file_is_one_student(saved):
    download = open_download(saved("x", "jdoe.ipynb"), Settings())
    assert contents(download) == {"jdoe": ["jdoe.ipynb"]}


def test_unsafe_names_get_safe_ids_that_stay_apart(from_zip):
    names = ["Jo Li", "Jo  Li", "Jo_Li", "jo_li", "=1+1", "<b>", "CON", "-rf", "x" * 300]
    people = [h.person for h in from_zip(empty(*(f"{n}/a.ipynb" for n in names))).hand_ins]
    assert len({person.id.lower() for person in people}) == len(names)
    assert all(SAFE.fullmatch(person.id) and len(person.id) < 100 for person in people)
    assert {person.name or person.id for person in people} >= set(names) - {"Jo_Li"}


def test_nbgraders_tree_gives_a_hand_in_per_assignment(opened):
    files = empty("source/one/a.ipynb", "submitted/al/two/b.ipynb", "submitted/al/one/a.ipynb")
    files |= empty("submitted/al/one/submission_secret.txt", "submitted/al/one/lib/plots.py")
    files["submitted/al/one/timestamp.txt"] = b"2026-03-02 14:58:23.948203\n"
    one, two = opened(files, settings=Settings(time_zone=ZoneInfo("Asia/Tokyo"))).hand_ins
    assert (one.assignment, two.assignment) == ("one", "two")
    assert [upload.name for upload in one.uploads] == ["a.ipynb"]
    assert one.uploads[0].submitted_at == datetime(2026, 3, 2, 14, 58, 23, 948203, UTC)


def test_blackboards_times_are_local_and_checked_against_the_receipt(opened):
    tokyo = ZoneInfo("Asia/Tokyo")
    download = opened(download_files("blackboard", {1: b""}), settings=Settings(time_zone=tokyo))
    assert download.hand_ins[0].uploads[0].submitted_at == datetime(2026, 3, 2, 16, tzinfo=tokyo)
    assert "The receipts say UTC" in download.remarks[0]


def test_each_member_of_a_gradescope_group_gets_the_work(opened):
    metadata = b"""submission_1:
  :submitters:
  - {":name": A, ":sid": 0123, ":email": a@example.edu}
  - {":name": B, ":sid": , ":email": b@example.edu}
  :created_at: 2026-03-02 09:00:00.861687000 -08:00
"""
    download = opened({"submission_metadata.yml": metadata, "submission_1/a.ipynb": b""})
    assert contents(download) == {"0123": ["a.ipynb"], "b@example.edu": ["a.ipynb"]}
    assert download.hand_ins[0].uploads[0].submitted_at.astimezone(UTC).hour == 17


@pytest.mark.parametrize(
    ("name", "known_ids", "expected"),
    [
        ("team_1_4821_990311_lab.ipynb", (), {"4821": ["lab.ipynb"]}),
        ("team_1_LATE_4821_990311_02_a.ipynb", (), {"4821": ["02_a.ipynb"]}),
        ("team_2026_4821_990311_lab.ipynb", {"4821"}, {"4821": ["lab.ipynb"]}),
        ("doe_42_990311_10_capstone.ipynb", (), {"42": ["10_capstone.ipynb"]}),
        ("doe_42_990311_20260302_a.ipynb", {"42"}, {"42": ["20260302_a.ipynb"]}),
    ],
)
def test_a_number_beside_canvass_own_two_is_not_taken_for_the_id(opened, name, known_ids, expected):
    assert contents(opened(empty(name), known_ids)) == expected


@pytest.mark.parametrize(
    ("middle", "campus_id", "hour"),
    [
        ("23304308 Jane Doe - 05 March 2026 612 PM", ["23304308"], 18),
        ("23304308 - Jane Doe - Mar 5, 2026 612 PM", ["23304308"], 18),
        ("jdoe - Jane Doe - Mar 5, 2026 3:10 PM", ["jdoe"], 15),
        ("Jane Doe - Mar 5, 2026 3_10\u202fAM", [], 3),
    ],
)
def test_brightspaces_names_are_read_in_each_shape(opened, middle, campus_id, hour):
    (hand_in,) = opened(empty(f"27236-46025 - {middle}/a.ipynb")).hand_ins
    assert hand_in.person.name == "Jane Doe" and hand_in.uploads[0].submitted_at.hour == hour
    assert [each.value for each in hand_in.person.aliases] == ["27236", *campus_id]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.zip", zipped(empty("photos/cat.png")), "not a download from.*photos/cat.png"),
        ("a.zip", zipped({}), "holds no files"),
        ("a.zip", zipped(empty("a.ipynb"))[:40], "cut short"),
        ("a.tar.gz", b"", "Unpack it"),
        ("a.zip", zipped({"submission_metadata.yml": b"a: ["}), "damaged"),
        ("a.zip", zipped({"b.zip": zipped(download_files("canvas", {1: b"", 2: b""}))}), "itself"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unknown_archive_names_the_cause(saved, name, content, message):
    with pytest.raises(LinlabError, match=message):
        open_download(saved(content, name), Settings())
