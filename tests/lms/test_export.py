import io
import zipfile

import pytest

from autograder.course.settings import Settings
from autograder.errors import LinlabError
from autograder.export.columns import ColumnChooser
from autograder.export.feedback import feedback_zip
from autograder.export.fill import fill_sheet
from autograder.export.grade_sheet import read_grade_sheet
from autograder.export.plain import plain_csv, scores_csv
from autograder.export.table import to_csv
from autograder.formats.ids import identify
from autograder.people import ANY_ID, Alias
from tests.lms import downloads
from tests.lms.results import LESSON, result

MOODLE = "Identifier,Full name,Grade,Maximum Grade,Grade can be changed,Last modified (grade)\n"
BRIGHTSPACE = (
    "Username,First Name,Last Name,Lab 2 Points Grade <Numeric MaxPoints:10 Weight:5>,"
    "End-of-Line Indicator\n#a,Jo,Li,,#\n#b,Jo,Li,,#\n#c,Al,Wu,,#\n"
)


def canvas(*titles, cell=""):
    headings = ",".join(f"{title} ({50 + at})" for at, title in enumerate(titles))
    points, cells = ",20" * len(titles), f",{cell}" * len(titles)
    return f"Student,ID,Section,{headings}\nPoints Possible,,{points}\nJo,1,A{cells}\n"


@pytest.fixture
def fill(saved):
    def run(text, *results, column="", remembered=None):
        sheet, by_lesson = read_grade_sheet(saved(text)), {}
        for each in results or [result("1")]:
            by_lesson.setdefault(each.lesson, []).append(each)
        chooser = ColumnChooser(sheet, list(by_lesson), list(by_lesson), {}, remembered or {})
        return fill_sheet(sheet, chooser.choose(list(by_lesson), column)[0], by_lesson, Settings())

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    ("template", "cell"),
    [
        (
            'Marks\n\nSTUDENT;ID;SECTION;LAB 2 (5)\n;;;\nPoints Possible;;;12,5\n"É;""";1;A;@',
            "10,00",
        ),
        ('Student,ID,Section,Lab 2 (5)\rPoints Possible,,,"5,00"\r"É\nx",1,A,@\r', '"4,00"'),
        ('"Username","Lab 2 [Total Pts: 1,000.0] |5","É"\r\n"01",@,"x"\r\n\r\n', '"800.00"'),
        ("ID,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)\nTeilnehmer/in1,@,5,-\n", "4.00"),
    ],
)
def test_every_other_byte_stays(fill, template, cell, encoding):
    filled = fill(template.replace("@", "").encode(encoding))
    assert filled.content == template.replace("@", cell).encode(encoding)


def test_halves_round_up(fill):
    filled = fill(canvas("Lab 2").replace(",20", ",12.5"), result("1", 4.5))
    assert filled.content.endswith(b"A,5.63\n")


def test_a_row_that_lost_its_empty_cells_is_padded(fill):
    assert fill(canvas("Quiz", "Lab 2").replace("A,,", "A")).content.endswith(b"A,,16.00\n")


@pytest.mark.parametrize(
    "title", ["Least squares line", "Lab 2", LESSON, "HW02", "Lab 3: The Least-Squares Line"]
)
def test_the_column_is_found_by_its_title(fill, title):
    filled = fill(canvas("Quiz 2", "Lab 12", "Lab 2.1", "Lab 2: Trees", title))
    assert [column.column.title for column in filled.columns] == [title]


@pytest.mark.parametrize("titles", [("Lab 2", "Homework 2"), ("Essay", "Quiz 2")])
def test_doubt_lists_the_columns_and_the_option_settles_it(fill, titles):
    with pytest.raises(LinlabError, match=f"{titles[0]}.*{titles[1]}.*--column"):
        fill(canvas(*titles))
    for asked in (titles[1].lower(), "51", f"02={titles[1]}"):
        assert fill(canvas(*titles), column=asked).content.endswith(b"A,,16.00\n")


def test_several_lessons_go_to_their_own_columns(fill):
    work = [result("1"), result("1", 5, "03_descent"), result("1", 5, "04_ridge")]
    filled = fill(canvas("Descent", "Lab 2", "Essay"), *work)
    assert filled.content.endswith(b"A,10.00,16.00,\n")
    with pytest.raises(LinlabError, match="Say which"):
        fill(canvas("Essay"), *work, column="Essay")


@pytest.mark.parametrize(("old", "points"), [("EX", 8), ("12", None), ("", None)])
def test_excused_and_unsettled_cells_are_left_and_listed(fill, old, points):
    filled = fill(canvas("Lab 2", cell=old), result("1", points))
    assert filled.content.decode() == canvas("Lab 2", cell=old)
    assert old in filled.columns[0].blank[0].reason


def test_moodles_worksheet_takes_no_groups_number_and_no_locked_grade(fill):
    rows = "Participant 1,Jo Li,,10,Yes,-\nParticipant 2,Al Wu,,10,Yes,-\n"
    rows += "Participant 3,Cy Ng,,10,No,-\n"
    names = {"1": "Jo Li", "2": "Team B", "3": "Cy Ng", "4": "Di Ho"}
    work = [result(identify(id, name, kind="moodle")) for id, name in names.items()]
    (column,) = fill(MOODLE + rows, *work).columns
    assert list(column.cells.values()) == ["8.00"]
    assert [blank.person.id for blank in column.blank] == ["2", "3"]
    assert [person.id for person in column.not_in_sheet] == ["4"]


def test_brightspace_namesakes_wait_for_their_usernames(fill):
    names = enumerate(["Jo Li", "Jo Li", "Al Wu"], 1)
    people = [identify(str(id), name, kind="brightspace") for id, name in names]

    def filled():
        return fill(BRIGHTSPACE, *(result(each, int(each.id)) for each in people)).content

    assert filled().endswith(b"Li,,#\n#b,Jo,Li,,#\n#c,Al,Wu,3.00,#\n")
    people[:2] = [each.known_as(Alias(ANY_ID, id)) for each, id in zip(people, "ba", strict=False)]
    assert filled().endswith(b"2.00,#\n#b,Jo,Li,1.00,#\n#c,Al,Wu,3.00,#\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n", "not a gradebook.*'a,b'"),
        ("Student,ID,Section,Lab 2 (5)\nJo,1,A,\n", "how many points"),
        ("Username,Lab 2 [Total Pts: 20 Letter] |5\n1,\n", "20 Letter"),
        ("Username\tLab 2 [Total Pts: 1,000 Score] |5\n1\t\n", "two ways"),
        (canvas("Lab 2").replace("Jo,1", "Jo,2"), "Nobody graded"),
    ],
)
def test_a_sheet_that_cannot_be_filled_says_why(fill, text, message):
    with pytest.raises(LinlabError, match=message):
        fill(text)


def test_text_never_becomes_a_formula():
    rows = [["=1+1", " @x", "-a", 'a,"b"', -1.5, 2.0, None]]
    assert to_csv(rows) == b'\'=1+1,\' @x,\'-a,"a,""b""",-1.5,2,\r\n'


def test_unsettled_work_has_no_points_in_either_csv():
    work = [result("b", None), result("a")]
    assert scores_csv(work).decode().splitlines() == [
        "student,exercise,points,max_points,status,message",
        "a,fit_slope,8,10,wrong,",
        "b,fit_slope,,10,awaiting_review,",
    ]
    rows = plain_csv(work, Settings()).decode().splitlines()
    assert rows[1:] == ["a,,,8,80,", f"b,,,,,{LESSON}: awaits review"]


def test_feedback_is_named_for_the_bulk_upload(from_zip):
    (hand_in,) = from_zip(downloads.download_files("moodle", {0: b"1"})).hand_ins
    work = [result(hand_in.person, feedback_name=hand_in.uploads[0].feedback_name)]
    work += [result("a"), result("b", feedback_name="../b.html")]
    archive = zipfile.ZipFile(io.BytesIO(feedback_zip((one, b"page") for one in work)))
    moodle = "Ada Doe_700_assignsubmission_file/feedback.html"
    assert archive.namelist() == [moodle, f"{LESSON}/a.html", f"{LESSON}/b.html"]


def test_a_column_chosen_once_shows_that_the_numbers_are_out_of_step(fill):
    work = [result("1"), result("1", 5, "03_descent")]

    def filled(column):
        return fill(
            canvas("Lab 1", "Lab 2", "Lab 3"), *work, column=column, remembered={LESSON: "Lab 1"}
        )

    with pytest.raises(LinlabError, match="Say which"):
        filled("Lab 2")
    assert filled("03=Lab 2").content.endswith(b"A,,10.00,\n")
    assert filled("").content.endswith(b"A,16.00,,\n")
