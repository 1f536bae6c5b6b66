"""Small downloads and sheets of simulated students, written out by hand."""

import csv

LATE_POLICY = """[late]
percent_per_day = 10
{more}
[lessons.02]
due = "2026-03-02 17:00"
[lessons.03]
due = "2026-03-09 17:00"
"""
NAMES = {1: "Ann Ash", 2: "Bo Birch", 3: "Cy Cedar"}


def canvas(upload, work, late=()):
    """`work` has each student's notebook or notebooks. `upload` numbers the download's uploads."""
    names = {who: NAMES[who].split()[1].lower() + "_LATE" * (who in late) for who in work}
    return {
        f"{names[who]}_{who}_{upload}{who}{at}_{'ab'[at]}.ipynb": x
        for who, files in work.items()
        for at, x in enumerate(files if isinstance(files, list) else [files])
    }


def canvas_sheet(*titles, points=18):
    headings = ",".join(f"{title} ({50 + at})" for at, title in enumerate(titles))
    lines = [f"Student,ID,SIS Login ID,Section,{headings}"]
    lines += ["Points Possible,,," + f",{points}" * len(titles)]
    lines += [
        f"{name},{who},{name.split()[0].lower()},A" + "," * len(titles)
        for who, name in NAMES.items()
    ]
    return "\n".join(lines) + "\n"


def moodle(week, work):
    """Each week numbers the participants anew."""
    return {
        f"{NAMES[x]}_{week}0{x}_assignsubmission_file/a.ipynb": file for x, file in work.items()
    }


def worksheet(week, times, statuses=None):
    header = "Identifier,Full name,Email address,Status,Grade,Maximum Grade,"
    lines = [header + "Last modified (submission),Last modified (grade)"]
    for who, time in times.items():
        status = (statuses or {}).get(who, "Submitted for grading")
        lines += [
            f'Participant {week}0{who},{NAMES[who]},s{who}@example.edu,"{status}",,18,"{time}",-'
        ]
    return "\n".join(lines) + "\n"


def cells(staff, sheet, *options, column=-1):
    """Exports into the sheet, and returns one column's cells for the students."""
    staff.write("sheet.csv", sheet)
    staff.printed = staff.run("export", "sheet.csv", "-o", "filled.csv", *options)
    with (staff.course / "filled.csv").open(encoding="utf-8") as file:
        return [row[column] for row in list(csv.reader(file))[1:] if "Possible" not in row[0]]
