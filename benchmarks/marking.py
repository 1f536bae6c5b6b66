"""Marking a question by keyboard in Chromium, on our page and in nbgrader's formgrader."""

import json
import time
from pathlib import Path
from statistics import mean, median, quantiles

from playwright.sync_api import Browser, expect

from autograder.authoring.material import shipped
from benchmarks.common import row, timed
from tests.browser import driving

LESSON, QUESTION = "02_least_squares_line", "one_bad_point"
ANSWERS, FORMGRADER_ANSWERS = 250, 20
# A marker reads for some seconds. This is far less, so the page has less time to fetch ahead.
MILLISECONDS_OF_READING = 150
# From the key that moves on, to the frame after the one in which the next answer can be marked.
STOPWATCH = """() => {
  window.times = [];
  addEventListener("keydown", (event) => {
    if (!["f", "0", "Enter"].includes(event.key)) return;
    const before = whose.textContent;
    const look = () => {
      if (whose.textContent === before || controls.disabled) return requestAnimationFrame(look);
      requestAnimationFrame(() => times.push(performance.now() - event.timeStamp));
    };
    requestAnimationFrame(look);
  }, true);
}"""
# The formgrader wants MathJax from the web. The copy that Jupyter ships has one font only.
MATHJAX = """window.MathJax = { "HTML-CSS": {
  availableFonts: [], preferredFont: null, webFont: "STIX-Web", imageFont: null } };
document.write(`<script src="/static/jupyter_server_mathjax/MathJax.js` +
  `?config=TeX-AMS-MML_HTMLorMML-full,Safe"></` + `script>`);"""
FORMGRADER_IS_READY = "window.formgrader?.grades?.loaded && window.MathJax?.loaded"


def run(course: Path) -> None:
    row(
        "`packets`, for five markers",
        f"{timed(course, 'linlab packets 02 A B C D E').seconds:.1f} s",
    )
    sizes = [path.stat().st_size for path in course.glob("results/*/packets/*")]
    row("the largest packet", f"{max(sizes) / 1e6:.1f} MB")
    with driving.chromium() as browser:
        _our_page(course, browser)
        _formgrader(course, browser)


def _our_page(course: Path, browser: Browser) -> None:
    """Each answer is marked as its sample is labelled."""
    samples = json.loads(shipped().written_answers(LESSON).read_bytes())["answers"][QUESTION]
    began, presses = time.perf_counter(), list[int]()
    with driving.linlab_server("review", cwd=course) as server, browser.new_page() as page:
        page.goto(server.address)
        expect(page.locator("#score")).to_be_enabled()
        row("`review`, until the first answer", f"{time.perf_counter() - began:.1f} s")
        page.evaluate(STOPWATCH)
        page.keyboard.press("t")
        while len(presses) < ANSWERS and page.locator("#score").is_enabled():
            typed = (page.text_content("#answer") or "").strip()
            page.keyboard.press("t")
            fitting = [x for x in samples if typed.startswith(x["text"].strip())]
            earns = max(fitting, key=lambda x: len(x["text"]))["earns"] if fitting else []
            keys = {0: ["0"], 3: ["f"]}.get(len(earns), [*map(str, earns), "Enter"])
            for key in keys:
                page.keyboard.press(key)
            presses.append(len(keys))
            page.wait_for_timeout(MILLISECONDS_OF_READING)
            page.keyboard.press("t")
        expect(page.locator("#saved")).to_have_text("Saved")
        _report("our page", presses, page.evaluate("times"))
        page.keyboard.press("e")
        page.locator("#rubric-rows input").first.fill("0.5")
        began = time.perf_counter()
        page.get_by_text("Save for all").click()
        expect(page.locator("#rubric-dialog")).to_be_hidden()
        row("a change of the rubric", f"{time.perf_counter() - began:.1f} s")


def _formgrader(course: Path, browser: Browser) -> None:
    """The score's one digit, and Ctrl-. for the next submission."""
    times = []
    with driving.formgrader(course, browser) as page:
        page.route("https://*/**/mathjax/**", lambda route: route.fulfill(body=MATHJAX))
        page.goto(f"/formgrader/gradebook/{LESSON}/{LESSON}")
        page.get_by_role("link", name="Submission #1", exact=True).click()
        page.wait_for_function(FORMGRADER_IS_READY)
        page.focus(f"#{QUESTION}")
        for _ in range(FORMGRADER_ANSWERS):
            page.keyboard.press("2")
            shown, began = page.evaluate("submission_id"), time.perf_counter()
            page.keyboard.press("Control+.")
            page.wait_for_function(f"{FORMGRADER_IS_READY} && submission_id !== '{shown}'")
            times.append(1000 * (time.perf_counter() - began))
    _report("the formgrader", [2], times)


def _report(name: str, presses: list[int], times: list[float]) -> None:
    slow = quantiles(times, n=20, method="inclusive")[-1]
    figures = f"median {median(times):.0f} ms, 95% within {slow:.0f}, worst {max(times):.0f}"
    row(f"{name}, {len(times)} answers", f"{mean(presses):.2f} keys each; {figures}")
