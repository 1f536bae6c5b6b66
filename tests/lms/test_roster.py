import pytest

from autograder.errors import LinlabError
from autograder.formats.ids import identify
from tests.lms import downloads
from tests.lms.downloads import Student

TWINS = "id,name,email\n1,Jane Doe,a@example.edu\n2,Jane Doe,b@example.edu\n007,Bo Li,\n"


def ids(people):
    return [person.id for person in people]


@pytest.mark.parametrize("lms", downloads.WITH_SHEETS)
def test_a_gradebook_export_serves_as_the_roster(roster_from, from_zip, lms):
    roster = roster_from(downloads.sheet(lms, range(3)))
    download = from_zip(downloads.download_files(lms, {0: b"", 1: b""}))
    people = [hand_in.person for hand_in in download.hand_ins]
    assert [person.name for person in roster.missing(people)] in (["Mei Doe"], ["Doe, Mei"])
    assert Student(1).first in roster.match(people)[people[1]].member.person.name


@pytest.mark.parametrize(
    "content",
    [
        "Class list\n\nStudent ID;Full Name;E-Mail\n;;\n1;José Doe;j@example.edu\n".encode(
            "cp1252"
        ),
        "\ufeffEMAIL, First Name, Last Name, ID\rj@example.edu, José, Doe, 1\r".encode(),
        "id\tname\temail\r\n1\tJosé Doe\tj@example.edu\r\n".encode("utf-16"),
    ],
)
def test_a_roster_saved_by_a_spreadsheet_reads_the_same(roster_from, content):
    assert roster_from(content).people == [identify("1", "José Doe", "j@example.edu")]


def test_namesakes_stay_apart(roster_from):
    roster = roster_from(TWINS)
    assert ids(roster.missing([identify("2", "Jane Doe"), identify("7")])) == ["1"]
    assert ids(roster.missing([identify("x", email="A@example.edu")])) == ["2", "007"]


@pytest.mark.parametrize(
    "person",
    [identify("9", "Bo Li"), identify("1", "Bo Li"), identify("1", email="b@example.edu")],
)
def test_a_doubtful_match_is_reported_and_not_made(roster_from, person):
    found = roster_from(TWINS).match([person])[person]
    assert found.member is None
    assert "line" in found.doubt


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name\nJane Doe\n", "column headed id"),
        ("id,name\n", "no students"),
        ("id,name\n1,A\n1,B\n", "Lines 2 and 3"),
        ("id,name\n1,A\n,B\n", "Line 3.*no id"),
        ("id,name\n1,Doe, Jane\n", "Line 2.*more cells"),
        ('id,name\n1,"Doe\n2,Li\n', "never closed"),
        ("id,name\n2.01E+11,A\n", "rewritten as a number"),
        (downloads.zipped({"xl/workbook.xml": b""}), "Save the sheet as CSV"),
    ],
)
def test_a_roster_that_cannot_be_used_says_why(roster_from, text, message):
    with pytest.raises(LinlabError, match=message):
        roster_from(text)
