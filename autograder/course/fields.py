"""Reading a TOML file so that every mistake gets a message that names it."""

import difflib
import math
import re
import tomllib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from autograder.errors import LinlabError
from autograder.formats.dates import to_moment
from autograder.formats.text import decode, listed, read_bytes


def suggestion(word: str, known: Collection[str]) -> str:
    """A sentence that offers the nearest of `known`, or else all of them."""
    nearest = difflib.get_close_matches(word.lower(), known, n=1)
    return f"Did you mean `{nearest[0]}`?" if nearest else f"Choose from: {listed(known, 20)}."


@dataclass(frozen=True)
class Fields:
    """One table of the file."""

    values: dict[str, Any]
    file: str
    prefix: str = ""

    def __iter__(self) -> Iterator[str]:
        return iter(self.values)

    def mistake(self, key: str, complaint: str) -> LinlabError:
        value = self.values[key]
        shown = "" if isinstance(value, dict) else f" = {value}"
        return LinlabError(f"{self.file}: `{self.prefix}{key}{shown}` {complaint}")

    def only(self, *known: str) -> "Fields":
        for key in self:
            if key not in known:
                raise self.mistake(key, f"is not a setting here. {suggestion(key, known)}")
        return self

    def table(self, key: str) -> "Fields":
        values = self.values.get(key, {})
        if not isinstance(values, dict):
            raise self.mistake(key, f"should be a table, headed [{self.prefix}{key}].")
        return Fields(values, self.file, f"{self.prefix}{key}.")

    def text(self, key: str, default: str) -> str:
        value = self.values.get(key, default)
        if not isinstance(value, str):
            raise self.mistake(key, "should be text in quotes.")
        return value.strip()

    def number(self, key: str, default: float, most: float = math.inf) -> float:
        value = self.values.get(key, default)
        if type(value) not in (int, float) or not (math.isfinite(value) and 0 <= value <= most):
            span = "of 0 or more" if most == math.inf else f"from 0 to {most:g}"
            raise self.mistake(key, f"should be a number {span}, without quotes or a unit.")
        return value

    def count(self, key: str) -> int:
        value = self.number(key, 0)
        if not isinstance(value, int):
            raise self.mistake(key, "should be a whole number.")
        return value

    def choice(self, key: str, options: Collection[str]) -> str:
        value = self.text(key, "").lower()
        if key in self.values and value not in options:
            raise self.mistake(key, f"is not an option. {suggestion(value, options)}")
        return value

    def moment(self, key: str, zone: ZoneInfo) -> datetime:
        try:
            return to_moment(self.values[key], zone)
        except ValueError as error:
            raise self.mistake(key, f'{error}. Write it like "2026-03-02 17:00".') from error

    def zone(self, key: str) -> ZoneInfo:
        name = self.text(key, "UTC")
        if name == "UTC":
            return ZoneInfo(name)
        # EST and its like are valid names, but have no summer time: seldom what was meant.
        zones = {zone.lower(): zone for zone in available_timezones() if "/" in zone}
        zones["utc"] = "UTC"
        if found := zones.get(name.lower().replace(" ", "_")):
            return ZoneInfo(found)
        cities = {known.rpartition("/")[2]: zone for known, zone in sorted(zones.items())}
        near = difflib.get_close_matches(name.lower().rpartition("/")[2], cities, 1, 0.87)
        advice = f"Did you mean `{cities[near[0]]}`?" if near else "Write it like `Europe/Paris`."
        raise self.mistake(key, f"does not name the time zone of a place. {advice}")


def read_fields(path: Path) -> Fields:
    text, _ = decode(read_bytes(path))
    lines = text.splitlines()
    try:
        return Fields(tomllib.loads("\n".join(lines) + "\n"), path.name)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"line (\d+)", str(error))
        line = "".join(lines[int(place[1]) - 1 :][:1]).strip() if place else ""
        raise LinlabError(
            f"{path.name} cannot be read{f' at `{line}`' if line else ''}: {error}. "
            "Give each key once, and put text, dates and email addresses in straight quotes."
        ) from error
