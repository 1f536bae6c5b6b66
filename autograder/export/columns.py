"""Which lesson goes into which column of a gradebook file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from autograder.errors import LinlabError
from autograder.export.grade_sheet import GradeSheet
from autograder.formats.text import listed, squash, words
from autograder.lesson import names_lesson
from autograder.lms.base import Column

# Words that say what a column is, not what it is about. "Quiz 2" is not lesson 2.
KINDS = {"lab", "linlab", "lesson", "notebook", "homework", "hw", "assignment", "exercise"}
KINDS |= {"problem", "set", "pset", "ps", "practical", "worksheet", "tutorial"}
FILLER = {"a", "an", "and", "the", "of", "to", "ipynb"}
MAX_COLUMNS_LISTED = 60


@dataclass
class ColumnChooser:
    """A lesson's column is the one in course.toml, or else the one that staff last named for it.

    Any other lesson goes by the columns' titles.
    """

    sheet: GradeSheet
    graded: Sequence[str]
    # The graded lessons that the sheet can be for. A worksheet is for one assignment only.
    fitting: Sequence[str]
    # Titles or ids, by lesson.
    configured: Mapping[str, str]
    remembered: Mapping[str, str]
    remarks: list[str] = field(default_factory=list)

    def choose(self, wanted: Sequence[str], asked: str) -> tuple[dict[str, Column], str]:
        """Return the columns of the `wanted` lessons, and of all others that share those columns.

        `asked` is a column's title or id, with `LESSON=` before it if that needs saying. The lesson
        that it was taken for is returned too.
        """
        key, _, title = asked.partition("=")
        named = next((x for x in self.graded if title and names_lesson(key.strip(), x)), "")
        column = _named(self.sheet, title if named else asked) if asked else None
        if self.sheet.roster.lms.numbers_per_assignment:
            return self._for_worksheet([named] if named else wanted), named
        settled = self._settled()
        if column:
            named = named or self._lesson_for(column, wanted, settled)
            if named in self.configured and settled.get(named) != column:
                raise LinlabError(
                    f"course.toml gives {named} the column "
                    f"`{self.configured[named]}`. Change it there."
                )
            chosen = settled | {named: column}
        else:
            chosen = settled | _by_title(self.sheet, wanted, settled)
        needed = {chosen[name] for name in ([named] if named else wanted) if name in chosen}
        if not needed:
            raise _doubt(self.sheet, f"No column's title fits {listed(wanted)}.")
        return self._complete({x: each for x, each in chosen.items() if each in needed}), named

    def _settled(self) -> dict[str, Column]:
        """The columns that earlier exports or course.toml have already chosen.

        A column that course.toml names must be in the sheet once its lesson is graded.
        """
        settled = {
            x: c
            for x, title in self.remembered.items()
            for c in self.sheet.columns
            if c.title == title
        }
        for lesson, title in self.configured.items():
            if len(_columns_called(self.sheet, title)) == 1:
                settled[lesson] = _named(self.sheet, title)
            elif lesson in self.graded:
                raise _doubt(
                    self.sheet,
                    f"course.toml gives {lesson} the column `{title}`, which fits none or several.",
                )
        return settled

    def _complete(self, chosen: dict[str, Column]) -> dict[str, Column]:
        """Leave out a column if one of its lessons is not graded yet: its sum would be too low."""
        waiting = {column: lesson for lesson, column in chosen.items() if lesson not in self.graded}
        self.remarks += [
            f"`{column.title}` is not filled in, since {lesson} goes into it too and "
            "is not graded yet."
            for column, lesson in waiting.items()
        ]
        if not (complete := {x: column for x, column in chosen.items() if column not in waiting}):
            raise LinlabError(" ".join(self.remarks))
        return complete

    def _for_worksheet(self, wanted: Sequence[str]) -> dict[str, Column]:
        """Choose the lesson for a Moodle worksheet, which has one grade column.

        Several lessons go into it only if course.toml gives them the same column.
        """
        column = self.sheet.columns[0]
        possible = [name for name in wanted if name in self.fitting] or wanted
        if len({self.configured.get(name, name) for name in possible}) > 1:
            raise _say_which(column, possible)
        title = self.configured.get(possible[0])
        sharing = [name for name, each in self.configured.items() if each == title]
        return self._complete(dict.fromkeys(sharing or possible, column))

    def _lesson_for(
        self, column: Column, wanted: Sequence[str], settled: Mapping[str, Column]
    ) -> str:
        free = [name for name in wanted if name not in settled]
        narrowings = [
            wanted,
            [name for name in wanted if settled.get(name) == column][:1],
            [name for name in free if _names(column, name)],
            [name for name in free if _numbers_agree(settled) and _numbers(column, name)],
        ]
        if lessons := next((each for each in narrowings if len(each) == 1), None):
            return lessons[0]
        raise _say_which(column, wanted)


def _columns_called(sheet: GradeSheet, name: str) -> list[Column]:
    exact = [c for c in sheet.columns if name.strip() in (c.heading, c.id)]
    return exact or [c for c in sheet.columns if words(name) in map(words, (c.title, c.heading))]


def _named(sheet: GradeSheet, name: str) -> Column:
    found = _columns_called(sheet, name)
    if len(found) != 1:
        how_many = "Several columns" if found else "No grade columns"
        raise _doubt(sheet, f"{how_many} are called `{name}`.")
    return found[0]


def _say_which(column: Column, lessons: Sequence[str]) -> LinlabError:
    return LinlabError(
        f"Several lessons are graded ({listed(lessons)}). Say which goes into `{column.title}`: "
        f'--column "LESSON={column.id or column.title}". To add lessons up, give them the same '
        "`column` in course.toml."
    )


def _numbers_agree(settled: Mapping[str, Column]) -> bool:
    """Whether numbers in column titles are lesson numbers.

    Lesson 02 in "Lab 1" shows they aren't.
    """
    return all(_numbers(column, name) or not _number(column) for name, column in settled.items())


def _by_title(
    sheet: GradeSheet, lessons: Sequence[str], settled: Mapping[str, Column]
) -> dict[str, Column]:
    """Choose each remaining lesson's column by its title. Refuse if two lessons would share one."""
    free = [column for column in sheet.columns if column not in settled.values()]
    named = {name: [c for c in free if _names(c, name)] for name in lessons if name not in settled}
    free = [c for c in free if _numbers_agree(settled) and not any(c in x for x in named.values())]
    chosen: dict[str, Column] = {}
    for lesson, by_name in named.items():
        found = by_name or [column for column in free if _numbers(column, lesson)]
        if len(found) > 1:
            raise _doubt(sheet, f"{lesson} could go into {_titles(found)}.", lesson)
        if found and found[0] in chosen.values():
            raise _doubt(sheet, f"Two lessons could go into {_titles(found)}.", lesson)
        if found:
            chosen[lesson] = found[0]
    return chosen


def _topic(text: str) -> list[str]:
    return [word for word in words(text) if word not in KINDS | FILLER and not word.isdecimal()]


def _names(column: Column, lesson: str) -> bool:
    topic = "".join(_topic(lesson))
    same_topic = bool(topic) and "".join(_topic(column.title)) == topic
    return same_topic or squash(column.title) == squash(lesson)


def _number(column: Column) -> str:
    """The number in a column's title, such as "2" for "Lab 2". Empty if it has none."""
    first = next((word for word in words(column.title) if word not in KINDS), "")
    return first if first.isdecimal() else ""


def _numbers(column: Column, lesson: str) -> bool:
    """Whether the title is like "Lab 2", with nothing after it that points to another topic."""
    if not names_lesson(_number(column), lesson):
        return False
    alone = sum(word not in KINDS for word in words(column.title)) == 1
    return alone or bool(set(_topic(column.title)) & set(_topic(lesson)))


def _titles(columns: Sequence[Column]) -> str:
    return listed((f"`{column.heading}`" for column in columns), MAX_COLUMNS_LISTED)


def _doubt(sheet: GradeSheet, cause: str, lesson: str = "") -> LinlabError:
    if not sheet.columns:
        return LinlabError(
            f"{sheet.sheet.name} has no points column for --column to name. "
            "Create the assignment in the LMS, and export the file again."
        )
    example = f"{lesson}=TITLE" if lesson else "TITLE"
    return LinlabError(
        f"{cause} The grade columns of {sheet.sheet.name} are {_titles(sheet.columns)}. "
        f'Choose one by its title or id: --column "{example}".'
    )
