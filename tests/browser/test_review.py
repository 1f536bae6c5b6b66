"""The marking page in Chromium, on the server and in a packet."""

import signal

import pytest
from playwright.sync_api import expect

from tests.browser import driving
from tests.grading.accidents import MARKUP
from tests.marking.conftest import staff, three_lessons
from tests.marking.test_marks import NAME, grade, points, with_photo
from tests.support import LESSON, WRONG_SLOPE, Homework, feedback

pytestmark = pytest.mark.browser
__all__ = ["staff", "three_lessons"]
TEXTS = {"ann": "Tall ones.", "bob": "Short ones.", "cy": "Neither kind."}


@pytest.fixture
def review(staff, start_linlab):
    return lambda: start_linlab("review", cwd=staff.course)


def press(page, *keys):
    """Presses each key once an answer is ready to be marked."""
    for key in keys:
        expect(page.locator("#score")).to_be_enabled()
        page.keyboard.press(key)


def find(page, text):
    page.locator("#item option").first.wait_for(state="attached")
    page.keyboard.press("l")
    page.get_by_role("searchbox").fill(text)
    page.locator("#list button").first.click()
    expect(page.locator("#score")).to_be_enabled()


def on_screen(page):
    expect(page.locator("#score")).to_be_enabled()
    text = page.inner_text("#answer").strip()
    return next(student for student, own in TEXTS.items() if own == text)


def saved(page):
    expect(page.locator("#saved")).to_have_text("Saved")


def test_a_class_is_marked_by_keyboard_with_undo_back_and_reload(staff, review, page):
    grade(staff, **TEXTS, di=TEXTS["ann"])
    page.goto(review().address)
    expect(page.locator("#lines math").first).to_be_visible()
    find(page, "tall")
    expect(page.locator("#twins")).to_contain_text("1 identical answer")
    assert "ann" not in page.inner_text("body").lower().split()
    press(page, "f")
    second = on_screen(page)
    press(page, "0", "u")
    assert on_screen(page) == second
    expect(page.locator("#score")).to_have_value("")
    press(page, "1", "3", "c")
    page.keyboard.type("Say why.")
    page.reload()  # In the middle of typing.
    expect(page.locator("#comment")).to_have_value("Say why.")
    press(page, "Enter")
    third = on_screen(page)
    press(page, "2", "c", "w", "h", "Tab", "Enter")
    expect(page.locator("#comment")).to_have_value("Say why.")
    page.go_back()
    expect(page.locator("#answer")).to_have_text(TEXTS[second])
    expect(page.locator("#score")).to_have_value("2")
    press(page, "e")
    page.locator("#rubric-rows input").first.fill("0,5")
    page.get_by_text("Save for all").click()
    expect(page.locator("#score")).to_have_value("1.5")
    press(page, "Enter")
    expect(page.locator("#whose")).to_have_text("Every answer has a score")
    saved(page)
    assert [points(staff, x) for x in ("ann", "di", second, third)] == [3, 3, 1.5, 1]
    assert "Say why." in feedback(staff.course, third)


def test_a_score_changes_by_typing_alone_and_only_to_a_possible_one(staff, review, page):
    grade(staff, ann=Homework(fit_slope=WRONG_SLOPE), bob={NAME: b"{"})
    page.goto(review().address)
    page.select_option("#item", "fit_slope")
    expect(page.locator("#answer")).to_contain_text("cut short or damaged")
    press(page, "f")
    saved(page)
    held = []
    page.route("**/sync", lambda route: held.append(route), times=1)
    page.check("#names")
    page.keyboard.press("l")
    page.get_by_role("searchbox").fill("ann")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()  # The names come only after the search.
    page.locator("#list button").first.click()
    expect(page.locator("#answer")).to_contain_text("Failed tests")
    press(page, "s", *"1,5", "Enter", "s")
    page.hover("#score")
    page.mouse.wheel(0, 300)
    press(page, *"30", "Enter")
    expect(page.locator("#notices")).to_contain_text("“30” is no score from 0 to 3")
    expect(page.locator("#score")).to_have_value("1.5")
    saved(page)
    assert [points(staff, x, "fit_slope") for x in ("ann", "bob")] == [1.5, 3]


def test_two_markers_keep_apart_and_neither_overwrites_the_other(staff, review, browser, page):
    grade(staff, **TEXTS)
    address = review().address
    page.goto(address)
    page.fill("#marker", "Ana")
    page.keyboard.press("Enter")
    with page.expect_response("**/sync"):
        first = on_screen(page)
    with driving.offline_page(browser) as other:
        other.goto(address)
        assert on_screen(other) != first
        find(other, TEXTS[first])
        expect(other.locator("#remarks")).to_contain_text("Another marker")
        other.route("**/sync", lambda route: route.abort())  # It hears nothing of Ana's mark.
        press(page, "1", "2")
        saved(page)
        press(other, "ArrowRight", "ArrowLeft", "0")
        other.unroute("**/sync")
        expect(other.locator("#notices")).to_contain_text("Ana gave 2")
        assert points(staff, first) == 2
        other.get_by_text("Show it").click()
        expect(other.locator("#score")).to_have_value("2")
        press(other, "3")
        expect(page.locator("#remarks")).to_contain_text("has changed this mark")
        page.keyboard.press("0")
        page.keyboard.press("Enter")
        expect(page.locator("#score")).to_have_value("3")
    assert points(staff, first) == 3


def test_a_regrade_under_an_open_page_settles_no_unread_answer(staff, review, page):
    grade(staff, ann="Tall ones.")
    page.goto(review().address)
    on_screen(page)
    page.route("**/sync", lambda route: route.abort())
    grade(staff, ann=with_photo("navy"))
    press(page, "1")
    page.unroute("**/sync")
    expect(page.locator("#notices")).to_contain_text("another answer")
    expect(page.locator("#answer")).to_have_text("Tall ones.")
    page.keyboard.press("f")
    assert points(staff, "ann") is None
    page.keyboard.press("Enter")
    expect(page.locator("#answer img")).to_be_visible()
    press(page, "f")
    saved(page)
    assert points(staff, "ann") == 3


def test_a_stopped_server_is_plain_to_see_and_loses_nothing(staff, review, page):
    grade(staff, **TEXTS)
    server = review()
    page.goto(server.address)
    first = on_screen(page)
    server.process.send_signal(signal.SIGKILL)
    server.process.wait()
    press(page, "2", "c", *"Why?")
    expect(page.locator("#problem")).to_contain_text("NOT SAVED: 1 mark")
    expect(page.locator("#download")).to_be_visible()
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("about:blank")
    page.goto(review().address)
    on_screen(page)
    saved(page)
    assert points(staff, first) == 1 and "Why?" in feedback(staff.course, first)


def test_a_packet_is_marked_offline_and_merged(staff, page):
    grade(staff, **TEXTS)
    staff.run("packets", "02", "Ana")
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto((staff.course / f"results/{LESSON}/packets/{LESSON}-Ana.html").as_uri())
    first = on_screen(page)
    press(page, "w")
    expect(page.locator("#notebook .here")).to_have_text(TEXTS[first])
    press(page, "Escape", "1", "Enter")
    on_screen(page)
    page.get_by_role("button", name="Full").dblclick()
    page.reload()
    expect(page.locator("#count")).to_have_text("2 of 3")
    with page.context.new_page() as second_tab:
        second_tab.goto(page.url)
        press(second_tab, "f")
    expect(page.locator("#count")).to_have_text("3 of 3")
    page.keyboard.press("Enter")  # Shows the other tab's mark.
    press(page, "Enter")
    expect(page.locator("#remarks")).to_contain_text("Question 2")
    page.keyboard.press("Enter")
    press(page, "0")
    expect(page.locator("#remarks")).to_contain_text("Download your marks")
    with page.expect_download() as download:
        page.click("#download")
    assert "Stored 6 marks" in staff.run("merge", download.value.path())
    assert {x: points(staff, x) for x in TEXTS} == dict.fromkeys(TEXTS, 3) | {first: 1}
    assert "(Ana, " in staff.run("student", first)


def test_script_in_an_answer_a_name_or_a_comment_stays_text(staff, review, page):
    attack = f"{MARKUP} </script><img src=x onerror=alert(1)> [a](javascript:alert(1))"
    homework = Homework(one_bad_point=attack).add("show()", "javascript:")
    homework.change("show()", outputs=[{"data": {"text/html": attack}}])
    staff.write("roster.csv", "id,name\nann,Ann <img src=x onerror=alert(1)>\n")
    grade(staff, ann=homework)
    staff.run("packets", "02", "Ana")
    complaints = []
    page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.accept()))
    page.on("console", lambda message: complaints.append(message.text))
    for address in [next(staff.course.glob("results/*/packets/*")).as_uri(), review().address]:
        page.goto(address)
        expect(page.locator("#answer")).to_contain_text("</script>")
        press(page, "w")
        expect(page.locator("#notebook .here")).to_contain_text("</script>")
        press(page, "Escape")
    page.check("#names")
    expect(page.locator("#whose")).to_contain_text("<img")
    press(page, "c")
    page.fill("#comment", attack)
    press(page, "Escape")
    saved(page)
    staff.run("export")
    page.goto((staff.course / f"results/{LESSON}/feedback/ann.html").as_uri())
    assert (
        page.title().startswith("Feedback")
        and not complaints
        and not page.locator("script, [onerror], a[href]").count()
    )


def test_the_server_needs_its_token(staff, review, page):
    grade(staff, ann="Tall ones.")
    address = review().address
    bare = address.partition("?")[0]
    assert bare.startswith("http://127.0.0.1:") and page.goto(address).ok
    for ask in (page.request.get, page.request.post):
        assert {ask(bare + x).status for x in ("", "sync", "?token=wrong", "?token=é")} == {403}
