"""The second half of `linlab grade`: grades the files that are new or out of date."""

import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field, replace

from tqdm import tqdm

from autograder.grading.executors import Executor
from autograder.grading.result import GradingResult, ungraded
from autograder.grading.spec import GradingSpec
from autograder.outcome import Status
from autograder.records.database import transaction
from autograder.records.history import History
from autograder.records.mirror import Mirror, Shown
from autograder.records.results import StoredResult
from autograder.records.submissions import Submission
from autograder.records.term import Term

SECONDS_BETWEEN_COMMITS = 1.5
MAX_PER_COMMIT = 200


@dataclass(frozen=True)
class GradingSummary:
    """Counts of students."""

    graded: int
    # Their files could not be graded at all.
    unusable: int
    unchanged: int
    # Sentences on scores that differ from those recorded before.
    changes: list[str]


@dataclass
class Job:
    """One file to grade, and the students for whom it counts."""

    submission: Submission
    redraw: bool = False
    counts_for: list[History] = field(default_factory=list)


def grade(
    term: Term, spec: GradingSpec, executor: Executor, only_student: str = ""
) -> GradingSummary:
    """Grade each of the lesson's files on record that has no result under the present tests."""
    mirror = Mirror(term, spec.lesson.id)
    before = dict(mirror.shown)
    everyone = (
        [term.history(only_student, mirror.lesson)]
        if only_student
        else term.histories(mirror.lesson)
    )
    jobs = _jobs(mirror, spec, everyone)
    pool = ThreadPoolExecutor(executor.max_workers)
    try:
        futures = [pool.submit(_run, term, spec, job, executor) for job in jobs]
        finished = tqdm(
            as_completed(futures), mirror.lesson, len(jobs), False, unit=" notebooks", disable=None
        )
        del (
            futures
        )  # Each holds its notebook, and `as_completed` lets go of those that it is done with.
        for batch in _batches(future.result() for future in finished):
            _store(mirror, spec, batch)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    mirror.bring_up_to_date()
    unusable = sum(len(job.counts_for) for job in jobs if job.submission.problem)
    redone = sum(len(job.counts_for) for job in jobs)
    unchanged = sum(bool(each.counted) for each in everyone) - redone
    changes = [
        x for id, now in sorted(mirror.shown.items()) for x in _changes(id, before.get(id), now)
    ]
    return GradingSummary(redone - unusable, unusable, unchanged, changes)


def _jobs(mirror: Mirror, spec: GradingSpec, everyone: list[History]) -> list[Job]:
    results, jobs = mirror.term.results(mirror.lesson), dict[str, Job]()
    for history in everyone:
        shown, counted = mirror.shown.get(history.person.id), history.counted
        for each in history.active:
            is_current = each.file in results and results[each.file].spec_digest == spec.digest
            is_shown = shown is not None and shown.file == each.file
            was_redrawn = shown is not None and is_shown and shown.redrawn
            needs_showing = each is counted and not (
                is_current
                and shown
                and is_shown
                and shown.spec_digest == spec.digest
                and (was_redrawn or not spec.redraw)
                and mirror.course.autograded(history.person.id, mirror.lesson).exists()
            )
            if needs_showing or not is_current:
                job = jobs.setdefault(each.file, Job(each))
                job.counts_for += [history] if needs_showing else []
                # Figures that staff have had redrawn stay so.
                job.redraw |= needs_showing and (spec.redraw or was_redrawn)
    return sorted(jobs.values(), key=lambda job: job.redraw)


def _run(term: Term, spec: GradingSpec, job: Job, executor: Executor) -> tuple[Job, GradingResult]:
    problem, kept = job.submission.problem, term.course.kept(job.submission.file_digest)
    if problem or not kept.exists():
        return job, ungraded(spec.lesson, problem or "Its file is gone. Grade the download again.")
    spec = spec if spec.redraw == job.redraw else replace(spec, redraw=job.redraw)
    return job, executor.grade(spec, kept.read_bytes())


def _store(mirror: Mirror, spec: GradingSpec, batch: list[tuple[Job, GradingResult]]) -> None:
    results, notebooks = mirror.term.results(mirror.lesson), []
    with transaction(mirror.term.database):
        for job, result in batch:
            file = job.submission.file
            stored = _stored(spec, job.submission, result, results.get(file))
            results.store(file, stored)
            shown = Shown(file, stored.spec_digest, job.redraw)
            notebooks += [(history, result.notebook, shown) for history in job.counts_for]
        mirror.show(notebooks)


def _stored(
    spec: GradingSpec, submission: Submission, result: GradingResult, earlier: StoredResult | None
) -> StoredResult:
    """The result to store. Where the grader failed, it keeps what the same file earned before."""
    failed = {mark.id: mark for mark in result.marks if mark.status == Status.NEEDS_ATTENTION}
    digest = "" if failed and not submission.problem else spec.digest
    standing = {
        mark.id: mark
        for mark in (earlier.marks if earlier else ())
        if mark.id in failed and mark.status != Status.NEEDS_ATTENTION
    }
    return StoredResult(
        digest,
        tuple(standing.get(mark.id, mark) for mark in result.marks),
        result.repairs or (earlier.repairs if earlier and standing else ()),
        result.answers or (earlier.answers if earlier else {}),
        tuple(dict.fromkeys(failed[name].message for name in standing)),
    )


def _batches(
    finished: Iterable[tuple[Job, GradingResult]],
) -> Iterator[list[tuple[Job, GradingResult]]]:
    batch, since = [], time.monotonic()
    for each in finished:
        batch.append(each)
        if len(batch) == MAX_PER_COMMIT or time.monotonic() > since + SECONDS_BETWEEN_COMMITS:
            yield batch
            batch, since = [], time.monotonic()
    if batch:
        yield batch


def _changes(student: str, before: Shown | None, now: Shown) -> Iterator[str]:
    if not before:
        return
    if before.marked_late != now.marked_late:
        yield f"{student}: {'now' if now.marked_late else 'no longer'} marked late"
    for item, (points, _) in now.scores.items():
        if (old := before.scores.get(item, [points])[0]) != points:
            was, new = ("no score" if each is None else f"{each:g}" for each in (old, points))
            yield f"{student}, {item}: {was} -> {new}"
