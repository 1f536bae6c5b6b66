"""What a packet holds, and how its marks are merged. The browser's part is in tests/browser."""

import json
import re

from autograder.course.folder import Course
from tests.marking.page import QUESTION, marking
from tests.marking.test_marks import grade, points
from tests.support import LESSON, WRONG_SLOPE, Homework


def packet(staff, marker):
    page = (staff.course / f"results/{LESSON}/packets/{LESSON}-{marker}.html").read_text("utf-8")
    return page, json.loads(re.search(r'application/json">(.*)</script>', page)[1])["packet"]


def returned(staff, *changes, name="marks.json", encoding="utf-8"):
    content = {"course": Course(staff.course).public_id, "changes": changes}
    staff.write(name, json.dumps(content).encode(encoding))
    return name


def test_each_unmarked_answer_is_in_one_packet_and_no_secret_is_in_any(staff):
    staff.write("roster.csv", "id,name,email\nzy1234,Zoë Young,zoe@example.edu\nb,Bo Birch,\n")
    signed = Homework(fit_slope=WRONG_SLOPE, one_bad_point="Tall, as Bo Birch says. Zoë")
    signed.add("# Zoë Young, zy1234, zoe@example.edu")
    grade(staff, zy1234=signed, b="Short.", c="Short.", d="Both.", e="Marked.")
    with marking(staff.course) as page:
        page.mark("e", ["all"])
    staff.run("packets", "02", "Ana", "Ben")
    (first, ana), (second, ben) = packet(staff, "Ana"), packet(staff, "Ben")
    sizes = [{k: len(v["entries"]) for k, v in x["questions"].items()} for x in (ana, ben)]
    assert sum(sizes[0].values()) + sum(sizes[1].values()) == 9
    assert list(sizes[0]) == [QUESTION] and sizes[1]["read_the_residuals"] == 5
    tests = (staff.course / "solutions" / "tests" / f"test_{LESSON}.py").read_text("utf-8")
    secrets = ["Zo\\u00eb", "Young", "Birch", "zy1234", "zoe@", Course(staff.course).seed]
    secrets += re.findall(r"def (test_\w+)", tests) + ["did not pass", "BEGIN SOLUTION"]
    assert not [secret for secret in secrets if secret in first + second]


def test_merging_is_repeatable_and_shows_each_conflict_until_staff_choose(staff):
    grade(staff, ann="Tall.", bob="Short.", cy="Both.", di="Neither.")
    with marking(staff.course) as page:
        offline = [page.change(x, ["1"], marker="Ben") for x in ("ann", "bob", "cy", "di")]
        page.mark("bob", ["all"]), page.mark("cy", ["1"])
        grade(staff, di="Changed.")
        said = staff.run("merge", returned(staff, *offline, encoding="utf-16"))
        assert "Stored 1 mark, and 1 were" in said and "another answer" in said
        assert "Ben gave 1, but Ana gave 3" in said
        again = staff.run("merge", "marks.json")
        assert "Stored 0 marks" in again and "1 conflict" in again
        assert [points(staff, x) for x in ("ann", "bob", "cy", "di")] == [1, 3, 1, None]
        assert "1 conflict" in staff.run("export")
        page.look()
        assert page.entries["bob"]["conflict"]["marker"] == "Ben"
        page.mark("bob", ["1"])
        assert not page.entries["bob"]["conflict"]
    second_thoughts = {**offline[0], "key": "later", "replaces": [offline[0]["key"]], "ticks": []}
    assert "conflict" not in staff.run("merge", returned(staff, second_thoughts, name="later.json"))
    staff.run("merge", "marks.json")
    assert [points(staff, "ann"), points(staff, "bob")] == [0, 1]


def test_a_wrong_file_stops_the_merge_with_its_cause(staff):
    grade(staff, ann="Tall.")
    with marking(staff.course) as page:
        good = returned(staff, page.change("ann", ["all"]))
    staff.run("packets", "02", "Ana")
    causes = {
        b'{"course": "other", "changes": []}': "another course",
        (staff.course / good).read_bytes()[:-9]: "Download marks",
        packet(staff, "Ana")[0].encode(): "Download marks",
        b"[" * 100_000: "Download marks",
    }
    for content, cause in causes.items():
        staff.write("wrong.json", content)
        assert cause in staff.run("merge", good, "wrong.json", fails=True)
    assert points(staff, "ann") is None
