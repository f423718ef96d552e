"""A sweep's folder: whose it is, and the work saved so far."""

import sqlite3
import time
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import filelock

PROGRESS = "progress.sqlite"


class Outcome(NamedTuple):
    setting: int
    panels: range
    scores: str = ""  # rows of panels.csv
    steps: str = ""  # rows of steps.csv
    error: str = ""


class Progress:
    """Finished pieces. SQLite saves each whole or not at all, whatever stops the run."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._next_commit = database, 0.0
        database.execute(
            "CREATE TABLE IF NOT EXISTS pieces"
            " (setting, start, stop, scores, steps, PRIMARY KEY (setting, start))"
        )

    def save(self, done: Outcome) -> None:
        row = done.setting, done.panels.start, done.panels.stop, done.scores, done.steps
        self._database.execute("INSERT INTO pieces VALUES (?, ?, ?, ?, ?)", row)
        if time.monotonic() > self._next_commit:  # each one waits for the disk
            self._database.commit()
            self._next_commit = time.monotonic() + 0.3

    def missing(self, settings: int, panels: int) -> list[tuple[int, range]]:
        """The panels still to do, as (setting, panels)."""
        gaps, reached = [], defaultdict[int, int](int)
        saved = self._database.execute("SELECT setting, start, stop FROM pieces ORDER BY 1, 2")
        for setting, start, stop in saved:
            if start > reached[setting]:
                gaps.append((setting, range(reached[setting], start)))
            reached[setting] = stop
        return gaps + [
            (s, range(reached[s], panels)) for s in range(settings) if reached[s] < panels
        ]

    def rows(self, table: str, skipped: Collection[int] = ()) -> Iterator[str]:
        """The saved lines of the table `panels` or `steps`, in order."""
        column = {"panels": "scores", "steps": "steps"}[table]
        saved = self._database.execute(
            f"SELECT setting, {column} FROM pieces ORDER BY setting, start"
        )
        return (text for setting, text in saved if setting not in skipped)


@contextmanager
def open_progress(folder: Path) -> Iterator[Progress]:
    try:
        with closing(sqlite3.connect(folder / PROGRESS)) as database:
            try:
                yield Progress(database)
            finally:
                database.commit()
    except sqlite3.OperationalError as error:
        raise OSError(f"cannot save in {folder} ({error}); is the disk full?") from None
    except sqlite3.DatabaseError:
        raise ValueError(f"{folder / PROGRESS} is damaged: delete it to start afresh") from None


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold the folder. The system releases it even if this process is killed."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        held = filelock.FileLock(folder / ".lock", blocking=False).acquire()
    except filelock.Timeout:
        raise ValueError(f"another sweep is running in {folder}: wait, or change --out") from None
    except (OSError, NotImplementedError) as error:
        cure = "give --out a folder that you can write, on this computer's own disk"
        raise ValueError(f"cannot lock {folder} ({error}): {cure}") from None
    with held:
        yield
