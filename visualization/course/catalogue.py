"""Which lessons there are: the course's own, week by week, and a teacher's."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from elicit_weigh.model.phrases import natural_order
from elicit_weigh.model.reading.files import PLAIN_TEXT, Upload, load, read_toml
from elicit_weigh.visualization.course.lesson import Lesson, read_lesson

HERE = Path(__file__).parent
SERVED: list[Path] = []  # the teacher's folder, once `app --lessons` has named one


class Entry(NamedTuple):
    name: str  # as in the address: ?lesson=name
    lesson: Lesson
    file: Upload


class Week(NamedTuple):
    title: str
    aim: str
    entries: list[Entry]
    readings: list[str]


@cache
def course_weeks() -> list[Week]:
    files = {path.name.split("-")[0]: load(path) for path in HERE.parent.glob("lessons/*.toml")}
    weeks = []
    for number, week in enumerate(read_toml(load(HERE / "weeks.toml"))["weeks"], 1):
        entries = [Entry(name, read_lesson(files[name]), files[name]) for name in week["lessons"]]
        title = f"Week {number}: {week['title']}"
        weeks.append(Week(title, week["aim"], entries, week["readings"]))
    return weeks


def with_own(entries: list[Entry]) -> list[Week]:
    """The course, after any lessons of the teacher's."""
    own = [Week("Your teacher's lessons", "", entries, [])] if entries else []
    return own + course_weeks()


def by_name(weeks: list[Week]) -> dict[str, Entry]:
    return {entry.name: entry for week in weeks for entry in week.entries}


def read_folder(folder: Path) -> tuple[list[Entry], list[str]]:
    """A teacher's lessons, each named after its file, and what is wrong with any others."""
    entries, mistakes = [], []
    taken = set(by_name(course_weeks()))
    for path in lesson_files(folder):
        name = name_of(path.name)
        try:
            if name in taken:
                raise ValueError(f"{path.name}: another lesson is called {name}: rename the file")
            file = load(path)
            entries.append(Entry(name, read_lesson(file), file))
            taken.add(name)
        except (ValueError, OSError) as error:
            mistakes.append(str(error))
    return entries, mistakes


def served() -> tuple[list[Entry], list[str]]:
    """What the page's folder holds now. The teacher may have changed it since the start."""
    try:
        return read_folder(SERVED[0]) if SERVED else ([], [])
    except ValueError:
        return [], ["The folder of lessons has been moved or emptied."]


def name_of(file_name: str) -> str:
    """
    >>> name_of("Peer Review.toml.txt")
    'peer-review'
    """
    return re.sub(r"\W+", "-", file_name.lower().split(".toml")[0]).strip("-") or "untitled"


def lesson_files(folder: Path) -> list[Path]:
    """In the order of their names. Notepad saves mine.toml as mine.toml.txt."""
    if not folder.is_dir():
        raise ValueError(f"there is no folder {folder}: give --lessons the folder with your files")
    named = re.compile(r"[^.~].*\.toml(\.(txt|rtf|docx?))?", re.IGNORECASE)
    paths = [path for path in folder.iterdir() if named.fullmatch(path.name)]
    if not paths:
        raise ValueError(f"{folder} holds no lesson: end their names in .toml, and {PLAIN_TEXT}")
    return sorted(paths, key=lambda path: natural_order(path.name.lower()))
