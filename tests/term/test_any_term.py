"""Plays random terms against a small model of the rules: no grade differs, no mark is lost."""

import itertools
import os
import shutil
from collections import defaultdict
from dataclasses import dataclass

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from autograder.course.folder import Course
from autograder.records.mirror import Mirror
from autograder.records.opening import open_term
from tests.lms.downloads import zipped
from tests.marking.page import marking
from tests.term.staff import THREE, TWO, Staff, work, worth

STUDENTS, LESSONS = ["1", "2", "3"], [TWO, THREE]
QUESTIONS = {TWO: "one_bad_point", THREE: "read_the_weights"}
SOLVED, TEXTS = [1, 3], [None, "Tall.", "Short."]
POLICY = '[late]\npercent_per_day = 10\npenalty_by = "linlab"\n'
ANY_STUDENT, ANY_LESSON = st.sampled_from(STUDENTS), st.sampled_from(LESSONS)


@dataclass(frozen=True)
class Upload:
    """What a student or a group has put into Canvas."""

    number: int
    sender: str  # A student's id, or "team".
    kind: str  # "plain", "ahead" (with a start on the other lesson), "wrong" (only that), "damaged"
    solved: int
    text: str | None
    late: bool

    def files(self, lesson):
        other = work(LESSONS[lesson == TWO], 1)
        own = work(lesson, self.solved, self.text)
        contents = {"plain": [own], "ahead": [own, other], "wrong": [other], "damaged": [own[:900]]}
        name, id = ("team", "9") if self.sender == "team" else (f"sim{self.sender}", self.sender)
        start = f"{name}{'_LATE' * self.late}_{id}_{self.number}"
        return {f"{start}{at}_{'ab'[at]}.ipynb": x for at, x in enumerate(contents[self.kind])}


class Rules:
    """The model."""

    def __init__(self):
        self.team_of = {}  # By lesson, as it was when the team's work was first graded.
        self.uploads = defaultdict(set)  # By student and lesson.
        self.chosen, self.aside, self.days = {}, set(), {}
        self.marks = defaultdict(dict)  # By student and lesson, and then by answer.

    def record(self, lesson, uploads, team):
        for upload in uploads:
            is_team = upload.sender == "team"
            for student in self.team_of.setdefault(lesson, team) if is_team else [upload.sender]:
                self.uploads[student, lesson].add(upload)

    def counted(self, student, lesson):
        active = [x for x in self.uploads[student, lesson] if (student, x) not in self.aside]
        if self.chosen.get((student, lesson)) in active:
            return self.chosen[student, lesson]
        return max(active, key=lambda x: (x.kind != "wrong", x.number), default=None)

    def grade(self, student, lesson):
        upload, marks = self.counted(student, lesson), self.marks[student, lesson]
        if not upload or upload.kind in ("wrong", "damaged"):
            return None
        days = self.days.get((student, upload), None if upload.late else 0)
        written = marks.get(upload.text, None if upload.text or marks else 0)
        if days is None or written is None:
            return None
        return round((worth(lesson, upload.solved) + written) * (1 - days / 10), 4)


def machine(template, folder):
    class Term(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            shutil.rmtree(folder, ignore_errors=True)
            self.staff, self.rules = Staff(template, folder), Rules()
            self.staff.write("course.toml", POLICY)
            self.numbers, self.in_canvas, self.downloads = (
                itertools.count(100),
                defaultdict(dict),
                [],
            )
            self.marks_given = 0
            self.change_groups({"1"})

        @rule(team=st.sets(ANY_STUDENT, min_size=1))
        def change_groups(self, team):
            self.team = team
            rows = "".join(f"{id},{'Team' * (id in team)}\n" for id in STUDENTS)
            self.staff.write("roster.csv", f"id,group\n{rows}")

        @rule(
            lesson=ANY_LESSON,
            uploads=st.lists(
                st.tuples(
                    st.sampled_from([*STUDENTS, "team"]),
                    st.sampled_from(["plain", "plain", "plain", "ahead", "wrong", "damaged"]),
                    st.sampled_from(SOLVED),
                    st.sampled_from(TEXTS),
                    st.sampled_from([False, False, True]),
                ),
                min_size=1,
                max_size=4,
            ),
            at_once=st.booleans(),
        )
        def hand_in_and_download(self, lesson, uploads, at_once):
            for details in uploads:
                self.in_canvas[lesson][details[0]] = Upload(next(self.numbers), *details)
            self.downloads.append((lesson, list(self.in_canvas[lesson].values())))
            if at_once:
                self.grade_download(*self.downloads[-1], named=True, kill_at=None)

        @precondition(lambda self: self.downloads)
        @rule(data=st.data(), named=st.booleans(), kill_at=st.none() | st.integers(0, 250))
        def grade_any_download(self, data, named, kill_at):
            self.grade_download(*data.draw(st.sampled_from(self.downloads)), named, kill_at)

        def grade_download(self, lesson, uploads, named, kill_at):
            self.staff.write(
                "in.zip", zipped({k: v for x in uploads for k, v in x.files(lesson).items()})
            )
            # With no upload of its own lesson in it, nothing can tell which assignment it is from.
            is_telling = any(each.kind in ("plain", "ahead") for each in uploads)
            has_other = any(each.kind in ("ahead", "wrong") for each in uploads)
            named = named or not is_telling or (has_other and self.is_all_known(lesson, uploads))
            command = ["grade", "in.zip", *(["--lesson", lesson] if named else [])]
            if kill_at is not None:
                self.staff.run_and_get_killed(kill_at, *command)
            said = self.staff.run(*command, fails=False if named else None)
            if self.staff.refused:
                assert "Nothing was changed" in said
            else:
                self.rules.record(lesson, uploads, self.team)

        def is_all_known(self, lesson, uploads):
            """The same work under new upload numbers, beside a start on the other lesson."""
            known = {(x.solved, x.text) for id in STUDENTS for x in self.rules.uploads[id, lesson]}
            return all((x.solved, x.text) in known for x in uploads if x.kind in ("plain", "ahead"))

        @rule(
            student=ANY_STUDENT,
            lesson=ANY_LESSON,
            points=st.sampled_from([0, 1.5, 3]),
            on_our_page=st.booleans(),
        )
        def mark(self, student, lesson, points, on_our_page):
            upload, marks = self.rules.counted(student, lesson), self.rules.marks[student, lesson]
            if not (upload and upload.kind in ("plain", "ahead") and upload.text):
                return
            # The formgrader keeps no history, so its last mark is ours only once we have looked.
            with marking(folder, lesson, QUESTIONS[lesson]) as page:
                if on_our_page:
                    assert not page.mark(student, points=points)
                else:
                    assert self.staff.mark(student, QUESTIONS[lesson], points, lesson)
            self.marks_given += on_our_page or marks.get(upload.text) != points
            marks[upload.text] = points

        @rule(data=st.data(), student=ANY_STUDENT, lesson=ANY_LESSON, days=st.integers(0, 3))
        def decide(self, data, student, lesson, days):
            uploads = sorted(self.rules.uploads[student, lesson], key=lambda x: x.number)
            if not uploads:
                return
            upload, counted = (
                data.draw(st.sampled_from(uploads)),
                self.rules.counted(student, lesson),
            )
            with open_term(Course(folder)) as term:
                own = term.history(student, lesson).submissions
            (number,) = [each.id for each in own if each.upload_number // 10 == upload.number]
            option = data.draw(st.sampled_from(["--use", "--set-aside", "--days-late", "latest"]))
            if option == "--use":
                self.rules.chosen[student, lesson] = upload
                self.rules.aside.discard((student, upload))
            elif option == "--set-aside":
                self.rules.aside.add((student, upload))
            elif option == "latest":
                self.rules.chosen[student, lesson], option, number = None, "--use", "latest"
            elif counted:
                self.rules.days[student, counted] = number = days
            else:
                return
            self.staff.run("student", student, option, number, "--lesson", lesson)

        @invariant()
        def no_grade_differs_and_no_mark_is_lost(self):
            with open_term(Course(folder)) as term:
                term.database.execute("BEGIN")
                for lesson in term.lessons:
                    Mirror(term, lesson).take_in()
                found = {
                    (x.person.id, id): x.points for id in LESSONS for x in term.lesson_results(id)
                }
                stored = term.database.execute("SELECT count(*) FROM linlab_mark").fetchone()[0]
                # Looking must not do the work of the next command.
                term.database.rollback()
            pairs = [x for x in itertools.product(STUDENTS, LESSONS) if self.rules.counted(*x)]
            assert found == {pair: self.rules.grade(*pair) for pair in pairs}
            assert stored == self.marks_given

        def teardown(self):
            for lesson in LESSONS:
                grades = {id: self.rules.grade(id, lesson) for id in STUDENTS}
                if any(each is not None for each in grades.values()):
                    assert dict.fromkeys(STUDENTS) | self.staff.exported(lesson) == grades

    return Term


def test_no_grade_differs_and_no_mark_is_lost(three_lessons, tmp_path):
    """For a longer run, set `LINLAB_TERMS=500`."""
    warm = Staff(three_lessons, tmp_path / "warm")  # A killed fork must need no grading process.
    for lesson in LESSONS:
        for number, details in enumerate(itertools.product(SOLVED, TEXTS)):
            warm.write(f"{lesson}/{number}/a.ipynb", work(lesson, *details))
        warm.run("grade", lesson)
    terms = int(os.environ.get("LINLAB_TERMS", 12))
    chosen = settings(
        max_examples=terms,
        stateful_step_count=25,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],  # Shrinking a failure would take many minutes.
    )
    run_state_machine_as_test(machine(three_lessons, tmp_path / "course"), settings=chosen)
