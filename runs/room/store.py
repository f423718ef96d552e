"""A saved room: its events in SQLite, each on the disk before anyone is told of it."""

import itertools
import json
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from elicit_weigh.runs.output import holds_something
from elicit_weigh.runs.room.room import Room
from elicit_weigh.runs.room.state import Event

FILE, FORMAT = "room.sqlite", 2
CURE = "give --out another folder"
UNWRITABLE = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")


@contextmanager
def open_room(folder: Path) -> Iterator[Room]:
    """The room in this folder. A new one has no events, and leaves no trace unless it begins."""
    path = folder / FILE
    if not path.exists() and holds_something(folder):
        raise ValueError(f"{folder} holds something that is no room: {CURE}")
    made, room = _missing(path), None
    with ExitStack() as stack:
        stack.callback(lambda: None if room and room.events else _discard(made))
        try:
            database = stack.enter_context(_connect(path))
            room = Room(_history(database, path), partial(_save, database, folder))
        except (OSError, sqlite3.Error, json.JSONDecodeError, LookupError, TypeError) as error:
            kind = getattr(error, "sqlite_errorname", "")
            trouble = f"cannot read {path} ({error}):"
            if kind == "SQLITE_BUSY":
                made.clear()  # it is another process's, even if it is new
                trouble = f"the room in {folder} is already running: use it, or"
            elif isinstance(error, OSError) or kind.startswith(UNWRITABLE):
                trouble = f"cannot write {folder} ({error}): if its disk is full, free some, or"
            raise ValueError(f"{trouble} {CURE}") from None
        yield room


def _connect(path: Path) -> "closing[sqlite3.Connection]":
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o600)  # it will hold the teacher's secret
    return closing(sqlite3.connect(path, timeout=0))


def _missing(path: Path) -> list[Path]:
    """The files and folders that a database at this path would add."""
    files = [] if path.exists() else [Path(f"{path}{end}") for end in ("", "-wal", "-journal")]
    return files + [folder for folder in path.parents if not folder.exists()]


def _discard(made: list[Path]) -> None:
    for path in made:
        with suppress(OSError):
            path.rmdir() if path.is_dir() else path.unlink()


def _history(database: sqlite3.Connection, path: Path) -> list[Event]:
    database.execute("PRAGMA locking_mode = EXCLUSIVE")  # until this process ends, however it does
    if database.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
        raise ValueError(f"{path} was saved by a later release: upgrade elicit-weigh to open it")
    database.executescript(f"""
        PRAGMA journal_mode = WAL;
        PRAGMA synchronous = FULL;
        PRAGMA fullfsync = ON;  -- or macOS leaves it in the drive's cache
        PRAGMA secure_delete = ON;
        PRAGMA user_version = {FORMAT};
        CREATE TABLE IF NOT EXISTS events (number INTEGER PRIMARY KEY, kind TEXT, facts TEXT);
    """)
    rows = database.execute("SELECT kind, facts FROM events ORDER BY number")
    return [(kind, json.loads(facts)) for kind, facts in rows]


def _save(database: sqlite3.Connection, folder: Path, events: list[Event]) -> None:
    rows = [(kind, json.dumps(facts)) for kind, facts in events]
    try:
        with database:
            if rows[0][0] == "began" and database.execute("SELECT 1 FROM events").fetchall():
                _set_aside(database, folder)
            database.executemany("INSERT INTO events (kind, facts) VALUES (?, ?)", rows)
    except (OSError, sqlite3.Error) as error:
        raise OSError(f"The room cannot save ({error}). Is its computer's disk full?") from None


def _set_aside(database: sqlite3.Connection, folder: Path) -> None:
    """The last class's room moves to a folder of its own, which --out can open."""
    places = (folder / f"earlier-{number}" for number in itertools.count(1))
    place = next(place for place in places if not place.exists())
    with ExitStack() as on_failure:
        on_failure.callback(_discard, _missing(place / FILE))
        with _connect(place / FILE) as copy:
            database.backup(copy)
        on_failure.pop_all()
    database.execute("DELETE FROM events")
    print(f"The last room is kept in {place}: give that to --out to open it.", flush=True)
