"""Commands about students' records: `student` and `late`."""

from pathlib import Path

import click

from autograder.commands.grading import checked_course, released, unconfined_option


@click.command()
@click.argument("who", metavar="ID")
@click.option("--use", metavar="NUMBER", help="Make this submission count. `latest` undoes it.")
@click.option("--set-aside", metavar="NUMBER", multiple=True, help="Leave this submission out.")
@click.option("--days-late", metavar="DAYS", help="Set the days late. `auto` undoes it.")
@click.option("--lesson", default="", metavar="LESSON", help="For --days-late and --use latest.")
@click.option("--join", metavar="OTHER_ID", help="Make another id this student's too.")
@click.option("--separate", metavar="OTHER_ID", help="Undo a --join.")
@unconfined_option
def student(
    who: str,
    use: str | None,
    set_aside: tuple[str, ...],
    days_late: str | None,
    lesson: str,
    join: str | None,
    separate: str | None,
    unconfined: bool,
) -> None:
    """Show one student's whole term, or change what counts in it.

    ID is any id, username or email of theirs. Each submission is listed with its number, score and
    lateness, and each mark and decision with who made it and when. No option deletes anything.
    """
    from autograder.commands.grading import bring_grades_up_to_date
    from autograder.commands.summary import echo, print_list
    from autograder.records.database import transaction
    from autograder.records.mirror import Mirror
    from autograder.records.opening import open_term
    from autograder.reports.student import student_report
    from autograder.workflow import decisions
    from autograder.workflow.learn import learn_from

    course = checked_course()
    lesson = lesson and released(course, lesson)
    with open_term(course) as term, transaction(term.database):
        for name in term.lessons:
            Mirror(term, name).take_in()
        remarks = learn_from(term, course.roster)
        id = decisions.student_named(term, who).id
        remarks += decisions.join(term, id, join) if join else []
        for number in set_aside:
            decisions.set_aside(term, id, number)
        if use:
            decisions.use(term, id, use, lesson)
        if days_late:
            decisions.set_days_late(term, id, days_late, lesson)
        if separate:
            decisions.separate(term, id, separate)
    with open_term(course) as term:
        if use or set_aside or days_late or join or separate:
            bring_grades_up_to_date(term, [id, *filter(None, [separate])], unconfined)
        for line in student_report(term, id):
            echo(line)
    print_list("Remarks", remarks)


@click.command()
@click.argument("path", metavar="FILE", type=click.Path(path_type=Path))
@click.option("--lesson", default="", metavar="LESSON", help="The lesson that FILE is about.")
def late(path: Path, lesson: str) -> None:
    """Read hand-in times or days late from a CSV file.

    It is for an LMS whose download has no times, as Canvas's has none. FILE needs a column headed
    id, username or email, and one headed `submitted at` or `days late`. A column `lesson` can take
    the place of --lesson. Each row holds for that student's latest submission, so grade first.

    For one student, `linlab student ID --days-late DAYS` does the same.
    """
    from autograder.commands.summary import echo, print_list
    from autograder.formats.ids import label
    from autograder.records.opening import open_term
    from autograder.workflow.late import import_lateness
    from autograder.workflow.learn import learn_from
    from autograder.workflow.publish import publish_all

    course = checked_course()
    with open_term(course) as term:
        learn_from(term, course.roster)
        lessons, remarks = import_lateness(term, path, lesson and released(course, lesson))
        results = [x for each in publish_all(term) for x in each.results if x.lesson in lessons]
    for remark in remarks:
        echo(remark)
    late_work = [each for each in results if each.lateness.days != 0]
    print_list("Late", (f"{label(x.person)}, {x.lesson}: {x.lateness.sentence}" for x in late_work))
