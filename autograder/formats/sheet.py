"""A CSV or tab-separated file, held so that cells can change and all else stays byte for byte."""

import csv
import io
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import LinlabError
from autograder.formats.text import decode, read_bytes, squash

SEPARATORS = ",;\t|"
HEADER_WITHIN = 30  # Rows, to allow for a title above it.
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Feedback cells can hold whole pictures.
MAX_CELL_LENGTH = 2**30


@dataclass(frozen=True)
class Row:
    line: int
    cells: Sequence[str]
    source: str

    def __getitem__(self, column: int) -> str:
        return " ".join(self.cells[column].split()) if column < len(self.cells) else ""

    def places(self, names: Sequence[str]) -> list[int]:
        """Return where this header has any of `names`, whatever their case and spacing."""
        titles = [squash(cell) for cell in self.cells]
        return [titles.index(name) for name in names if name in titles]

    def has(self, *names: str) -> bool:
        return bool(self.places(names))

    @property
    def is_empty(self) -> bool:
        return not "".join(self.cells).strip()


@dataclass(frozen=True)
class Sheet:
    name: str
    above: Sequence[Row]
    header: Row
    body: Sequence[Row]
    separator: str
    encoding: str
    byte_order_mark: bytes

    def edited(self, changes: Mapping[int, Mapping[int, str]]) -> bytes:
        """The file with new text in some cells, given by line and column."""
        parts = []
        for row in (*self.above, self.header, *self.body):
            source = row.source
            for column, text in changes.get(row.line, {}).items():
                source = self._with_cell(source, column, text)
            parts.append(source)
        return self.byte_order_mark + "".join(parts).encode(self.encoding, "replace")

    def _with_cell(self, source: str, column: int, text: str) -> str:
        content, mark = source.rstrip("\r\n"), self.separator
        cell = rf' *(?:"(?:[^"]|"")*+")?[^{mark}]*'
        cells = re.findall(rf"({cell})[{mark}]", content + mark)
        all_quoted = all(old.startswith('"') for old in cells if old) and cells[0] != ""
        cells += [""] * (column + 1 - len(cells))
        quoted = all_quoted or mark in text or cells[column].startswith('"')
        cells[column] = f'"{text}"' if quoted else text
        return mark.join(cells) + source[len(content) :]


def read_sheet(path: Path, is_header: Callable[[Row], bool], wanted: str) -> Sheet:
    """The sheet at `path`. The separator is the one that makes some early row a header."""
    data = read_bytes(path)
    if data.startswith(WORKBOOK_STARTS):
        raise LinlabError(f"{path.name} is a workbook or a zip, not text. Save the sheet as CSV.")
    text, encoding = decode(data)
    lines = io.StringIO(text, newline="").readlines()
    bom = "\ufeff".encode(encoding, "ignore")
    found = _find_header(lines, is_header)
    if not found:
        first = next((repr(line.strip()[:200]) for line in lines if line.strip()), "nothing")
        raise LinlabError(f"{path.name} is not {wanted}. It starts with {first}.")
    separator, at = found
    rows = _rows(lines, separator)
    _check_shape(path.name, rows[at], rows[at + 1 :], separator)
    kept = bom if data.startswith(bom) else b""
    return Sheet(path.name, rows[:at], rows[at], rows[at + 1 :], separator, encoding, kept)


def _find_header(lines: list[str], is_header: Callable[[Row], bool]) -> tuple[str, int] | None:
    found = [
        (sum(map(bool, row.cells)), -at, separator)
        for separator in SEPARATORS
        for at, row in enumerate(_rows(lines[:HEADER_WITHIN], separator))
        if is_header(row)
    ]
    if not found:
        return None
    _, at, separator = max(found, key=lambda candidate: candidate[:2])
    return separator, -at


def _rows(lines: list[str], separator: str) -> list[Row]:
    csv.field_size_limit(MAX_CELL_LENGTH)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, start = [], 0
    for cells in reader:
        rows.append(Row(start + 1, cells, "".join(lines[start : reader.line_num])))
        start = reader.line_num
    return rows


def _check_shape(name: str, header: Row, body: Sequence[Row], separator: str) -> None:
    """Refuse rows whose cells have slipped, since a grade would land in the wrong column."""
    for row in body:
        if "".join(row.cells[len(header.cells) :]).strip():
            raise LinlabError(
                f"Line {row.line} of {name} has more cells than the header. "
                f"Put quotes around any cell that holds {separator!r}."
            )
        if row.source.count('"') % 2 and any("\n" in cell for cell in row.cells):
            raise LinlabError(f"Line {row.line} of {name} opens a quote that is never closed.")
